//! Images, ready to upload.

mod decode;
mod mips;
mod sampling;

use std::sync::{Arc, LazyLock, OnceLock};

use glam::{UVec2, Vec2, Vec4};
use image::{Rgba, RgbaImage, imageops};

use crate::unique_id;
pub(crate) use decode::measure;

/// The most frames in a sheet.
pub(crate) const MAX_FRAMES: u32 = 4096;

/// The arguments of a script's `texture` call.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TextureSpec {
    pub path: String,
    pub grid: UVec2,
    /// Pixels all around the sheet, and between its frames.
    pub margin: u32,
    pub spacing: u32,
    pub key: Option<[u8; 3]>,
    pub nearest: bool,
    /// Whether a texture function draws it. Its path is then only a name.
    pub is_cached: bool,
}

impl TextureSpec {
    pub(crate) fn plain(path: String) -> TextureSpec {
        TextureSpec { path, grid: UVec2::ONE, margin: 0, spacing: 0, key: None, nearest: false, is_cached: false }
    }
}

/// RGBA8 pixels with their mipmaps: sRGB values, straight alpha, rows from the top.
///
/// A texture never changes. Saving its file makes a new one with a new [`id`](Texture::id).
pub struct Texture {
    id: u64,
    path: String,
    levels: Vec<RgbaImage>,
    nearest: bool,
    repeats: bool,
    pub(crate) sheet: Sheet,
    /// Each frame's mean colour, premultiplied.
    means: Vec<Vec4>,
    /// Each frame as a repeating texture of its own, made when a fill first tiles it.
    tiles: Vec<OnceLock<Arc<Texture>>>,
    premultiplied: OnceLock<Arc<Texture>>,
}

/// Where the frames lie. They are set apart by gutters, so that none bleeds into the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sheet {
    pub grid: UVec2,
    frame: UVec2,
    cell: UVec2,
    gutter: u32,
}

impl Sheet {
    pub(crate) const WHOLE: Sheet = Sheet { grid: UVec2::ONE, frame: UVec2::ONE, cell: UVec2::ONE, gutter: 0 };

    pub(crate) fn of(texture: Option<&Texture>) -> &Sheet {
        texture.map_or(&Sheet::WHOLE, |texture| &texture.sheet)
    }

    /// Floors and wraps a script's `frame`.
    pub(crate) fn index(&self, frame: f32) -> u32 {
        let count = self.grid.element_product();
        (frame.floor().rem_euclid(count as f32) as u32).min(count - 1)
    }

    fn place(&self, index: u32) -> UVec2 {
        UVec2::new(index % self.grid.x, index / self.grid.x)
    }

    /// Where a frame starts within its cell, and its size, as parts of the cell.
    pub(crate) fn inset(&self) -> (Vec2, Vec2) {
        (self.gutter as f32 / self.cell.as_vec2(), self.frame.as_vec2() / self.cell.as_vec2())
    }

    /// The texture coordinates of a frame's top left corner, and its size.
    pub(crate) fn rectangle(&self, frame: f32) -> (Vec2, Vec2) {
        if self.grid == UVec2::ONE && self.gutter == 0 {
            return (Vec2::ZERO, Vec2::ONE);
        }
        let (start, size) = self.inset();
        ((self.place(self.index(frame)).as_vec2() + start) / self.grid.as_vec2(), size / self.grid.as_vec2())
    }
}

impl Texture {
    /// The file must have passed [`measure`].
    pub(crate) fn load(spec: &TextureSpec, bytes: &[u8]) -> Result<Texture, String> {
        let mut image = frames_alone(decode::decode(&spec.path, bytes)?, spec)?;
        if let Some(key) = spec.key {
            image.pixels_mut().filter(|pixel| pixel.0[..3] == key).for_each(|pixel| pixel.0[3] = 0);
        }
        Ok(Texture::new(&spec.path, image, spec.grid, spec.nearest, false))
    }

    /// For a model. The file must have passed [`measure`].
    pub(crate) fn repeating(path: &str, bytes: &[u8]) -> Result<Texture, String> {
        Ok(Texture::new(path, decode::decode(path, bytes)?, UVec2::ONE, false, true))
    }

    /// Stands for a cached texture, whose image a frame may have. It is clear without that.
    pub(crate) fn cached(name: &str) -> Texture {
        Texture::new(name, RgbaImage::new(1, 1), UVec2::ONE, false, true)
    }

    /// Only to be sampled. It repeats, has no mipmaps, and keeps the colours of what is clear.
    pub(crate) fn of_pixels(image: RgbaImage) -> Texture {
        Texture { levels: vec![image], ..Texture::cached("") }
    }

    /// Stands in for a file that cannot be used: a check that nobody could mistake for the art.
    pub(crate) fn placeholder(path: &str) -> Texture {
        let square = |x: u32, y: u32| {
            Rgba(if (x / 4 + y / 4).is_multiple_of(2) { [255, 0, 255, 255] } else { [32, 32, 32, 255] })
        };
        Texture::new(path, RgbaImage::from_fn(16, 16, square), UVec2::ONE, true, false)
    }

