//! Keeps what `draw` places with `wrap` from jumping when the host shifts its origin.
//!
//! A formula knows whether it moves with the origin, but a plain vector does not. So `draw` is first run unseen in the
//! world as it was before any shift, and each `wrap` of the real run is compared with its twin there.

use glam::DVec3;

/// More calls in one `draw` are left as they are.
const MOST: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Wraps {
    /// Whether `draw` has ever called `wrap` on a vector.
    pub are_used: bool,
    pub is_dry_run: bool,
    /// From each call's centre to its position, in the dry run.
    offsets: Vec<DVec3>,
    next: usize,
}

impl Wraps {
    pub(super) fn forget(&mut self) {
        self.offsets.clear();
        self.next = 0;
    }

    /// What to add to a position that lies at `offset` from its centre, so that it keeps its place in the world.
    pub(super) fn correction(&mut self, offset: DVec3, shift: DVec3) -> DVec3 {
        self.are_used = true;
        if self.is_dry_run {
            if self.offsets.len() < MOST {
                self.offsets.push(offset);
            }
            return DVec3::ZERO;
        }
        let Some(&unshifted) = self.offsets.get(self.next) else { return DVec3::ZERO };
        self.next += 1;
        // A whole number of shifts, since the dry run's far positions are coarse.
        let correction = ((unshifted - offset) / shift).round() * shift;
        DVec3::select(correction.is_finite_mask(), correction, DVec3::ZERO)
    }
}
