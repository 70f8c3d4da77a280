//! Height fields from files. Both kinds have cells of one metre and are centred on the origin.

use std::io::Cursor;
use std::sync::Arc;

use glam::DVec3;
use image::ImageReader;

use super::{HeightField, Samples, check_size};
use crate::error::Error;
use crate::limits::Limits;

const GAT_HEADER: usize = 14;
const GAT_CELL: usize = 20;
/// Heights in a `.gat` file grow downwards, five to the metre.
const GAT_UNITS: f32 = -5.0;

impl HeightField {
    /// Reads a Ragnarok Online `.gat` file, version 1.2 or 1.3. A cell is one metre, and the map
    /// is centred on the origin with north towards the scripts' −Z.
    ///
    /// # Errors
    /// If it is not such a file, is cut short, or is larger than `limits` allow.
    pub fn from_gat(bytes: &[u8], limits: &Limits) -> Result<HeightField, Error> {
        let Some((&[b'G', b'R', b'A', b'T', major, minor, w0, w1, w2, w3, h0, h1, h2, h3], body)) =
            bytes.split_first_chunk::<GAT_HEADER>()
        else {
            return Err(Error::invalid("this is not a .gat file: it does not start with a GRAT header"));
        };
        if major != 1 || !(2..=3).contains(&minor) {
            return Err(Error::invalid(format!(".gat version {major}.{minor} is unknown; 1.2 and 1.3 can be read")));
        }
        let (width, height) = (i32::from_le_bytes([w0, w1, w2, w3]), i32::from_le_bytes([h0, h1, h2, h3]));
        if width <= 0 || height <= 0 {
            return Err(Error::invalid(format!("the .gat file claims to be {width} × {height} cells")));
        }
        let cells = [width as u32, height as u32];
        check_size(cells, limits)?;
        let (width, height) = (width as usize, height as usize);
        if body.len() / GAT_CELL / width < height {
            return Err(Error::invalid(format!("the .gat file is cut short of its {width} × {height} cells")));
        }

        let mut heights = Vec::with_capacity(width * height * 4);
        for row in body.chunks(width * GAT_CELL).take(height) {
            // A cell lists its two southern corners, then its two northern ones.
            for side in [0..8, 8..16] {
                let corners = row.chunks(GAT_CELL).flat_map(|cell| cell[side.clone()].as_chunks::<4>().0);
                heights.extend(corners.map(|&bytes| f32::from_le_bytes(bytes) / GAT_UNITS));
            }
        }
        Ok(centred(Samples::new(cells.map(|cells| cells * 2), 2, heights)?, DVec3::NEG_Z))
    }

    /// Reads a greyscale PNG, BMP or JPEG in which black is height 0 and white is `white` metres.
    /// Pixels are a metre apart, and the image is centred on the origin with its top towards the
    /// scripts' −Z.
    ///
    /// # Errors
    /// If it is not such an image, or is larger than `limits` allow.
    pub fn from_image(bytes: &[u8], white: f32, limits: &Limits) -> Result<HeightField, Error> {
        let unreadable = |error: image::ImageError| Error::invalid(format!("the height map cannot be read: {error}"));
        let reader = || ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(image::ImageError::from);
        let size: [u32; 2] = reader().and_then(ImageReader::into_dimensions).map_err(unreadable)?.into();
        check_size(size.map(|pixels| pixels.saturating_sub(1)), limits)?;
        let grey = reader().and_then(ImageReader::decode).map_err(unreadable)?.into_luma16();
        let heights = grey.iter().map(|&level| f32::from(level) / f32::from(u16::MAX) * white).collect();
        Ok(centred(Samples::new(size, 1, heights)?, DVec3::Z))
    }
}

fn centred(samples: Samples, row_step: DVec3) -> HeightField {
    let [columns, rows] = samples.cells().map(f64::from);
    let corner = (DVec3::X * columns + row_step * rows) / -2.0;
    HeightField { samples: Arc::new(samples), corner, steps: [DVec3::X, row_step], in_host_space: false }
}
