//! Where a segment first meets the triangles, the ground or a roof.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Terrain;
use crate::height_field::Surface;
use crate::scenery::index::Hit;

/// A height field is tried at two places in each cell on the way, but at no more than this many.
const MAX_STEPS: f32 = 512.0;
const HALVINGS: u32 = 16;
/// Metres. Where a cover field's height changes by more in one step, the segment passes an eave.
const EAVE: f32 = 0.5;

impl Terrain {
    /// The point and its normal.
    pub(crate) fn raycast(&self, from: Vec3, to: Vec3) -> Option<(Vec3, Vec3)> {
        if !(to - from).is_finite() {
            return None;
        }
        let hits = [
            self.scenery.as_ref().and_then(|scenery| scenery.cast(self.to_scenery(from), self.to_scenery(to))),
            self.ground.as_ref().and_then(|ground| meet_ground(ground, from, to)),
            self.cover.as_ref().and_then(|cover| self.meet_roof(cover, from, to)),
            (from.y >= self.plane && to.y < self.plane && !self.has_ground())
                .then(|| Hit { along: (from.y - self.plane) / (from.y - to.y), normal: Vec3::Y }),
        ];
        let nearest = hits.into_iter().flatten().min_by(|a, b| a.along.total_cmp(&b.along))?;
        Some((from.lerp(to, nearest.along), nearest.normal))
    }

    /// A roof is a thin, level sheet.
    fn meet_roof(&self, cover: &Surface, from: Vec3, to: Vec3) -> Option<Hit> {
        steps(cover, from, to).find_map(|[start, end]| {
            let [before, after] = [start, end].map(|along| from.lerp(to, along));
            let roofs = [before, after].map(|point| cover.nearest(point.xz()));
            let (above, beyond) = (before.y - roofs[0], after.y - roofs[1]);
            let crosses = (above >= 0.0) != (beyond >= 0.0) && (roofs[0] - roofs[1]).abs() <= EAVE;
            (crosses && roofs[1] > self.ground(after.xz()) + EAVE).then(|| Hit {
                along: start + (end - start) * above / (above - beyond),
                normal: Vec3::Y * above.signum(),
            })
        })
    }
}

/// Each step's start and end, from 0 to 1.
fn steps(field: &Surface, from: Vec3, to: Vec3) -> impl Iterator<Item = [f32; 2]> {
    let cells = (field.to_grid * (to - from).xz()).abs().max_element();
    let count = (cells * 2.0).clamp(0.0, MAX_STEPS) as u32 + 1;
    (0..count).map(move |step| [step, step + 1].map(|step| step as f32 / count as f32))
}

fn meet_ground(ground: &Surface, from: Vec3, to: Vec3) -> Option<Hit> {
    let is_under = |along: f32| {
        let point = from.lerp(to, along);
        point.y < ground.blended(point.xz())
    };
    let [mut over, mut under] = steps(ground, from, to).find(|&[start, end]| is_under(end) && !is_under(start))?;
    for _ in 0..HALVINGS {
        let middle = over.midpoint(under);
        *(if is_under(middle) { &mut under } else { &mut over }) = middle;
    }
    // Measured just inside, so that the foot of a cliff counts as the cliff.
    let (spot, reach) = (from.lerp(to, under).xz(), 0.01 / ground.to_grid.x_axis.length());
    let slope = |way: Vec2| (ground.blended(spot + way * reach) - ground.blended(spot - way * reach)) / (2.0 * reach);
    Some(Hit { along: over, normal: Vec3::new(-slope(Vec2::X), 1.0, -slope(Vec2::Y)).normalize_or(Vec3::Y) })
}
