//! From a place in the view back into the world.

use glam::{DMat4, DVec3, DVec4, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

/// How a 2D game's map lies in the world, and how far above it the camera is said to be.
const MAP_PIXELS_PER_METRE: f32 = 32.0;
const MAP_DISTANCE: f32 = 20.0;
/// How far short of the far plane the sky lies, so that a strict depth test passes there.
const SKY_MARGIN: f32 = 5e-7;

/// A place in the view runs from −1 to 1, with y up. A depth is in metres along the camera's forward.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rays {
    /// From a place times its w, and a depth, to a position from the eye.
    pub unproject: Mat4,
    /// At a depth d, clip-space z is `z.x * d + z.y`. So for w.
    pub z: Vec2,
    pub w: Vec2,
    /// An oblique near plane, as a mirror has, adds this times the place to the projected z.
    pub shear: Vec2,
    /// The projected z of what lies behind all scenery.
    pub sky_z: f32,
    /// Whether the view is a 2D game's, whose scenery is its map.
    pub is_flat: bool,
}

impl Rays {
    /// `clip` projects positions from the eye.
    pub(super) fn new(clip: DMat4, forward: DVec3) -> Rays {
        let unproject = DMat4::from_cols(clip.row(0), clip.row(1), forward.extend(0.0), DVec4::W).transpose().inverse();
        let [z, w] = [2, 3].map(|row| unproject.transpose() * clip.row(row));
        // Rounding must not make a plain lens oblique.
        let shear = if z.xy().length() > 1e-4 * z.z.abs() + 1e-6 { z.xy().as_vec2() } else { Vec2::ZERO };
        let slope = |row: usize| glam::dvec2(clip.row(row).xyz().dot(forward), clip.row(row).w);
        let [z, w] = if shear == Vec2::ZERO { [2, 3].map(slope) } else { [z.zw(), w.zw()] };
        let sky_z = if z.x * w.y > z.y * w.x {
            1.0 - SKY_MARGIN
        } else if w.x != 0.0 && z.x / w.x < -0.5 {
            SKY_MARGIN - 1.0
        } else {
            SKY_MARGIN
        };
        Rays { unproject: unproject.as_mat4(), z: z.as_vec2(), w: w.as_vec2(), shear, sky_z, is_flat: false }
    }

    /// Looks straight down instead, with north at the top. `size` and `scroll` are in logical pixels.
    pub(super) fn onto_map(self, size: Vec2, scroll: Vec2, eye: Vec3) -> Rays {
        let (half, middle) = (size / 2.0 / MAP_PIXELS_PER_METRE, (scroll + size / 2.0) / MAP_PIXELS_PER_METRE);
        let above = Vec3::new(middle.x, MAP_DISTANCE, middle.y) - eye;
        let unproject = Mat4::from_cols(Vec4::X * half.x, Vec4::Z * -half.y, Vec4::NEG_Y, above.extend(1.0));
        Rays { unproject, w: Vec2::Y, is_flat: true, ..self }
    }

    pub(crate) fn is_parallel(&self) -> bool {
        self.w.x == 0.0
    }

    /// Where the ray starts, from the eye, and how far it goes for each metre of depth.
    pub(crate) fn through(&self, place: Vec2) -> (Vec3, Vec3) {
        let start = self.unproject * (place * self.w.y).extend(0.0).extend(1.0);
        (start.xyz(), (self.unproject * (place * self.w.x).extend(1.0).extend(0.0)).xyz())
    }

    /// The projected z at a depth, or the sky's if that is nearer.
    pub(crate) fn z_at(&self, place: Vec2, depth: f32) -> f32 {
        let z = (self.z.x * depth + self.z.y) / (self.w.x * depth + self.w.y) + self.shear.dot(place);
        if self.sky_z > 0.5 { z.min(self.sky_z) } else { z.max(self.sky_z) }
    }
}
