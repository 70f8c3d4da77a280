//! Blocks, branches, loops and functions.
//!
//! Both sides of a branch run, each under a mask of the particles that take it. `return`, `break` and `continue` take
//! particles out of the mask, and the rest of the block is skipped once none are left.

use full_moon::ast::{
    Block, FunctionBody, GenericFor, If, LastStmt, NumericFor, Parameter, Repeat, Return, Stmt, While,
};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;

use super::{Function, Walker};
use crate::syntax::outline::{Name, Part, Role};

/// The ways in which control may leave a statement, besides its end.
#[derive(Clone, Copy, Default, PartialEq)]
struct Exits {
    returns: bool,
    breaks: bool,
    continues: bool,
}

impl Exits {
    fn any(self) -> bool {
        self != Exits::default()
    }

    fn or(self, other: Exits) -> Exits {
        Exits {
            returns: self.returns || other.returns,
            breaks: self.breaks || other.breaks,
            continues: self.continues || other.continues,
        }
    }

    fn of_block(block: &Block) -> Exits {
        let last = Exits {
            returns: matches!(block.last_stmt(), Some(LastStmt::Return(_))),
            breaks: matches!(block.last_stmt(), Some(LastStmt::Break(_))),
            continues: matches!(block.last_stmt(), Some(LastStmt::Continue(_))),
        };
        block.stmts().map(Exits::of).fold(last, Exits::or)
    }

    fn of(statement: &Stmt) -> Exits {
        let of_loop = |body: &Block| Exits { returns: Exits::of_block(body).returns, ..Exits::default() };
        match statement {
            Stmt::Do(inner) => Exits::of_block(inner.block()),
            Stmt::If(branch) => {
                let middle = branch.else_if().into_iter().flatten().map(|arm| arm.block());
                let arms = middle.chain([branch.block()]).chain(branch.else_block());
                arms.map(Exits::of_block).fold(Exits::default(), Exits::or)
            }
            Stmt::While(inner) => of_loop(inner.block()),
            Stmt::Repeat(inner) => of_loop(inner.block()),
            Stmt::NumericFor(inner) => of_loop(inner.block()),
            Stmt::GenericFor(inner) => of_loop(inner.block()),
            _ => Exits::default(),
        }
    }
}

