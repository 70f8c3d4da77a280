//! A frame's primitives one by one, for tools and tests.

use std::ops::Range;

use super::blocks::{Block, Blocks, draw_runs};
use super::drawn::Drawn;
use super::segments::CornerEvaluator;
use super::sorting::depth;
use super::thinning::CpuBudget;
use crate::formula::op::Lanes;
use crate::frame::{Content, Frame};
use crate::primitive::geometry::Segmented;
use crate::primitive::{Corner, FIELDS, Primitive, Style};
use crate::recycle::recycle;

/// Room for the primitives of a frame, for [`Frame::evaluate`]. Keep it, to reuse its memory.
#[derive(Default)]
pub struct Primitives {
    blocks: Blocks,
    corner_evaluator: CornerEvaluator,
    store: Store,
    /// The depth, block and lane of each sorted primitive.
    order: Vec<(f32, usize, usize)>,
    draw_runs: Vec<DrawRun>,
}

impl std::fmt::Debug for Primitives {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Primitives").finish_non_exhaustive()
    }
}

/// Where the primitives of some draws are. Only one of the ranges holds anything.
#[derive(Default)]
struct DrawRun {
    first_draw: usize,
    direct: Range<usize>,
    blocks: Range<usize>,
    sorted: Range<usize>,
}

#[derive(Clone, Copy)]
enum Stored {
    Same(f32),
    /// A column that starts here in [`Store::numbers`].
    At(usize),
}

struct StoredBlock {
    draw: usize,
    call: usize,
    style: Style,
    len: usize,
    fields: [Stored; FIELDS],
    living: Stored,
    opacity: Stored,
    /// A ribbon or grid is a block of its own, and these are among [`Store::corners`].
    corners: Range<usize>,
}

#[derive(Default)]
struct Store {
    blocks: Vec<StoredBlock>,
    numbers: Vec<f32>,
    corners: Vec<Corner>,
}

impl Store {
    fn add(&mut self, draw: usize, call: usize, block: &Block) {
        let mut keep = |lanes| match lanes {
            Lanes::Same(value) => Stored::Same(value),
            Lanes::Each(column) => {
                self.numbers.extend_from_slice(&column[..block.columns.len]);
                Stored::At(self.numbers.len() - block.columns.len)
            }
        };
        let (fields, living, opacity) =
            (block.columns.fields.map(&mut keep), keep(block.columns.living), keep(block.columns.opacity));
        self.blocks.push(StoredBlock {
            draw,
            call,
            style: block.columns.style,
            len: block.columns.len,
            fields,
            living,
            opacity,
            corners: 0..0,
        });
    }

    fn add_segmented(&mut self, draw: usize, call: usize, segmented: Segmented, index: f32) {
        let Some(Primitive { style, fields, .. }) = segmented.summary() else { return };
        let (fields, living, opacity) = (fields.map(Stored::Same), Stored::Same(index), Stored::Same(1.0));
        let corners = self.corners.len()..self.corners.len() + segmented.corners.len();
        self.corners.extend_from_slice(segmented.corners);
        self.blocks.push(StoredBlock { draw, call, style, len: 1, fields, living, opacity, corners });
    }

    fn corners_of(&self, block: usize) -> &[Corner] {
        &self.corners[self.blocks[block].corners.clone()]
    }

    fn lanes(&self, blocks: Range<usize>) -> impl Iterator<Item = (usize, usize)> {
        blocks.flat_map(|block| (0..self.blocks[block].len).map(move |lane| (block, lane)))
    }

    /// With its particle's index, unless it is dead, transparent or not finite.
    fn get(&self, block: usize, lane: usize) -> Option<(Primitive, Option<u32>)> {
        let read = |stored| match stored {
            Stored::Same(value) => value,
            Stored::At(start) => self.numbers[start + lane],
        };
        let block = &self.blocks[block];
        let mut primitive = Primitive::new(block.style, block.fields.map(read));
        primitive.fade(read(block.opacity));
        let index = read(block.living);
        (index >= 0.0 && !primitive.is_transparent() && primitive.is_finite())
            .then_some((primitive, Some(index as u32)))
    }
}

impl Frame {
    /// Runs every particle function on the CPU, and returns what would be drawn, in order.
    /// Whatever is transparent or not finite is left out.
    pub fn evaluate<'a>(&'a self, room: &'a mut Primitives) -> impl Iterator<Item = Drawn<'a>> {
        room.fill(self);
        let Primitives { store, order, draw_runs, .. } = &*room;
        draw_runs.iter().flat_map(move |run| {
            let direct = self.direct[run.direct.clone()].iter();
            let direct = direct.filter_map(|primitive| {
                let corners = primitive.corners(&self.corners);
                let shown = if corners.is_empty() { *primitive } else { Segmented { primitive, corners }.summary()? };
                Some(Drawn::new(self, &self.draws[run.first_draw], &shown, corners, None))
            });
            let sorted = order[run.sorted.clone()].iter().map(|&(_, block, lane)| (block, lane));
            direct.chain(store.lanes(run.blocks.clone()).chain(sorted).filter_map(|(block, lane)| {
                let (primitive, index) = store.get(block, lane)?;
                Some(Drawn::new(
                    self,
                    &self.draws[store.blocks[block].draw],
                    &primitive,
                    store.corners_of(block),
                    index,
                ))
            }))
        })
    }
}

impl Primitives {
    fn fill(&mut self, frame: &Frame) {
        let Primitives { blocks, corner_evaluator, store, order, draw_runs: found } = self;
        recycle(&mut store.blocks);
        recycle(&mut store.numbers);
        recycle(&mut store.corners);
        recycle(order);
        found.clear();
        let (budget, mut first_draw) = (CpuBudget::of_whole(frame), 0);
        for draws in draw_runs(&frame.draws) {
            let (mut run, first) = (DrawRun { first_draw, ..DrawRun::default() }, store.blocks.len());
            for own in draws.chunk_by(|a, b| a.content.group() == b.content.group()) {
                if let Some(group) = own[0].content.group().map(|group| &frame.groups[group]) {
                    blocks.visit(
                        frame,
                        own,
                        budget.share(group),
                        &mut |call, block| match block.columns.style.segments {
                            None => store.add(first_draw, call, block),
                            Some(_) => corner_evaluator.visit((frame, group, call), block, |segmented, member| {
                                store.add_segmented(first_draw, call, segmented, block.columns.living.at(member.lane));
                            }),
                        },
                    );
                }
                first_draw += own.len();
            }
            store.blocks[first..].sort_by_key(|block| (block.draw, block.call));
            match &draws[0].content {
                Content::Direct(range) => run.direct = range.clone(),
                Content::Call { .. } => run.blocks = first..store.blocks.len(),
                Content::Sorted { .. } => {
                    let start = order.len();
                    let place = |(block, lane)| {
                        Some((depth(&store.get(block, lane)?.0, store.corners_of(block), &frame.view), block, lane))
                    };
                    order.extend(store.lanes(first..store.blocks.len()).filter_map(place));
                    // A stable sort, so that ties keep the order of spawn and never flicker.
                    order[start..].sort_by(|a, b| b.0.total_cmp(&a.0));
                    run.sorted = start..order.len();
                }
            }
            found.push(run);
        }
    }
}