    /// Stands in for a file that there has not yet been time to read.
    pub(crate) fn clear() -> &'static Arc<Texture> {
        static CLEAR: LazyLock<Arc<Texture>> =
            LazyLock::new(|| Arc::new(Texture::new("", RgbaImage::new(1, 1), UVec2::ONE, true, false)));
        &CLEAR
    }

    /// Clear, white and clear from top to bottom. It softens a plain line's edges, which corners alone
    /// cannot do where the line also fades along its length.
    pub(crate) fn line_edges() -> &'static Arc<Texture> {
        static EDGES: LazyLock<Arc<Texture>> = LazyLock::new(|| {
            let image = RgbaImage::from_fn(1, 3, |_, y| Rgba([255, 255, 255, if y == 1 { 255 } else { 0 }]));
            let mut texture = Texture::new("", image, UVec2::ONE, false, false);
            texture.levels.truncate(1);
            Arc::new(texture)
        });
        &EDGES
    }

    fn new(path: &str, image: RgbaImage, grid: UVec2, nearest: bool, repeats: bool) -> Texture {
        let frame = UVec2::from(image.dimensions()) / grid;
        let mut sheet = Sheet { grid, frame, cell: frame, gutter: 0 };
        let frames = 0..grid.element_product();
        let means = frames.clone().map(|index| mips::mean(&image, sheet.place(index) * frame, frame)).collect();
        let levels = if grid == UVec2::ONE {
            mips::chain(image, frame.max_element().ilog2())
        } else {
            // Frames shrink to about four pixels. A gutter of half the coarsest texel keeps every level apart.
            let halvings = frame.min_element().ilog2().saturating_sub(2).min(6);
            sheet.gutter = 1 << halvings.saturating_sub(1);
            sheet.cell = frame.map(|side| (side + 2 * sheet.gutter).next_multiple_of(1 << halvings));
            mips::chain(spread_out(&image, &sheet), halvings)
        };
        let tiles = frames.map(|_| OnceLock::new()).collect();
        Texture {
            id: unique_id(),
            path: path.into(),
            levels,
            nearest,
            repeats,
            sheet,
            means,
            tiles,
            premultiplied: OnceLock::new(),
        }
    }

    /// Never 0, and never used for another texture.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The path that the script gave. It is empty for the one that mizzle makes, for the edges of lines.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Each mip level's width and height, and its pixels, from the largest. The chain may stop
    /// before 1 × 1.
    pub fn levels(&self) -> impl ExactSizeIterator<Item = ([u32; 2], &[u8])> {
        self.levels.iter().map(|level| (level.dimensions().into(), level.as_raw().as_slice()))
    }

    /// Whether to take the nearest texel of a level, and not to filter linearly.
    pub fn nearest(&self) -> bool {
        self.nearest
    }

    /// Whether coordinates outside 0..1 repeat. Otherwise they clamp to the edge.
    pub fn repeats(&self) -> bool {
        self.repeats
    }

    pub(crate) fn bytes(&self) -> usize {
        self.levels.iter().map(|level| level.len()).sum()
    }

    pub(crate) fn mean(&self, frame: f32) -> Vec4 {
        self.means[self.sheet.index(frame) as usize]
    }

    /// With each colour times its alpha.
    pub(crate) fn premultiplied(&self) -> &Arc<Texture> {
        self.premultiplied.get_or_init(|| {
            let mut levels = self.levels.clone();
            for Rgba([color @ .., alpha]) in levels.iter_mut().flat_map(RgbaImage::pixels_mut) {
                *color = color.map(|part| ((u16::from(part) * u16::from(*alpha) + 127) / 255) as u8);
            }
            let (path, means, premultiplied) = (self.path.clone(), Vec::new(), OnceLock::new());
            Arc::new(Texture { id: unique_id(), path, levels, means, tiles: Vec::new(), premultiplied, ..*self })
        })
    }

    pub(crate) fn make_tiles(&self) {
        for frame in 0..self.tiles.len() {
            self.tile(frame as f32);
        }
    }

    pub(crate) fn tile(&self, frame: f32) -> &Arc<Texture> {
        let index = self.sheet.index(frame);
        self.tiles[index as usize].get_or_init(|| {
            let (start, size) = (self.sheet.place(index) * self.sheet.cell + self.sheet.gutter, self.sheet.frame);
            let image = imageops::crop_imm(&self.levels[0], start.x, start.y, size.x, size.y).to_image();
            Arc::new(Texture::new(&self.path, image, UVec2::ONE, self.nearest, true))
        })
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Texture").field("id", &self.id).field("path", &self.path).finish_non_exhaustive()
    }
}

/// Takes out the margin and the spacing.
fn frames_alone(image: RgbaImage, spec: &TextureSpec) -> Result<RgbaImage, String> {
    let TextureSpec { grid, margin, spacing, .. } = *spec;
    let size = UVec2::from(image.dimensions());
    let packed = size.saturating_sub((grid - 1) * spacing + 2 * margin);
    if packed.min_element() == 0 || packed % grid != UVec2::ZERO {
        let gaps = format!(", with a margin of {margin} on every side and a spacing of {spacing}");
        let (UVec2 { x: width, y: height }, gaps) = (size, if packed == size { "" } else { &gaps });
        return Err(format!(
            "its {width} × {height} pixels do not divide into {} columns and {} rows{gaps}",
            grid.x, grid.y
        ));
    }
    if packed == size {
        return Ok(image);
    }
    Ok(RgbaImage::from_fn(packed.x, packed.y, |x, y| {
        let at = UVec2::new(x, y);
        let source = at + margin + at / (packed / grid) * spacing;
        *image.get_pixel(source.x, source.y)
    }))
}

/// Copies each frame into its cell, and its edge pixels into the gutter.
fn spread_out(image: &RgbaImage, sheet: &Sheet) -> RgbaImage {
    let size = sheet.cell * sheet.grid;
    RgbaImage::from_fn(size.x, size.y, |x, y| {
        let at = UVec2::new(x, y);
        let within = (at % sheet.cell).saturating_sub(UVec2::splat(sheet.gutter)).min(sheet.frame - 1);
        let source = at / sheet.cell * sheet.frame + within;
        *image.get_pixel(source.x, source.y)
    })
}
