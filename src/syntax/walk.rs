//! One pass over a file's syntax tree, in the order of its text.
//!
//! Only the insides of functions are rewritten, since the top level never meets a formula. In the code that is written,
//! `$` stands for the runtime's name, which also starts the name of every variable that is added.

mod assignments;
mod blocks;
mod expressions;
mod keys;
mod names;

use std::ops::Range;

use full_moon::ast::Ast;
use full_moon::tokenizer::TokenReference;

use super::Parsed;
use super::outline::{Outline, Part};
use super::output::Output;

/// The global that holds the runtime.
const RUNTIME: &str = "__traced";

struct Walker<'a> {
    source: &'a [u8],
    /// Where each line but the first starts.
    line_starts: Vec<usize>,
    traced: Output<'a>,
    plain: Output<'a>,
    outline: Outline,
    /// The locals in scope, from the outermost.
    visible: Vec<usize>,
    /// The end of the last token.
    at: usize,
    /// The part of the outline that is being filled in.
    part: Part,
    function: Function,
    /// Whether a table's constructor gave the part its name.
    is_in_table: bool,
}

/// The innermost function.
#[derive(Clone, Copy, Default)]
struct Function {
    /// 0 at the top level.
    depth: usize,
    is_vararg: bool,
    /// Whether some particles may return before others.
    returns_early: bool,
    /// Whether some calls may not run the present statement.
    is_unsure: bool,
}

pub(super) fn walk(source: &[u8], tree: &Ast) -> Parsed {
    let mut walker = Walker {
        source,
        line_starts: memchr::memchr_iter(b'\n', source).map(|at| at + 1).collect(),
        traced: Output::new(source),
        plain: Output::new(source),
        outline: Outline::default(),
        visible: Vec::new(),
        at: 0,
        part: Part::default(),
        function: Function::default(),
        is_in_table: false,
    };
    walker.block(tree.nodes());
    let plain = Some(walker.plain.finish()).filter(|plain| plain != source);
    Parsed { plain, traced: walker.traced.finish(), outline: walker.outline }
}

fn span(token: &TokenReference) -> Range<usize> {
    token.token().start_position().bytes()..token.token().end_position().bytes()
}

impl<'a> Walker<'a> {
    fn text(&self, token: &TokenReference) -> &'a str {
        str::from_utf8(&self.source[span(token)]).unwrap_or_default()
    }

    fn line(&self, token: &TokenReference) -> u32 {
        self.line_starts.partition_point(|&start| start <= span(token).start) as u32 + 1
    }

    fn is_rewriting(&self) -> bool {
        self.function.depth > 0
    }

    fn keep(&mut self, token: &TokenReference) {
        self.at = span(token).end;
        self.plain.keep(span(token));
        self.traced.keep(span(token));
    }

    fn before(&mut self, code: &str) {
        if self.is_rewriting() {
            self.traced.before(&code.replace('$', RUNTIME));
        }
    }

    fn after(&mut self, code: &str) {
        if self.is_rewriting() {
            self.traced.after(&code.replace('$', RUNTIME));
        }
    }

    fn replace(&mut self, token: &TokenReference, code: &str) {
        if !self.is_rewriting() {
            return self.keep(token);
        }
        self.at = span(token).end;
        self.plain.keep(span(token));
        self.traced.remove(span(token));
        self.after(code);
    }

    /// Gives `walk` a part of the outline to itself, unless it is inside a function.
    fn in_part(&mut self, part: Part, walk: impl FnOnce(&mut Self)) {
        if self.function.depth > 0 {
            return walk(self);
        }
        let outer = std::mem::replace(&mut self.part, part);
        walk(self);
        self.outline.parts.push(std::mem::replace(&mut self.part, outer));
    }
}
