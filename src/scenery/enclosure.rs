//! How shut in a place under a roof is, by the share of a ring of rays that cannot get out.

use std::ops::ControlFlow;

use glam::{Vec2, Vec3};

use super::index::SceneryIndex;
use super::{Bounds, SceneryKind, Work};

/// Metres above the floor: over the furniture, and under a door's lintel.
const PROBE_HEIGHT: f32 = 1.3;
/// Metres. A space that is any lower counts as closed.
const LEAST_HEADROOM: f32 = 0.3;
/// Metres along the ground, and upwards. The rays rise, so that hills do not count as walls.
const REACH: f32 = 40.0;
const RISE: f32 = 8.0;
/// Not along the axes or their diagonals, where the corners of rooms lie.
const DIRECTIONS: [[Vec2; 4]; 2] = [ring(0.966, 0.259), ring(0.5, 0.866)];

const fn ring(x: f32, z: f32) -> [Vec2; 4] {
    [Vec2::new(x, z), Vec2::new(-z, x), Vec2::new(-x, -z), Vec2::new(z, -x)]
}

/// A roof alone gives 0.2, and one open door takes nothing away. `world.wgsl` has the same.
pub(crate) fn of_blocked_share(share: f32) -> f32 {
    let t = ((share - 0.25) / 0.6).clamp(0.0, 1.0);
    0.2 + 0.8 * t * t * (3.0 - 2.0 * t)
}

/// The height from which to look around a space. `None` if it is too low.
pub(crate) fn probe_height([bottom, top]: [f32; 2]) -> Option<f32> {
    (top - bottom >= LEAST_HEADROOM).then(|| bottom + PROBE_HEIGHT.min((top - bottom) / 2.0))
}

pub(crate) fn probe(index: &SceneryIndex, point: Vec3, work: &mut Work) -> f32 {
    let mut count_blocked = |ring: [Vec2; 4]| {
        let ends = ring.map(|direction| point + Vec3::new(direction.x * REACH, RISE, direction.y * REACH));
        ends.into_iter().filter(|&end| index.blocks(point, end, work)).count()
    };
    // Where the first four agree, the rest would change little.
    of_blocked_share(match count_blocked(DIRECTIONS[0]) {
        all @ (0 | 4) => all as f32 / 4.0,
        some => (some + count_blocked(DIRECTIONS[1])) as f32 / 8.0,
    })
}

/// Whether a solid may pass through a box.
pub(super) fn may_have_wall(index: &SceneryIndex, area: Bounds, work: &mut Work) -> bool {
    const MAX_WORK: Work = 500;
    let meets = |bounds: Bounds| bounds.low.cmple(area.high).all() && bounds.high.cmpge(area.low).all();
    *work += 30;
    let most = *work + MAX_WORK;
    let found = index.visit(meets, |corners, part| {
        *work += 1;
        let is_wall = part.kind == SceneryKind::Solid && meets(Bounds::of(corners));
        if is_wall || *work > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    found.is_break()
}
