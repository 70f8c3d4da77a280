//! How fast each view's camera moves, which hosts need not say.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};

/// Metres a second. Anything faster is a cut from one shot to another.
const FASTEST: f64 = 400.0;

struct LastPosition {
    eye: DVec3,
    time: f64,
    velocity: DVec3,
}

#[derive(Default)]
pub(crate) struct CameraMotion(BTreeMap<u8, LastPosition>);

impl CameraMotion {
    /// Returns the velocity of the view's camera since its last frame. `eye` must not move with origin shifts.
    pub(crate) fn follow(&mut self, view: u8, eye: DVec3, time: f64) -> Vec3 {
        let last = self.0.entry(view).or_insert(LastPosition { eye, time, velocity: DVec3::ZERO });
        if time > last.time {
            let velocity = (eye - last.eye) / (time - last.time);
            last.velocity = if velocity.length() <= FASTEST { velocity } else { DVec3::ZERO };
        }
        (last.eye, last.time) = (eye, time);
        last.velocity.as_vec3()
    }
}
