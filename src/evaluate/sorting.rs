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
    order: Vec<(f32, usize, Span)>,
}

#[cfg(gpu)]
impl Sorter {
    /// The depth, the call and the birth of each primitive of a sorted draw.
    pub(crate) fn sort(&mut self, frame: &Frame, draw: &Draw, ration: &Ration) -> &[(f32, usize, Span)] {
        self.order.clear();
        let share = draw.content.group().map_or(1.0, |group| ration.share(&frame.groups[group]));
        self.blocks.visit(frame, std::slice::from_ref(draw), share, &mut |call, block| {
            for (lane, birth) in block.each_living() {
                let primitive = block.primitive(lane);
                if !primitive.is_transparent() {
                    self.order.push((depth(&primitive, &frame.view), call, birth));
                }
            }
        });
        // A stable sort, so that ties keep the order of birth and never flicker.
        self.order.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        &self.order
    }
}
