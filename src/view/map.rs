//! The camera of a 2D game.

use glam::{DMat4, DVec3, DVec4, Vec2, Vec3Swizzles};

/// Radians. Beyond it, heights would be stretched out of all shape.
const STEEPEST_TILT: f64 = 1.3;
/// Metres from the camera to the nearest of the ground, and how far it sees to either side of itself.
const CLEARANCE: f64 = 20.0;
const DEPTH: f64 = 10_000.0;

/// How a 2D game sees the world: east is to the right and south is down, both at one scale, as on its tiles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// The point on the ground in the middle of the view, in the host's [`Space`](crate::Space).
    pub centre: [f32; 3],
    /// Logical pixels to the metre, before the zoom.
    pub pixels_per_metre: f32,
    /// 1 by default.
    pub zoom: f32,
    /// Radians from straight above, up to 1.3. At 45°, the default, a metre of height goes as far up the screen as a
    /// metre north does.
    pub tilt: f32,
}

impl Map {
    /// With no zoom, and a tilt that suits upright sprites.
    pub fn new(centre: impl Into<[f32; 3]>, pixels_per_metre: f32) -> Map {
        Map { centre: centre.into(), pixels_per_metre, zoom: 1.0, tilt: std::f32::consts::FRAC_PI_4 }
    }

    fn scale(&self) -> f32 {
        (self.pixels_per_metre * self.zoom).abs()
    }

    pub(crate) fn has_usable_tilt(&self) -> bool {
        self.tilt() == f64::from(self.tilt)
    }

    fn tilt(&self) -> f64 {
        f64::from(self.tilt).clamp(0.0, STEEPEST_TILT)
    }

    /// How much the image is squashed from top to bottom, before it is stretched to make the tiles square again.
    pub(super) fn foreshortening(&self) -> f32 {
        self.tilt().cos() as f32
    }

    /// From the scripts' space to the camera's, and from that to clip space. `size` is in logical pixels.
    pub(super) fn matrices(&self, centre: DVec3, size: Vec2) -> [DMat4; 2] {
        let (half, (sin, cos)) = ((size / 2.0 / self.scale()).as_dvec2(), self.tilt().sin_cos());
        let (up, back) = (DVec3::new(0.0, sin, -cos), DVec3::new(0.0, cos, sin));
        let eye = centre + back * (CLEARANCE + half.y * sin);
        let camera = DMat4::from_cols(DVec4::X, up.extend(0.0), back.extend(0.0), eye.extend(1.0));
        let projector = DMat4::from_scale(DVec3::new(1.0 / half.x, 1.0 / (half.y * cos), -0.5 / DEPTH));
        [camera.inverse(), DMat4::from_translation(DVec3::Z * 0.5) * projector]
    }

    /// The logical pixels from the world's origin to the view's top left corner.
    pub(super) fn scroll(&self, centre: DVec3, size: Vec2) -> Vec2 {
        centre.as_vec3().xz() * self.scale() - size / 2.0
    }
}
