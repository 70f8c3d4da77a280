//! Far to near.

use glam::Vec3;

use super::blocks::Blocks;
use super::segments::CornerEvaluator;
use super::thinning::CpuBudget;
use crate::frame::{Draw, Frame, Span};
use crate::primitive::geometry::Segmented;
use crate::primitive::{Corner, Primitive};
use crate::view::Viewpoint;

/// Metres in front of the camera. It has `corners` if it has segments.
pub(super) fn depth(primitive: &Primitive, corners: &[Corner], view: &Viewpoint) -> f32 {
    let centre = match corners {
        _ if primitive.style.screen => Vec3::ZERO,
        [] => (primitive.style.kind.spec().centre)(primitive),
        _ => Segmented { primitive, corners }.centre(),
    };
    (centre - view.eye).dot(view.forward) + 0.0
}

/// Sorts particles without making their triangles.
#[derive(Default)]
pub(crate) struct Sorter {
    blocks: Blocks,
    corner_evaluator: CornerEvaluator,
    order: Vec<Placed>,
}

/// One primitive, in its turn.
pub(crate) struct Placed {
    pub depth: f32,
    /// Its draw's place in the run of draws, and its call.
    pub maker: (usize, usize),
    pub spawn: Span,
}

impl Sorter {
    /// The primitives of draws that are sorted as one.
    pub(crate) fn sort(&mut self, frame: &Frame, run: &[Draw], budget: &CpuBudget) -> &[Placed] {
        self.order.clear();
        for (place, draw) in run.iter().enumerate() {
            let Some(group) = draw.content.group().map(|group| &frame.groups[group]) else { continue };
            self.blocks.visit(frame, std::slice::from_ref(draw), budget.share(group), &mut |call, block| {
                let mut add = |primitive: &Primitive, corners: &[Corner], spawn| {
                    if !primitive.is_transparent() {
                        self.order.push(Placed {
                            depth: depth(primitive, corners, &frame.view),
                            maker: (place, call),
                            spawn,
                        });
                    }
                };
                if block.columns.style.segments.is_some() {
                    self.corner_evaluator.visit((frame, group, call), block, |segmented, member| {
                        add(segmented.primitive, segmented.corners, member.spawn)
                    });
                } else {
                    block.each_living().for_each(|(lane, spawn)| add(&block.columns.primitive(lane), &[], spawn));
                }
            });
        }
        // A stable sort, so that ties keep the order of spawn and never flicker.
        self.order.sort_by(|a, b| b.depth.total_cmp(&a.depth).then(a.maker.cmp(&b.maker)));
        &self.order
    }
}
