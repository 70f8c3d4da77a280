//! mizzle as an extension for Godot 4.
//!
//! The [`nodes`] steer effects in a [`world`], which has one engine for each of Godot's 3D or 2D worlds. It takes the
//! [`scenery`] and the [`cameras`] from the scene, has [`drawing`] show each camera's frame, and gives the scene
//! [`lights`] and [`sounds`].

mod cameras;
mod daylight;
mod drawing;
mod export;
mod lights;
mod log;
mod meshes;
mod nodes;
mod pack;
mod refused;
mod scenery;
mod settings;
mod sounds;
mod values;
mod world;

use godot::prelude::*;

struct Mizzle;

#[gdextension]
// SAFETY: it is the library's only extension. Its nodes share state only while they are in the tree, on the main thread.
unsafe impl ExtensionLibrary for Mizzle {
    fn on_stage_init(stage: InitStage) {
        match stage {
            // The editor and exported games share one library, so the crate would warn players that it holds help pages.
            // SAFETY: Godot is starting, and its other threads are idle.
            InitStage::Servers if !settings::is_editor() => unsafe {
                std::env::set_var("GDRUST_SUPPRESSED_WARNINGS", "RegisterDocsInExport");
            },
            InitStage::Scene => settings::declare(),
            _ => {}
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            pack::close_catalogue();
        }
    }
}
