//! The commands that open no window.

pub mod bench;
pub mod check;
pub mod dump;
pub mod forecast;
pub mod list;
pub mod new;
pub mod pack;
pub mod render;