impl Walker<'_> {
    pub(super) fn block(&mut self, block: &Block) {
        self.in_scope(|walker| walker.statements(block, |_| true));
    }

    /// A `break` skips the rest, so that is put in a loop that runs once, from the first statement that `needs_own_loop`.
    fn statements(&mut self, block: &Block, needs_own_loop: fn(Exits) -> bool) {
        let mut left = block.stmts().count() + usize::from(block.last_stmt().is_some());
        let mut is_in_loop = false;
        for statement in block.stmts() {
            left -= 1;
            let exits = if left > 0 { Exits::of(statement) } else { Exits::default() };
            if exits.any() && needs_own_loop(exits) && !std::mem::replace(&mut is_in_loop, true) {
                self.before("repeat");
            }
            let was_unsure = self.function.is_unsure;
            self.function.is_unsure |= matches!(
                statement,
                Stmt::If(_)
                    | Stmt::While(_)
                    | Stmt::Repeat(_)
                    | Stmt::NumericFor(_)
                    | Stmt::GenericFor(_)
                    | Stmt::Do(_)
            );
            self.statement(statement);
            self.function.is_unsure = was_unsure || exits.any();
            if exits.any() {
                self.after("if $.is_done() then break end");
            }
        }
        match block.last_stmt() {
            Some(LastStmt::Break(token)) => self.replace(token, "$.leave_loop($_loop)"),
            Some(LastStmt::Continue(token)) => self.replace(token, "$.skip_turn($_loop)"),
            Some(LastStmt::Return(values)) => self.return_statement(values),
            _ => {}
        }
        if is_in_loop {
            self.before("until true");
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Assignment(assignment) => self.assignment(assignment),
            Stmt::CompoundAssignment(assignment) => self.compound_assignment(assignment),
            Stmt::LocalAssignment(local) => {
                self.local_assignment(local.local_token(), local.names(), local.expressions())
            }
            Stmt::ConstAssignment(local) => {
                self.local_assignment(local.const_token(), local.names(), local.expressions())
            }
            Stmt::FunctionDeclaration(function) => self.function_declaration(function),
            Stmt::LocalFunction(function) => {
                function.attributes().for_each(|attribute| self.keep(attribute.at_sign()));
                self.local_function(function.local_token(), function.name(), function.body());
            }
            Stmt::ConstFunction(function) => {
                function.attributes().for_each(|attribute| self.keep(attribute.at_sign()));
                self.local_function(function.const_token(), function.name(), function.body());
            }
            Stmt::FunctionCall(call) => {
                self.note_call_statement(call);
                self.in_part(Part::default(), |walker| walker.call(call));
            }
            Stmt::Do(inner) => {
                self.keep(inner.do_token());
                self.block(inner.block());
                self.keep(inner.end_token());
            }
            Stmt::If(branch) => self.if_statement(branch),
            Stmt::While(inner) => self.while_loop(inner),
            Stmt::Repeat(inner) => self.repeat_loop(inner),
            Stmt::NumericFor(inner) => self.numeric_for(inner),
            Stmt::GenericFor(inner) => self.generic_for(inner),
            // The rest declare types.
            other => other.tokens().next().into_iter().for_each(|first| self.keep(first)),
        }
    }

    fn return_statement(&mut self, statement: &Return) {
        let values = statement.returns();
        if self.function.returns_early {
            self.replace(statement.token(), if values.is_empty() { "$.result($_call" } else { "$.result($_call," });
            values.iter().for_each(|value| self.expression(value));
            return self.after(")");
        }
        self.keep(statement.token());
        let part = Part { is_returned: true, ..Part::default() };
        self.in_part(part, |walker| values.iter().for_each(|value| walker.expression(value)));
    }

    fn if_statement(&mut self, branch: &If) {
        self.replace(branch.if_token(), "do local $_if = $.branch() if $.when($_if,");
        self.tested(branch.condition());
        self.replace(branch.then_token(), ") then");
        self.block(branch.block());
        for arm in branch.else_if().into_iter().flatten() {
            self.replace(arm.else_if_token(), "end if $.otherwise($_if) and $.when($_if,");
            self.tested(arm.condition());
            self.replace(arm.then_token(), ") then");
            self.block(arm.block());
        }
        if let (Some(token), Some(block)) = (branch.else_token(), branch.else_block()) {
            self.replace(token, "end if $.otherwise($_if) then");
            self.block(block);
        }
        self.replace(branch.end_token(), "end $.join($_if) end");
    }

    /// Returns whether the loop has a record of the particles that have left it.
    fn start_loop(&mut self, keyword: &TokenReference, is_recorded: bool) -> bool {
        if is_recorded {
            self.before("do local $_loop = $.loop()");
        }
        self.keep(keyword);
        is_recorded
    }

    fn end_loop(&mut self, end: &TokenReference, is_recorded: bool) {
        self.replace(
            end,
            if is_recorded { "if not $.next_turn($_loop) then break end end $.end_loop($_loop) end" } else { "end" },
        );
    }

    fn while_loop(&mut self, inner: &While) {
        let is_recorded = self.start_loop(inner.while_token(), Exits::of_block(inner.block()).any());
        self.before("$.holds(");
        self.tested(inner.condition());
        self.replace(inner.do_token(), ") do");
        self.block(inner.block());
        self.end_loop(inner.end_token(), is_recorded);
    }

    /// Its test can see the body's locals, but Luau forbids those that a `continue` would skip.
    fn repeat_loop(&mut self, inner: &Repeat) {
        self.start_loop(inner.repeat_token(), true);
        self.in_scope(|walker| {
            walker.statements(inner.block(), |exits| exits.continues);
            walker.replace(inner.until_token(), "until not $.next_turn($_loop) or $.holds(");
            walker.tested(inner.until());
        });
        self.after(") $.end_loop($_loop) end");
    }

    fn numeric_for(&mut self, inner: &NumericFor) {
        let is_recorded = self.start_loop(inner.for_token(), Exits::of_block(inner.block()).any());
        for bound in [inner.start(), inner.end()].into_iter().chain(inner.step()) {
            self.before("$.bound(");
            self.expression(bound);
            self.after(")");
        }
        self.keep(inner.do_token());
        self.in_scope(|walker| {
            walker.add_local(inner.index_variable(), Role::Counter);
            walker.block(inner.block());
        });
        self.end_loop(inner.end_token(), is_recorded);
    }

    fn generic_for(&mut self, inner: &GenericFor) {
        self.start_loop(inner.for_token(), true);
        self.note_loop(inner);
        self.before("$.each($_loop,");
        inner.expressions().iter().for_each(|value| self.expression(value));
        self.replace(inner.do_token(), ") do");
        self.in_scope(|walker| {
            inner.names().iter().for_each(|name| _ = walker.add_local(name, Role::Variable));
            walker.block(inner.block());
        });
        self.end_loop(inner.end_token(), true);
    }

    fn local_function(&mut self, keyword: &TokenReference, name: &TokenReference, body: &FunctionBody) {
        self.keep(keyword);
        let local = self.add_local(name, Role::Function);
        self.function_body(keyword, body, vec![Name::Local(local)], false);
    }

    /// A method's `self` is written out, since its declaration has become an assignment.
    pub(super) fn function_body(
        &mut self,
        keyword: &TokenReference,
        body: &FunctionBody,
        known_as: Vec<Name>,
        is_method: bool,
    ) {
        self.keep(body.parameters_parentheses().tokens().0);
        if is_method {
            self.after(if body.parameters().is_empty() { "self" } else { "self," });
        }
        let function = Function {
            depth: self.function.depth + 1,
            is_vararg: body.parameters().iter().any(|parameter| matches!(parameter, Parameter::Ellipsis(_))),
            returns_early: body.block().stmts().any(|statement| Exits::of(statement).returns),
            is_unsure: false,
        };
        let lines = Some(self.line(keyword)..=self.line(body.end_token()));
        let names: &[&str] = if self.is_in_table { &["rate"] } else { &["init", "update", "draw"] };
        let is_named_as_callback = names.iter().any(|&name| known_as.contains(&Name::Field(name.into())));
        let part =
            Part { known_as, lines, is_named_as_callback, is_returned: self.part.is_returned, ..Part::default() };
        self.in_part(part, |walker| {
            let outer = std::mem::replace(&mut walker.function, function);
            walker.in_scope(|walker| walker.inside_function(keyword, body, is_method));
            walker.function = outer;
        });
    }

    fn inside_function(&mut self, keyword: &TokenReference, body: &FunctionBody, is_method: bool) {
        if is_method {
            let receiver = self.declare("self", keyword, Role::Variable);
            self.reveal(receiver);
        }
        for parameter in body.parameters() {
            if let Parameter::Name(name) = parameter {
                self.add_local(name, Role::Parameter);
            }
        }
        if self.function.returns_early {
            self.before("local $_call = $.enter()");
        }
        self.block(body.block());
        self.replace(body.end_token(), if self.function.returns_early { "return $.leave($_call) end" } else { "end" });
    }
}
