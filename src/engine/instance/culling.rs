//! The bounds of an instance, and whether a view sees them.

use glam::{DVec3, Vec3};

use crate::engine::controls::Controls;
use crate::view::Frustum;
use crate::wind::Drift;

/// A gust may have blown this many times as hard as the wind does now.
const GUST: f64 = 2.0;
/// The share of that which may have blown in any direction.
const SWIRL: f64 = 0.1;

#[derive(Clone, Copy)]
struct Bounds {
    low: DVec3,
    high: DVec3,
}

impl Bounds {
    const EMPTY: Bounds = Bounds { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };

    fn of(controls: &Controls) -> Bounds {
        let (origin, target) = (controls.origin, controls.target.unwrap_or(controls.origin));
        Bounds { low: origin.min(target), high: origin.max(target) }
    }

    fn with(self, other: Bounds) -> Bounds {
        Bounds { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

/// Where its origin and target have been for at least a particle's life, since it leaves particles behind.
pub(crate) struct SweptBounds {
    earlier: Bounds,
    recent: Bounds,
    /// When `recent` began.
    since: f64,
}

impl Default for SweptBounds {
    fn default() -> Self {
        SweptBounds { earlier: Bounds::EMPTY, recent: Bounds::EMPTY, since: 0.0 }
    }
}

impl SweptBounds {
    pub(crate) fn note(&mut self, controls: &Controls, now: f64, longest_life: f64) {
        self.recent = self.recent.with(Bounds::of(controls));
        if now - self.since > longest_life {
            *self = SweptBounds { earlier: self.recent, recent: Bounds::of(controls), since: now };
        }
    }

    pub(crate) fn shift(&mut self, by: DVec3) {
        for bounds in [&mut self.earlier, &mut self.recent] {
            bounds.low += by;
            bounds.high += by;
        }
    }

    pub(crate) fn bounding_sphere(&self, controls: &Controls, radius: f64, drifting: f64) -> BoundingSphere {
        let Bounds { low, high } = self.earlier.with(self.recent).with(Bounds::of(controls));
        BoundingSphere { centre: low.midpoint(high), radius: low.distance(high) / 2.0 + radius, drifting }
    }
}

/// A ball that holds all that an instance draws in a calm.
#[derive(Clone, Copy)]
pub(crate) struct BoundingSphere {
    pub centre: DVec3,
    pub radius: f64,
    /// Seconds for which the wind can carry a particle further.
    drifting: f64,
}

/// Decides which of an effect's instances one frame shows.
#[derive(Clone, Copy)]
pub(crate) struct Culler {
    pub frustum: Frustum,
    pub groups: u32,
    /// Metres a second at which the wind may carry particles in through each side of the view, and out of the fog.
    wind: [f64; 5],
}

impl Culler {
    pub(crate) fn new(frustum: Frustum, groups: u32, wind: DVec3) -> Culler {
        Culler { frustum, groups, wind: [wind.length() * GUST; 5] }
    }

    /// For a crowd: it allows only for the ways in which the air has lately moved.
    pub(crate) fn downwind(mut self, drift: &Drift) -> Culler {
        let at = |ago: f32| Vec3::from([0, 1, 2].map(|axis| drift.at(axis, ago)));
        let winds = [0.5, 2.0, 8.0].map(|seconds| ((at(seconds) - at(0.0)) / seconds).as_dvec3());
        for (allowed, inward) in self.wind.iter_mut().zip(self.frustum.inward()) {
            *allowed = winds.iter().map(|wind| wind.dot(inward) * GUST).fold(*allowed * SWIRL, f64::max);
        }
        self
    }

    /// `None` may be anywhere.
    pub(crate) fn sees(&self, bounding_sphere: Option<BoundingSphere>) -> bool {
        bounding_sphere.is_none_or(|BoundingSphere { centre, radius, drifting }| {
            self.frustum.meets_within(centre, self.wind.map(|wind| radius + drifting * wind))
        })
    }
}
