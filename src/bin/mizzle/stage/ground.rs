//! The ground that `--ground` gives.

use std::path::Path;

use anyhow::{Context, Result};
use glam::Vec3;
use mizzle::{HeightField, Limits};

use crate::args::numbers;
use crate::files::{has_extension, read};
use crate::wrong_call;

/// The height of white in a greyscale height map, in metres.
const WHITE_HEIGHT: f32 = 10.0;

/// `given` is a height, or a file.
pub fn read_ground(given: &str) -> Result<HeightField> {
    if let Some(&[height]) = numbers(given).as_deref() {
        return Ok(HeightField::new([1, 1], vec![height as f32], Vec3::ZERO, Vec3::X, Vec3::Z)?);
    }
    let path = Path::new(given);
    let bytes = read(path).map_err(|error| {
        wrong_call(format!("--ground takes a height or a file, and {given} cannot be read: {error}"))
    })?;
    let field = if has_extension(path, &["gat"]) {
        HeightField::from_gat(&bytes, &Limits::default())
    } else {
        HeightField::from_image(&bytes, WHITE_HEIGHT, &Limits::default())
    };
    field.context(given.to_owned())
}
