//! What the kinds of primitive share to make triangles on the CPU. It works on eight primitives at a time.

mod columns;
mod culling;
mod grid;
mod packet;
mod projector;
mod segmented;
mod vertex;
mod wide;

use multiversion::multiversion;

use crate::formula::op::LANES;
use crate::texture::Sheet;
use crate::view::Viewpoint;
pub(crate) use columns::PrimitiveColumns;
pub(crate) use grid::Grid;
pub(super) use packet::Packet;
pub(crate) use projector::unprojection;
pub(super) use projector::{Clip, Projector, Shade};
pub(super) use segmented::project_corners;
pub(crate) use segmented::{SegmentMesh, Segmented};
pub use vertex::Vertex;
pub(crate) use vertex::{Sink, Strip};
pub(super) use wide::{Mask, WIDTH, Wide, Wide2, Wide3};

/// How one kind of primitive becomes triangles. Mark both functions `#[inline(always)]`, so that they are compiled with
/// the vector instructions of [`tessellate`].
pub(super) trait Geometry {
    /// Which are not transparent, and may be in view.
    fn is_visible(packet: &Packet, projector: &Projector) -> Mask;

    fn add(packet: &Packet, projector: &Projector, sink: &mut Sink);
}

/// Adds the triangles of those that can be seen.
#[multiversion(targets("x86_64+avx+avx2", "x86_64+sse4.1", "x86+avx+avx2", "x86+sse4.1"))]
pub(super) fn tessellate<G: Geometry>(columns: &PrimitiveColumns, sheet: &Sheet, view: &Viewpoint, sink: &mut Sink) {
    let projector = Projector::new(&columns.style, view, sheet);
    let mut kept = [0; LANES + WIDTH];
    let count = culling::choose::<G>(columns, &projector, &mut kept);
    for start in (0..count).step_by(WIDTH) {
        let packet = Packet::new(columns, std::array::from_fn(|lane| kept[start + lane]), WIDTH.min(count - start));
        G::add(&packet, &projector, sink);
    }
}
