//! Formulas: what a particle function becomes when it is traced.
//!
//! Read in this order: [`op`] is the one table of operations, [`graph`] records them, and
//! [`library`] builds the script maths from them. [`program`] cuts a graph into what is worked out
//! once a frame and what is worked out for each particle, which [`columns`] runs on the CPU and
//! `wgsl` writes as a shader.

pub(crate) mod columns;
pub(crate) mod graph;
pub(crate) mod inputs;
mod kernels;
pub(crate) mod library;
pub(crate) mod op;
pub(crate) mod program;
pub(crate) mod random;
mod schedule;
#[cfg(feature = "render")]
pub(crate) mod wgsl;
