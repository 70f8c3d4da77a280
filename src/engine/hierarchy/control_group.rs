//! Instances that are steered together, through the handle of their parent.

use std::collections::BTreeMap;

use crate::engine::controls::{Controls, Handle};
use crate::engine::{Engine, Error};

/// What a parent has been told, and whom it passes that on to.
#[derive(Default)]
pub(crate) struct Family {
    /// A new child starts with these.
    pub controls: Controls,
    pub children: Vec<Handle>,
}

pub(crate) type Families = BTreeMap<Handle, Family>;

impl Engine {
    /// Starts an instance that follows `parent`'s controls, and sends its events in `parent`'s name.
    pub(crate) fn start_child(&mut self, parent: Handle, effect: usize, seed: u64) -> Result<Handle, Error> {
        let handle = self.start(effect, seed)?;
        let mut family = self.families.remove(&parent).unwrap_or_default();
        family.children.retain(|&child| self.place_of(child).is_some());
        family.children.push(handle);
        if let Some(child) = self.find(handle) {
            child.speaker = parent;
            child.controls = family.controls.clone();
        }
        self.families.insert(parent, family);
        Ok(handle)
    }

    /// `handle`'s children, and itself. Some may have ended.
    pub(crate) fn named_by(&self, handle: Handle) -> impl Iterator<Item = Handle> {
        let children = self.families.get(&handle).into_iter().flat_map(|family| &family.children);
        children.copied().chain([handle])
    }
}
