//! Finds where vertical lines on a grid cross the scenery.

use std::ops::ControlFlow;

use glam::{DVec2, IVec4, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::index::{Part, SceneryIndex};
use super::{Bounds, SceneryKind, Work};

/// A grid gives up after this much, which only a heap of overlapping triangles needs.
const MAX_WORK: Work = 100_000;
const TRIANGLE_WORK: Work = 2;
/// A line this near to an edge, as a part of the triangle's size, crosses it, so that none slips between two.
const EDGE_MARGIN: f64 = 1e-6;

/// In the order in which they count at one height.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Face {
    Down,
    Up,
    Water,
}

#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub height: f32,
    pub face: Face,
}

/// `side` by `side` lines.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub corner: Vec2,
    pub spacing: f32,
    pub side: i32,
}

impl Grid {
    /// The first column and row within a box, and the last. `None` if it lies between the lines.
    #[inline]
    fn lines_in(&self, Bounds { low, high }: Bounds) -> Option<IVec4> {
        let (low, high) = (self.corner - low.xz(), high.xz() - self.corner);
        let last = (self.side - 1) as f32;
        let ends = (Vec4::new(low.x, low.y, high.x, high.y) / self.spacing + 1e-3).floor();
        let ends = ends.min(Vec4::new(0.0, 0.0, last, last)) * Vec4::new(-1.0, -1.0, 1.0, 1.0);
        (ends.x <= ends.z && ends.y <= ends.w).then(|| ends.as_ivec4())
    }

    /// `found` is given the number of a line, counted row by row.
    pub(super) fn cross(&self, index: &SceneryIndex, work: &mut Work, mut found: impl FnMut(usize, Crossing)) {
        let most = *work + MAX_WORK;
        let _ = index.visit(
            |bounds| self.lines_in(bounds).is_some(),
            |corners, part| {
                *work += TRIANGLE_WORK + self.cross_triangle(corners, part, &mut found);
                if *work < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        );
    }

    /// Returns how many lines it tried.
    fn cross_triangle(&self, corners: [Vec3; 3], part: &Part, found: &mut impl FnMut(usize, Crossing)) -> usize {
        let Some(lines) = self.lines_in(Bounds::of(corners)) else { return 0 };
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        let (first, second) = (b - a, c - a);
        let area = second.xz().perp_dot(first.xz());
        if area.abs() < 1e-12 {
            return 0;
        }
        let face = match part.kind {
            SceneryKind::Water => Face::Water,
            SceneryKind::Solid if (area > 0.0) != part.is_flipped => Face::Up,
            SceneryKind::Solid => Face::Down,
        };
        let (to_first, to_second) = (second.xz().perp() / area, -first.xz().perp() / area);
        for row in lines.y..=lines.w {
            for column in lines.x..=lines.z {
                let at =
                    self.corner.as_dvec2() - a.xz() + DVec2::new(column.into(), row.into()) * f64::from(self.spacing);
                let (u, v) = (at.dot(to_first), at.dot(to_second));
                if u >= -EDGE_MARGIN && v >= -EDGE_MARGIN && u + v <= 1.0 + EDGE_MARGIN {
                    let height = (a.y + u * first.y + v * second.y) as f32;
                    found((row * self.side + column) as usize, Crossing { height, face });
                }
            }
        }
        ((lines.z - lines.x + 1) * (lines.w - lines.y + 1)) as usize
    }
}
