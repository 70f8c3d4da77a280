//! What is read from the pack besides scripts: the names in it, and its textures.

pub(super) mod catalog;
pub(super) mod textures;
