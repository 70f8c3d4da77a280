//! Every integration test, in one binary because linking wgpu is slow.

#![expect(clippy::unwrap_used, reason = "a helper that panics fails its test")]
#![cfg_attr(not(target_os = "linux"), allow(unused, reason = "the tests that need X or EGL are left out"))]

mod architecture;
mod atmosphere;
mod backdrops;
mod baking;
mod bindings;
mod bundled;
mod cameras;
mod children;
mod classics;
mod commands;
mod conformance;
mod culling;
mod devices;
mod docs;
mod drawing;
mod editing;
mod embedding;
mod ending;
mod fairness;
mod files;
mod flashes;
mod gl;
mod hosts;
mod inputs;
mod language;
mod love;
mod maps;
mod memory;
mod mistakes;
mod ordering;
mod overload;
mod parts;
mod past;
mod preloading;
mod procedural_textures;
mod reload;
mod sandbox;
mod scripts;
mod segments;
mod spawning;
mod standard;
mod states;
mod steering;
mod support;
mod thinning;
mod unseen;
mod uptime;
mod versions;
mod weather;
mod window;
mod world;
mod zips;
