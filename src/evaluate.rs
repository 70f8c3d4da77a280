//! A frame on the CPU. [`blocks`] runs the particle functions; [`mesh`] makes triangles of the results, and
//! [`primitives`] lists them.

mod blocks;
mod drawn;
mod geometry;
mod mesh;
mod primitives;
pub(crate) mod thinning;

pub use drawn::Drawn;
pub use geometry::Vertex;
pub use mesh::{Batch, Mesh};
pub use primitives::Primitives;
