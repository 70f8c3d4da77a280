//! Runs the plug-in in a real Bevy, on a software adapter.
#![allow(clippy::unwrap_used)]

mod drawing;
mod effects;
mod game;
mod packs;
mod scenery;
mod sounds;
mod weather;
