use super::flash_limit::fill::Fill;
use crate::frame::Content;

/// The most numbers in a frame's rows, attrs and states: what a 2048² RGBA texture holds, less the wind.
pub(crate) const MOST_DATA: usize = 4 * 2048 * 2000;

/// Where something comes in the drawing order.
#[derive(Clone, Copy)]
pub(crate) struct Rank {
    pub screen: bool,
    pub layer: f64,
}

/// One effect's part of a frame.
#[derive(Default)]
pub(crate) struct Part {
    pub contents: Vec<(Rank, Content)>,
    pub fills: Vec<Fill>,
    /// The effect's, and so that of its `draw`.
    pub layer: f64,
    /// How many primitives its `draw` made.
    pub direct: usize,
}

impl Part {
    /// For what `draw` made.
    pub(crate) fn add(&mut self, screen: bool, content: Content) {
        self.contents.push((Rank { screen, layer: self.layer }, content));
    }
}
