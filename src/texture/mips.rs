//! Mipmaps in which transparent texels lend no colour, so that nothing has a dark or keyed fringe.

use glam::{UVec2, Vec4};
use image::{Rgba, RgbaImage};

pub(super) fn chain(image: RgbaImage, halvings: u32) -> Vec<RgbaImage> {
    let mut levels = vec![image];
    for level in 0..halvings as usize {
        levels.push(halve(&levels[level]));
    }
    let whole = weighted_sums(&levels[0], UVec2::ZERO, levels[0].dimensions().into());
    let mean_color = RgbaImage::from_pixel(1, 1, average(whole, 0));
    let mut coarser = &mean_color;
    for level in levels.iter_mut().rev() {
        bleed(level, coarser);
        coarser = level;
    }
    levels
}

/// The mean of a block of pixels, premultiplied, in 0..1.
pub(super) fn mean(image: &RgbaImage, start: UVec2, size: UVec2) -> Vec4 {
    let sums = weighted_sums(image, start, start + size);
    let count = size.element_product() as f32 * 255.0;
    Vec4::from(sums.map(|sum| sum as f32 / count)) / Vec4::new(255.0, 255.0, 255.0, 1.0)
}

/// The operations of each colour times alpha, and of alpha.
#[inline]
fn weighted_sums(image: &RgbaImage, start: UVec2, end: UVec2) -> [u64; 4] {
    let mut sums = [0; 4];
    for y in start.y..end.y {
        for x in start.x..end.x {
            let [r, g, b, a] = image.get_pixel(x, y).0.map(u64::from);
            sums = [sums[0] + r * a, sums[1] + g * a, sums[2] + b * a, sums[3] + a];
        }
    }
    sums
}

fn average(sums: [u64; 4], alpha: u64) -> Rgba<u8> {
    let color = |sum: u64| (sum + sums[3] / 2).checked_div(sums[3]).unwrap_or(0) as u8;
    Rgba([color(sums[0]), color(sums[1]), color(sums[2]), alpha as u8])
}

fn halve(image: &RgbaImage) -> RgbaImage {
    let size = UVec2::from(image.dimensions());
    let half = (size / 2).max(UVec2::ONE);
    RgbaImage::from_fn(half.x, half.y, |x, y| {
        let at = UVec2::new(x, y);
        let (start, end) = (at * size / half, (at + 1) * size / half);
        let (sums, count) = (weighted_sums(image, start, end), u64::from((end - start).element_product()));
        average(sums, (sums[3] + count / 2) / count)
    })
}

/// Gives each transparent texel the colour that filtering mixes it with: its neighbours', or else the next level's.
fn bleed(image: &mut RgbaImage, coarser: &RgbaImage) {
    let (size, coarse_size) = (UVec2::from(image.dimensions()), UVec2::from(coarser.dimensions()));
    for y in 0..size.y {
        for x in 0..size.x {
            if image.get_pixel(x, y).0[3] == 0 {
                let at = UVec2::new(x, y);
                let sums = weighted_sums(image, at.saturating_sub(UVec2::ONE), (at + 2).min(size));
                let above = at * coarse_size / size;
                let Rgba([r, g, b, _]) =
                    if sums[3] > 0 { average(sums, 0) } else { *coarser.get_pixel(above.x, above.y) };
                image.put_pixel(x, y, Rgba([r, g, b, 0]));
            }
        }
    }
}
