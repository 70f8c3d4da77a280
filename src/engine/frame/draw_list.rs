//! What one effect adds to a frame, before all the effects are sorted.

use super::flash_limit::fill::Fill;
use crate::frame::Content;

/// The most numbers in a frame's instance data, attrs and states: what a 2048² RGBA texture holds, less the wind.
pub(crate) const MAX_DATA: usize = 4 * 2048 * 2000;

/// Where something comes in the drawing order.
#[derive(Clone, Copy)]
pub(crate) struct SortKey {
    pub screen: bool,
    pub layer: f64,
}

/// One effect's part of a frame.
#[derive(Default)]
pub(crate) struct DrawList {
    pub contents: Vec<(SortKey, Content)>,
    pub fills: Vec<Fill>,
    /// The effect's, and so that of its `draw`.
    pub layer: f64,
    /// How many primitives its `draw` made.
    pub direct: usize,
}

impl DrawList {
    /// For what `draw` made.
    pub(crate) fn add(&mut self, screen: bool, content: Content) {
        self.contents.push((SortKey { screen, layer: self.layer }, content));
    }
}
