//! Reads a repeating texture on the CPU, in whole numbers, since every corner of a grid may do so several times.

use glam::{UVec2, Vec2};

use super::Texture;

/// Places between texels are counted in so many bits.
const FRACTION_BITS: u32 = 8;
const ONE: u64 = 1 << FRACTION_BITS;
/// A colour's channels, each with a spare byte above it to be multiplied into.
const CHANNELS: u64 = 0x00FF_00FF_00FF_00FF;

fn blend(from: u64, to: u64, share: u64) -> u64 {
    ((from * (ONE - share) + to * share + CHANNELS / 0xFF * (ONE / 2)) >> FRACTION_BITS) & CHANNELS
}

impl Texture {
    /// From the level whose texels are about `spacing` apart in uv.
    #[inline]
    pub(crate) fn sample(&self, uv: Vec2, spacing: Vec2) -> [u8; 4] {
        let texels = (spacing * UVec2::from(self.levels[0].dimensions()).as_vec2()).max_element();
        let level = &self.levels[((texels as u32).max(1).ilog2() as usize).min(self.levels.len() - 1)];
        let [(left, right, across), (top, bottom, down)] =
            [self.neighbours(uv.x, level.width()), self.neighbours(uv.y, level.height())];
        let pixels = level.as_raw().as_chunks().0;
        let texel = |x: u32, y: u32| {
            let color = u64::from(u32::from_le_bytes(pixels[(y * level.width() + x) as usize]));
            (color | color << 24) & CHANNELS
        };
        let row = |y| blend(texel(left, y), texel(right, y), across);
        let color = blend(row(top), row(bottom), down);
        ((color | color >> 24) as u32).to_le_bytes()
    }

    /// The texels on either side of a coordinate, and how far it is from the first to the second.
    #[inline]
    fn neighbours(&self, coordinate: f32, size: u32) -> (u32, u32, u64) {
        // Cutting it to 16 bits keeps the part of a turn.
        let turn = u64::from((coordinate * 65_536.0) as i64 as u16);
        let place = (turn * u64::from(size)) >> (16 - FRACTION_BITS);
        let place = if self.nearest { (place / ONE + 1) * ONE } else { place + ONE / 2 };
        let second = (place / ONE) as u32;
        (if second == 0 { size - 1 } else { second - 1 }, if second == size { 0 } else { second }, place % ONE)
    }
}
