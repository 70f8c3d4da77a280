//! Bakes one tile of the clipmap: first its floors, and then, a column at a time, how enclosed its spaces are.

use glam::{IVec2, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::clipmap::{TILE_SIDE, Tile, spacing_of};
use super::column::{Column, Stack};
use super::enclosure::{may_have_wall, probe, probe_height};
use super::index::SceneryIndex;
use super::raster::{Crossing, Grid};
use super::{Bounds, Work};
use crate::unique_id;

const COLUMNS: usize = (TILE_SIDE * TILE_SIDE) as usize;
/// Rays are cast from the corners of blocks of so many columns a side.
const BLOCK: i32 = 4;
/// Coarser levels are too far away to be worth rays, and take whatever has a roof to be closed.
const PROBED_LEVELS: usize = 2;
/// Corners whose enclosures differ by less are taken to be on one side of any wall.
const ALIKE: f32 = 0.25;

/// What a tile is baked from.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub index: &'a SceneryIndex,
    /// The height of the host's own ground, if it has given one.
    pub ground: &'a dyn Fn(Vec2) -> Option<f32>,
}

/// Kept from tile to tile.
#[derive(Default)]
pub(super) struct Scratch {
    crossings: Vec<Vec<Crossing>>,
    stack: Stack,
}

/// A space under a floor whose enclosure is still to be found.
struct Space {
    cell: IVec2,
    floor: usize,
    height: f32,
}

pub(super) struct TileJob {
    pub level: usize,
    pub tile: Tile,
    grid: Grid,
    spaces: Vec<Space>,
    /// By a block's corner, and a height in whole metres.
    probes: FxHashMap<(IVec2, i32), f32>,
    walls: FxHashMap<(IVec2, i32), bool>,
}

impl TileJob {
    /// Of a tall building, it keeps the floors nearest to `height`.
    pub(super) fn new(
        (level, key): (usize, IVec2),
        height: f32,
        source: Source,
        Scratch { crossings, stack }: &mut Scratch,
        work: &mut Work,
    ) -> TileJob {
        let spacing = spacing_of(level);
        let grid = Grid { corner: (key * TILE_SIDE).as_vec2() * spacing, spacing, side: TILE_SIDE };
        let tile = Tile { key, revision: unique_id(), columns: Vec::with_capacity(COLUMNS), has_more_floors: false };
        let (probes, walls) = Default::default();
        let mut job = TileJob { level, tile, grid, spaces: Vec::new(), probes, walls };
        crossings.resize(COLUMNS, Vec::new());
        grid.cross(source.index, work, |line, crossing| crossings[line].push(crossing));
        for (line, crossings) in (0..).zip(crossings) {
            *work += 2 + crossings.len();
            stack.set(crossings);
            crossings.clear();
            job.tile.has_more_floors |= stack.trim(height);
            job.add_column(IVec2::new(line % TILE_SIDE, line / TILE_SIDE), stack, source);
        }
        job
    }

    fn add_column(&mut self, cell: IVec2, stack: &Stack, source: Source) {
        let mut column = Column::new(stack);
        let ground = stack.floors.first().and_then(|_| (source.ground)(self.spot(cell)));
        for floor in usize::from(ground.is_none())..stack.floors.len() {
            let Some(space) = stack.space_under(floor, ground) else { continue };
            match probe_height(space).filter(|_| self.level < PROBED_LEVELS) {
                Some(height) => self.spaces.push(Space { cell, floor, height }),
                None => column.set_enclosure(floor, 1.0),
            }
        }
        self.tile.columns.push(column);
    }

    fn spot(&self, cell: IVec2) -> Vec2 {
        self.grid.corner + cell.as_vec2() * self.grid.spacing
    }

    /// A little off the grid, since walls often stand right on it.
    fn point(&self, cell: IVec2, height: f32) -> Vec3 {
        let spot = self.spot(cell) + Vec2::new(0.003, 0.002);
        Vec3::new(spot.x, height, spot.y)
    }

    /// Returns false once the tile is finished.
    pub(super) fn step(&mut self, index: &SceneryIndex, work: &mut Work) -> bool {
        let Some(space) = self.spaces.pop() else { return false };
        let enclosure = self.enclosure_of(&space, index, work);
        self.tile.columns[(space.cell.y * TILE_SIDE + space.cell.x) as usize].set_enclosure(space.floor, enclosure);
        true
    }

    /// Blends the corners of its block, leaving out those that are behind a wall.
    fn enclosure_of(&mut self, &Space { cell, height, .. }: &Space, index: &SceneryIndex, work: &mut Work) -> f32 {
        *work += 8;
        let (first, storey) = (cell / BLOCK * BLOCK, height.round() as i32);
        let within = (cell - first).as_vec2() / BLOCK as f32;
        let mut corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| {
            let (corner, weight) = (first + step * BLOCK, (1.0 - (within - step.as_vec2()).abs()).element_product());
            let point = self.point(corner, height);
            let enclosure = *self.probes.entry((corner, storey)).or_insert_with(|| probe(index, point, work));
            (point, weight + 1e-3, enclosure)
        });
        let area = Bounds { low: corners[0].0, high: corners[3].0 };
        let differ = corners.iter().any(|corner| (corner.2 - corners[0].2).abs() > ALIKE);
        if differ && *self.walls.entry((first, storey)).or_insert_with(|| may_have_wall(index, area, work)) {
            let point = self.point(cell, height);
            corners.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
            let Some(&(.., own)) = corners.iter().find(|corner| !index.blocks(point, corner.0, work)) else {
                return probe(index, point, work);
            };
            corners.iter_mut().filter(|corner| (corner.2 - own).abs() > ALIKE).for_each(|corner| corner.1 = 0.0);
        }
        let total: f32 = corners.iter().map(|corner| corner.1).sum();
        corners.iter().map(|corner| corner.1 * corner.2).sum::<f32>() / total
    }
}
