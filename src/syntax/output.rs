//! Copies source from start to end with changes, and keeps every token on its line.

use std::ops::Range;

pub(super) struct Output<'a> {
    source: &'a [u8],
    text: Vec<u8>,
    /// How much of the source has been dealt with.
    copied: usize,
    /// What goes before the next token.
    waiting: String,
}

impl<'a> Output<'a> {
    pub(super) fn new(source: &'a [u8]) -> Output<'a> {
        Output { source, text: Vec::new(), copied: 0, waiting: String::new() }
    }

    /// Puts `code` just before the next token, and so on that token's line.
    pub(super) fn before(&mut self, code: &str) {
        self.waiting.extend([" ", code, " "]);
    }

    /// Puts `code` just after the last token.
    pub(super) fn after(&mut self, code: &str) {
        self.before(code);
        self.flush();
    }

    pub(super) fn keep(&mut self, span: Range<usize>) {
        self.copy_to(span.start);
        self.flush();
        self.copy_to(span.end);
    }

    pub(super) fn remove(&mut self, span: Range<usize>) {
        self.copy_to(span.start);
        self.flush();
        self.copied = span.end;
        self.text.extend(self.source[span].iter().filter(|&&byte| byte == b'\n'));
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        self.copy_to(self.source.len());
        self.text
    }

    fn copy_to(&mut self, end: usize) {
        if end > self.copied {
            self.text.extend(&self.source[self.copied..end]);
            self.copied = end;
        }
    }

    fn flush(&mut self) {
        self.text.extend(self.waiting.as_bytes());
        self.waiting.clear();
    }
}
