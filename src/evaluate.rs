//! Evaluates a frame on the CPU.
//!
//! [`blocks`] runs the particle functions, [`segments`] the corner functions of ribbons and grids, and [`pixels`] the
//! texture functions. [`mesh`] makes triangles of the results, [`pixel_mesh`] clips those to the screen, and
//! [`primitives`] lists them for `dump`. [`coverage`] estimates their area and their light.

pub(crate) mod block_builder;
mod blocks;
pub(crate) mod coverage;
mod drawn;
pub(crate) mod lights;
mod mesh;
mod models;
mod pixel_mesh;
mod pixels;
mod primitives;
mod procedural;
mod scenery;
mod segments;
pub(crate) mod sorting;
pub(crate) mod tables;
pub(crate) mod thinning;

#[cfg(gpu)]
pub(crate) use blocks::draw_runs;
pub use drawn::Drawn;
pub use mesh::{Batch, Mesh};
pub use pixel_mesh::{PixelBatch, PixelMesh, PixelVertex};
pub use primitives::Primitives;
