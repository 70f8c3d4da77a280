//! Cuts Lua source into tokens.

use std::ops::Range;

use full_moon::LuaVersion;
use full_moon::tokenizer::{self, Lexer, LexerResult, TokenType};

/// What a [`Token`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// Such as `if` or `nil`.
    Keyword,
    /// Of a variable, a field or a type.
    Name,
    /// Without a sign.
    Number,
    /// With its quotes. An interpolated string has one for each piece of text.
    String,
    /// An operator or a bracket.
    Symbol,
}

/// A piece of a script.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// Its bytes in the script.
    pub span: Range<usize>,
}

/// The tokens of a script, for an editor. Comments are left out, and so is anything that is not Lua.
///
/// ```
/// let kinds: Vec<_> = mizzle::tokenize(b"size = 2 -- metres").into_iter().map(|token| token.kind).collect();
/// assert_eq!(kinds, [mizzle::TokenKind::Name, mizzle::TokenKind::Symbol, mizzle::TokenKind::Number]);
/// ```
pub fn tokenize(source: &[u8]) -> Vec<Token> {
    let mut tokens = Vec::new();
    for (token, span) in lex(source) {
        let kind = match token.token_type() {
            TokenType::Identifier { identifier } if identifier.as_str() == "continue" => TokenKind::Keyword,
            TokenType::Identifier { .. } => TokenKind::Name,
            TokenType::Number { .. } => TokenKind::Number,
            TokenType::StringLiteral { .. } | TokenType::InterpolatedString { .. } => TokenKind::String,
            TokenType::Symbol { .. } if source[span.start].is_ascii_alphabetic() => TokenKind::Keyword,
            TokenType::Symbol { .. } => TokenKind::Symbol,
            _ => continue,
        };
        tokens.push(Token { kind, span });
    }
    tokens
}

/// The source with spaces in place of its comments and strings. It may have mistakes, which are kept.
pub(crate) fn code_alone(source: &[u8]) -> Vec<u8> {
    let mut code = source.to_vec();
    for (token, span) in lex(source) {
        if token.token_type().is_trivia() || matches!(token.token_type(), TokenType::StringLiteral { .. }) {
            code[span].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        }
    }
    code
}

fn lex(source: &[u8]) -> impl Iterator<Item = (tokenizer::Token, Range<usize>)> {
    let mut lexer = Lexer::new_lazy(&to_ascii(source), LuaVersion::luau());
    std::iter::from_fn(move || lexer.process_next()).filter_map(|result| {
        let (LexerResult::Ok(token) | LexerResult::Recovered(token, _)) = result else { return None };
        let span = token.start_position().bytes()..token.end_position().bytes();
        Some((token, span))
    })
}

/// Text of the same length that `full_moon` cuts up as Luau cuts `source`, which need not be UTF-8.
pub(super) fn to_ascii(source: &[u8]) -> String {
    let stand_in = |(at, &byte): (usize, &u8)| match byte {
        b'\r' if source.get(at + 1) != Some(&b'\n') => '\n',
        b'\x0b' | b'\x0c' => ' ',
        0x80.. => '$',
        _ => char::from(byte),
    };
    source.iter().enumerate().map(stand_in).collect()
}
