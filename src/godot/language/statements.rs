//! Statements. A branch that a constant rules out is left out, with the functions that only it calls.

use std::fmt::Write;

use naga::{Block, Expression, Function, Handle, Statement};

use super::{Body, Failure, Term};

/// Characters. A longer expression gets a variable, since Godot's parser recurses.
const LONGEST: usize = 200;

impl Body<'_, '_> {
    /// Returns whether it always leaves the function.
    pub(super) fn block(&mut self, block: &Block) -> Result<bool, Failure> {
        for statement in block {
            if self.statement(statement)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn statement(&mut self, statement: &Statement) -> Result<bool, Failure> {
        match statement {
            Statement::Emit(range) => range.clone().try_for_each(|expression| self.emit(expression))?,
            Statement::Block(block) => return self.block(block),
            Statement::If { condition, accept, reject } => match &*self.code_of(*condition)? {
                "true" => return self.block(accept),
                "false" => return self.block(reject),
                test => {
                    writeln!(self.code, "if ({test}) {{")?;
                    self.block(accept)?;
                    self.code += "} else {\n";
                    self.block(reject)?;
                    self.code += "}\n";
                }
            },
            Statement::Loop { body, continuing, break_if: None } => {
                self.loops += 1;
                writeln!(self.code, "bool again{0} = false;\nwhile (true) {{\nif (again{0}) {{", self.loops)?;
                let own = self.loops;
                self.block(continuing)?;
                writeln!(self.code, "}}\nagain{own} = true;")?;
                self.block(body)?;
                self.code += "}\n";
            }
            Statement::Break => self.code += "break;\n",
            Statement::Continue => self.code += "continue;\n",
            Statement::Kill => self.code += "discard;\n",
            Statement::Return { value } => {
                let value = value.map(|value| self.code_of(value)).transpose()?;
                writeln!(self.code, "return {};", value.unwrap_or_default())?;
                return Ok(true);
            }
            Statement::Store { pointer, value } => {
                let (target, value) = (self.code_of(*pointer)?, self.code_of(*value)?);
                writeln!(self.code, "{target} = {value};")?;
            }
            Statement::Call { function, arguments, result } => self.call(*function, arguments, *result)?,
            other => return Err(format!("Godot's shaders have no statement like {other:?}").into()),
        }
        Ok(false)
    }

    fn emit(&mut self, handle: Handle<Expression>) -> Result<(), Failure> {
        let term = self.term_of(handle)?;
        let is_pointer = self.type_of(handle).pointer_space().is_some();
        let is_shared = self.info[handle].ref_count > 1;
        let needs_variable = |code: &str| match self.function.expressions[handle] {
            _ if is_pointer || matches!(code, "true" | "false") => false,
            // A variable may change, and a derivative must be taken outside any branch that comes later.
            Expression::Load { .. } | Expression::ImageSample { .. } | Expression::Derivative { .. } => true,
            _ => code.len() > LONGEST || (is_shared && code.contains('(')),
        };
        match term {
            Term::Code(code) if needs_variable(&code) => self.keep(handle, &code),
            term => {
                self.terms[handle.index()] = Some(term);
                Ok(())
            }
        }
    }

    fn keep(&mut self, handle: Handle<Expression>, code: &str) -> Result<(), Failure> {
        let (kind, name) = (self.type_name_of(handle)?, format!("e{}", handle.index()));
        writeln!(self.code, "{kind} {name} = {code};")?;
        self.terms[handle.index()] = Some(Term::Code(name));
        Ok(())
    }

    fn call(
        &mut self,
        function: Handle<Function>,
        arguments: &[Handle<Expression>],
        result: Option<Handle<Expression>>,
    ) -> Result<(), Failure> {
        let (mut values, mut resources) = (Vec::new(), vec![None; arguments.len()]);
        for (argument, resource) in arguments.iter().zip(&mut resources) {
            match self.term_of(*argument)? {
                Term::Resource(global) => *resource = Some(global),
                _ => values.push(self.code_of(*argument)?),
            }
        }
        let written = self.writer.function(function, resources)?;
        values.extend(written.globals.iter().map(|global| format!("g{}", global.index())));
        self.globals.extend(&written.globals);
        let code = format!("{}({})", written.name, values.join(", "));
        match result {
            Some(result) => self.keep(result, &code),
            None => Ok(writeln!(self.code, "{code};")?),
        }
    }
}
