//! What scripts can ask about the place, from the host's height fields and triangles together.
//!
//! `plan/wgsl/world.wgsl` gives the same answers.

mod raycast;

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use crate::height_field::Surface;
use crate::scenery::clipmap::Clipmap;
use crate::scenery::column::{Column, NOTHING, Stack, TOLERANCE, exists};
use crate::scenery::enclosure;
use crate::scenery::index::SceneryIndex;

/// A cover field has no walls, so a place is as enclosed as its roof reaches this many metres to each side.
const ROOF_REACH: f32 = 1.5;

#[derive(Clone, Default)]
pub(crate) struct Terrain {
    pub ground: Option<Surface>,
    pub cover: Option<Surface>,
    pub scenery: Option<Arc<SceneryIndex>>,
    /// If it is here, it stands in for `scenery` in all but raycasts, since it is much faster and shaders have it too.
    pub clipmap: Option<Arc<Clipmap>>,
    /// From the space of `scenery` to the scripts'.
    pub offset: DVec3,
    /// The height of the ground while the host has given none.
    pub plane: f32,
}

impl Terrain {
    #[cfg(gpu)]
    pub(crate) fn fits(&self, largest_texture: u32) -> bool {
        let clipmap = self.clipmap.iter().flat_map(|_| crate::scenery::clipmap::TEXTURE_SIZE);
        let fields = self.ground.iter().chain(&self.cover).flat_map(|surface| surface.samples.size);
        fields.chain(clipmap).all(|side| side <= largest_texture)
    }

    pub(crate) fn shift(&mut self, by: DVec3) {
        self.ground.iter_mut().chain(&mut self.cover).for_each(|surface| surface.corner += by);
        self.offset += by;
    }

    pub(crate) fn has_solids(&self) -> bool {
        self.scenery.as_ref().is_some_and(|scenery| scenery.lowest().is_some())
    }

    pub(crate) fn has_water(&self) -> bool {
        self.scenery.as_ref().is_some_and(|scenery| scenery.has_water())
    }

    pub(crate) fn has_ground(&self) -> bool {
        self.ground.is_some() || self.has_solids()
    }

    /// The ground where there is neither a field nor a triangle.
    pub(crate) fn bare_ground(&self) -> f32 {
        self.scenery.as_ref().and_then(|scenery| scenery.lowest()).map_or(self.plane, |lowest| self.raised(lowest))
    }

    pub(crate) fn to_scenery(&self, point: Vec3) -> Vec3 {
        (point.as_dvec3() - self.offset).as_vec3()
    }

    fn raised(&self, height: f32) -> f32 {
        if exists(height) { height + self.offset.y as f32 } else { NOTHING }
    }

    /// Of the triangles. `baked` is also told how far below a surface a point may be.
    #[inline]
    fn height(&self, spot: Vec2, baked: impl Fn(&Column, f32) -> f32, exact: impl Fn(&Stack) -> Option<f32>) -> f32 {
        self.raised(match (&self.clipmap, &self.scenery) {
            (Some(clipmap), _) => {
                let patch = clipmap.patch(spot);
                patch.blend(|column| baked(column, patch.edge))
            }
            (_, Some(scenery)) => {
                exact(&Stack::at(scenery, (spot.as_dvec2() - self.offset.xz()).as_vec2())).unwrap_or(NOTHING)
            }
            _ => NOTHING,
        })
    }

    pub(crate) fn ground(&self, spot: Vec2) -> f32 {
        if let Some(ground) = &self.ground {
            return ground.blended(spot);
        }
        let lowest = self.height(spot, |column, _| column.lowest, |stack| Some(stack.floors.first()?.height));
        if exists(lowest) { lowest } else { self.bare_ground() }
    }

    fn field_roof(&self, spot: Vec2) -> f32 {
        self.cover.as_ref().map_or(NOTHING, |cover| cover.nearest(spot))
    }

