//! What a view can take in.

use glam::{DVec3, DVec4, Vec4Swizzles};

use super::Viewpoint;

/// Exponential fog leaves less than half an 8-bit level at this many of its lengths.
const FOG_LENGTHS: f64 = 6.25;

#[derive(Clone, Copy)]
pub(crate) struct Frustum {
    eye: DVec3,
    /// Each gives the metres by which a position from the eye is inside it.
    sides: [DVec4; 4],
    /// Metres from the eye beyond which the fog hides all.
    pub fog_end: f64,
}

impl Frustum {
    pub(crate) fn of(view: &Viewpoint) -> Frustum {
        let [x, y, w] = [0, 1, 3].map(|row| view.clip.row(row).as_dvec4());
        let [start, slope, density] = view.fog.as_dvec3().to_array();
        Frustum {
            eye: view.eye.as_dvec3(),
            sides: [w + x, w - x, w + y, w - y].map(|side| side / side.xyz().length()),
            fog_end: (start + 1.0 / slope.abs()).min(FOG_LENGTHS / density.abs()),
        }
    }

    /// The normal of each side.
    pub(crate) fn inward(&self) -> [DVec3; 4] {
        self.sides.map(|side| side.xyz())
    }

    /// Whether any of a ball may be seen.
    pub(crate) fn meets(&self, centre: DVec3, radius: f64) -> bool {
        self.meets_within(centre, [radius; 5])
    }

    /// The same, with a radius towards each side, and one towards the eye.
    pub(crate) fn meets_within(&self, centre: DVec3, radii: [f64; 5]) -> bool {
        let from_eye = centre - self.eye;
        self.sides.iter().zip(radii).all(|(side, radius)| side.dot(from_eye.extend(1.0)) >= -radius)
            && from_eye.length() - radii[4] <= self.fog_end
    }
}
