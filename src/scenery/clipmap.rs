//! Grids of [`Column`]s around a camera, each four times as coarse and as wide as the last.
//!
//! A level's tiles wrap round, so moving bakes only a strip at its edge. `plan/wgsl/clipmap.wgsl` reads the same data.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, IVec2, UVec2, Vec2, Vec3Swizzles};

use super::column::{Column, TOLERANCE};

pub(crate) const LEVELS: usize = 4;
/// Columns along a side of a tile, and tiles along a side of a level.
pub(super) const TILE_SIDE: i32 = 16;
pub(super) const LEVEL_SIDE: i32 = 16;
pub(super) const SLOTS: usize = (LEVEL_SIDE * LEVEL_SIDE) as usize;
/// In RGBA texels. Each tile is one row.
#[cfg(gpu)]
pub(crate) const TEXTURE_SIZE: [u32; 2] = [(2 * TILE_SIDE * TILE_SIDE) as u32, (LEVELS * SLOTS) as u32];
/// For each level, in metres: neighbouring columns whose heights differ by more have an edge between them, not a slope.
const EDGES: [f32; LEVELS] = [TOLERANCE, 0.6, 1.8, 6.0];

/// Metres from one column to the next.
pub(super) fn spacing_of(level: usize) -> f32 {
    0.125 * (1 << (2 * level)) as f32
}

pub(super) fn slot_of(key: IVec2) -> usize {
    let place = key & (LEVEL_SIDE - 1);
    (place.y * LEVEL_SIDE + place.x) as usize
}

pub(super) struct Tile {
    /// Its place in the world, in tiles.
    pub key: IVec2,
    #[cfg_attr(not(gpu), expect(dead_code))]
    pub revision: u64,
    pub columns: Vec<Column>,
    /// Whether some floors of a tall building were left out.
    pub has_more_floors: bool,
}

#[derive(Clone)]
pub(super) struct Level {
    pub tiles: Arc<[Option<Arc<Tile>>; SLOTS]>,
    /// The first and the last of the tiles that can be read.
    pub valid: Option<[IVec2; 2]>,
}

impl Default for Level {
    fn default() -> Self {
        Level { tiles: Arc::new([const { None }; SLOTS]), valid: None }
    }
}

/// Where a level's valid columns lie, as two RGBA texels.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Window {
    /// The first column, in the scripts' space.
    corner: Vec2,
    /// Columns from there to the last, or −1 if there are none.
    last: Vec2,
    /// Where the first is kept.
    start: Vec2,
    per_metre: f32,
    edge: f32,
}

/// As one frame sees it.
#[derive(Clone)]
pub(crate) struct Clipmap {
    /// Which of the engine's it is. A renderer keeps a texture for each.
    #[cfg_attr(not(gpu), expect(dead_code, reason = "only renderers read it"))]
    pub number: usize,
    pub windows: [Window; LEVELS],
    levels: [Level; LEVELS],
}

/// The four columns around a point.
pub(crate) struct Patch<'a> {
    /// The nearest, its neighbours along x and along z, and the last.
    columns: [&'a Column; 4],
    /// How far the point is towards the neighbours, from 0 to a half.
    towards: Vec2,
    pub edge: f32,
}

impl Clipmap {
    /// `offset` leads from the index's space to the scripts'.
    pub(super) fn new(number: usize, levels: &[Level; LEVELS], offset: DVec3) -> Clipmap {
        let window = |level: usize| {
            let (spacing, valid) = (spacing_of(level), levels[level].valid);
            let first = valid.map_or(IVec2::ZERO, |[first, _]| first * TILE_SIDE);
            Window {
                corner: (first.as_dvec2() * f64::from(spacing) + offset.xz()).as_vec2(),
                last: (valid.map_or(IVec2::ZERO, |[first, last]| last - first + 1) * TILE_SIDE - 1).as_vec2(),
                start: (first & (TILE_SIDE * LEVEL_SIDE - 1)).as_vec2(),
                per_metre: spacing.recip(),
                edge: EDGES[level],
            }
        };
        Clipmap { number, windows: std::array::from_fn(window), levels: levels.clone() }
    }

    pub(crate) fn shifted(&self, by: DVec3) -> Clipmap {
        let windows = self.windows.map(|window| Window { corner: window.corner + by.xz().as_vec2(), ..window });
        Clipmap { windows, ..self.clone() }
    }

    /// From the finest level that holds the spot. Past the coarsest, its edge carries on.
    #[inline]
    pub(crate) fn patch(&self, spot: Vec2) -> Patch<'_> {
        let place_in = |window: &Window| (spot - window.corner) * window.per_metre;
        let holds =
            |window: &Window| place_in(window).cmpge(Vec2::ZERO).all() && place_in(window).cmple(window.last).all();
        let level = self.windows[..LEVELS - 1].iter().position(holds).unwrap_or(LEVELS - 1);
        let window = &self.windows[level];
        if window.last.x < 0.0 {
            return Patch { columns: [&Column::EMPTY; 4], towards: Vec2::ZERO, edge: window.edge };
        }
        let place = place_in(window).max(Vec2::ZERO).min(window.last) + window.start;
        let nearest = (place + 0.5).as_uvec2();
        let offset = place - nearest.as_vec2();
        let step = |offset: f32| (i32::from(offset > 0.0) - i32::from(offset < 0.0)) as u32;
        let other = nearest.wrapping_add(UVec2::new(step(offset.x), step(offset.y)));
        let column = |x: u32, z: u32| {
            let cell = UVec2::new(x, z).as_ivec2();
            let (tile, within) = (&self.levels[level].tiles[slot_of(cell / TILE_SIDE)], cell % TILE_SIDE);
            tile.as_ref().map_or(&Column::EMPTY, |tile| &tile.columns[(within.y * TILE_SIDE + within.x) as usize])
        };
        let columns = [
            column(nearest.x, nearest.y),
            column(other.x, nearest.y),
            column(nearest.x, other.y),
            column(other.x, other.y),
        ];
        Patch { columns, towards: offset.abs(), edge: window.edge }
    }

    /// Gives each row of the texture that differs from a renderer's copy, and notes it in `known`.
    #[cfg(gpu)]
    pub(crate) fn upload_changes(&self, known: &mut Vec<u64>, mut upload: impl FnMut(u32, &[f32])) {
        known.resize(LEVELS * SLOTS, 0);
        let tiles = self.levels.iter().flat_map(|level| level.tiles.iter());
        for ((row, tile), known) in (0..).zip(tiles).zip(known) {
            if let Some(tile) = tile.as_ref().filter(|tile| tile.revision != *known) {
                upload(row, bytemuck::cast_slice(&tile.columns));
                *known = tile.revision;
            }
        }
    }
}

impl Patch<'_> {
    pub(crate) fn nearest(&self) -> &Column {
        self.columns[0]
    }

    /// Smooth along a slope, and sharp at an edge.
    #[inline]
    pub(crate) fn blend(&self, height_of: impl Fn(&Column) -> f32) -> f32 {
        let [own, along_x, along_z, across] = self.columns.map(height_of);
        let rise = |height: f32, most: f32| if (height - own).abs() <= most { height - own } else { 0.0 };
        let Vec2 { x, y: z } = self.towards;
        own + rise(along_x, self.edge) * x * (1.0 - z)
            + rise(along_z, self.edge) * (1.0 - x) * z
            + rise(across, 2.0 * self.edge) * x * z
    }
}
