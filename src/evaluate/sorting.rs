//! Far to near.

use glam::Vec3;

use crate::primitive::field::{FROM, POS, TO};
use crate::primitive::{Kind, Primitive};
use crate::view::Viewpoint;
#[cfg(gpu)]
use {
    super::blocks::Blocks,
    super::thinning::Ration,
    crate::frame::{Draw, Frame, Span},
};

/// Metres in front of the camera.
pub(super) fn depth(primitive: &Primitive, view: &Viewpoint) -> f32 {
    let centre = match primitive.style.kind {
        _ if primitive.style.screen => Vec3::ZERO,
        Kind::Line => primitive.vec3(FROM).midpoint(primitive.vec3(TO)),
        _ => primitive.vec3(POS),
    };
    (centre - view.eye).dot(view.forward) + 0.0
}

/// Sorts particles that a GPU is to draw.
#[cfg(gpu)]
#[derive(Default)]
pub(crate) struct Sorter {
    blocks: Blocks,
    order: Vec<Placed>,
}

/// One primitive, in its turn.
#[cfg(gpu)]
pub(crate) struct Placed {
    depth: f32,
    /// Its draw's place in the run, and its call.
    pub maker: (usize, usize),
    pub birth: Span,
}

#[cfg(gpu)]
impl Sorter {
    /// The primitives of draws that are sorted as one.
    pub(crate) fn sort(&mut self, frame: &Frame, run: &[Draw], ration: &Ration) -> &[Placed] {
        self.order.clear();
        for (place, draw) in run.iter().enumerate() {
            let share = draw.content.group().map_or(1.0, |group| ration.share(&frame.groups[group]));
            self.blocks.visit(frame, std::slice::from_ref(draw), share, &mut |call, block| {
                for (lane, birth) in block.each_living() {
                    let primitive = block.primitive(lane);
                    if !primitive.is_transparent() {
                        self.order.push(Placed { depth: depth(&primitive, &frame.view), maker: (place, call), birth });
                    }
                }
            });
        }
        // A stable sort, so that ties keep the order of birth and never flicker.
        self.order.sort_by(|a, b| b.depth.total_cmp(&a.depth).then(a.maker.cmp(&b.maker)));
        &self.order
    }
}
