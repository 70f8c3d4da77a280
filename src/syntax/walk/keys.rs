//! Notes in the outline which keys of tables a function reads and assigns, and what it calls.

use full_moon::ast::{BinOp, Call, Expression, FunctionArgs, FunctionCall, GenericFor, Index, Prefix, Suffix, Var};
use full_moon::tokenizer::TokenType;

use super::Walker;
use crate::syntax::outline::{Key, Role};

impl Walker<'_> {
    pub(super) fn note_load(&mut self, key: Key) {
        if self.function.depth > 0 {
            self.part.loads.push(key);
        }
    }

    pub(super) fn note_store(&mut self, target: &Suffix) {
        if let Some(key) = self.key_of(target).filter(|_| self.function.depth > 0) {
            let is_sure = self.is_sure() && matches!(key, Key::Name(_));
            self.part.stores.push((key, is_sure));
        }
    }

    /// For a name, and the indices and calls that follow it.
    pub(super) fn note_chain(&mut self, prefix: &Prefix, suffixes: &[&Suffix]) {
        let mut is_known = match prefix {
            Prefix::Name(name) => self.local(name).is_none_or(|local| local.depth == 0 || local.role == Role::Function),
            _ => false,
        };
        for suffix in suffixes {
            let is_call = matches!(suffix, Suffix::Call(Call::AnonymousCall(_)));
            self.part.calls_unknown |= is_call && !is_known && self.function.depth > 0;
            is_known = matches!(suffix, Suffix::Index(Index::Dot { .. }));
            self.key_of(suffix).into_iter().for_each(|key| self.note_load(key));
        }
    }

    pub(super) fn note_call_statement(&mut self, call: &FunctionCall) {
        if let [Suffix::Call(Call::MethodCall(method))] = call.suffixes().collect::<Vec<_>>()[..]
            && let FunctionArgs::Parentheses { arguments, .. } = method.args()
            && let Some(Expression::String(_)) = arguments.iter().next()
            && self.is_sure()
        {
            self.part.sure_calls.push(self.text(method.name()).into());
        }
    }

    pub(super) fn note_loop(&mut self, inner: &GenericFor) {
        let is_over_list = matches!(inner.expressions().iter().next(), Some(Expression::FunctionCall(call))
            if matches!(call.prefix(), Prefix::Name(name) if self.text(name) == "ipairs"));
        self.note_load(if is_over_list { Key::Number } else { Key::Any });
    }

    fn is_sure(&self) -> bool {
        self.function.depth == 1 && !self.function.is_unsure
    }

    fn key_of(&self, suffix: &Suffix) -> Option<Key> {
        match suffix {
            Suffix::Index(Index::Dot { name, .. }) => Some(Key::Name(self.text(name).into())),
            Suffix::Index(Index::Brackets { expression, .. }) => Some(self.key_in_brackets(expression)),
            Suffix::Call(Call::MethodCall(call)) => Some(Key::Name(self.text(call.name()).into())),
            _ => None,
        }
    }

    pub(super) fn key_in_brackets(&self, key: &Expression) -> Key {
        let text_of = |expression: &Expression| match expression {
            Expression::String(token) => match token.token_type() {
                TokenType::StringLiteral { literal, .. } if !literal.contains('\\') => Some(literal.to_string()),
                _ => None,
            },
            _ => None,
        };
        match key {
            Expression::Number(_) => Key::Number,
            Expression::Var(Var::Name(name)) if self.role(name) == Some(Role::Counter) => Key::Number,
            Expression::BinaryOperator { lhs, binop: BinOp::TwoDots(_), .. } => {
                text_of(lhs).map_or(Key::Any, Key::StartsWith)
            }
            _ => text_of(key).map_or(Key::Any, Key::Name),
        }
    }
}
