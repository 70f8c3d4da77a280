//! An instance as a parent: its children, and the commands that have yet to reach them.

use std::collections::VecDeque;

use glam::DVec3;

use crate::engine::controls::Handle;
use crate::script::{ChildAction, ChildCommand};

/// Waiting at once.
pub(crate) const MAX_CHILD_COMMANDS: usize = 4096;
/// When a skip has too many plays, so many of the first are kept, since they may be endless.
const FIRST_PLAYS: usize = 64;
/// How far back a command is looked for, to fold a later one into.
const NEARBY: usize = 32;

/// With the parent's time and origin.
#[derive(Clone)]
pub(crate) struct TimedCommand {
    pub time: f64,
    pub origin: DVec3,
    pub command: ChildCommand,
}

impl TimedCommand {
    pub(super) fn shift(&mut self, by: DVec3) {
        self.origin += by;
        self.command.child_controls.shift(by);
    }
}

#[derive(Default)]
pub(crate) struct Children {
    /// How many it has ever played.
    pub played: u64,
    /// Each with its place among those, in order. Some may have ended.
    pub handles: Vec<(u64, Handle)>,
    /// In order of time.
    pub commands: VecDeque<TimedCommand>,
    /// The parent's time and origin before its last step. The origin is `None` if it has jumped since.
    pub since: (f64, Option<DVec3>),
    /// The parent's time at the end of its last skip.
    pub skipped_to: f64,
}

impl Children {
    pub(crate) fn is_empty(&self) -> bool {
        self.handles.is_empty() && self.commands.is_empty()
    }

    /// Returns false if there is no room for it.
    pub(super) fn push(&mut self, mut timed: TimedCommand, is_skipping: bool) -> bool {
        if self.commands.len() >= MAX_CHILD_COMMANDS
            && timed.command.child.is_some()
            && !self.make_room(&mut timed, is_skipping)
        {
            return false;
        }
        self.commands.insert(self.commands.partition_point(|waiting| waiting.time <= timed.time), timed);
        true
    }

    fn make_room(&mut self, timed: &mut TimedCommand, is_skipping: bool) -> bool {
        let command = &mut timed.command;
        let is_alike = |place: &usize| {
            self.commands[*place].command.child == command.child
                && self.commands[*place].command.action == command.action
        };
        if let Some(earlier) = (self.commands.len() - NEARBY..self.commands.len())
            .rfind(is_alike)
            .and_then(|place| self.commands.remove(place))
        {
            command.child_controls = std::mem::take(&mut command.child_controls).or(earlier.command.child_controls);
            return true;
        }
        let is_spare =
            |waiting: &TimedCommand| matches!(waiting.command.action, ChildAction::Play { .. } | ChildAction::Set);
        let spare =
            self.commands.iter().skip(FIRST_PLAYS).position(is_spare).map_or(FIRST_PLAYS, |place| place + FIRST_PLAYS);
        is_skipping && self.commands.remove(spare).is_some()
    }
}
