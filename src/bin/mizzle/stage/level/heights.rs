//! A level's ground and cover.

use glam::{Vec2, Vec3, Vec3Swizzles};
use mizzle::HeightField;

use super::Level;
use crate::stage::height_map::{Grid, Triangle};

/// Metres to each side of the figure that are surveyed at once.
pub const REACH: f32 = 80.0;
const MAX_CELLS: f32 = 1280.0;
/// Metres.
const FINEST_STEP: f32 = 0.05;
/// A floor or a step within so many metres of the lowest surface is ground too.
const CLIMB: f32 = 0.6;
/// The grid is made coarser until the triangles span no more samples than this.
const MAX_SAMPLES: f64 = 6e7;

pub struct Heights {
    pub ground: HeightField,
    pub cover: HeightField,
}

impl Level {
    /// The ground is the lowest surface that faces up, and the cover is the highest that shows from above.
    pub fn survey(&self, about: Vec3) -> Result<Heights, mizzle::Error> {
        let grid = self.grid_about(about.xz());
        let floors = || self.parts.iter().flat_map(|part| part.geometry.triangles()).filter(faces_up);
        let mut lowest = grid.filled(f32::INFINITY);
        grid.visit(floors(), |place, height| lowest[place] = lowest[place].min(height));

        let bare = lowest.iter().copied().filter(|height| height.is_finite()).reduce(f32::min).unwrap_or(self.low.y);
        let mut ground = grid.filled(bare);
        grid.visit(floors(), |place, height| {
            if height <= lowest[place] + CLIMB {
                ground[place] = ground[place].max(height);
            }
        });
        Ok(Heights { ground: grid.field(ground)?, cover: grid.field(grid.highest(self.seen_from_above(), bare))? })
    }

    fn seen_from_above(&self) -> impl Iterator<Item = Triangle> {
        self.parts.iter().flat_map(|part| {
            part.geometry.triangles().filter(|triangle| part.material.is_double_sided || faces_up(triangle))
        })
    }

    fn grid_about(&self, centre: Vec2) -> Grid {
        let centre = centre.clamp(self.low.xz(), self.high.xz());
        let low = self.low.xz().max(centre - REACH);
        let high = self.high.xz().min(centre + REACH);
        let spanned = |[a, b, c]: Triangle| {
            let span = a.max(b).max(c).xz().min(high) - a.min(b).min(c).xz().max(low);
            f64::from(span.max(Vec2::ZERO).element_product())
        };
        let affordable = (self.seen_from_above().map(spanned).sum::<f64>() / MAX_SAMPLES).sqrt() as f32;
        let step = ((high - low).max_element() / MAX_CELLS).max(FINEST_STEP).max(affordable);
        // A bare rim keeps a roof at the level's edge from carrying on for ever.
        Grid { corner: low - step * 1.5, step, size: ((high - low) / step).ceil().as_uvec2() + 4 }
    }
}

fn faces_up(&[a, b, c]: &Triangle) -> bool {
    (b - a).cross(c - a).y > 0.0
}
