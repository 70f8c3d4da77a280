//! A frame on the CPU: from births to [`Primitives`], and from primitives to a [`Mesh`].

mod drawn;
pub(crate) mod geometry;
pub(crate) mod mesh;

use std::ops::Range;

use glam::Vec3;

use crate::formula::columns::{Block, Columns, Job};
use crate::frame::{Content, Frame, Span};
use crate::primitive::field::{FROM, POS, TO};
use crate::primitive::{Kind, Primitive, Style};
pub use drawn::Drawn;
pub use mesh::{Batch, Mesh, Vertex};

/// The most primitives that one frame's emitters make on the CPU. Past it they are thinned.
const MOST_PRIMITIVES: usize = 4 << 20;

/// Room for the primitives of a frame, for [`Frame::evaluate`]. Keep it, to reuse its memory.
#[derive(Default)]
pub struct Primitives {
    columns: Columns,
    blocks: Vec<(Style, Block)>,
    /// For each draw evaluated: its index in the frame, and its blocks.
    draws: Vec<(usize, Range<usize>)>,
    thinned: Vec<Span>,
}

impl std::fmt::Debug for Primitives {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Primitives").finish_non_exhaustive()
    }
}

impl Frame {
    /// Runs every particle function on the CPU, and returns what would be drawn, in order.
    /// Whatever is transparent or not finite is left out.
    pub fn evaluate<'a>(&'a self, room: &'a mut Primitives) -> impl Iterator<Item = Drawn<'a>> {
        room.clear();
        let share = self.share_within(MOST_PRIMITIVES, 0..self.draws.len());
        (0..self.draws.len()).for_each(|draw| room.evaluate(self, draw, share));
        let room = &*room;
        room.draws.iter().flat_map(move |(draw, blocks)| {
            let (draw, mut found) = (&self.draws[*draw], Vec::new());
            room.visit(self, &draw.content, blocks.clone(), |primitive, index| {
                found.push(Drawn::new(self, draw, primitive, index))
            });
            found
        })
    }

    /// How many primitives a draw's emitter makes, at most.
    pub(crate) fn particle_primitives(&self, draw: usize) -> usize {
        match self.draws[draw].content {
            Content::Call { group, .. } => self.groups[group].particles,
            Content::Sorted { group, .. } => self.groups[group].particles * self.groups[group].trace.programs.len(),
            Content::Direct(_) => 0,
        }
    }

    /// The share of their particles that `draws` can have, to make `most` primitives between them.
    pub(crate) fn share_within(&self, most: usize, draws: impl Iterator<Item = usize>) -> f32 {
        (most as f32 / draws.map(|draw| self.particle_primitives(draw)).sum::<usize>().max(1) as f32).min(1.0)
    }
}

impl Primitives {
    pub(crate) fn clear(&mut self) {
        self.columns.clear();
        self.blocks.clear();
        self.draws.clear();
    }

    /// Runs one draw's particle functions, for `share` of its particles.
    fn evaluate(&mut self, frame: &Frame, draw: usize, share: f32) {
        let first = self.blocks.len();
        let (group, calls, screen) = match frame.draws[draw].content {
            Content::Call { group, call } => (group, call..call + 1, None),
            Content::Sorted { group, screen } => (group, 0..frame.groups[group].trace.programs.len(), Some(screen)),
            Content::Direct(_) => (0, 0..0, None),
        };
        for job in calls.map(|call| frame.job(group, call)) {
            let style = job.program.style;
            if screen.is_none_or(|screen| screen == style.screen) {
                let spans = if share < 1.0 { thin(job.spans, share, &mut self.thinned) } else { job.spans };
                self.columns.run(&Job { spans, ..job }, |block| self.blocks.push((style, block)));
            }
        }
        self.draws.push((draw, first..self.blocks.len()));
    }

    /// Evaluates one draw alone, and visits its primitives.
    pub(crate) fn stream(&mut self, frame: &Frame, draw: usize, share: f32, mut visit: impl FnMut(&Primitive)) {
        self.clear();
        self.evaluate(frame, draw, share);
        self.visit(frame, &frame.draws[draw].content, 0..self.blocks.len(), |primitive, _| visit(primitive));
    }

    /// Visits a draw's visible primitives in order, each with its particle's index.
    fn visit(
        &self,
        frame: &Frame,
        content: &Content,
        blocks: Range<usize>,
        mut visit: impl FnMut(&Primitive, Option<u32>),
    ) {
        let mut unpacked = Vec::new();
        let mut particles = |visit: &mut dyn FnMut(&Primitive, u32)| {
            for (style, block) in &self.blocks[blocks.clone()] {
                self.columns.unpack(block, *style, &mut unpacked);
                for (primitive, index) in unpacked.iter().zip(self.columns.indices(block)) {
                    if let Some(index) = index.filter(|_| !primitive.is_transparent() && primitive.is_finite()) {
                        visit(primitive, index);
                    }
                }
            }
        };
        match content {
            Content::Direct(range) => frame.direct[range.clone()].iter().for_each(|primitive| visit(primitive, None)),
            Content::Call { .. } => particles(&mut |primitive, index| visit(primitive, Some(index))),
            Content::Sorted { .. } => {
                let mut all = Vec::new();
                particles(&mut |primitive, index| all.push((*primitive, index)));
                let mut order: Vec<_> = all.iter().map(|particle| (depth(&particle.0, frame), particle)).collect();
                // A stable sort, so that ties keep the order of birth and never flicker.
                order.sort_by(|a, b| b.0.total_cmp(&a.0));
                order.into_iter().for_each(|(_, (primitive, index))| visit(primitive, Some(*index)));
            }
        }
    }
}

fn depth(primitive: &Primitive, frame: &Frame) -> f32 {
    let centre = match primitive.style.kind {
        _ if primitive.style.screen => Vec3::ZERO,
        Kind::Line => primitive.vec3(FROM).midpoint(primitive.vec3(TO)),
        _ => primitive.vec3(POS),
    };
    (centre - frame.view.eye).dot(frame.view.forward) + 0.0
}

/// Keeps short stretches of particles, evenly spread over their ages.
fn thin<'a>(spans: &[Span], share: f32, kept: &'a mut Vec<Span>) -> &'a [Span] {
    const STRETCH: u32 = 64;
    kept.clear();
    let mut owed = 0.0;
    for span in spans {
        for start in (0..span.count).step_by(STRETCH as usize) {
            let stretch = span.part(start, STRETCH);
            owed += stretch.count as f32 * share;
            if owed >= stretch.count as f32 {
                owed -= stretch.count as f32;
                kept.push(stretch);
            }
        }
    }
    kept
}
