//! Messages in Godot's Output, with the script's own file and line.

use std::ffi::CString;

use godot::prelude::*;
use godot::sys::interface_fn;
use mizzle::{Diagnostic, Severity};

pub fn report(diagnostic: &Diagnostic) {
    let file = format!("res://{}", diagnostic.file);
    let text = if diagnostic.file.is_empty() { diagnostic.to_string() } else { format!("res://{diagnostic}") };
    match diagnostic.severity {
        Severity::Print => godot_print!("{text}"),
        severity => print(severity == Severity::Error, &text, &file, diagnostic.line.unwrap_or(0)),
    }
}

/// For a mistake in how a node is set up.
pub fn node_error(node: &Node, message: impl std::fmt::Display) {
    let name = if node.is_inside_tree() { node.get_path().to_string() } else { node.get_name().to_string() };
    error(format!("{name}: {message}"));
}

pub fn error(message: impl std::fmt::Display) {
    print(true, &message.to_string(), "mizzle", 0);
}

fn print(is_error: bool, text: &str, file: &str, line: u32) {
    let [text, file] = [text, file].map(|own| CString::new(own.replace('\0', " ")).unwrap_or_default());
    // SAFETY: the strings outlive the call, and the extension is loaded.
    unsafe {
        let print = if is_error { interface_fn!(print_error) } else { interface_fn!(print_warning) };
        print(text.as_ptr(), c"mizzle".as_ptr(), file.as_ptr(), line as i32, false.into());
    }
}
