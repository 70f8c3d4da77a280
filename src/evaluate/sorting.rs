//! Far to near.

use glam::Vec3;

use super::bending::Bent;
use crate::primitive::field::{FROM, POS, TO};
use crate::primitive::{Corner, Kind, Primitive};
use crate::view::Viewpoint;
#[cfg(gpu)]
use {
    super::bending::Bender,
    super::blocks::Blocks,
    super::thinning::Ration,
    crate::frame::{Draw, Frame, Span},
};

/// Metres in front of the camera. It has `corners` if it bends.
pub(super) fn depth(primitive: &Primitive, corners: &[Corner], view: &Viewpoint) -> f32 {
    let centre = match primitive.style.kind {
        _ if primitive.style.screen => Vec3::ZERO,
        _ if !corners.is_empty() => Bent { primitive, corners }.centre(),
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
    bender: Bender,
    order: Vec<Placed>,
}

/// One primitive, in its turn.
#[cfg(gpu)]
pub(crate) struct Placed {
    depth: f32,
    /// Its draw's place in the stretch, and its call.
    pub maker: (usize, usize),
    pub birth: Span,
}

#[cfg(gpu)]
impl Sorter {
    /// The primitives of draws that are sorted as one.
    pub(crate) fn sort(&mut self, frame: &Frame, stretch: &[Draw], ration: &Ration) -> &[Placed] {
        self.order.clear();
        for (place, draw) in stretch.iter().enumerate() {
            let Some(group) = draw.content.group().map(|group| &frame.groups[group]) else { continue };
            self.blocks.visit(frame, std::slice::from_ref(draw), ration.share(group), &mut |call, block| {
                let mut add = |primitive: &Primitive, corners: &[Corner], birth| {
                    if !primitive.is_transparent() {
                        self.order.push(Placed {
                            depth: depth(primitive, corners, &frame.view),
                            maker: (place, call),
                            birth,
                        });
                    }
                };
                if block.style.segments.is_some() {
                    self.bender.visit((frame, group, call), block, |bent, member| {
                        add(bent.primitive, bent.corners, member.birth)
                    });
                } else {
                    block.each_living().for_each(|(lane, birth)| add(&block.primitive(lane), &[], birth));
                }
            });
        }
        // A stable sort, so that ties keep the order of birth and never flicker.
        self.order.sort_by(|a, b| b.depth.total_cmp(&a.depth).then(a.maker.cmp(&b.maker)));
        &self.order
    }
}
