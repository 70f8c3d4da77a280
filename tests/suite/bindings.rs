//! The C header is generated from `src/capi`, and the other languages' declarations from the header.
//!
//! `UPDATE_BINDINGS=1 scripts/test bindings` rewrites them all.

pub mod header;
mod love;
mod web;

use std::fs;

use crate::support::ROOT;
use header::Header;

const LOVE: &str = "bindings/love/mizzle.lua";

fn read(path: &str) -> String {
    fs::read_to_string(format!("{ROOT}/{path}")).unwrap()
}

#[test]
fn the_generated_files_are_current() {
    let text = header::generate();
    let header = Header::parse(&text);
    let files = [
        (LOVE, love::with_declarations(&read(LOVE), &header)),
        ("web/src/native.ts", web::functions(&header)),
        ("web/src/structs.ts", web::structs(&header)),
        ("include/mizzle.h", text),
    ];
    for (path, fresh) in files.into_iter().filter(|(path, fresh)| read(path) != *fresh) {
        let may_update = std::env::var_os("UPDATE_BINDINGS").is_some();
        assert!(may_update, "{path} is out of date: run `UPDATE_BINDINGS=1 scripts/test bindings`");
        fs::write(format!("{ROOT}/{path}"), fresh).unwrap();
    }
}
