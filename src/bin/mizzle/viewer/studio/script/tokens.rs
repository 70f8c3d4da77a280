//! A script's tokens, with each minus that negates a number joined to it, so that a drag can change the sign.

use mizzle::tokenize;
pub use mizzle::{Token, TokenKind};

pub fn scan(text: &[u8]) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    for mut token in tokenize(text) {
        if let [earlier @ .., minus] = &tokens[..]
            && token.kind == TokenKind::Number
            && minus.span.end == token.span.start
            && text[minus.span.clone()] == *b"-"
            && earlier.last().is_none_or(|before| negates_after(before, minus, text))
        {
            token.span.start = minus.span.start;
            tokens.pop();
        }
        tokens.push(token);
    }
    tokens
}

fn negates_after(before: &Token, minus: &Token, text: &[u8]) -> bool {
    let closes =
        matches!(&text[before.span.clone()], b")" | b"]" | b"}" | b"..." | b"end" | b"true" | b"false" | b"nil");
    match before.kind {
        TokenKind::Symbol => !closes,
        // Dropping the minus of `return-1` would join the two.
        TokenKind::Keyword => !closes && before.span.end < minus.span.start,
        _ => false,
    }
}
