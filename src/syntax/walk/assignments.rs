//! Assignments, which must leave the old value to the particles outside the mask.
//!
//! Tables, keys and values go into new locals, in the order that Lua works them out, and are stored afterwards.

use full_moon::ast::punctuated::Punctuated;
use full_moon::ast::{
    Assignment, CompoundAssignment, Expression, FunctionDeclaration, Index, Parameter, Prefix, Suffix, Var,
};
use full_moon::tokenizer::TokenReference;

use super::Walker;
use crate::syntax::outline::{Name, Part, Role};

/// Code that reads what is assigned to, and code that stores the new value there.
#[derive(Default)]
struct Target {
    read: String,
    store: String,
}

impl Walker<'_> {
    pub(super) fn local_assignment(
        &mut self,
        keyword: &TokenReference,
        names: &Punctuated<TokenReference>,
        values: &Punctuated<Expression>,
    ) {
        self.keep(keyword);
        let (mut locals, mut given) = (Vec::new(), values.iter());
        for name in names {
            let role = if given.next().is_some_and(|value| self.is_test(value)) { Role::Test } else { Role::Variable };
            locals.push(self.declare(self.text(name), name, role));
        }
        let known_as = locals.iter().map(|&local| Name::Local(local)).collect();
        self.in_part(Part { known_as, ..Part::default() }, |walker| {
            values.iter().for_each(|value| walker.expression(value));
        });
        locals.into_iter().for_each(|local| self.reveal(local));
    }

    pub(super) fn assignment(&mut self, assignment: &Assignment) {
        self.before("do");
        let (mut values, mut stores, mut known_as) = (Vec::new(), String::new(), Vec::new());
        for (place, pair) in assignment.variables().pairs().enumerate() {
            known_as.extend(self.name_of(pair.value()));
            stores += &self.target(pair.value(), place).store;
            values.push(format!("$_value{place}"));
            pair.punctuation().into_iter().for_each(|comma| self.replace(comma, ""));
        }
        self.replace(assignment.equal_token(), &format!("local {} =", values.join(", ")));
        self.in_part(Part { known_as, ..Part::default() }, |walker| {
            assignment.expressions().iter().for_each(|value| walker.expression(value));
        });
        self.after(&(stores + "end"));
    }

    pub(super) fn compound_assignment(&mut self, assignment: &CompoundAssignment) {
        self.before("do");
        let Target { read, store } = self.target(assignment.lhs(), 0);
        if let Var::Expression(chain) = assignment.lhs() {
            self.note_chain(chain.prefix(), &chain.suffixes().collect::<Vec<_>>());
        }
        let token = assignment.compound_operator().token();
        let start = match self.text(token).trim_end_matches('=') {
            ".." => format!("$.concat({read},"),
            operator => format!("{read} {operator} ("),
        };
        self.replace(token, &format!("local $_value0 = {start}"));
        self.expression(assignment.rhs());
        self.after(&format!(") {store} end"));
    }

    pub(super) fn function_declaration(&mut self, declaration: &FunctionDeclaration) {
        let (name, body) = (declaration.name(), declaration.body());
        self.before("do local $_value0 =");
        declaration.attributes().for_each(|attribute| self.keep(attribute.at_sign()));
        self.keep(declaration.function_token());
        let dotted = name.names().pairs().flat_map(|pair| [Some(pair.value()), pair.punctuation()]);
        dotted.chain([name.method_colon(), name.method_name()]).flatten().for_each(|token| self.replace(token, ""));

        let path: Vec<&TokenReference> = name.names().iter().chain(name.method_name()).collect();
        let (known_as, store) = match path[..] {
            [variable] => (self.resolve(variable), self.variable_target(variable, 0).store),
            [variable, .., last] => {
                self.note_read(variable, None);
                let table: Vec<_> = path[..path.len() - 1].iter().map(|name| self.text(name)).collect();
                let (table, key) = (table.join("."), self.text(last));
                (Name::Field(key.into()), format!("$.put({table}, '{key}', $_value0)"))
            }
            [] => return,
        };
        let is_method = name.method_name().is_some();
        if is_method
            && matches!(body.parameters().iter().next(), Some(Parameter::Name(first)) if self.text(first) == "fx")
        {
            let method =
                name.method_name().map(|name| (self.text(name).into(), self.line(declaration.function_token())));
            self.outline.methods_taking_fx.extend(method);
        }
        self.function_body(declaration.function_token(), body, vec![known_as], is_method);
        self.after(&format!("{store} end"));
    }

    fn name_of(&self, target: &Var) -> Option<Name> {
        match target {
            Var::Name(name) => Some(self.resolve(name)),
            Var::Expression(chain) => self.field_of(chain.suffixes().last()).map(Name::Field),
            _ => None,
        }
    }

    /// `place` is its place among the statement's targets.
    fn target(&mut self, target: &Var, place: usize) -> Target {
        let chain = match target {
            Var::Name(name) => {
                self.replace(name, "");
                return self.variable_target(name, place);
            }
            Var::Expression(chain) => chain,
            _ => return Target::default(),
        };
        let suffixes: Vec<&Suffix> = chain.suffixes().collect();
        let Some((last, table)) = suffixes.split_last() else { return Target::default() };
        if let Prefix::Name(name) = chain.prefix() {
            self.note_write(name, self.field_of(suffixes.first().copied()));
        }
        self.note_store(last);
        let both = format!("$_table{place}, $_key{place}");
        self.before(&format!("local {both} ="));
        self.chain(chain.prefix(), table);
        match last {
            Suffix::Index(Index::Dot { dot, name }) => {
                self.note_field(name);
                self.replace(dot, ",");
                self.replace(name, &format!("'{}'", self.text(name)));
            }
            Suffix::Index(Index::Brackets { brackets, expression }) => {
                self.replace(brackets.tokens().0, ",");
                self.expression(expression);
                self.replace(brackets.tokens().1, "");
            }
            _ => {}
        }
        Target { read: format!("$.get({both})"), store: format!("$.put({both}, $_value{place}) ") }
    }

    fn variable_target(&mut self, token: &TokenReference, place: usize) -> Target {
        self.note_write(token, None);
        let is_upvalue = self.local(token).is_some_and(|local| local.depth < self.function.depth);
        self.part.assigns_upvalue |= is_upvalue;
        let name = self.text(token);
        let store = match self.local(token) {
            Some(local) if local.depth == self.function.depth => format!("{name} = $.set({name}, $_value{place}) "),
            _ => format!("{name} = $.set_outer({name}, $_value{place}, '{name}') "),
        };
        Target { read: name.into(), store }
    }
}
