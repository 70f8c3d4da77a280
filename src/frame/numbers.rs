//! A frame's longest lists, whose memory goes round from one frame to the next.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use crate::recycle::recycle;

/// A host may hold a frame while it makes the next, and the flash limit holds one more.
const MAX_KEPT: usize = 3;

/// A list that copies of a frame share until one of them changes it.
#[derive(Clone, Default)]
pub(crate) struct Numbers(Arc<Vec<f32>>);

impl Deref for Numbers {
    type Target = Vec<f32>;

    fn deref(&self) -> &Vec<f32> {
        &self.0
    }
}

impl DerefMut for Numbers {
    fn deref_mut(&mut self) -> &mut Vec<f32> {
        Arc::make_mut(&mut self.0)
    }
}

/// Fresh memory costs more to touch than a crowd's numbers cost to work out.
#[derive(Default)]
pub(crate) struct NumbersPool(Vec<Numbers>);

impl NumbersPool {
    /// An empty list.
    pub(crate) fn take(&mut self) -> Numbers {
        let free = self.0.iter().position(|numbers| Arc::strong_count(&numbers.0) == 1);
        let mut numbers = free.map(|place| self.0.remove(place)).unwrap_or_default();
        recycle(&mut numbers);
        numbers
    }

    /// Takes it back once no frame has it.
    pub(crate) fn lend(&mut self, numbers: &Numbers) {
        self.0.drain(..self.0.len().saturating_sub(MAX_KEPT - 1));
        self.0.push(numbers.clone());
    }
}
