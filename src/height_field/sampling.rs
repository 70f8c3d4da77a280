//! Heights at points, one or a column at a time. `plan/wgsl/world.wgsl` samples them in the same way.

use glam::{Vec2, Vec3Swizzles};

use super::{Samples, Surface};
use crate::scenery::column::NOTHING;
use crate::whole::{clamp_to_whole, to_index};

/// Points whose samples are found, in vector instructions, before any is read.
const BATCH: usize = 64;

/// A surface's numbers, ready for a loop.
struct Sampler<'a> {
    samples: &'a Samples,
    corner: Vec2,
    to_grid: [f32; 4],
    last_cell: Vec2,
    size: Vec2,
    stride: u32,
    scale: f32,
    base: f32,
}

impl Sampler<'_> {
    #[inline(always)]
    fn new(surface: &Surface) -> Sampler<'_> {
        let samples = &*surface.samples;
        Sampler {
            samples,
            corner: surface.corner.xz().as_vec2(),
            to_grid: surface.to_grid.to_cols_array(),
            last_cell: samples.cells().map(|cells| (cells - 1) as f32).into(),
            size: samples.size.map(|side| side as f32).into(),
            stride: samples.stride,
            scale: surface.scale,
            base: surface.corner.y as f32,
        }
    }

    #[inline(always)]
    fn on_grid(&self, x: f32, z: f32) -> (f32, f32) {
        let (x, z, m) = (x - self.corner.x, z - self.corner.y, self.to_grid);
        (m[0] * x + m[2] * z, m[1] * x + m[3] * z)
    }

    #[inline(always)]
    fn index(&self, column: f32, row: f32) -> u32 {
        to_index(row).wrapping_mul(self.samples.size[0]).wrapping_add(to_index(column))
    }

    /// The first sample of a point's cell, and how far across and along the cell it lies.
    #[inline(always)]
    fn cell(&self, x: f32, z: f32) -> (u32, f32, f32) {
        let (across, along) = self.on_grid(x, z);
        let (column, row) = (clamp_to_whole(across, self.last_cell.x), clamp_to_whole(along, self.last_cell.y));
        let first = self.index(column, row).wrapping_mul(self.stride);
        (first, (across - column).clamp(0.0, 1.0), (along - row).clamp(0.0, 1.0))
    }

    #[inline(always)]
    fn blend(&self, first: u32, across: f32, along: f32) -> f32 {
        let [columns, rows] = self.samples.size;
        let (right, down) = (u32::from(columns > 1), if rows > 1 { columns } else { 0 });
        let row =
            |start: u32| self.samples.at(start) + (self.samples.at(start + right) - self.samples.at(start)) * across;
        let (near, far) = (row(first), row(first + down));
        (near + (far - near) * along) * self.scale + self.base
    }

    /// The sample nearest to a point, or a number past the last if it is outside.
    #[inline(always)]
    fn nearest(&self, x: f32, z: f32) -> u32 {
        let ((across, along), stride) = (self.on_grid(x, z), self.stride as f32);
        let offset = if self.stride == 1 { 0.5 } else { 0.0 };
        let (column, row) = (across * stride + offset, along * stride + offset);
        let is_inside = (column >= 0.0) & (row >= 0.0) & (column < self.size.x) & (row < self.size.y);
        if is_inside { self.index(column.floor(), row.floor()) } else { u32::MAX }
    }

    #[inline(always)]
    fn roof(&self, nearest: u32) -> f32 {
        self.samples.heights.get(nearest as usize).map_or(NOTHING, |height| height * self.scale + self.base)
    }
}

impl Surface {
    /// As ground.
    pub(crate) fn blended(&self, spot: Vec2) -> f32 {
        let ground = Sampler::new(self);
        let (first, across, along) = ground.cell(spot.x, spot.y);
        ground.blend(first, across, along)
    }

    /// As cover.
    pub(crate) fn nearest(&self, spot: Vec2) -> f32 {
        let cover = Sampler::new(self);
        cover.roof(cover.nearest(spot.x, spot.y))
    }

    #[inline(always)]
    pub(crate) fn blended_each(&self, xs: &[f32], zs: &[f32], out: &mut [f32]) {
        let ground = Sampler::new(self);
        let (mut first, mut across, mut along) = ([0; BATCH], [0.0; BATCH], [0.0; BATCH]);
        for ((out, xs), zs) in out.chunks_mut(BATCH).zip(xs.chunks_exact(BATCH)).zip(zs.chunks_exact(BATCH)) {
            for lane in 0..out.len() {
                (first[lane], across[lane], along[lane]) = ground.cell(xs[lane], zs[lane]);
            }
            for (lane, out) in out.iter_mut().enumerate() {
                *out = ground.blend(first[lane], across[lane], along[lane]);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn nearest_each(&self, xs: &[f32], zs: &[f32], out: &mut [f32]) {
        let cover = Sampler::new(self);
        let mut nearest = [0; BATCH];
        for ((out, xs), zs) in out.chunks_mut(BATCH).zip(xs.chunks_exact(BATCH)).zip(zs.chunks_exact(BATCH)) {
            for lane in 0..out.len() {
                nearest[lane] = cover.nearest(xs[lane], zs[lane]);
            }
            for (out, &nearest) in out.iter_mut().zip(&nearest) {
                *out = cover.roof(nearest);
            }
        }
    }
}
