//! The corners of each primitive, eight primitives at a time. The WGSL in `plan` makes the same on the GPU.

mod culling;
mod fill;
mod grid;
mod line;
mod packet;
mod projector;
mod quad;
mod segmented;
mod vertex;
mod wide;

use multiversion::multiversion;

use super::blocks::Block;
use crate::formula::op::LANES;
use crate::primitive::Kind;
use crate::texture::Sheet;
use crate::view::Viewpoint;
pub(super) use fill::{add_fill, fill_corner};
pub(super) use grid::Grid;
use packet::Packet;
use projector::Projector;
pub(super) use projector::unprojection;
pub(super) use segmented::SegmentMesh;
pub use vertex::Vertex;
pub(super) use vertex::{Sink, Strip};
use wide::WIDTH;

/// Adds those of a block's lines or quads that can be seen.
#[multiversion(targets("x86_64+avx+avx2", "x86_64+sse4.1", "x86+avx+avx2", "x86+sse4.1"))]
pub(super) fn add_block(block: &Block, sheet: &Sheet, view: &Viewpoint, sink: &mut Sink) {
    let projector = Projector::new(&block.style, view, sheet);
    let mut kept = [0; LANES + WIDTH];
    let count = culling::choose(block, &projector, &mut kept);
    for start in (0..count).step_by(WIDTH) {
        let packet = Packet::new(block, std::array::from_fn(|lane| kept[start + lane]), WIDTH.min(count - start));
        match block.style.kind {
            Kind::Line => line::add(&packet, &projector, sink),
            _ => quad::add(&packet, &projector, sink),
        }
    }
}
