//! Finds Luau's tokens in bytes, which need not be UTF-8 nor a whole script. Between them lie only space and comments.

use std::ops::Range;

const KEYWORDS: [&str; 22] = [
    "and", "break", "continue", "do", "else", "elseif", "end", "false", "for", "function", "if", "in", "local", "nil",
    "not", "or", "repeat", "return", "then", "true", "until", "while",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Keyword,
    Name,
    /// With the minus that negates it.
    Number,
    String,
    Symbol,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Range<usize>,
}

pub fn scan(text: &[u8]) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let rest = &text[at..];
        let may_negate = || {
            // Dropping the minus of `return-1` would join the two.
            let is_apart = tokens.last().is_none_or(|last| last.kind == TokenKind::Symbol || last.span.end < at);
            is_apart && !tokens.last().is_some_and(|last| ends_a_value(last, text))
        };
        let (kind, length) = match rest {
            [b'-', b'-', comment @ ..] => (None, 2 + long_bracket(comment).unwrap_or_else(|| line(comment))),
            [b'-', digits @ ..] if starts_a_number(digits) && may_negate() => {
                (Some(TokenKind::Number), 1 + number(digits))
            }
            _ if starts_a_number(rest) => (Some(TokenKind::Number), number(rest)),
            [b'"' | b'\'' | b'`', ..] => (Some(TokenKind::String), quoted(rest)),
            [b'.', b'.', b'.', ..] => (Some(TokenKind::Symbol), 3),
            [b'.', b'.', ..] | [b'=' | b'~' | b'<' | b'>', b'=', ..] => (Some(TokenKind::Symbol), 2),
            _ if let Some(length) = long_bracket(rest) => (Some(TokenKind::String), length),
            [first, ..] if is_in_a_word(first) => word(rest),
            [first, ..] if first.is_ascii_graphic() => (Some(TokenKind::Symbol), 1),
            _ => (None, 1),
        };
        tokens.extend(kind.map(|kind| Token { kind, span: at..at + length }));
        at += length;
    }
    tokens
}

/// A minus after it subtracts.
fn ends_a_value(token: &Token, text: &[u8]) -> bool {
    let closes =
        matches!(&text[token.span.clone()], b")" | b"]" | b"}" | b"..." | b"end" | b"true" | b"false" | b"nil");
    closes || matches!(token.kind, TokenKind::Name | TokenKind::Number | TokenKind::String)
}

fn is_in_a_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

fn starts_a_number(text: &[u8]) -> bool {
    matches!(text, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..])
}

fn run(text: &[u8], belongs: impl Fn(&u8) -> bool) -> usize {
    text.iter().take_while(|byte| belongs(byte)).count()
}

fn line(text: &[u8]) -> usize {
    run(text, |byte| !matches!(byte, b'\n' | b'\r'))
}

fn word(text: &[u8]) -> (Option<TokenKind>, usize) {
    let length = run(text, is_in_a_word);
    let is_keyword = KEYWORDS.iter().any(|keyword| keyword.as_bytes() == &text[..length]);
    (Some(if is_keyword { TokenKind::Keyword } else { TokenKind::Name }), length)
}

/// As Luau reads one: digits, an exponent, and any letters that follow.
fn number(text: &[u8]) -> usize {
    let mut length = run(text, |byte| matches!(byte, b'0'..=b'9' | b'.' | b'_'));
    if let [b'e' | b'E', b'+' | b'-', ..] = text[length..] {
        length += 2;
    }
    length + run(&text[length..], is_in_a_word)
}

/// One that is not closed ends with its line.
fn quoted(text: &[u8]) -> usize {
    let mut at = 1;
    loop {
        at += match text[at..] {
            [] | [b'\n' | b'\r', ..] => return at,
            [quote, ..] if quote == text[0] => return at + 1,
            [b'\\', b'z', ..] => 2 + run(&text[at + 2..], u8::is_ascii_whitespace),
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', _, ..] => 2,
            _ => 1,
        };
    }
}

/// The length of the `[==[ … ]==]` that it starts with, if it does.
fn long_bracket(text: &[u8]) -> Option<usize> {
    let level = run(text.strip_prefix(b"[")?, |byte| *byte == b'=');
    let inside = text[1 + level..].strip_prefix(b"[")?;
    let closes = |at: &usize| {
        let Some(after) = inside[*at..].strip_prefix(b"]") else { return false };
        run(after, |byte| *byte == b'=') == level && after.get(level) == Some(&b']')
    };
    Some((0..inside.len()).find(closes).map_or(text.len(), |at| at + 2 * (level + 2)))
}
