//! What the flash limit needs to know of a fill whose texture is a function.

use std::sync::Arc;

use glam::{Vec2, Vec4};

use super::blocks::Blocks;
use super::pixels::{Job, Pixels, Spot};
use crate::formula::random::{combine, draw};
use crate::frame::{Content, Draw, Frame, Source};

/// The view is judged in so many zones across and down, each about the area that WCAG 2.3.1 says may not flash.
const ZONE_GRID: [usize; 2] = [4, 3];
pub(crate) const ZONES: usize = ZONE_GRID[0] * ZONE_GRID[1];
const SPOTS_ACROSS: usize = 4;
pub(crate) const SPOTS_IN_ZONE: usize = SPOTS_ACROSS * SPOTS_ACROSS;

#[derive(Default)]
pub(crate) struct FillSampler {
    blocks: Blocks,
    pixels: Pixels,
}

/// Off the middle of its cell, so that no regular pattern can slip between the spots.
fn place(index: usize) -> Vec2 {
    let (zone, spot) = (index / SPOTS_IN_ZONE, index % SPOTS_IN_ZONE);
    let pair = |index: usize, across: usize| Vec2::new((index % across) as f32, (index / across) as f32);
    let jitter = Vec2::from([0, 1].map(|axis| draw(combine(0, index as u32), axis)));
    let zones = pair(zone, ZONE_GRID[0]) + (pair(spot, SPOTS_ACROSS) + jitter) / SPOTS_ACROSS as f32;
    zones / Vec2::from(ZONE_GRID.map(|count| count as f32)) * 2.0 - 1.0
}

impl FillSampler {
    pub(crate) fn begin_frame(&mut self) {
        self.pixels.forget_scenery();
    }

    /// The function's colours at the spots of each zone in turn. `group` is of one fill.
    pub(crate) fn sample_fill(&mut self, frame: &Frame, source: &Arc<Source>, group: usize) -> &[Vec4] {
        let draw = Draw { source: source.clone(), content: Content::Call { group, call: 0 } };
        let (group, pixels) = (&frame.groups[group], &mut self.pixels);
        pixels.colors.clear();
        self.blocks.visit(frame, &[draw], 1.0, &mut |_, block| {
            let Some(procedural) = &group.trace.calls[0].procedural else { return };
            let (job, fill) = (Job { frame, source, group, procedural }, block.columns.primitive(0));
            let spot = |index| Spot::of_fill(&fill, (0, &block.spans[0]), place(index), &frame.view);
            pixels.spots.clear();
            pixels.spots.extend((0..ZONES * SPOTS_IN_ZONE).map(spot));
            pixels.find_scenery(job);
            pixels.run(job, block);
        });
        &pixels.colors
    }
}
