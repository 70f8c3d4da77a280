//! The strongest few lights, which light particles and meshes. `plan/wgsl/lamps.wgsl` does the same on the GPU.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

pub(crate) const MAX_LAMPS: usize = 8;
/// A light of strength 1 gives this much close up, where white in daylight is 1.
pub(crate) const BRIGHTNESS: f32 = 0.5;
/// With this, it has fallen to a half at a quarter of its radius.
pub(crate) const SPREAD: f32 = 16.0;

/// As two RGBA texels.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Lamp {
    /// From the eye.
    pub pos: Vec3,
    /// 0 for the first that is not there.
    pub radius: f32,
    /// Linear, times its strength.
    pub color: Vec3,
    pub unused: f32,
}

impl Lamp {
    /// What it gives a surface at `point`, from the eye. With no normal, that faces every way.
    pub(crate) fn light_at(&self, point: Vec3, normal: Option<Vec3>) -> Vec3 {
        let way = self.pos - point;
        let far = (way.length_squared() / (self.radius * self.radius)).min(1.0);
        // A little light wraps round, as it does from a fire that has a size.
        let facing = normal.map_or(1.0, |normal| ((normal.dot(way.normalize_or(normal)) + 0.2) / 1.2).max(0.0));
        self.color * (BRIGHTNESS * (1.0 - far) * (1.0 - far) / (1.0 + SPREAD * far) * facing)
    }
}
