//! A script's bytes and tokens. A token keeps its place in the list when a literal is rewritten.

use super::tokens::{Token, TokenKind, scan};

/// A token, and what to write in its place.
pub type Edit = (usize, String);

#[derive(Clone)]
pub struct Text {
    pub bytes: Vec<u8>,
    pub tokens: Vec<Token>,
}

impl Text {
    pub fn new(bytes: Vec<u8>) -> Text {
        Text { tokens: scan(&bytes), bytes }
    }

    /// Empty past the end, and for a string that is not UTF-8.
    pub fn word(&self, token: usize) -> &str {
        self.tokens.get(token).and_then(|token| str::from_utf8(&self.bytes[token.span.clone()]).ok()).unwrap_or("")
    }

    pub fn is(&self, token: usize, kind: TokenKind) -> bool {
        self.tokens.get(token).is_some_and(|token| token.kind == kind)
    }

    /// What a quoted string holds, as it is written.
    pub fn string(&self, token: usize) -> Option<&str> {
        ['"', '\''].into_iter().find_map(|quote| self.word(token).strip_prefix(quote)?.strip_suffix(quote))
    }

    /// The edits come in the order of their tokens. Every other byte stays.
    pub fn edited(&self, edits: &[Edit]) -> Text {
        let mut bytes = Vec::new();
        let mut copied = 0;
        for (token, new) in edits {
            let span = &self.tokens[*token].span;
            bytes.extend(&self.bytes[copied..span.start]);
            // `a--1` would be a comment.
            if bytes.ends_with(b"-") && new.starts_with('-') {
                bytes.push(b' ');
            }
            bytes.extend(new.bytes());
            copied = span.end;
        }
        bytes.extend(&self.bytes[copied..]);
        Text::new(bytes)
    }

    /// The paths of the modules that it requires and of the effects that it plays, where it names them outright.
    pub fn named_files(&self) -> impl Iterator<Item = String> {
        (0..self.tokens.len()).filter_map(|token| {
            let name = self.string(token + if self.word(token + 1) == "(" { 2 } else { 1 })?;
            match self.word(token) {
                "require" => Some(format!("effects/{}.lua", name.trim_end_matches(".lua").replace('.', "/"))),
                "play" => Some(format!("effects/{name}.lua")),
                _ => None,
            }
        })
    }
}
