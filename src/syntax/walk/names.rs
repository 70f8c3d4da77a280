//! Resolves names, and notes them in the outline.

use full_moon::ast::{Call, Expression, FunctionArgs, FunctionCall, Index, Prefix, Suffix, Var};
use full_moon::tokenizer::{TokenReference, TokenType};

use super::{Walker, span};
use crate::syntax::outline::{ANY_INDEX, Access, GlobalRead, Local, Name, Role};

impl Walker<'_> {
    pub(super) fn in_scope(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.visible.len();
        walk(self);
        for local in self.visible.drain(outer..) {
            self.outline.locals[local].scope.end = self.at;
        }
    }

    /// It cannot be seen until it is [revealed](Self::reveal).
    pub(super) fn declare(&mut self, name: &str, token: &TokenReference, role: Role) -> usize {
        let local = Local { name: name.into(), line: self.line(token), scope: 0..0, depth: self.function.depth, role };
        self.outline.locals.push(local);
        self.outline.locals.len() - 1
    }

    pub(super) fn reveal(&mut self, local: usize) {
        self.outline.locals[local].scope.start = self.at;
        self.visible.push(local);
    }

    pub(super) fn add_local(&mut self, token: &TokenReference, role: Role) -> usize {
        let local = self.declare(self.text(token), token, role);
        self.reveal(local);
        local
    }

    pub(super) fn resolve(&self, token: &TokenReference) -> Name {
        let name = self.text(token);
        let local = self.visible.iter().rev().find(|&&local| self.outline.locals[local].name == name);
        local.map_or_else(|| Name::Global(name.into()), |&local| Name::Local(local))
    }

    pub(super) fn local(&self, token: &TokenReference) -> Option<&Local> {
        let Name::Local(local) = self.resolve(token) else { return None };
        Some(&self.outline.locals[local])
    }

    pub(super) fn role(&self, token: &TokenReference) -> Option<Role> {
        self.local(token).map(|local| local.role)
    }

    /// `suffix` is what follows the name, if anything.
    pub(super) fn note_read(&mut self, token: &TokenReference, suffix: Option<&Suffix>) {
        let variable = self.resolve(token);
        if let Name::Global(name) = &variable {
            let field = self.field_of(suffix).filter(|field| field != ANY_INDEX);
            let read = GlobalRead { name: name.clone(), field, line: self.line(token), at: span(token).start };
            self.outline.global_reads.push(read);
        }
        self.part.mentions.insert(variable);
        let access = self.access(token, self.field_of(suffix));
        self.part.reads.extend(access);
    }

    pub(super) fn note_write(&mut self, token: &TokenReference, field: Option<String>) {
        if let (Name::Global(name), None) = (self.resolve(token), &field) {
            self.outline.global_writes.insert(name);
        }
        let access = self.access(token, field);
        self.part.writes.extend(access);
    }

    pub(super) fn note_field(&mut self, name: &TokenReference) {
        self.part.mentions.insert(match name.token_type() {
            TokenType::StringLiteral { literal, .. } => Name::Text(literal.as_str().into()),
            _ => Name::Field(self.text(name).into()),
        });
    }

    /// `table.insert(list, …)` and `table.remove(list, …)` write to `list`.
    pub(super) fn note_list_change(&mut self, call: &FunctionCall) {
        let suffixes: Vec<_> = call.suffixes().collect();
        if let (Prefix::Name(library), [function, Suffix::Call(Call::AnonymousCall(args))]) =
            (call.prefix(), &suffixes[..])
            && self.text(library) == "table"
            && matches!(self.field_of(Some(function)).as_deref(), Some("insert" | "remove"))
            && let FunctionArgs::Parentheses { arguments, .. } = &**args
            && let Some(Expression::Var(Var::Name(list))) = arguments.iter().next()
        {
            self.note_write(list, Some(ANY_INDEX.into()));
        }
    }

    pub(super) fn field_of(&self, suffix: Option<&Suffix>) -> Option<String> {
        match suffix? {
            Suffix::Index(Index::Dot { name, .. }) => Some(self.text(name).into()),
            Suffix::Index(_) => Some(ANY_INDEX.into()),
            _ => None,
        }
    }

    /// `None` unless a function uses what lies outside every function.
    fn access(&self, token: &TokenReference, field: Option<String>) -> Option<Access> {
        let is_shared = self.function.depth > 0 && self.local(token).is_none_or(|local| local.depth == 0);
        is_shared.then(|| Access {
            variable: self.resolve(token),
            label: self.text(token).into(),
            field,
            line: self.line(token),
        })
    }
}
