//! The bounds of an instance that has a `radius`, and whether a view sees them.

use glam::DVec3;

use crate::engine::controls::Controls;
use crate::view::Frustum;

/// A gust may have blown this many times as hard as the wind does now.
const GUST: f64 = 2.0;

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
        BoundingSphere {
            centre: low.midpoint(high),
            radius: low.distance(high) / 2.0 + radius * controls.scale.abs(),
            drifting,
        }
    }
}

/// A ball that holds all that an instance draws in a calm.
#[derive(Clone, Copy)]
pub(crate) struct BoundingSphere {
    pub centre: DVec3,
    radius: f64,
    /// Seconds for which the wind can carry a particle further.
    drifting: f64,
}

/// Decides which of an effect's instances one frame shows.
#[derive(Clone, Copy)]
pub(crate) struct Culler {
    pub frustum: Frustum,
    pub groups: u32,
    /// Metres a second.
    pub wind: f64,
}

impl Culler {
    /// `None` may be anywhere.
    pub(crate) fn sees(&self, bounding_sphere: Option<BoundingSphere>) -> bool {
        bounding_sphere.is_none_or(|bounding_sphere| {
            self.frustum
                .meets(bounding_sphere.centre, bounding_sphere.radius + bounding_sphere.drifting * self.wind * GUST)
        })
    }
}
