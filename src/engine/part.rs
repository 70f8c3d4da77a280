use super::fill::Fill;
use crate::frame::Content;

/// The most numbers in a frame's rows and attrs: what a 2048² RGBA texture holds, less the wind.
pub(super) const MOST_DATA: usize = 4 * 2048 * 2000;

/// One effect's part of a frame.
#[derive(Default)]
pub(super) struct Part {
    pub world: Vec<Content>,
    pub screen: Vec<Content>,
    pub fills: Vec<Fill>,
    /// How many primitives its `draw` made.
    pub direct: usize,
}

impl Part {
    pub(super) fn add(&mut self, screen: bool, content: Content) {
        if screen { &mut self.screen } else { &mut self.world }.push(content);
    }
}
