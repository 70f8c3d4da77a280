//! Evaluates a fill's texture function at the probes.

use glam::{Vec3, Vec4};

use super::probes::PLACES;
use crate::evaluate::blocks::Blocks;
use crate::evaluate::pixels::{Job, Pixels, Spot};
use crate::frame::{Draw, Frame};
use crate::primitive::Primitive;
use crate::primitive::field::{ALPHA, COLOR};
use crate::view::Viewpoint;

#[derive(Default)]
pub(super) struct FillSampler {
    blocks: Blocks,
    pixels: Pixels,
}

pub(super) fn tint(fill: &Primitive, view: &Viewpoint) -> Vec4 {
    let color = fill.vec3(COLOR).clamp(Vec3::ZERO, Vec3::ONE) * if fill.style.lit { view.ambient } else { Vec3::ONE };
    color.extend(fill.fields[ALPHA])
}

impl FillSampler {
    pub(super) fn begin_frame(&mut self) {
        self.pixels.forget_scenery();
    }

    /// The fill, and its function's colour at each probe over a scene of this grey.
    pub(super) fn sample(&mut self, frame: &Frame, draw: &Draw, grey: f32) -> Option<(Primitive, &[Vec4])> {
        let (group, pixels, mut found) = (&frame.groups[draw.content.group()?], &mut self.pixels, None);
        let job = Job {
            frame,
            view: &frame.view,
            source: &draw.source,
            group,
            procedural: group.trace.calls[0].procedural.as_ref()?,
        };
        pixels.scene_grey = Some(grey);
        self.blocks.visit(frame, std::slice::from_ref(draw), 1.0, &mut |_, block| {
            let fill = found.insert(block.columns.primitive(0));
            pixels.spots.clear();
            pixels
                .spots
                .extend(PLACES.iter().map(|&place| Spot::of_fill(fill, (0, &block.spans[0]), place, &frame.view)));
            pixels.find_scenery(job);
            pixels.run(job, block);
        });
        Some((found?, &pixels.colors))
    }
}
