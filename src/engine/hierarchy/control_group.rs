//! Instances that the host steers together through one handle, as it does the layers of the weather.

use std::collections::BTreeMap;

use crate::engine::controls::{Controls, Handle};
use crate::engine::{Engine, Error};

/// What a parent has been told, and whom it passes that on to.
#[derive(Default)]
pub(crate) struct ControlGroup {
    /// A new child starts with these.
    pub controls: Controls,
    pub children: Vec<Handle>,
}

pub(crate) type ControlGroups = BTreeMap<Handle, ControlGroup>;

impl Engine {
    /// Starts an instance that follows `parent`'s controls, and sends its events in `parent`'s name.
    pub(crate) fn start_child(&mut self, parent: Handle, effect: usize, seed: u64) -> Result<Handle, Error> {
        let handle = self.start(effect, seed)?;
        let mut group = self.control_groups.remove(&parent).unwrap_or_default();
        group.children.retain(|&child| self.place_of(child).is_some());
        group.children.push(handle);
        if let Some(child) = self.find(handle) {
            child.event_handle = parent;
            child.controls = group.controls.clone();
        }
        self.control_groups.insert(parent, group);
        Ok(handle)
    }

    /// `handle`'s children, and itself. Some may have ended.
    pub(crate) fn named_by(&self, handle: Handle) -> impl Iterator<Item = Handle> {
        let children = self.control_groups.get(&handle).into_iter().flat_map(|group| &group.children);
        children.copied().chain([handle])
    }
}
