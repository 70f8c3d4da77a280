//! What is remembered of a view from one frame to the next. A host may draw it in several parts.

use glam::{Mat4, Vec3};

use super::flash_scale::Track;
use crate::engine::flash_limit::{Around, FlashCounts, Shown};
use crate::evaluate::coverage::CallHistory;
use crate::frame::{Frame, NumbersPool};
use crate::view::{Haze, MAX_PARTS, Selection};

#[derive(Default)]
pub(crate) struct ViewHistory {
    /// Of the last frame.
    time: f64,
    /// The most lately drawn is last.
    pub parts: Vec<PartHistory>,
    pub flashes: FlashCounts,
    pub memory: FrameMemory,
    /// With its layer, the part that set it, and when.
    haze: Option<((Haze, f64), Selection, f64)>,
}

#[derive(Default)]
pub(crate) struct PartHistory {
    selection: Selection,
    pub time: f64,
    pub camera: (Vec3, Mat4),
    pub tracks: Vec<Track>,
    pub calls: CallHistory,
    pub shown: Shown,
    pub slice_level: usize,
}

/// What a view's next frame is made in.
#[derive(Default)]
pub(crate) struct FrameMemory {
    data: NumbersPool,
    states: NumbersPool,
    /// How many the last frame had.
    spans: usize,
    members: usize,
}

impl FrameMemory {
    pub(crate) fn empty_frame(&mut self) -> Frame {
        Frame {
            data: self.data.take(),
            states: self.states.take(),
            spans: Vec::with_capacity(self.spans + self.spans / 8),
            members: Vec::with_capacity(self.members + self.members / 8),
            ..Frame::default()
        }
    }

    /// Call it once the frame is finished.
    pub(crate) fn note(&mut self, frame: &Frame) {
        self.data.lend(&frame.data);
        self.states.lend(&frame.states);
        (self.spans, self.members) = (frame.spans.len(), frame.members.len());
    }
}

impl ViewHistory {
    /// What one part of a frame has set holds for those that follow it.
    pub(crate) fn haze(&mut self, set: Option<(Haze, f64)>, selection: Selection, time: f64) -> (Haze, f64) {
        let kept = self.haze.filter(|&(_, setter, when)| setter != selection && when == time);
        self.haze = set.map(|haze| (haze, selection, time)).or(kept);
        self.haze.map_or_else(Default::default, |(haze, ..)| haze)
    }

    /// Leaves the other parts that are still being drawn.
    pub(crate) fn take_part(&mut self, selection: Selection, time: f64) -> PartHistory {
        let own = self.parts.iter().position(|part| part.selection == selection).map(|place| self.parts.remove(place));
        let last_frame = std::mem::replace(&mut self.time, time);
        if time > last_frame {
            self.parts.retain(|part| part.time >= last_frame);
        }
        self.parts.drain(..self.parts.len().saturating_sub(MAX_PARTS - 1));
        own.unwrap_or_else(|| PartHistory { selection, time: last_frame, ..PartHistory::default() })
    }
}

/// Parts are taken to be drawn in the order of their layers.
pub(crate) fn around(others: &[PartHistory], own: Selection) -> Around<'_> {
    let order =
        |a: &Selection, b: &Selection| a.layers().start.total_cmp(&b.layers().start).then(a.groups.cmp(&b.groups));
    let mut parts: Vec<&PartHistory> = others.iter().collect();
    parts.sort_by(|a, b| order(&a.selection, &b.selection));
    let (before, after) = parts.split_at(parts.partition_point(|part| order(&part.selection, &own).is_le()));
    let [before, after] = [before, after].map(|parts| parts.iter().flat_map(|part| &part.shown.layers).collect());
    Around(before, after)
}
