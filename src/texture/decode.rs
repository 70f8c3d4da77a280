use std::io::Cursor;

use image::{ImageFormat, ImageReader, RgbaImage};

use crate::limits::Limits;

fn reader<'a>(path: &str, bytes: &'a [u8]) -> Result<ImageReader<Cursor<&'a [u8]>>, String> {
    // TGA has no signature, so the extension speaks where the bytes do not.
    let format =
        image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled).or(ImageFormat::from_path(path).ok());
    let format = format.ok_or("it is not a PNG, TGA, BMP or JPEG file")?;
    Ok(ImageReader::with_format(Cursor::new(bytes), format))
}

/// How many bytes the texture will take. An oversized picture is refused from its header, before any pixel is read.
pub(crate) fn measure(path: &str, bytes: &[u8], limits: &Limits) -> Result<usize, String> {
    let (width, height) = reader(path, bytes)?.into_dimensions().map_err(|error| error.to_string())?;
    if width.max(height) > limits.texture_size {
        return Err(format!("at {width} × {height} it is over the `texture_size` limit of {}", limits.texture_size));
    }
    if width == 0 || height == 0 {
        return Err("it has no pixels".into());
    }
    // Four bytes a pixel, and a third more for the mipmaps.
    Ok((width as usize).saturating_mul(height as usize).saturating_mul(16) / 3)
}

pub(super) fn decode(path: &str, bytes: &[u8]) -> Result<RgbaImage, String> {
    let reader = reader(path, bytes)?;
    let format = reader.format();
    let mut image = reader.decode().map_err(|error| error.to_string())?.into_rgba8();
    if format == Some(ImageFormat::Tga) && declares_no_alpha(bytes) {
        image.pixels_mut().for_each(|pixel| pixel.0[3] = u8::MAX);
    }
    Ok(image)
}

/// Whether a TGA file has 32 bits a pixel of which its header gives none to alpha.
fn declares_no_alpha(tga: &[u8]) -> bool {
    matches!(tga.get(16..18), Some(&[32, descriptor]) if descriptor & 0x0F == 0)
}
