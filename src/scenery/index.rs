//! Finds triangles quickly: a tree of chunks, each with a tree of its own, so that it can be built a chunk at a time.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::Arc;

use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::math::Vector;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode};
use parry3d::query::{Ray, RayCast};
use parry3d::shape::Triangle;

use super::{Bounds, SceneryId, SceneryKind, Triangles, Work};

/// Triangles in each leaf of a chunk's tree. Fewer would be faster, and take more memory.
const LEAF: usize = 8;
/// A ray gives up after so many leaves, which only a heap of overlapping triangles needs.
const MAX_RAY_LEAVES: usize = 512;
const RAY_WORK: Work = 40;
const LEAF_WORK: Work = 12;

/// What one call of `add_scenery` gave, once it has been placed.
pub(super) struct Part {
    pub id: SceneryId,
    pub triangles: Triangles,
    pub kind: SceneryKind,
    /// Whether its triangles' fronts are the wrong way round.
    pub is_flipped: bool,
    pub bounds: Bounds,
    /// The height of its lowest solid triangle that faces up.
    pub lowest: f32,
}

pub(super) struct Chunk {
    part: Arc<Part>,
    /// Its triangles, leaf by leaf.
    order: Vec<u32>,
    tree: Bvh,
}

#[derive(Clone, Default)]
pub(crate) struct SceneryIndex {
    tree: Bvh,
    chunks: Vec<Option<Arc<Chunk>>>,
    free: Vec<u32>,
    /// Of all the parts.
    lowest: Option<f32>,
    has_water: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Hit {
    /// From 0 at the segment's start to 1 at its end.
    pub along: f32,
    /// It points back at the start.
    pub normal: Vec3,
}

fn to_parry(vector: Vec3) -> Vector {
    vector.to_array().into()
}

fn bounds_of(node: &BvhNode) -> Bounds {
    Bounds { low: node.mins().to_array().into(), high: node.maxs().to_array().into() }
}

impl Chunk {
    pub(super) fn new(part: Arc<Part>, triangles: &[u32]) -> Chunk {
        let centred = |&triangle: &u32| (part.triangles.corners(triangle).into_iter().sum(), triangle);
        let mut centres: Vec<(Vec3, u32)> = triangles.iter().map(centred).collect();
        gather_neighbours(&mut centres);
        let order: Vec<u32> = centres.iter().map(|&(_, triangle)| triangle).collect();
        let leaf_box = |leaf: &[u32]| {
            let bounds = Bounds::of(leaf.iter().flat_map(|&triangle| part.triangles.corners(triangle)));
            // A flat box could be missed through rounding.
            let margin = bounds.low.abs().max(bounds.high.abs()) * 1e-6 + 1e-4;
            Aabb::new(to_parry(bounds.low - margin), to_parry(bounds.high + margin))
        };
        let tree = Bvh::from_iter(BvhBuildStrategy::Binned, order.chunks(LEAF).map(leaf_box).enumerate());
        Chunk { part, order, tree }
    }

