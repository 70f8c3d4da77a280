//! Image files, in and out.

use std::io::{BufWriter, Cursor, Seek};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::png::PngEncoder;
use image::{
    Delay, DynamicImage, ExtendedColorType, Frame, ImageDecoder, ImageEncoder, ImageFormat, ImageReader, RgbaImage,
};

use crate::files::write_whole;
use crate::messages::shown;

/// Of an image's pixels.
const MAX_MIB: u64 = 512;
/// From 1, which is slowest, to 30.
const GIF_SPEED: i32 = 10;
pub const NO_CLEAR_GIF: &str = "a GIF cannot be partly transparent: save PNGs, or give --background a colour";

/// Upright, and shrunk to `largest` pixels a side. Only a TGA needs its format to be `named`.
pub fn decode_image(bytes: &[u8], named: Option<ImageFormat>, largest: u32) -> Result<RgbaImage> {
    let format = image::guess_format(bytes).ok().or(named).context("it is not a PNG, JPEG, TGA or BMP image")?;
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    ensure!(width.min(height) > 0, "it has no pixels");
    ensure!(decoder.total_bytes() <= MAX_MIB << 20, "at {width}x{height} it is over the limit of {MAX_MIB} MiB");
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    if width.max(height) > largest {
        picture = picture.thumbnail(largest, largest);
    }
    Ok(picture.into_rgba8())
}

pub fn blank_texture(width: u32, height: u32) -> Result<RgbaImage> {
    const TOO_LARGE: &str = "there is not enough memory for the image; try a smaller --size";
    let length = width as usize * height as usize * 4;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length).context(TOO_LARGE)?;
    bytes.resize(length, 0);
    RgbaImage::from_raw(width, height, bytes).context(TOO_LARGE)
}

pub fn write_png(path: &Path, picture: RgbaImage, has_alpha: bool) -> Result<()> {
    let (width, height) = picture.dimensions();
    let mut bytes = picture.into_raw();
    if !has_alpha {
        // It is dropped in place, since there may be no room for a copy.
        let mut channels = (0..4).cycle();
        bytes.retain(|_| channels.next() != Some(3));
    }
    let color = if has_alpha { ExtendedColorType::Rgba8 } else { ExtendedColorType::Rgb8 };
    write_whole(path, |file| Ok(PngEncoder::new(file).write_image(&bytes, width, height, color)?))
}

pub fn write_gif(path: &Path, fps: f64, pictures: impl Iterator<Item = Result<RgbaImage>>) -> Result<()> {
    // It takes a while, and a file with no name leaves nothing behind after Ctrl-C.
    let failed = || format!("cannot write {}, by way of {}", shown(path), shown(&std::env::temp_dir()));
    let mut draft = tempfile::tempfile().with_context(failed)?;
    let mut buffered = BufWriter::new(&mut draft);
    let mut encoder = GifEncoder::new_with_speed(&mut buffered, GIF_SPEED);
    encoder.set_repeat(Repeat::Infinite).with_context(failed)?;
    // Delays are whole hundredths, so each is rounded from the start to keep the pace.
    let hundredths = |frame: usize| (frame as f64 * 100.0 / fps).round() as u64;
    for (number, picture) in pictures.enumerate() {
        let delay = Duration::from_millis(10 * (hundredths(number + 1) - hundredths(number)));
        let frame = Frame::from_parts(picture?, 0, 0, Delay::from_saturating_duration(delay));
        encoder.encode_frame(frame).with_context(failed)?;
    }
    drop(encoder);
    buffered.into_inner().map_err(|error| error.into_error()).and_then(Seek::rewind).with_context(failed)?;
    write_whole(path, |file| Ok(std::io::copy(&mut draft, file).map(drop)?))
}
