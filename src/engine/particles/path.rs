//! Where particles spawn along a moving instance.

use glam::DVec3;

use crate::engine::controls::Controls;
use crate::formula::inputs::POSE_SLOTS;

/// Where the emitter was over the host's last step, and which way it faced.
#[derive(Clone, Copy)]
pub(crate) struct Path {
    pub start: (f64, DVec3),
    pub end: (f64, DVec3),
    forward: DVec3,
    up: DVec3,
}

impl Path {
    pub(crate) fn new(start: (f64, DVec3), end: (f64, DVec3), controls: &Controls) -> Path {
        Path { start, end, forward: controls.forward, up: controls.upright() }
    }

    pub(crate) fn at(&self, time: f64) -> DVec3 {
        let span = self.end.0 - self.start.0;
        if span <= 0.0 || self.start.1 == self.end.1 {
            return self.end.1;
        }
        self.start.1.lerp(self.end.1, ((time - self.start.0) / span).clamp(0.0, 1.0))
    }

    pub(super) fn pose(&self) -> [f32; POSE_SLOTS] {
        let velocity = (self.end.1 - self.start.1) / (self.end.0 - self.start.0);
        let velocity = if velocity.as_vec3().is_finite() { velocity } else { DVec3::ZERO };
        bytemuck::cast([self.forward, self.up, velocity, DVec3::ZERO].map(|part| part.as_vec3().to_array()))
    }
}
