//! From a Lua error to a diagnostic with a file, a line and the fix.

use super::api_error::{ApiError, Cause, Details};
use super::convert::NIL_HINT;
use super::sandbox::OUTSIDE;
use super::site::Site;
use super::sources::Sources;
use crate::diagnostic::Diagnostic;
use crate::limits::Limits;
use crate::pack::fold;
use crate::syntax::tokenize;

/// Lines of a call in which a field is looked for.
const CALL_LINES: u32 = 40;
/// Luau nests about 200 coroutines.
const MAX_POSITIONS: usize = 256;
const POSITION_BYTES: usize = 512;

pub(crate) struct ScriptError {
    pub diagnostic: Diagnostic,
    pub cause: Cause,
}

impl ScriptError {
    pub(super) fn new(diagnostic: Diagnostic) -> Box<ScriptError> {
        Box::new(ScriptError { diagnostic, cause: Cause::Mistake })
    }
}

/// `caught` is the stack where it happened, from the innermost line.
pub(super) fn failure(error: &mlua::Error, caught: &[Site], sources: &Sources, limits: &Limits) -> Box<ScriptError> {
    let (mut root, mut traceback) = (error, "");
    while let mlua::Error::CallbackError { cause, traceback: inner } = root {
        (root, traceback) = (cause, inner);
    }
    let ApiError(details) = match (root, root.downcast_ref::<ApiError>()) {
        (_, Some(error)) => error.clone(),
        (mlua::Error::MemoryError(_), _) => {
            let message = format!("the script is over the `script_memory` limit of {} MiB", limits.script_memory >> 20);
            ApiError::new(message).hint("look for a table or a string that only ever grows").cause(Cause::Memory)
        }
        (mlua::Error::SyntaxError { message, .. }, _) => from_lua(message, sources, syntax_hint),
        (mlua::Error::RuntimeError(message), _) => from_lua(message, sources, runtime_hint),
        (other, _) => ApiError::new(other.to_string()),
    };
    let Details { message, mut hint, field, site, cause } = *details;
    let traced = || find_site(traceback, sources).map(|found| found.0);
    let mut site = site.or_else(traced).or(caught.first().cloned()).unwrap_or_default();
    // A mistake that shows in a module was most likely made in calling it.
    let is_module = |site: &Site| fold(&site.file).starts_with("effects/lib/");
    if let Some(Site { file, line }) = caught.iter().find(|caller| !is_module(caller))
        && is_module(&site)
    {
        let caller = format!("this was called from {file}:{line}");
        hint = Some(hint.map_or(caller.clone(), |hint| format!("{hint}; {caller}")));
    }
    let lines_of = |name: &str| sources.lines_of_field(&site.file, name);
    let in_call =
        |name: &str| lines_of(name).into_iter().find(|line| (site.line..site.line + CALL_LINES).contains(line));
    // A module's options may be in a table that was made before the call.
    let option = message.split_once("has no option `").and_then(|(_, rest)| Some(rest.split_once('`')?.0));
    let option_line = |name| in_call(name).or_else(|| lines_of(name).into_iter().rfind(|line| *line < site.line));
    site.line = field.and_then(|field| in_call(&field)).or_else(|| option.and_then(option_line)).unwrap_or(site.line);
    Box::new(ScriptError { diagnostic: sources.place(Diagnostic::error("", &message).hint(hint), &site), cause })
}

/// The first `path:line` in `text`, and where it starts and ends.
fn find_site(text: &str, sources: &Sources) -> Option<(Site, usize, usize)> {
    let found = sources.paths().filter_map(|path| {
        let start = text.find(&format!("{path}:"))?;
        let after = &text[start + path.len() + 1..];
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        Some((
            Site { file: path.into(), line: after[..digits].parse().ok()? },
            start,
            text.len() - after.len() + digits,
        ))
    });
    found.min_by_key(|found| found.1)
}

