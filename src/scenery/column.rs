//! What lies above and below one spot: its floors and its water.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::index::SceneryIndex;
use super::raster::{Crossing, Face, Grid};

/// The height of what is not there. `world.wgsl` has the same.
pub(crate) const NOTHING: f32 = -1e9;
/// Metres by which a point may lie under a surface and still be on it.
pub(crate) const TOLERANCE: f32 = 0.1875;
/// Surfaces within so many metres of each other are one floor, as a rug is with the boards under it.
const CLIMB: f32 = 0.6;
/// How many floors a [`Column`] holds.
pub(super) const MAX_FLOORS: usize = 6;
/// Each floor's enclosure takes up this many bits.
const BITS: usize = 4;
const FULL: u32 = (1 << BITS) - 1;

pub(crate) fn exists(height: f32) -> bool {
    height > NOTHING / 2.0
}

#[derive(Clone, Copy)]
pub(crate) struct Floor {
    pub height: f32,
    /// The ceiling of the space beneath it.
    pub underside: f32,
}

/// Any number of floors, from the lowest.
#[derive(Default)]
pub(crate) struct Stack {
    pub floors: Vec<Floor>,
    pub water: f32,
}

impl Stack {
    pub(crate) fn at(index: &SceneryIndex, spot: Vec2) -> Stack {
        let (mut stack, mut crossings) = (Stack::default(), Vec::new());
        Grid { corner: spot, spacing: 1.0, side: 1 }.cross(index, &mut 0, |_, crossing| crossings.push(crossing));
        stack.set(&mut crossings);
        stack
    }

    /// What faces down is the underside of the next thing that faces up. With nothing over it, it is a roof itself.
    pub(super) fn set(&mut self, crossings: &mut [Crossing]) {
        crossings.sort_unstable_by(|a, b| a.height.total_cmp(&b.height).then(a.face.cmp(&b.face)));
        self.floors.clear();
        self.water = NOTHING;
        let (mut open, mut base): (Option<Floor>, _) = (None, NOTHING);
        let mut add = |floors: &mut Vec<Floor>, floor: Floor| match floors.last_mut() {
            Some(last) if floor.height - base <= CLIMB => last.height = floor.height,
            _ => {
                base = floor.height;
                floors.push(floor);
            }
        };
        for &mut Crossing { height, face } in crossings {
            let floor = Floor { height, underside: open.map_or(height, |open| open.underside) };
            match face {
                Face::Water => self.water = height,
                Face::Down => open = Some(floor),
                Face::Up => {
                    open = None;
                    add(&mut self.floors, floor);
                }
            }
        }
        open.into_iter().for_each(|roof| add(&mut self.floors, roof));
    }

    /// Keeps the lowest, the highest, and those nearest to a height. Returns whether it dropped any.
    pub(super) fn trim(&mut self, height: f32) -> bool {
        let excess = self.floors.len().saturating_sub(MAX_FLOORS);
        if excess > 0 {
            let below = self.floors.partition_point(|floor| floor.height < height);
            let first = below.saturating_sub(2).clamp(1, excess + 1);
            self.floors.drain(first + MAX_FLOORS - 2..self.floors.len() - 1);
            self.floors.drain(1..first);
        }
        excess > 0
    }

    /// The bottom and the top of the space under a floor. Under the lowest, there is one only over the host's `ground`.
    pub(crate) fn space_under(&self, floor: usize, ground: Option<f32>) -> Option<[f32; 2]> {
        let Floor { height, underside } = *self.floors.get(floor)?;
        let lower = floor.checked_sub(1).map(|lower| self.floors[lower].height);
        let bottom = lower.into_iter().chain(ground.filter(|ground| *ground < height - CLIMB)).reduce(f32::max)?;
        Some([bottom, underside])
    }
}

/// A [`Stack`] as two RGBA texels. `clipmap.wgsl` reads it in the same way.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Column {
    pub lowest: f32,
    pub highest: f32,
    pub water: f32,
    /// A whole number, with [`BITS`] bits for the space under each floor.
    enclosures: f32,
    /// The floors between. Those that are spare repeat the highest.
    between: [f32; MAX_FLOORS - 2],
}

impl Column {
    pub(super) const EMPTY: Column =
        Column { lowest: NOTHING, highest: NOTHING, water: NOTHING, enclosures: 0.0, between: [NOTHING; 4] };

    pub(super) fn new(stack: &Stack) -> Column {
        let highest = stack.floors.last().map_or(NOTHING, |floor| floor.height);
        let height = |floor: usize| stack.floors.get(floor).map_or(highest, |floor| floor.height);
        Column { lowest: height(0), highest, water: stack.water, enclosures: 0.0, between: [1, 2, 3, 4].map(height) }
    }

    pub(super) fn set_enclosure(&mut self, floor: usize, enclosure: f32) {
        self.enclosures += (((enclosure * FULL as f32).round() as u32) << (BITS * floor)) as f32;
    }

    /// The highest floor that is not above `height`.
    #[inline]
    pub(crate) fn floor_under(&self, height: f32) -> f32 {
        let floors = [self.lowest, self.highest].into_iter().chain(self.between);
        floors.filter(|floor| *floor <= height).fold(NOTHING, f32::max)
    }

    #[inline]
    pub(crate) fn enclosure_at(&self, height: f32) -> f32 {
        if self.highest <= height {
            return 0.0;
        }
        let floors_under = [self.lowest].into_iter().chain(self.between).filter(|floor| *floor <= height).count();
        (self.enclosures as u32 >> (BITS * floors_under) & FULL) as f32 / FULL as f32
    }
}
