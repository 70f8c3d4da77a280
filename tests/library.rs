//! The C library, for the tests to link against. Cargo builds it as an example, which reuses the tests' own build of
//! mizzle, where `cargo rustc --crate-type cdylib` would compile all of it again.

extern crate mizzle as _;
