//! The haze that an effect has put in the air, which primitives fade into as they do into the host's fog.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// As two RGBA texels. The script reference describes each field.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Haze {
    pub color: Vec3,
    pub density: f32,
    pub start: f32,
    pub floor: f32,
    pub thinning: f32,
    pub ease: f32,
}

impl Haze {
    /// Held to what makes sense. `None` if it hides nothing, or is not finite.
    pub(crate) fn usable(self) -> Option<Haze> {
        let is_finite = bytemuck::cast::<_, [f32; 8]>(self).iter().all(|number| number.is_finite());
        (is_finite && self.density > 0.0).then(|| Haze {
            color: self.color.clamp(Vec3::ZERO, Vec3::ONE),
            thinning: self.thinning.max(0.0),
            ease: self.ease.clamp(0.0, 1.0),
            ..self
        })
    }
}