/// Luau puts the position at the start of its message, and mlua the stack after it.
fn from_lua(text: &str, sources: &Sources, hint: fn(&str, &str) -> Option<String>) -> ApiError {
    let mut message = text.rsplit_once("\nstack traceback:").map_or(text, |(message, _)| message);
    let Some((mut site, ..)) = find_site(text, sources) else {
        return ApiError::new(without_own_position(message)).maybe(hint(message, ""));
    };
    // Each coroutine that passes an error on adds a position of its own.
    for _ in 0..MAX_POSITIONS {
        let Some((inner, 0, end)) = find_site(&message[..message.floor_char_boundary(POSITION_BYTES)], sources) else {
            break;
        };
        (site, message) = (inner, message[end..].trim_start_matches([':', ' ']));
    }
    ApiError::new(without_own_position(message)).maybe(hint(message, &sources.code(&site))).at(site)
}

/// A line of mizzle's own Lua would mean nothing to an author.
fn without_own_position(message: &str) -> &str {
    message.strip_prefix("mizzle:").and_then(|rest| rest.split_once(": ")).map_or(message, |(_, rest)| rest)
}

fn syntax_hint(message: &str, code: &str) -> Option<String> {
    let words = words_of(code);
    let hint = if message.contains("recursion depth") {
        "the limit is 1000 levels of blocks, brackets and operators, or 100 inside a function: move a part into a local"
    } else if message.contains("exceeded limit") {
        "one function or expression holds too much: move a part into a function of its own"
    } else if code.contains("<const>") || code.contains("<close>") {
        "this is Luau, which has Lua 5.1's syntax: leave out `<const>` and `<close>`"
    } else if words.contains(&"goto") || code.trim_start().starts_with("::") {
        "this is Luau, which has no `goto`: use `continue`, `break` or `return`"
    } else if code.contains("&&") || code.contains("||") || code.contains('!') {
        "Lua writes `and`, `or`, `not` and `~=`"
    } else if ["&", "|", "~", "<<", ">>"].iter().any(|operator| code.replace("~=", "").contains(operator)) {
        "this is Luau, which has no bitwise operators: use `bit32.band` and its kin"
    } else if code.trim_start().starts_with("//") {
        "a comment starts with `--`"
    } else if code.contains("= #") {
        "a colour is a string: write \"#rrggbb\" in quotes"
    } else if !code.is_ascii() {
        "outside strings and comments only ASCII is allowed: look for a curly quote or a no-break space"
    } else {
        "look at the end of the line before, too, for a missing `,`, `)`, `}` or `end`"
    };
    Some(hint.into())
}

fn runtime_hint(message: &str, code: &str) -> Option<String> {
    let words = words_of(code);
    let hint = if message.contains("Formula") {
        "a formula has no value yet, so only operators, the maths of the script reference and the API can take it"
    } else if message.contains("attempt to index vector") {
        "a vector has x, y and z, and cannot be changed: make a new one with `vec3`"
    } else if message.contains("arithmetic") && message.contains("boolean") {
        "to make a number of a test, write `test and 1 or 0`"
    } else if message.contains("stack overflow") {
        "look for a function that calls itself without end, or until a formula says so"
    } else if message == "error in error handling" {
        "look for a stack overflow or an error in a metamethod such as `__tostring`"
    } else if !message.contains("nil") {
        return None;
    } else if let Some(name) = words.iter().find(|word| OUTSIDE.contains(word)) {
        return Some(format!("scripts have no `{name}`; the time is `fx.time`, and modules come from `require`"));
    } else if message.contains("index nil") && words.contains(&"fx") && !words.contains(&"state") {
        "`fx` exists only as an argument: write `function(p, fx)`, or `function(px, fx)` for a texture"
    } else {
        NIL_HINT
    };
    Some(hint.into())
}

fn words_of(code: &str) -> Vec<&str> {
    tokenize(code.as_bytes()).into_iter().filter_map(|token| code.get(token.span)).collect()
}
