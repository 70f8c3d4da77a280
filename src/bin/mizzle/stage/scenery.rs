//! What stands behind the effects.

use std::path::Path;

use anyhow::{Context, Result, bail};
use image::{ImageFormat, RgbaImage};

use super::level::Level;
use super::meadow::Meadow;
use crate::files::{folder_of, has_extension, read};
use crate::images::decode_image;
use crate::messages::shown;
use crate::wrong_call;

const LEVELS: [&str; 2] = ["gltf", "glb"];
/// Scenes that an artist may well try, and must export again.
const OTHER_SCENES: [&str; 10] = ["fbx", "obj", "blend", "dae", "stl", "ply", "3ds", "usd", "usdz", "vox"];
/// Pixels a side, which every adapter can hold.
const MAX_IMAGE_SIZE: u32 = 4096;

pub enum Scenery {
    None,
    Meadow(Meadow),
    Level(Level),
    Picture(RgbaImage),
}

/// Whether it is meant as one, even if it cannot be opened.
pub fn is_backdrop(path: &Path) -> bool {
    let is_scene = has_extension(path, &LEVELS) || has_extension(path, &OTHER_SCENES);
    !path.is_dir() && (is_scene || ImageFormat::from_path(path).is_ok())
}

impl Scenery {
    pub fn open(path: &Path) -> Result<Scenery> {
        let bytes = read(path).map_err(|error| wrong_call(format!("cannot open {}: {error}", shown(path))))?;
        Scenery::decode(&bytes, path).with_context(|| format!("cannot use {} as a backdrop", shown(path)))
    }

    fn decode(bytes: &[u8], path: &Path) -> Result<Scenery> {
        if has_extension(path, &LEVELS) {
            return Ok(Scenery::Level(Level::load(bytes, folder_of(path))?));
        }
        if has_extension(path, &OTHER_SCENES) {
            bail!("a scene must be glTF: export it as a .glb or .gltf file");
        }
        Ok(Scenery::Picture(decode_image(bytes, ImageFormat::from_path(path).ok(), MAX_IMAGE_SIZE)?))
    }
}
