//! Formulas: what a Lua function becomes when it is traced. Nothing here knows what they are for.
//!
//! Read in this order: [`op`] is the one table of operations, [`graph`] records them, and [`library`] builds the script
//! maths from them. What changes only once a frame is worked out in f64, by [`exact`], or by [`batch`] for many
//! instances. The rest is cut out as a [`kernel`], which `wgsl` writes as a shader, and which [`schedule`] prepares for
//! [`columns`] to run on the CPU. [`bounds`] finds the range of a formula without running it.

pub(crate) mod batch;
pub(crate) mod bounds;
pub(crate) mod columns;
pub(crate) mod condition;
pub(crate) mod exact;
pub(crate) mod fast;
pub(crate) mod graph;
pub(crate) mod inputs;
pub(crate) mod kernel;
pub(crate) mod library;
pub(crate) mod op;
mod periodic;
pub(crate) mod random;
mod rays;
pub(crate) mod schedule;
pub(crate) mod shifting;
#[cfg(gpu)]
pub(crate) mod wgsl;
