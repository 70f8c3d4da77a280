//! What the user is told.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

/// Unlike `eprintln!`, it does not panic when nobody is listening.
pub fn say(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

/// With forward slashes on every system, as the paths within a pack are.
pub fn shown(path: &Path) -> String {
    path.display().to_string().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Without the current folder, if it lies in that.
pub fn shown_from_here(path: &Path) -> String {
    shown(path.strip_prefix(dunce::canonicalize(".").unwrap_or_default()).unwrap_or(path))
}
