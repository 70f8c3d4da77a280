//! The project's pack: `res://effects` and `res://assets`, over the bundled effects.

use std::cell::RefCell;
use std::io;

use godot::classes::{DirAccess, FileAccess, Os, ProjectSettings, file_access::ModeFlags};
use godot::prelude::*;
use mizzle::{Engine, Files, Limits, Pack};

use crate::log;

/// What scripts can name. The rest of `res://assets` is the game's alone.
const EXTENSIONS: [&str; 12] = ["lua", "toml", "png", "jpg", "jpeg", "bmp", "tga", "glb", "gltf", "bin", "ogg", "wav"];
/// Links may go round in a circle.
const MAX_DEPTH: usize = 16;

/// From `res://`.
pub fn paths() -> Vec<String> {
    let (mut paths, mut folders) = (Vec::new(), vec![("effects".to_owned(), 0), ("assets".to_owned(), 0)]);
    while let Some((folder, depth)) = folders.pop() {
        let Some(open) = DirAccess::open(&format!("res://{folder}")).filter(|_| depth < MAX_DEPTH) else {
            continue;
        };
        folders.extend(open.get_directories().as_slice().iter().map(|name| (format!("{folder}/{name}"), depth + 1)));
        let files = open.get_files();
        let is_usable = |name: &&GString| EXTENSIONS.contains(&&*name.get_extension().to_lower().to_string());
        paths.extend(files.as_slice().iter().filter(is_usable).map(|name| format!("{folder}/{name}")));
    }
    paths
}

/// In an exported game the files are in Godot's own pack.
struct Exported;

impl Files for Exported {
    fn list(&self) -> Vec<String> {
        paths()
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let mut file = FileAccess::open(&format!("res://{path}"), ModeFlags::READ).ok_or(io::ErrorKind::NotFound)?;
        let length = file.get_length().min(limit as u64 + 1);
        Ok(file.get_buffer(length as i64).to_vec())
    }
}

/// Outside an exported game, it reloads files as they are saved.
pub fn new_engine() -> Engine {
    let folder = ProjectSettings::singleton().globalize_path("res://").to_string();
    let is_exported = Os::singleton().has_feature("template") || folder.is_empty();
    let on_disk = (!is_exported).then(|| Pack::builtin().overlay_dir(&folder).map_err(log::error).ok()).flatten();
    let mut engine = Engine::new(on_disk.unwrap_or_else(|| Pack::builtin().overlay(Exported)), Limits::default());
    if !is_exported {
        engine.watch().unwrap_or_else(log::error);
    }
    engine
}

thread_local!(static CATALOGUE: RefCell<Option<Engine>> = const { RefCell::new(None) });

/// An engine that plays nothing, for the names and the params that the inspector lists.
pub fn with_catalogue<R>(ask: impl FnOnce(&mut Engine) -> R) -> R {
    CATALOGUE.with_borrow_mut(|catalogue| {
        let engine = catalogue.get_or_insert_with(new_engine);
        engine.update(0);
        ask(engine)
    })
}

/// Its watcher's thread must end before the library is unloaded.
pub fn close_catalogue() {
    CATALOGUE.take();
}
