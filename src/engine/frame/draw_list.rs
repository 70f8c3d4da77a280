//! What one effect adds to a frame, before all the effects are sorted.

use super::flash_scale::Fill;
use crate::frame::{Content, Frame, SortKey, Source};
use crate::trace::Trace;
use crate::view::Haze;

/// The most numbers in a frame's instance data, attrs and states: what a 2048² RGBA texture holds, less the wind.
const MAX_DATA: usize = 4 * 2048 * 2000;
/// The last so many are kept for requests of up to a 64th of that, so that no one effect can take them all.
const RESERVED_DATA: usize = MAX_DATA / 16;

pub(crate) fn has_room(frame: &Frame, numbers: usize) -> bool {
    frame.numbers() + numbers <= MAX_DATA - if numbers > RESERVED_DATA / 64 { RESERVED_DATA } else { 0 }
}

/// Of the models that one particle draws.
pub(crate) fn triangles_of(trace: &Trace, source: &Source) -> usize {
    trace.calls.iter().filter_map(|call| source.model(&call.style)).map(|model| model.triangles.len()).sum()
}

/// One effect's part of a frame.
#[derive(Default)]
pub(crate) struct DrawList {
    pub contents: Vec<(SortKey, Content)>,
    pub fills: Vec<Fill>,
    pub haze: Option<Haze>,
    /// The effect's, and so that of its `draw`.
    pub layer: f64,
    /// How many primitives its `draw` made.
    pub direct: usize,
    /// The same with their corners, as the limit counts them.
    pub counted: usize,
}

impl DrawList {
    /// For what `draw` made.
    pub(crate) fn add(&mut self, screen: bool, content: Content) {
        self.contents.push((SortKey::new(screen, self.layer), content));
    }
}
