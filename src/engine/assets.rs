//! What is read from the pack besides scripts: the names in it, its textures, and its other files.

pub(super) mod catalog;
pub(super) mod files;
pub(super) mod textures;
