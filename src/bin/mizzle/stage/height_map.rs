//! Heights from triangles, as seen from above.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use mizzle::HeightField;

pub type Triangle = [Vec3; 3];

/// Places along x and z, row by row.
pub struct Grid {
    pub corner: Vec2,
    /// Metres.
    pub step: f32,
    pub size: UVec2,
}

impl Grid {
    pub fn filled(&self, height: f32) -> Vec<f32> {
        vec![height; self.size.element_product() as usize]
    }

    /// Calls `visit` with each place that a triangle lies over, and its height there.
    pub fn visit(&self, triangles: impl Iterator<Item = Triangle>, mut visit: impl FnMut(usize, f32)) {
        for corners in triangles {
            let [a, b, c] = corners.map(|corner| (corner.xz() - self.corner) / self.step);
            let low = a.min(b).min(c).ceil().as_uvec2();
            let high = a.max(b).max(c).as_uvec2().min(self.size - 1);
            let heights = Vec3::from(corners.map(|corner| corner.y));
            for row in low.y..=high.y {
                for column in low.x..=high.x {
                    let at = Vec2::new(column as f32, row as f32);
                    let areas =
                        Vec3::new((b - at).perp_dot(c - at), (c - at).perp_dot(a - at), (a - at).perp_dot(b - at));
                    let weights = areas / (b - a).perp_dot(c - a);
                    if weights.is_finite() && weights.min_element() >= -1e-4 {
                        visit((row * self.size.x + column) as usize, weights.dot(heights));
                    }
                }
            }
        }
    }

    /// `bare` is the height where there is no triangle.
    pub fn highest(&self, triangles: impl Iterator<Item = Triangle>, bare: f32) -> Vec<f32> {
        let mut heights = self.filled(bare);
        self.visit(triangles, |place, height| heights[place] = heights[place].max(height));
        heights
    }

    pub fn field(&self, heights: Vec<f32>) -> Result<HeightField, mizzle::Error> {
        let corner = [self.corner.x, 0.0, self.corner.y];
        HeightField::new(self.size.into(), heights, corner, Vec3::X * self.step, Vec3::Z * self.step)
    }
}
