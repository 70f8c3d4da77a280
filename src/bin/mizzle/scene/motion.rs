//! Moves the subject as a game would, so that its trails can be seen.

use std::f64::consts::TAU;

use glam::{Quat, Vec3};

use crate::args::Motion;

/// Metres, and seconds for a lap.
const TRACK: f32 = 2.5;
const LAP: f64 = 3.5;
/// From the feet, in metres.
const SHOULDER: Vec3 = Vec3::new(0.0, 1.3, 0.0);
/// Metres from the shoulder.
const HILT: f32 = 0.55;
const POINT: f32 = 1.7;
/// Seconds for a cut and its return, each in a plane of its own.
const TWO_CUTS: f64 = 1.4;
/// Radians to either side.
const SWEEP: f32 = 1.5;
const TILT: f32 = 0.55;
/// Radians downwards, so that a camera at eye level does not see the cut edge-on.
const STOOP: f32 = 0.4;

/// From the subject's place of rest.
pub struct Pose {
    pub origin: Vec3,
    pub forward: Vec3,
    pub up: Vec3,
    pub target: Option<Vec3>,
}

impl Motion {
    /// `None` if it is still.
    pub fn pose(self, time: f64) -> Option<Pose> {
        match self {
            Motion::Still => None,
            Motion::Circle => {
                let turn = Quat::from_rotation_y(((time / LAP).fract() * TAU) as f32);
                Some(Pose { origin: turn * Vec3::Z * TRACK, forward: turn * Vec3::X, up: Vec3::Y, target: None })
            }
            Motion::Swing => {
                let (sin, cos) = (((time / TWO_CUTS).fract() * TAU) as f32).sin_cos();
                // It lingers at either side, and is fastest in the middle.
                let across = -(cos * 2.2).tanh() * SWEEP;
                let turn =
                    Quat::from_rotation_z(-TILT * sin) * Quat::from_rotation_x(STOOP) * Quat::from_rotation_y(across);
                let blade = turn * Vec3::Z;
                let target = Some(SHOULDER + blade * POINT);
                Some(Pose { origin: SHOULDER + blade * HILT, forward: blade, up: turn * Vec3::Y, target })
            }
        }
    }
}