    /// The highest thing, which may be water. It is below the ground where there is none.
    pub(crate) fn roof(&self, spot: Vec2) -> f32 {
        let exact = |stack: &Stack| Some(stack.floors.last().map_or(NOTHING, |floor| floor.height).max(stack.water));
        self.height(spot, |column, _| column.highest.max(column.water), exact).max(self.field_roof(spot))
    }

    pub(crate) fn water_level(&self, spot: Vec2) -> f32 {
        self.height(spot, |column, _| column.water, |stack| Some(stack.water))
    }

    /// Under everything, it is the ground.
    pub(crate) fn surface_below(&self, point: Vec3) -> f32 {
        let (spot, height) = (point.xz(), point.y - self.offset.y as f32);
        let exact =
            |stack: &Stack| stack.floors.iter().map(|floor| floor.height).rfind(|floor| *floor <= height + TOLERANCE);
        let floor = self.height(spot, |column, edge| column.floor_under(height + edge), exact);
        let (ground, roof) = (self.ground(spot), self.field_roof(spot));
        let fields = [ground, roof.max(ground)].into_iter().filter(|field| *field <= point.y + TOLERANCE);
        let highest = fields.fold(floor, f32::max);
        if exists(highest) { highest } else { ground }
    }

    pub(crate) fn indoors(&self, point: Vec3) -> f32 {
        let by_triangles = match (&self.clipmap, &self.scenery) {
            (Some(clipmap), _) => {
                let patch = clipmap.patch(point.xz());
                patch.nearest().enclosure_at(point.y - self.offset.y as f32 + patch.edge)
            }
            (_, Some(scenery)) => self.probe(scenery, point).unwrap_or(0.0),
            _ => 0.0,
        };
        let is_covered = |aside: Vec2| self.field_roof(point.xz() + aside * ROOF_REACH) > point.y + TOLERANCE;
        if !is_covered(Vec2::ZERO) || self.field_roof(point.xz()) <= self.ground(point.xz()) + TOLERANCE {
            return by_triangles;
        }
        let covered = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].into_iter().filter(|&aside| is_covered(aside));
        by_triangles.max(enclosure::of_blocked_share(covered.count() as f32 / 4.0))
    }

    /// `None` in the open.
    fn probe(&self, scenery: &SceneryIndex, point: Vec3) -> Option<f32> {
        let own = self.to_scenery(point);
        let stack = Stack::at(scenery, own.xz());
        let ground = self.ground.as_ref().map(|ground| ground.blended(point.xz()) - self.offset.y as f32);
        let space =
            stack.space_under(stack.floors.partition_point(|floor| floor.height <= own.y + TOLERANCE), ground)?;
        Some(enclosure::probe_height(space).map_or(1.0, |height| enclosure::probe(scenery, own.with_y(height), &mut 0)))
    }

    /// The operands' lengths must be a multiple of 64.
    #[inline(always)]
    pub(crate) fn grounds(&self, xs: &[f32], zs: &[f32], out: &mut [f32]) {
        match &self.ground {
            Some(ground) => ground.blended_each(xs, zs, out),
            None if self.has_solids() => {
                let bare = self.bare_ground();
                each_spot(xs, zs, out, |spot| if spot.is_nan() { bare } else { self.ground(spot) });
            }
            None => out.fill(self.plane),
        }
    }

    #[inline(always)]
    pub(crate) fn roofs(&self, xs: &[f32], zs: &[f32], out: &mut [f32]) {
        match &self.cover {
            _ if self.scenery.is_some() => each_spot(xs, zs, out, |spot| self.roof(spot)),
            Some(cover) => cover.nearest_each(xs, zs, out),
            None => out.fill(NOTHING),
        }
    }

    /// Whether there is nothing but the ground.
    pub(crate) fn is_open(&self) -> bool {
        self.cover.is_none() && self.scenery.is_none()
    }
}

fn each_spot(xs: &[f32], zs: &[f32], out: &mut [f32], height: impl Fn(Vec2) -> f32) {
    for (out, (&x, &z)) in out.iter_mut().zip(xs.iter().zip(zs)) {
        *out = height(Vec2::new(x, z));
    }
}
