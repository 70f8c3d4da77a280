//! The declarations for LuaJIT's FFI. They are a block inside the binding, so that a game needs only the one file.

use super::header::Header;

const START: &str = "-- Generated from mizzle.h by `UPDATE_BINDINGS=1 scripts/test bindings`.\nffi.cdef([[\n";
const END: &str = "]])";
const LINE_LENGTH: usize = 120;

fn wrapped(declaration: &str) -> String {
    let mut lines = vec![String::new()];
    for piece in declaration.split_inclusive([';', ',']) {
        if lines.last().unwrap().len() + piece.len() > LINE_LENGTH {
            lines.push(" ".into());
        }
        *lines.last_mut().unwrap() += piece;
    }
    lines.join("\n") + "\n"
}

pub fn with_declarations(binding: &str, header: &Header) -> String {
    let (before, rest) = binding.split_once(START).unwrap();
    let declarations: String = header.declarations.iter().map(|declaration| wrapped(declaration)).collect();
    format!("{before}{START}{declarations}{END}{}", rest.split_once(END).unwrap().1)
}
