//! Expressions. An operand that Lua may skip becomes a function, which the runtime calls under a mask.

use full_moon::ast::luau::IfExpression;
use full_moon::ast::{
    BinOp, Call, Expression, Field, FunctionArgs, FunctionCall, Index, Prefix, Suffix, TableConstructor, UnOp, Var,
};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;

use super::{Walker, span};
use crate::syntax::outline::{Key, Name, Role};

impl Walker<'_> {
    pub(super) fn expression(&mut self, expression: &Expression) {
        self.value(expression, false);
    }

    /// An expression whose truth is asked for. The 0 that `above` or `below` gives is then false.
    pub(super) fn tested(&mut self, expression: &Expression) {
        let kept = match expression {
            Expression::Var(Var::Name(name)) if self.role(name) == Some(Role::Test) => self.text(name),
            _ if self.is_test(expression) => "1",
            _ => return self.value(expression, true),
        };
        let (start, end) = ("(", format!("~= 0 and {kept})"));
        let is_rewriting = self.is_rewriting();
        self.plain.before(start);
        if is_rewriting {
            self.before("$.flag(")
        } else {
            self.traced.before(start)
        }
        self.expression(expression);
        self.plain.after(&end);
        if is_rewriting { self.after(")") } else { self.traced.after(&end) }
    }

    /// Whether it is a call of `above` or `below`.
    pub(super) fn is_test(&self, expression: &Expression) -> bool {
        let Expression::FunctionCall(call) = expression else { return false };
        let Prefix::Name(name) = call.prefix() else { return false };
        matches!(self.text(name), "above" | "below") && self.local(name).is_none() && call.suffixes().count() == 1
    }

    fn operand(&mut self, expression: &Expression, is_tested: bool) {
        if is_tested { self.tested(expression) } else { self.expression(expression) }
    }

    fn value(&mut self, expression: &Expression, is_tested: bool) {
        match expression {
            Expression::BinaryOperator { lhs, binop, rhs } => self.binary(lhs, binop, rhs, is_tested),
            Expression::UnaryOperator { unop, expression } => self.unary(unop, expression),
            Expression::Parentheses { contained, expression } => {
                self.keep(contained.tokens().0);
                self.operand(expression, is_tested);
                self.keep(contained.tokens().1);
            }
            Expression::Function(function) => {
                function.attributes().for_each(|attribute| self.keep(attribute.at_sign()));
                self.keep(function.function_token());
                let known_as = self.part.known_as.clone();
                self.function_body(function.function_token(), function.body(), known_as, false);
            }
            Expression::FunctionCall(call) => self.call(call),
            Expression::IfExpression(choice) => self.if_expression(choice, is_tested),
            Expression::InterpolatedString(string) => {
                for segment in string.segments() {
                    self.keep(&segment.literal);
                    self.wrapped("$.text(", &segment.expression);
                }
                self.keep(string.last_string());
            }
            Expression::TableConstructor(table) => self.table(table),
            Expression::TypeAssertion { expression, type_assertion } => {
                self.operand(expression, is_tested);
                // Going backwards is linear, where going forwards is not.
                let last = type_assertion.tokens().rev().max_by_key(|token| span(token).end);
                last.into_iter().for_each(|token| self.keep(token));
            }
            Expression::String(token) => self.string(token),
            Expression::Number(token) | Expression::Symbol(token) => self.keep(token),
            Expression::Var(Var::Name(name)) => {
                self.note_read(name, None);
                self.keep(name);
            }
            Expression::Var(Var::Expression(chain)) => {
                self.chain(chain.prefix(), &chain.suffixes().collect::<Vec<_>>())
            }
            _ => {}
        }
    }

    fn wrapped(&mut self, start: &str, expression: &Expression) {
        self.before(start);
        self.expression(expression);
        self.after(")");
    }

    fn string(&mut self, token: &TokenReference) {
        self.note_field(token);
        self.keep(token);
    }

    /// The start of a function that gives one operand, its end, and the end of the call that it is passed to.
    fn lazy(&self) -> [&'static str; 3] {
        if self.function.is_vararg {
            [", function(...) return (", ") end", ", ...)"]
        } else {
            [", function() return (", ") end", ")"]
        }
    }

    fn binary(&mut self, left: &Expression, operator: &BinOp, right: &Expression, is_tested: bool) {
        let token = operator.token();
        let function = match self.text(token) {
            word @ ("and" | "or") => {
                let [start, end, close] = self.lazy();
                self.before(if word == "and" { "$.both(" } else { "$.either(" });
                self.tested(left);
                self.replace(token, start);
                self.operand(right, is_tested);
                return self.after(&[end, close].concat());
            }
            "<" => "$.less(",
            "<=" => "$.at_most(",
            ">" => "$.greater(",
            ">=" => "$.at_least(",
            "==" => "$.equal(",
            "~=" => "$.unequal(",
            ".." => "$.concat(",
            _ => {
                self.expression(left);
                self.keep(token);
                return self.expression(right);
            }
        };
        self.before(function);
        self.expression(left);
        self.replace(token, ",");
        self.expression(right);
        self.after(")");
    }

    fn unary(&mut self, operator: &UnOp, operand: &Expression) {
        let (function, is_tested) = match operator {
            UnOp::Not(_) => ("$.negate(", true),
            UnOp::Hash(_) => {
                self.note_load(Key::Number);
                ("$.length(", false)
            }
            _ => {
                self.keep(operator.token());
                return self.expression(operand);
            }
        };
        self.replace(operator.token(), function);
        self.operand(operand, is_tested);
        self.after(")");
    }

    fn if_expression(&mut self, choice: &IfExpression, is_tested: bool) {
        let [start, end, close] = self.lazy();
        let arms = choice.else_if_expressions().map_or(&[][..], Vec::as_slice);
        self.replace(choice.if_token(), "$.choose(");
        self.tested(choice.condition());
        self.replace(choice.then_token(), start);
        self.operand(choice.if_expression(), is_tested);
        for arm in arms {
            self.replace(arm.else_if_token(), &[end, start, "$.choose("].concat());
            self.tested(arm.condition());
            self.replace(arm.then_token(), start);
            self.operand(arm.expression(), is_tested);
        }
        self.replace(choice.else_token(), &[end, start].concat());
        self.operand(choice.else_expression(), is_tested);
        self.after(&[end, close].concat().repeat(arms.len() + 1));
    }

    fn table(&mut self, table: &TableConstructor) {
        self.before("$.table(");
        self.keep(table.braces().tokens().0);
        for field in table.fields() {
            match field {
                Field::ExpressionKey { key, value, .. } => {
                    self.wrapped("$.key(", key);
                    self.expression(value);
                }
                Field::NameKey { key, value, .. } => {
                    self.part.mentions.insert(Name::Text(self.text(key).into()));
                    let known_as = vec![Name::Field(self.text(key).into())];
                    let outer = std::mem::replace(&mut self.part.known_as, known_as);
                    let was_in_table = std::mem::replace(&mut self.is_in_table, true);
                    self.expression(value);
                    (self.part.known_as, self.is_in_table) = (outer, was_in_table);
                }
                Field::NoKey(value) => self.expression(value),
                _ => {}
            }
        }
        self.keep(table.braces().tokens().1);
        self.after(")");
    }

    pub(super) fn call(&mut self, call: &FunctionCall) {
        self.note_list_change(call);
        self.chain(call.prefix(), &call.suffixes().collect::<Vec<_>>());
    }

    /// A name or a bracketed expression, and the indices and calls that follow it.
    pub(super) fn chain(&mut self, prefix: &Prefix, suffixes: &[&Suffix]) {
        self.note_chain(prefix, suffixes);
        let indices = suffixes.iter().filter(|suffix| matches!(suffix, Suffix::Index(Index::Brackets { .. })));
        self.before(&"$.get(".repeat(indices.count()));
        match prefix {
            Prefix::Name(name) => {
                self.note_read(name, suffixes.first().copied());
                if let Some(Suffix::Index(Index::Brackets { expression, .. })) = suffixes.first() {
                    let is_computed = self.role(name) == Some(Role::Parameter) && self.may_be_any_string(expression);
                    let key = is_computed.then(|| self.key_in_brackets(expression));
                    self.part.computed_keys.extend(key);
                }
                self.keep(name);
            }
            Prefix::Expression(expression) => self.expression(expression),
            _ => {}
        }
        let is_fx = matches!(prefix, Prefix::Name(name) if self.text(name) == "fx");
        for (place, suffix) in suffixes.iter().enumerate() {
            self.suffix(suffix, is_fx && place == 0);
        }
    }

    fn may_be_any_string(&self, key: &Expression) -> bool {
        match key {
            Expression::Number(_) | Expression::String(_) | Expression::UnaryOperator { .. } => false,
            Expression::BinaryOperator { binop, .. } => matches!(self.text(binop.token()), ".." | "and" | "or"),
            Expression::Var(Var::Name(name)) => self.role(name) != Some(Role::Counter),
            _ => true,
        }
    }

    /// `fx:set` is the engine's, and no script's function that happens to be called `set`.
    fn member(&mut self, name: &TokenReference, is_of_fx: bool) {
        if !is_of_fx {
            return self.string(name);
        }
        self.part.mentions.insert(Name::Text(self.text(name).into()));
        self.keep(name);
    }

    fn suffix(&mut self, suffix: &Suffix, is_of_fx: bool) {
        match suffix {
            Suffix::Index(Index::Dot { name, .. }) => self.member(name, is_of_fx),
            Suffix::Index(Index::Brackets { brackets, expression }) => {
                self.replace(brackets.tokens().0, ",");
                self.expression(expression);
                self.replace(brackets.tokens().1, ")");
            }
            Suffix::Call(Call::AnonymousCall(args)) => self.arguments(args),
            Suffix::Call(Call::MethodCall(call)) => {
                self.member(call.name(), is_of_fx);
                self.arguments(call.args());
            }
            Suffix::TypeInstantiation(types) => self.keep(types.outer_arrows().tokens().1),
            _ => {}
        }
    }

    fn arguments(&mut self, args: &FunctionArgs) {
        match args {
            FunctionArgs::Parentheses { parentheses, arguments } => {
                self.keep(parentheses.tokens().0);
                arguments.iter().for_each(|argument| self.expression(argument));
                self.keep(parentheses.tokens().1);
            }
            FunctionArgs::String(token) => self.string(token),
            FunctionArgs::TableConstructor(table) => {
                self.after("(");
                self.table(table);
                self.after(")");
            }
            _ => {}
        }
    }
}
