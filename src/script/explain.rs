//! From a Lua error to a diagnostic with a file, a line and the fix.

use super::api_error::{ApiError, Cause, Details};
use super::site::Site;
use super::sources::Sources;
use crate::diagnostic::{Diagnostic, nearest};
use crate::limits::Limits;
use crate::pack::fold;

pub(super) const BRANCH_HINT: &str =
    "write `when(below(a, b), x, y)`, or multiply the alpha by `below(a, b)` or `above(a, b)`";

#[rustfmt::skip]
pub(super) const GLOBALS: [&str; 31] = [
    "effect", "line", "quad", "fill", "texture", "require", "print", "vec2", "vec3", "rgb", "length", "normalize", "dot",
    "cross", "rotate", "mix", "clamp", "fract", "smoothstep", "below", "above", "when", "curve", "random", "hash", "noise",
    "curl", "wrap", "ground", "cover", "sample",
];
#[rustfmt::skip]
const MATH: [&str; 25] = [
    "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "abs", "floor", "ceil", "sqrt", "exp", "log", "pow", "min", "max",
    "rad", "deg", "clamp", "lerp", "sign", "round", "random", "pi", "huge",
];
const OUTSIDE: [&str; 10] =
    ["os", "io", "debug", "buffer", "load", "loadstring", "dofile", "getfenv", "setfenv", "package"];
/// Lines of a call in which a field is looked for.
const CALL_LINES: usize = 40;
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
    if let Some(field) = field {
        let assigns = |text: &str| words_of(text).windows(2).any(|pair| pair == [field.as_str(), "="]);
        let found = sources.lines_from(&site).take(CALL_LINES).find(|(_, text)| assigns(text));
        site.line = found.map_or(site.line, |(line, _)| line);
    }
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
    let Some((mut site, ..)) = find_site(text, sources) else { return ApiError::new(message).maybe(hint(message, "")) };
    // Each coroutine that passes an error on adds a position of its own.
    for _ in 0..MAX_POSITIONS {
        let Some((inner, 0, end)) = find_site(&message[..message.floor_char_boundary(POSITION_BYTES)], sources) else {
            break;
        };
        (site, message) = (inner, message[end..].trim_start_matches([':', ' ']));
    }
    let message =
        message.strip_prefix("mizzle:").and_then(|rest| rest.split_once(": ")).map_or(message, |(_, rest)| rest);
    let code = sources.lines_from(&site).next().unwrap_or_default().1;
    if message.contains("compare") && message.contains("Formula") {
        return ApiError::new("a formula cannot be compared: its value is not known yet").hint(BRANCH_HINT).at(site);
    }
    ApiError::new(message).maybe(hint(message, &code)).at(site)
}

fn syntax_hint(_: &str, code: &str) -> Option<String> {
    let words = words_of(code);
    let hint = if code.contains("<const>") || code.contains("<close>") {
        "this is Luau, which has Lua 5.1's syntax: leave out `<const>` and `<close>`"
    } else if words.contains(&"goto") || code.trim_start().starts_with("::") {
        "this is Luau, which has no `goto`: use `continue`, `break` or `return`"
    } else if code.contains("&&") || code.contains("||") || code.contains('!') {
        "Lua writes `and`, `or`, `not` and `~=`"
    } else if words.iter().any(|word| ["&", "|", "~", "<<", ">>"].contains(word)) {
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
        "a formula has no value yet, so only the maths and the fields of `line` and `quad` can take it"
    } else if message.contains("attempt to index vector") {
        "a vector has x, y and z, and cannot be changed: make a new one with `vec3`"
    } else if message.contains("stack overflow") {
        "look for a function that calls itself without end"
    } else if message == "error in error handling" {
        "look for a stack overflow or an error in a metamethod such as `__tostring`"
    } else if !message.contains("nil") {
        return None;
    } else if let Some(name) = words.iter().find(|word| OUTSIDE.contains(word)) {
        return Some(format!("scripts have no `{name}`; the time is `fx.time`, and modules come from `require`"));
    } else if let Some(meant) = misspelt_function(&words) {
        return Some(format!("did you mean `{meant}`?"));
    } else if message.contains("index nil") && words.contains(&"fx") && !words.contains(&"state") {
        "`fx` exists only as an argument: write `function(p, fx)`, or `function(px, fx)` for a texture"
    } else {
        "a name that is misspelt, or not yet given a value, is nil"
    };
    Some(hint.into())
}

/// The API's name for the first call in `words` that looks like a slip for one.
fn misspelt_function(words: &[&str]) -> Option<String> {
    words.iter().enumerate().find_map(|(at, &name)| {
        let called = words.get(at + 1).is_some_and(|next| ["(", "{", "\""].contains(next));
        let in_math = |name| nearest(name, MATH).map(|meant| format!("math.{meant}"));
        let global = |name| nearest(name, GLOBALS).map(str::to_owned);
        match words[..at] {
            [.., "math", "."] if !MATH.contains(&name) => in_math(name).or_else(|| global(name)),
            [.., "." | ":"] => None,
            _ if called && MATH.contains(&name) && !GLOBALS.contains(&name) => in_math(name),
            _ if called && !GLOBALS.contains(&name) => global(name),
            _ => None,
        }
    })
}

/// Cuts a line of Lua into names and symbols, well enough for a hint.
pub(super) fn words_of(code: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), code.trim_start());
    while let Some(first) = rest.chars().next() {
        let name = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let pair = ["==", "~=", "<=", ">=", "<<", ">>"].iter().any(|pair| rest.starts_with(pair));
        let (word, after) = rest.split_at(if pair { 2 } else { name.max(first.len_utf8()) });
        words.push(word);
        // The inside of a string is no code.
        let after = if first == '"' { after.split_once('"').map_or("", |(_, after)| after) } else { after };
        rest = after.trim_start();
    }
    words
}
