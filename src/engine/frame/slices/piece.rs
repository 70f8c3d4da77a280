//! The parts of one draw that lie in each slice.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Level;
use crate::frame::{Content, Draw, Frame, Group};
use crate::primitive::{Blend, Style};

/// A draw, as a run of spans or of direct primitives from far to near.
pub(super) struct Whole {
    /// Its place in its layer.
    pub draw: usize,
    group: Option<usize>,
    range: Range<usize>,
    /// Of its farthest instance and its nearest.
    pub depths: [f32; 2],
    /// Whether it hides what is under it, so that its order shows.
    pub covers: bool,
    pub is_pooled: bool,
    /// Lights and solids come before what is blended, so all of them go with the farthest.
    is_unordered: bool,
}

pub(super) struct Piece {
    pub draw: usize,
    /// Among the frame's spans, or its direct primitives.
    pub range: Range<usize>,
    pub slice: f32,
    pub depths: [f32; 2],
}

impl Whole {
    /// `None` if it is empty.
    pub(super) fn of(place: usize, draw: &Draw, frame: &Frame) -> Option<Whole> {
        let covers = |style: &Style| style.blend != Blend::Add && !style.is_unordered();
        let (range, covers, is_unordered) = match draw.content {
            Content::Direct(ref range) => {
                (range.clone(), frame.direct[range.clone()].iter().any(|own| covers(&own.style)), false)
            }
            Content::Call { group, call } => {
                let style = frame.groups[group].style_of(call);
                (frame.groups[group].spans.clone(), covers(&style), style.is_unordered())
            }
            Content::Sorted { group, .. } => (frame.groups[group].spans.clone(), true, false),
        };
        let (group, is_pooled) = (draw.content.group(), draw.content.pool().is_some());
        let ends = [range.clone().next()?, range.end - 1];
        let whole = Whole { draw: place, group, range, depths: [0.0; 2], covers, is_pooled, is_unordered };
        Some(Whole { depths: ends.map(|at| whole.depth_at(at, frame)), ..whole })
    }

    fn depth_at(&self, at: usize, frame: &Frame) -> f32 {
        self.group.map_or_else(|| frame.direct[at].depth, |group| frame.member_of(group, &frame.spans[at]).depth)
    }

    pub(super) fn pieces(&self, frame: &Frame, level: Level) -> impl Iterator<Item = Piece> {
        let mut rest = self.range.clone();
        std::iter::from_fn(move || {
            let farthest = self.depth_at(rest.clone().next()?, frame);
            let slice = level.slice_of(farthest);
            let is_within = |at: usize| self.is_unordered || level.slice_of(self.depth_at(at, frame)) == slice;
            let range = rest.start..end_of_run(rest.clone(), is_within);
            rest.start = range.end;
            let nearest = if self.is_unordered { farthest } else { self.depth_at(range.end - 1, frame) };
            Some(Piece { draw: self.draw, range, slice, depths: [farthest, nearest] })
        })
    }
}

/// Where those at the start of `range` that pass `test` end. The first is taken to pass.
fn end_of_run(range: Range<usize>, test: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (range.start + 1, range.end);
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if test(middle) { (middle + 1, high) } else { (low, middle) };
    }
    low
}

/// Makes a group of each range of another's spans, which its calls then share.
#[derive(Default)]
pub(super) struct Cutter {
    groups: FxHashMap<(usize, Range<usize>), usize>,
}

impl Cutter {
    pub(super) fn cut(&mut self, frame: &mut Frame, draw: &Draw, range: Range<usize>) -> Draw {
        let mut draw = draw.clone();
        match &mut draw.content {
            Content::Direct(own) => *own = range,
            Content::Call { group, .. } | Content::Sorted { group, .. } if frame.groups[*group].spans != range => {
                *group = *self.groups.entry((*group, range.clone())).or_insert_with(|| {
                    let particles = frame.spans[range.clone()].iter().map(|span| span.count as usize).sum();
                    frame.groups.push(Group { spans: range, particles, ..frame.groups[*group].clone() });
                    frame.groups.len() - 1
                });
            }
            Content::Call { .. } | Content::Sorted { .. } => {}
        }
        draw
    }

    /// Takes the frame's draws. Sorting costs the CPU time for each particle, so the far part of a crowd goes without.
    pub(super) fn unsort_far(&mut self, frame: &mut Frame) -> Vec<Draw> {
        let mut draws = Vec::with_capacity(frame.draws.len());
        for draw in std::mem::take(&mut frame.draws) {
            let Content::Sorted { group, screen: false, .. } = draw.content else {
                draws.push(draw);
                continue;
            };
            let (far, near): (Vec<_>, Vec<_>) =
                frame.spans_of(group).iter().partition(|span| frame.member_of(group, span).is_far);
            if far.is_empty() {
                draws.push(draw);
                continue;
            }
            let (start, middle) = (frame.groups[group].spans.start, frame.groups[group].spans.start + far.len());
            let end = middle + near.len();
            frame.spans.splice(start..end, far.into_iter().chain(near));
            for call in 0..frame.groups[group].trace.calls.len() {
                let style = frame.groups[group].style_of(call);
                if !style.screen && !style.is_unordered() {
                    let unsorted = Draw { content: Content::Call { group, call }, ..draw.clone() };
                    draws.push(self.cut(frame, &unsorted, start..middle));
                }
            }
            draws.extend((middle < end).then(|| self.cut(frame, &draw, middle..end)));
        }
        draws
    }

    /// The groups that have been cut up no longer count towards any budget.
    pub(super) fn finish(self, frame: &mut Frame) {
        for (group, _) in self.groups.into_keys() {
            if frame.draws.iter().all(|draw| draw.content.group() != Some(group)) {
                frame.groups[group].particles = 0;
            }
        }
    }
}
