//! Messages and files.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::png::PngEncoder;
use image::{Delay, ExtendedColorType, Frame, ImageEncoder, RgbaImage};

const LONGEST_FILE_MIB: u64 = 512;
/// From 1, which is slowest, to 30.
const GIF_SPEED: i32 = 10;
pub const NO_CLEAR_GIF: &str = "a GIF cannot be partly transparent: save PNGs, or give --background a colour";

/// Unlike `eprintln!`, it does not panic when nobody is listening.
pub fn say(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    // A pipe or a device might never end.
    let file = std::fs::metadata(path)?;
    if !file.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    if file.len() > LONGEST_FILE_MIB << 20 {
        return Err(io::Error::other(format!("it is over the limit of {LONGEST_FILE_MIB} MiB")));
    }
    std::fs::read(path)
}

/// The file appears whole or not at all, so a failure never spoils an earlier one.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let attempt = || {
        let folder = folder_of(path);
        std::fs::create_dir_all(folder)?;
        // tempfile's own files are private to their owner, and a picture should not be.
        let mut file = tempfile::Builder::new().prefix(".mizzle").make_in(folder, |path| File::create_new(path))?;
        let mut buffered = BufWriter::new(&mut file);
        write(&mut buffered)?;
        buffered.into_inner().map_err(|error| error.into_error())?;
        file.persist(path).map_err(|error| error.error)?;
        anyhow::Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", shown(path)))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn blank_picture(width: u32, height: u32) -> Result<RgbaImage> {
    const TOO_LARGE: &str = "there is not enough memory for the picture; try a smaller --size";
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

/// With forward slashes on every system, as the paths within a pack are.
pub fn shown(path: &Path) -> String {
    path.display().to_string().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Without the current folder, if it lies in that.
pub fn shown_from_here(path: &Path) -> String {
    shown(path.strip_prefix(dunce::canonicalize(".").unwrap_or_default()).unwrap_or(path))
}
