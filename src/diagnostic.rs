//! Messages for an effect's author.

use std::fmt;

/// Scripts choose much of what a message says, so each part is cut to this many characters.
const MAX_TEXT: usize = 400;

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// What a script passed to `print`.
    Print,
    /// It plays, but probably not as meant.
    Warning,
    /// Something failed to load or run.
    Error,
}

/// A message about a script, a texture or `pack.toml`.
///
/// It displays as `file:line: message`, with the excerpt and the hint on lines of their own.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How serious it is.
    pub severity: Severity,
    /// The path within the pack, such as `effects/rain.lua`.
    pub file: String,
    /// Counted from 1.
    pub line: Option<u32>,
    /// What is wrong.
    pub message: String,
    /// The text of the line.
    pub excerpt: Option<String>,
    /// How to mend it.
    pub hint: Option<String>,
}

impl Diagnostic {
    pub(crate) fn new(severity: Severity, file: &str, message: &str) -> Self {
        Diagnostic { severity, file: file.into(), line: None, message: tidy(message), excerpt: None, hint: None }
    }

    pub(crate) fn error(file: &str, message: &str) -> Self {
        Diagnostic::new(Severity::Error, file, message)
    }

    /// A warning of a tool's own, to show beside the engine's.
    pub fn warning(file: &str, message: &str) -> Self {
        Diagnostic::new(Severity::Warning, file, message)
    }

    /// Points it at a line of `source`, which gives the excerpt.
    #[must_use]
    pub fn at(mut self, line: u32, source: &[u8]) -> Self {
        self.line = Some(line);
        self.excerpt = line_of(source, line).map(|text| tidy(text.trim())).filter(|text| !text.is_empty());
        self
    }

    pub(crate) fn saying(self, message: &str) -> Self {
        Diagnostic { message: tidy(message), ..self }
    }

    pub(crate) fn hint(mut self, hint: impl Into<Option<String>>) -> Self {
        self.hint = hint.into().as_deref().map(tidy);
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:", if self.file.is_empty() { "mizzle" } else { &self.file })?;
        if let Some(line) = self.line {
            write!(f, "{line}:")?;
        }
        let label = if self.severity == Severity::Warning { " warning:" } else { "" };
        write!(f, "{label} {}", self.message)?;
        if let Some(excerpt) = &self.excerpt {
            write!(f, "\n    | {excerpt}")?;
        }
        if let Some(hint) = &self.hint {
            write!(f, "\n    help: {hint}")?;
        }
        Ok(())
    }
}

/// Keeps a script's text to one short line that cannot steer a terminal.
fn tidy(text: &str) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut short: String = chars.by_ref().take(MAX_TEXT).collect();
    if chars.next().is_some() {
        short.push('…');
    }
    short
}

pub(crate) fn line_of(source: &[u8], line: u32) -> Option<String> {
    let text = source.split(|&byte| byte == b'\n').nth((line as usize).checked_sub(1)?)?;
    Some(String::from_utf8_lossy(text).into_owned())
}

pub(crate) fn line_at(source: &[u8], offset: usize) -> u32 {
    source.iter().take(offset).filter(|&&byte| byte == b'\n').count() as u32 + 1
}

/// The name that `wanted` is most likely a slip for.
pub(crate) fn nearest<S: AsRef<str>>(wanted: &str, names: impl IntoIterator<Item = S>) -> Option<S> {
    let wanted: String = wanted.to_lowercase().chars().take(MAX_TEXT).collect();
    let allowed = (wanted.chars().count() / 3).max(1);
    let distance = |name: &str| {
        let name = name.to_lowercase();
        let extends = wanted.len().min(name.len()) >= 3 && (name.starts_with(&wanted) || wanted.starts_with(&name));
        let edits = strsim::osa_distance(&wanted, &name);
        if extends { edits.min(allowed) } else { edits }
    };
    let scored = names.into_iter().map(|name| (distance(name.as_ref()), name));
    scored.filter(|(edits, _)| *edits <= allowed).min_by_key(|(edits, _)| *edits).map(|(_, name)| name)
}

/// "did you mean …?", or else the choices if they are few.
pub(crate) fn suggest<S: AsRef<str>>(wanted: &str, names: impl IntoIterator<Item = S>) -> Option<String> {
    let names: Vec<S> = names.into_iter().collect();
    if let Some(name) = nearest(wanted, &names) {
        return Some(format!("did you mean `{}`?", name.as_ref()));
    }
    let mut seen = std::collections::HashSet::new();
    let listed: Vec<&str> = names.iter().map(AsRef::as_ref).filter(|name| seen.insert(*name)).collect();
    (1..=48).contains(&listed.len()).then(|| format!("choose from: {}", listed.join(", ")))
}

/// Adds a hint to a message, for an [`Error`](crate::Error), which is one line.
pub(crate) fn with_hint(message: String, hint: Option<String>) -> String {
    match hint {
        Some(hint) => format!("{message}; {hint}"),
        None => message,
    }
}

/// Beyond this a bound stands for none, and a number is written with an exponent.
const VAST: f64 = 1e15;

pub(crate) fn number_text(number: f64) -> String {
    if number.abs() < VAST { number.to_string() } else { format!("{number:e}") }
}

/// Words for the range that `found` lies outside.
pub(crate) fn range_text(least: f64, most: f64, found: f64) -> String {
    let (from, to) = (number_text(least), number_text(most));
    match (least <= -VAST, most >= VAST) {
        (true, true) if found.is_nan() => "a number".into(),
        (false, true) if found <= most || found.is_nan() => format!("at least {from}"),
        (true, false) if found >= least || found.is_nan() => format!("at most {to}"),
        _ => format!("from {from} to {to}"),
    }
}
