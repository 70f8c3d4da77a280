//! The points of a view at which its light is judged, and the scenes that may lie behind them.

use std::sync::LazyLock;

use glam::{UVec2, Vec2};

use crate::formula::random::{combine, draw};

/// Columns and rows. Each cell has one probe, and they are counted row by row from the bottom.
pub(crate) const GRID: UVec2 = UVec2::new(16, 12);
pub(crate) const PROBES: usize = (GRID.x * GRID.y) as usize;

pub(crate) struct Scene {
    /// In sRGB.
    pub grey: f32,
    pub blends_linear: bool,
}

/// The engine never sees the host's image. Over a dark one, light changes most if it blends in linear light, and over a
/// bright one if it blends in sRGB.
pub(crate) const SCENES: [Scene; 3] = [
    Scene { grey: 0.03, blends_linear: true },
    Scene { grey: 0.5, blends_linear: false },
    Scene { grey: 0.85, blends_linear: false },
];

/// From −1 to 1 with y up. Each is off the middle of its cell, so that no regular pattern can slip between them.
pub(super) static PLACES: LazyLock<[Vec2; PROBES]> = LazyLock::new(|| {
    std::array::from_fn(|probe| {
        let cell = UVec2::new(probe as u32 % GRID.x, probe as u32 / GRID.x);
        let jitter = Vec2::from([0, 1].map(|axis| draw(combine(0, probe as u32), axis)));
        (cell.as_vec2() + jitter) / GRID.as_vec2() * 2.0 - 1.0
    })
});

/// A block of cells, with both its corners.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Cells(pub UVec2, pub UVec2);

impl Cells {
    pub(super) const ALL: Cells = Cells(UVec2::ZERO, UVec2::new(GRID.x - 1, GRID.y - 1));

    /// Those that a box touches, or the nearest.
    pub(super) fn around(low: Vec2, high: Vec2) -> Cells {
        let cell = |place: Vec2| ((place * 0.5 + 0.5) * GRID.as_vec2()).as_uvec2().min(GRID - 1);
        Cells(cell(low), cell(high).max(cell(low)))
    }

    pub(super) fn count(self) -> u32 {
        (self.1 - self.0 + 1).element_product()
    }

    pub(crate) fn probes(self) -> impl Iterator<Item = usize> {
        let Cells(low, high) = self;
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| (y * GRID.x + x) as usize))
    }
}
