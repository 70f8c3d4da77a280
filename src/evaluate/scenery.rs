//! The scenery as the ground field has it, for want of the host's depth. `plan/wgsl/ground.wgsl` finds the same.

use glam::{Vec2, Vec3};
use multiversion::multiversion;

use crate::formula::fast::pick;
use crate::terrain::Terrain;
use crate::view::Viewpoint;

/// Metres.
const SKY_DISTANCE: f32 = 10_000.0;
/// Parallel rays are followed from this depth, since such a camera may stand anywhere.
const PARALLEL_START: f32 = -1000.0;
/// Each step along a ray is longer than the last. The one that passes into the ground is then narrowed down.
const STEPS: u32 = 16;
const GROWTH: f32 = 1.75;
const REFINEMENTS: u32 = 5;
/// Metres to either side, over which the slope is measured.
const SLOPE_REACH: f32 = 0.5;
const BATCH: usize = 64;

type Lanes = [f32; BATCH];

/// What lies behind one place in the view.
#[derive(Clone, Copy, Default)]
pub(super) struct Hit {
    pub pos: Vec3,
    pub normal: Vec3,
    pub distance: f32,
    /// Infinite for the sky.
    pub depth: f32,
}

impl Hit {
    pub(super) fn sky(start: Vec3, ray: Vec3) -> Hit {
        Hit { pos: start + ray * SKY_DISTANCE, normal: -ray, distance: SKY_DISTANCE, depth: f32::INFINITY }
    }

    pub(super) fn is_sky(&self) -> bool {
        self.depth == f32::INFINITY
    }
}

/// Adds a sight for each place.
pub(super) fn look(view: &Viewpoint, terrain: &Terrain, places: &[Vec2], out: &mut Vec<Hit>) {
    for places in places.chunks(BATCH) {
        let mut rays = Rays { start: [[0.0; BATCH]; 3], step: [[0.0; BATCH]; 3] };
        for lane in 0..BATCH {
            let (start, step) = view.rays.through(places[lane.min(places.len() - 1)]);
            for axis in 0..3 {
                (rays.start[axis][lane], rays.step[axis][lane]) = (view.eye[axis] + start[axis], step[axis]);
            }
        }
        let (depths, slopes) = search(&rays, terrain, if view.rays.is_parallel() { PARALLEL_START } else { 0.0 });
        out.extend((0..places.len()).map(|lane| {
            let [start, step] =
                [&rays.start, &rays.step].map(|axes| Vec3::from(axes.each_ref().map(|axis| axis[lane])));
            let (depth, normal) =
                (depths[lane], Vec3::new(-slopes[0][lane], 1.0, -slopes[1][lane]).normalize_or(Vec3::Y));
            if !depth.is_finite() {
                return Hit::sky(start, step.normalize_or_zero());
            }
            Hit { pos: start + step * depth, normal, distance: (step.length() * depth).max(0.0), depth }
        }));
    }
}

struct Rays {
    start: [Lanes; 3],
    step: [Lanes; 3],
}

#[inline(always)]
fn each(value: impl Fn(usize) -> f32) -> Lanes {
    let mut out = [0.0; BATCH];
    for (lane, out) in out.iter_mut().enumerate() {
        *out = value(lane);
    }
    out
}

impl Rays {
    /// How high each is over the ground, at a depth and then moved by `aside`.
    #[inline(always)]
    fn clearance(&self, terrain: &Terrain, depths: &Lanes, aside: Vec3) -> Lanes {
        let along =
            |axis: usize| each(|lane| self.start[axis][lane] + self.step[axis][lane] * depths[lane] + aside[axis]);
        let (heights, mut ground) = (along(1), [0.0; BATCH]);
        terrain.grounds(&along(0), &along(2), &mut ground);
        each(|lane| heights[lane] - ground[lane])
    }
}

/// Two depths, and the clearance at each.
struct Bracket {
    near: [Lanes; 2],
    far: [Lanes; 2],
}

impl Bracket {
    #[inline(always)]
    fn crossing(&self) -> Lanes {
        let Bracket { near: [near, above], far: [far, below] } = self;
        each(|lane| near[lane] + (far[lane] - near[lane]) * above[lane] / (above[lane] - below[lane]))
    }
}

/// The depth at which each ray first passes into the ground, which is NaN if it never does, and the slopes there.
#[multiversion(targets("x86_64+avx+avx2", "x86_64+sse4.1", "x86+avx+avx2", "x86+sse4.1"))]
fn search(rays: &Rays, terrain: &Terrain, start: f32) -> (Lanes, [Lanes; 2]) {
    let mut found = Bracket { near: [[f32::NAN; BATCH]; 2], far: [[f32::NAN; BATCH]; 2] };
    let (mut reach, mut before) = (1.0, [[start; BATCH], rays.clearance(terrain, &[start; BATCH], Vec3::ZERO)]);
    for _ in 0..STEPS {
        reach *= GROWTH;
        // Triangles are looked up one ray at a time, so those that have arrived drop out.
        let depths = each(|lane| pick(found.near[0][lane].is_nan(), start + reach - 1.0, f32::NAN));
        let after = [depths, rays.clearance(terrain, &depths, Vec3::ZERO)];
        let enters = each(|lane| {
            pick(found.near[0][lane].is_nan() & (before[1][lane] > 0.0) & (after[1][lane] <= 0.0), 1.0, 0.0)
        });
        for part in 0..2 {
            found.near[part] = each(|lane| pick(enters[lane] > 0.0, before[part][lane], found.near[part][lane]));
            found.far[part] = each(|lane| pick(enters[lane] > 0.0, after[part][lane], found.far[part][lane]));
        }
        before = after;
        if found.near[0].iter().all(|depth| !depth.is_nan()) {
            break;
        }
    }
    if found.near[0].iter().all(|depth| depth.is_nan()) {
        return (found.near[0], [[0.0; BATCH]; 2]);
    }
    for _ in 0..REFINEMENTS {
        let depths = found.crossing();
        let tried = [depths, rays.clearance(terrain, &depths, Vec3::ZERO)];
        for part in 0..2 {
            found.near[part] = each(|lane| pick(tried[1][lane] > 0.0, tried[part][lane], found.near[part][lane]));
            found.far[part] = each(|lane| pick(tried[1][lane] > 0.0, found.far[part][lane], tried[part][lane]));
        }
    }
    let (depths, mut slopes) = (found.crossing(), [[0.0; BATCH]; 2]);
    for (slope, way) in slopes.iter_mut().zip([Vec3::X * SLOPE_REACH, Vec3::Z * SLOPE_REACH]) {
        let (behind, ahead) = (rays.clearance(terrain, &depths, -way), rays.clearance(terrain, &depths, way));
        *slope = each(|lane| (behind[lane] - ahead[lane]) / (2.0 * SLOPE_REACH));
    }
    (depths, slopes)
}
