//! Reads Lua source, with `full_moon`. Nothing here runs any.
//!
//! Lua has no metamethod for truth, so a traced function cannot branch on a formula as it is written. [`walk`] goes
//! through a file's syntax tree once, and writes a second version of it, in which every test and assignment calls the
//! runtime in `script/branching`. Every token stays on its line. The same walk fills in an [`outline`] of the file's names.

pub(crate) mod outline;
mod output;
pub(crate) mod reach;
mod tokens;
mod walk;

use full_moon::LuaVersion;

use crate::diagnostic::line_at;
use outline::Outline;
pub(crate) use tokens::code_alone;
pub use tokens::{Token, TokenKind, tokenize};

pub(crate) struct Parsed {
    /// What callbacks run, if that is not the source itself.
    pub plain: Option<Vec<u8>>,
    /// What is traced.
    pub traced: Vec<u8>,
    pub outline: Outline,
}

pub(crate) struct SyntaxError {
    pub line: u32,
    pub message: String,
}

/// The parser recurses, so the caller must have checked how deeply `source` nests.
pub(crate) fn parse(source: &[u8]) -> Result<Parsed, SyntaxError> {
    match full_moon::parse_fallible(&tokens::to_ascii(source), LuaVersion::luau()).into_result() {
        Ok(tree) => Ok(walk::walk(source, &tree)),
        Err(errors) => {
            let (at, message) = errors.first().map(|first| (first.range().0.bytes(), first.error_message())).unzip();
            Err(SyntaxError { line: line_at(source, at.unwrap_or(0)), message: message.unwrap_or_default().into() })
        }
    }
}
