//! Keeps a clipmap around a moving point. It bakes the tiles that are most needed first, a few in each update.

use std::sync::Arc;

use glam::{DVec3, IVec2, Vec3, Vec3Swizzles};

use super::clipmap::{Clipmap, LEVELS, Level, SLOTS, TILE_SIDE, Tile, slot_of, spacing_of};
use super::intake::FURTHEST;
pub(crate) use super::tile::Source;
use super::tile::{Scratch, TileJob};
use super::{Bounds, Work};

/// Tiles to each side of the focus's own. One more row fits in a level, so pacing to and fro bakes nothing again.
const RADIUS: i32 = 7;
/// Metres around a change within which a room may have been opened or closed.
const CHANGE_REACH: f32 = 6.0;
/// Metres that the focus may climb before the floors of tall buildings are chosen again.
const CLIMB: f32 = 2.5;

pub(crate) struct Baker {
    levels: [Level; LEVELS],
    /// The slots whose tiles are out of date. They are still read until they have been baked again.
    stale: [[bool; SLOTS]; LEVELS],
    has_stale: bool,
    job: Option<TileJob>,
    /// Stale tiles and new ones take turns, so that something which keeps moving cannot hold up the rest.
    is_turn_of_stale: bool,
    focus: Vec3,
    floors_height: f32,
    scratch: Scratch,
}

fn tile_size(level: usize) -> f32 {
    spacing_of(level) * TILE_SIDE as f32
}

fn keys_in([first, last]: [IVec2; 2]) -> impl Iterator<Item = IVec2> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
}

impl Baker {
    pub(crate) fn new() -> Baker {
        Baker {
            levels: Default::default(),
            stale: [[false; SLOTS]; LEVELS],
            has_stale: false,
            job: None,
            is_turn_of_stale: false,
            focus: Vec3::ZERO,
            floors_height: 0.0,
            scratch: Scratch::default(),
        }
    }

    pub(crate) fn clipmap(&self, number: usize, offset: DVec3) -> Clipmap {
        Clipmap::new(number, &self.levels, offset)
    }

    pub(crate) fn focus(&self) -> Vec3 {
        self.focus
    }

    pub(crate) fn set_focus(&mut self, focus: Vec3) {
        self.focus = focus.clamp(Vec3::splat(-FURTHEST), Vec3::splat(FURTHEST));
        for level in 0..LEVELS {
            let middle = self.middle(level);
            let kept =
                self.levels[level].valid.map(|[first, last]| [first.max(middle - RADIUS), last.min(middle + RADIUS)]);
            self.levels[level].valid = kept.filter(|[first, last]| first.cmple(*last).all());
        }
        if (self.focus.y - self.floors_height).abs() > CLIMB {
            self.floors_height = self.focus.y;
            self.mark_stale(|_, tile| tile.has_more_floors);
        }
    }

    /// Whether some level has nothing at all, as after a jump.
    pub(crate) fn is_lost(&self) -> bool {
        self.levels.iter().any(|level| level.valid.is_none())
    }

    /// The scenery has changed within `bounds`, or anywhere.
    pub(crate) fn invalidate(&mut self, bounds: Option<Bounds>) {
        self.mark_stale(|level, tile| {
            let (low, size) = (tile.key.as_vec2() * tile_size(level), tile_size(level));
            let has_rooms = || tile.columns.iter().any(|column| column.highest > column.lowest);
            bounds.is_none_or(|bounds| {
                let gap = (bounds.low.xz() - (low + size)).max(low - bounds.high.xz()).max_element();
                gap <= 0.0 || (gap <= CHANGE_REACH && has_rooms())
            })
        });
    }

    fn mark_stale(&mut self, is_stale: impl Fn(usize, &Tile) -> bool) {
        let levels = self.levels.iter().enumerate();
        let baked = levels.flat_map(|(number, level)| level.tiles.iter().flatten().map(move |tile| (number, &**tile)));
        for (level, tile) in baked.chain(self.job.iter().map(|job| (job.level, &job.tile))) {
            if is_stale(level, tile) {
                (self.stale[level][slot_of(tile.key)], self.has_stale) = (true, true);
            }
        }
    }

    /// Goes on until `work` reaches `budget`. Returns whether it has nothing left to do.
    pub(crate) fn bake(&mut self, source: Source, work: &mut Work, budget: Work) -> bool {
        while *work < budget {
            if let Some(job) = &mut self.job {
                if !job.step(source.index, work) {
                    self.finish_job();
                }
                continue;
            }
            self.is_turn_of_stale = !self.is_turn_of_stale;
            let first = if self.is_turn_of_stale { self.next_stale() } else { None };
            let Some((level, key)) = first.or_else(|| self.next_new()).or_else(|| self.next_stale()) else {
                return true;
            };
            self.stale[level][slot_of(key)] = false;
            self.job = Some(TileJob::new((level, key), self.floors_height, source, &mut self.scratch, work));
        }
        false
    }

    fn finish_job(&mut self) {
        if let Some(TileJob { level, tile, .. }) = self.job.take() {
            let slot = slot_of(tile.key);
            Arc::make_mut(&mut self.levels[level].tiles)[slot] = Some(Arc::new(tile));
        }
    }

    fn middle(&self, level: usize) -> IVec2 {
        (self.focus.xz() / tile_size(level)).floor().as_ivec2()
    }

    /// The one nearest to the focus.
    fn next_stale(&mut self) -> Option<(usize, IVec2)> {
        if !self.has_stale {
            return None;
        }
        let middles: [IVec2; LEVELS] = std::array::from_fn(|level| self.middle(level));
        let valid = (0..LEVELS)
            .rev()
            .flat_map(|level| self.levels[level].valid.into_iter().flat_map(keys_in).map(move |key| (level, key)));
        let stale = valid.filter(|&(level, key)| self.stale[level][slot_of(key)]);
        let nearest = stale.min_by_key(|&(level, key)| key.chebyshev_distance(middles[level]));
        self.has_stale = nearest.is_some();
        nearest
    }

    /// Widens the levels by the strips that are ready, up to the first tile that is missing.
    fn next_new(&mut self) -> Option<(usize, IVec2)> {
        loop {
            let (level, strip @ [first, last]) = self.nearest_strip()?;
            let Level { tiles, valid } = &mut self.levels[level];
            let is_ready = |key: IVec2| {
                tiles[slot_of(key)].as_ref().is_some_and(|tile| tile.key == key) && !self.stale[level][slot_of(key)]
            };
            if let Some(key) = keys_in(strip).find(|&key| !is_ready(key)) {
                return Some((level, key));
            }
            *valid = Some(valid.map_or(strip, |[low, high]| [low.min(first), high.max(last)]));
        }
    }

    /// The tiles along the edge that is fewest tiles from the focus, in whichever level.
    fn nearest_strip(&self) -> Option<(usize, [IVec2; 2])> {
        let mut nearest = (RADIUS, None);
        for level in (0..LEVELS).rev() {
            let middle = self.middle(level);
            let Some([first, last]) = self.levels[level].valid else { return Some((level, [middle; 2])) };
            for (margin, strip) in [
                (middle.x - first.x, [first - IVec2::X, last.with_x(first.x - 1)]),
                (last.x - middle.x, [first.with_x(last.x + 1), last + IVec2::X]),
                (middle.y - first.y, [first - IVec2::Y, last.with_y(first.y - 1)]),
                (last.y - middle.y, [first.with_y(last.y + 1), last + IVec2::Y]),
            ] {
                if margin < nearest.0 {
                    nearest = (margin, Some((level, strip)));
                }
            }
        }
        nearest.1
    }
}
