//! Shares the limits on particles and on time among the effects, so that one cannot starve the others.

pub(super) mod particles;
pub(super) mod resuming;
pub(super) mod time;
