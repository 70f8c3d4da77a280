//! The wind that the weather or the host asks for, with its gusts.

use glam::DVec3;

use crate::formula::op::{Op, ease};

/// Swells of a gust each second.
const GUST_RATE: f64 = 0.45;
/// How far a full gust blows sideways, for each metre a second of wind.
const GUST_VEER: f64 = 0.35;

/// The wind as a function of time, until the weather next changes.
#[derive(Clone, Copy, Default)]
pub(crate) struct WindCourse {
    /// It replaces all the rest.
    pub host: Option<DVec3>,
    pub from: DVec3,
    pub to: DVec3,
    pub gust: f64,
    /// When the weather was set, and over how many seconds.
    pub start: f64,
    pub fade: f64,
}

impl WindCourse {
    /// Of the weather's fade, from 0 to 1.
    pub(crate) fn progress(&self, time: f64) -> f64 {
        if self.fade > 0.0 { ease(((time - self.start) / self.fade).clamp(0.0, 1.0)) } else { 1.0 }
    }

    pub(crate) fn at(&self, time: f64) -> DVec3 {
        self.host.unwrap_or_else(|| {
            let swell = |phase: f64| self.gust * Op::Noise1.exact([(time - self.start) * GUST_RATE + phase, 0.0, 0.0]);
            let gusty = match self.gust {
                0.0 => self.to,
                _ => self.to * (1.0 + swell(0.0)) + self.to.cross(DVec3::Y) * GUST_VEER * swell(1000.5),
            };
            let progress = self.progress(time);
            if progress < 1.0 { self.from.lerp(gusty, progress) } else { gusty }
        })
    }
}

/// The same, among the winds of climates and zones.
#[derive(Default)]
pub(crate) struct WindBlend {
    pub own: WindCourse,
    /// How much of that the zones take away.
    pub covered: f64,
    /// Each with its weight.
    pub others: Vec<(WindCourse, f64)>,
}

impl WindBlend {
    pub(crate) fn at(&self, time: f64) -> DVec3 {
        blend((self.own, self.covered), time, self.others.iter().copied(), time)
    }
}

/// The others may be on another clock.
pub(crate) fn blend(
    (own, covered): (WindCourse, f64),
    time: f64,
    others: impl Iterator<Item = (WindCourse, f64)>,
    others_time: f64,
) -> DVec3 {
    let add = |sum, (other, weight): (WindCourse, f64)| sum + other.at(others_time) * weight;
    own.host.unwrap_or_else(|| others.fold(own.at(time) * (1.0 - covered), add))
}
