use std::io::Cursor;

use image::{ImageFormat, ImageReader, RgbaImage};

use crate::limits::Limits;

/// Refuses an oversized picture from its header, before any pixel is read.
pub(super) fn decode(path: &str, bytes: &[u8], limits: &Limits, room: usize) -> Result<RgbaImage, String> {
    // TGA has no signature, so the extension speaks where the bytes do not.
    let format =
        image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled).or(ImageFormat::from_path(path).ok());
    let format = format.ok_or("it is not a PNG, TGA, BMP or JPEG file")?;
    let reader = || ImageReader::with_format(Cursor::new(bytes), format);

    let (width, height) = reader().into_dimensions().map_err(|error| error.to_string())?;
    if width.max(height) > limits.texture_size {
        return Err(format!("at {width} × {height} it is over the `texture_size` limit of {}", limits.texture_size));
    }
    if width == 0 || height == 0 {
        return Err("it has no pixels".into());
    }
    // Four bytes a pixel, and a third more for the mipmaps.
    if u64::from(width) * u64::from(height) * 16 / 3 > room as u64 {
        return Err(format!("it would pass the `texture_memory` limit of {} MiB", limits.texture_memory >> 20));
    }

    let mut image = reader().decode().map_err(|error| error.to_string())?.into_rgba8();
    if format == ImageFormat::Tga && declares_no_alpha(bytes) {
        image.pixels_mut().for_each(|pixel| pixel.0[3] = u8::MAX);
    }
    Ok(image)
}

/// Whether a TGA file has 32 bits a pixel of which its header gives none to alpha.
fn declares_no_alpha(tga: &[u8]) -> bool {
    matches!(tga.get(16..18), Some(&[32, descriptor]) if descriptor & 0x0F == 0)
}