    fn leaf(&self, leaf: u32) -> impl Iterator<Item = [Vec3; 3]> {
        self.order[leaf as usize * LEAF..].iter().take(LEAF).map(|&triangle| self.part.triangles.corners(triangle))
    }
}

/// Halves the list along its longest axis, again and again, until each leaf's triangles lie together.
fn gather_neighbours(centres: &mut [(Vec3, u32)]) {
    if centres.len() <= LEAF {
        return;
    }
    let bounds = Bounds::of(centres.iter().map(|centre| centre.0));
    let (axis, middle) = ((bounds.high - bounds.low).max_position(), (centres.len() / 2).next_multiple_of(LEAF));
    centres.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (first, second) = centres.split_at_mut(middle);
    gather_neighbours(first);
    gather_neighbours(second);
}

impl SceneryIndex {
    pub(super) fn insert(&mut self, chunk: Chunk) {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.chunks.push(None);
            self.chunks.len() as u32 - 1
        });
        self.tree.insert(chunk.tree.root_aabb(), slot);
        self.lowest = lowest_of(self.lowest.into_iter().chain([chunk.part.lowest]));
        self.has_water |= chunk.part.kind == SceneryKind::Water;
        self.chunks[slot as usize] = Some(Arc::new(chunk));
    }

    /// Returns where it was.
    pub(crate) fn remove(&mut self, id: SceneryId) -> Option<Bounds> {
        let mut bounds = None;
        for (slot, chunk) in (0..).zip(&mut self.chunks) {
            if let Some(chunk) = chunk.take_if(|chunk| chunk.part.id == id) {
                self.tree.remove(slot);
                self.free.push(slot);
                bounds = Some(chunk.part.bounds);
            }
        }
        self.lowest = lowest_of(self.chunks.iter().flatten().map(|chunk| chunk.part.lowest));
        self.has_water = self.chunks.iter().flatten().any(|chunk| chunk.part.kind == SceneryKind::Water);
        bounds
    }

    /// The height of the lowest solid surface. `None` if there is only water, or nothing to stand on.
    pub(crate) fn lowest(&self) -> Option<f32> {
        self.lowest
    }

    pub(crate) fn has_water(&self) -> bool {
        self.has_water
    }

    fn chunk(&self, slot: u32) -> Option<&Chunk> {
        self.chunks.get(slot as usize)?.as_deref()
    }

    /// Visits at least the triangles whose boxes pass `test`, until `visit` breaks off.
    pub(super) fn visit(
        &self,
        test: impl Fn(Bounds) -> bool,
        mut visit: impl FnMut([Vec3; 3], &Part) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let test = |node: &BvhNode| test(bounds_of(node));
        for chunk in self.tree.leaves(test).filter_map(|slot| self.chunk(slot)) {
            for leaf in chunk.tree.leaves(test) {
                chunk.leaf(leaf).try_for_each(|corners| visit(corners, &chunk.part))?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Where a segment first meets a solid, or water from above.
    pub(crate) fn cast(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        self.search(from, to, false, &mut 0)
    }

    /// Whether a solid lies between two points.
    pub(super) fn blocks(&self, from: Vec3, to: Vec3, work: &mut Work) -> bool {
        self.search(from, to, true, work).is_some()
    }

    fn search(&self, from: Vec3, to: Vec3, any_solid: bool, work: &mut Work) -> Option<Hit> {
        let length = from.distance(to);
        if !length.is_normal() {
            return None;
        }
        let ray = Ray::new(to_parry(from), to_parry((to - from) / length));
        let (nearest, leaves) = (Cell::new(None), Cell::new(0));
        let search_leaf = |chunk: &Chunk, leaf: u32, mut reach: f32| {
            for [a, b, c] in chunk.leaf(leaf).map(|corners| corners.map(to_parry)) {
                if let Some(hit) = Triangle::new(a, b, c).cast_local_ray_and_get_normal(&ray, reach, false) {
                    reach = hit.time_of_impact;
                    nearest.set(Some(Hit { along: reach / length, normal: hit.normal.to_array().into() }));
                }
            }
            leaves.set(leaves.get() + 1);
            // A distance of 0 ends the search, since nothing can be nearer.
            let is_done = leaves.get() >= MAX_RAY_LEAVES || (any_solid && nearest.get().is_some());
            Some(if is_done { 0.0 } else { reach })
        };
        let meets_water = !any_solid && to.y < from.y;
        self.tree.cast_ray(&ray, length, |slot, reach| {
            let chunk = self.chunk(slot).filter(|chunk| meets_water || chunk.part.kind == SceneryKind::Solid)?;
            Some(chunk.tree.cast_ray(&ray, reach, |leaf, reach| search_leaf(chunk, leaf, reach))?.1)
        });
        *work += RAY_WORK + leaves.get() * LEAF_WORK;
        nearest.get()
    }
}

fn lowest_of(heights: impl Iterator<Item = f32>) -> Option<f32> {
    heights.filter(|height| height.is_finite()).reduce(f32::min)
}
