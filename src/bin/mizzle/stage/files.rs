//! Reads the files that a stage is made from.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use mizzle::{HeightField, Limits};

use crate::args::numbers;
use crate::output::read;
use crate::wrong_call;

/// The height of white in a greyscale height map, in metres.
const WHITE_HEIGHT: f32 = 10.0;
/// Of a picture's pixels.
const MOST_MIB: u64 = 512;

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// Upright, and shrunk to `largest` pixels a side. Only a TGA needs its format to be `named`.
pub fn decode_picture(bytes: &[u8], named: Option<ImageFormat>, largest: u32) -> Result<RgbaImage> {
    let format = image::guess_format(bytes).ok().or(named).context("it is not a PNG, JPEG, TGA or BMP picture")?;
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    ensure!(width.min(height) > 0, "it has no pixels");
    ensure!(decoder.total_bytes() <= MOST_MIB << 20, "at {width}x{height} it is over the limit of {MOST_MIB} MiB");
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    if width.max(height) > largest {
        picture = picture.thumbnail(largest, largest);
    }
    Ok(picture.into_rgba8())
}

/// What `--ground` gives: a height, or a file.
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
