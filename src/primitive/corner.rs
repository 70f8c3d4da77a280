//! What differs from one corner of a ribbon or grid to the next.

use glam::Vec3;

use super::field::{ALPHA, COLOR, FROM, GLOW, POS, WIDTH};
use super::{FIELDS, Primitive};
use crate::formula::inputs::{BEFORE_CORNERS, CORNER_LEN};
use crate::view::Haze;

/// The field that each of a corner's numbers stands in for. Only a line has the last.
pub(crate) const CORNER_FIELDS: [usize; CORNER_LEN] =
    [POS, POS + 1, POS + 2, COLOR, COLOR + 1, COLOR + 2, ALPHA, GLOW, WIDTH];
const _: () = assert!(POS == FROM && FIELDS <= BEFORE_CORNERS);

/// A line has one for each point, whichever its side.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Corner {
    pub pos: Vec3,
    pub color: Vec3,
    /// The primitive's own multiplies it.
    pub alpha: f32,
    pub glow: f32,
    pub width: f32,
}

impl From<[f32; CORNER_LEN]> for Corner {
    fn from(numbers: [f32; CORNER_LEN]) -> Corner {
        bytemuck::cast(numbers)
    }
}

impl Corner {
    pub(crate) fn is_finite(&self) -> bool {
        self.pos.is_finite() && self.color.is_finite() && Vec3::new(self.alpha, self.glow, self.width).is_finite()
    }
}

/// Primitives that `draw` made, and the corners of those with segments.
#[derive(Default)]
pub(crate) struct Drawings {
    pub primitives: Vec<Primitive>,
    pub corners: Vec<Corner>,
    pub haze: Option<Haze>,
}

impl Drawings {
    /// Against the limit, a corner counts as much as a primitive.
    pub(crate) fn count(&self) -> usize {
        self.primitives.len() + self.corners.len()
    }

    /// Keeps the first so many primitives.
    pub(crate) fn truncate(&mut self, len: usize) {
        if let Some(segmented) = self.primitives.iter().skip(len).find(|primitive| primitive.style.segments.is_some()) {
            self.corners.truncate(segmented.first_corner as usize);
        }
        self.primitives.truncate(len);
    }
}
