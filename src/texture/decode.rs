use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage};

use crate::limits::Limits;

/// How the files start that are often given by mistake.
const FOREIGN: [(&str, &str); 5] =
    [("DDS ", "DDS"), ("8BPS", "Photoshop"), ("RIFF", "WebP"), ("II*\0", "TIFF"), ("gimp xcf", "GIMP")];

fn reader<'a>(path: &str, bytes: &'a [u8]) -> Result<ImageReader<Cursor<&'a [u8]>>, String> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err("it is a Git LFS pointer, not the image: run `git lfs pull`".into());
    }
    // TGA has no signature, so the extension speaks where the bytes do not.
    let formats = [image::guess_format(bytes).ok(), ImageFormat::from_path(path).ok()];
    let foreign = FOREIGN.iter().find(|(signature, _)| bytes.starts_with(signature.as_bytes()));
    let Some(format) = formats.into_iter().flatten().find(|format| foreign.is_none() && format.reading_enabled())
    else {
        let kind = foreign.map_or(String::new(), |(_, name)| format!("a {name} file, and "));
        return Err(format!("it is {kind}not a PNG, TGA, BMP or JPEG: export it as one of those"));
    };
    Ok(ImageReader::with_format(Cursor::new(bytes), format))
}

/// How many bytes the texture will take. An oversized image is refused from its header, before any pixel is read.
pub(crate) fn measure(path: &str, bytes: &[u8], limits: &Limits) -> Result<usize, String> {
    let (width, height) = reader(path, bytes)?.into_dimensions().map_err(in_words)?;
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
    let mut decoder = reader.into_decoder().map_err(in_words)?;
    let orientation = decoder.orientation().map_err(in_words)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(in_words)?;
    image.apply_orientation(orientation);
    let mut image = image.into_rgba8();
    // These formats leave it open whether the fourth byte is alpha, and their headers are no guide.
    if matches!(format, Some(ImageFormat::Tga | ImageFormat::Bmp)) && image.pixels().all(|pixel| pixel.0[3] == 0) {
        image.pixels_mut().for_each(|pixel| pixel.0[3] = u8::MAX);
    }
    Ok(image)
}

/// A decoder's own words on a damaged file are meant for its authors.
fn in_words(error: ImageError) -> String {
    match error {
        ImageError::Decoding(_) | ImageError::IoError(_) => "it is damaged or cut short: export it again".into(),
        other => other.to_string(),
    }
}
