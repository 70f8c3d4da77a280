//! A frame on the CPU. [`blocks`] runs the particle functions, and [`bending`] those of corners; [`mesh`]
//! makes triangles of the results, [`pixel_mesh`] cuts those to the screen, and [`primitives`] lists them. [`pixels`] runs texture functions, for
//! [`painting`] and for [`survey`].

mod bending;
mod blocks;
mod drawn;
mod geometry;
pub(crate) mod lineup;
mod mesh;
mod painting;
mod pixel_mesh;
mod pixels;
mod primitives;
mod scenery;
pub(crate) mod sorting;
pub(crate) mod survey;
pub(crate) mod tables;
pub(crate) mod thinning;

#[cfg(gpu)]
pub(crate) use blocks::stretches;
pub use drawn::Drawn;
pub use geometry::Vertex;
pub use mesh::{Batch, Mesh};
pub use pixel_mesh::{PixelBatch, PixelMesh, PixelVertex};
pub use primitives::Primitives;
