//! Effects that play other effects: starts the children that scripts ask for, passes commands down to them, and removes
//! a parent once its children have ended.

pub(super) mod control_group;

use std::collections::HashMap;
use std::sync::Arc;

use super::Engine;
use super::controls::Handle;
use super::effect::MAX_DEPTH;
use super::instance::{Instance, ParentState, TimedCommand};
use crate::clock::Moment;
use crate::diagnostic::Diagnostic;
use crate::formula::random::derive;
use crate::param;
use crate::script::{ChildAction, ChildCommand};

/// Seconds past its duration after which a child that a skip has passed over is taken to be gone.
const LONG_GONE: f64 = 60.0;

/// An effect has few children if they are under one part in so many of the `instances` limit.
const MODEST_SHARE: usize = 32;

/// One generation's commands.
struct Round {
    /// Of the children.
    depth: usize,
    start: Moment,
    /// How many instances are children: in all, and by the effect of the ancestor that the host played.
    children: usize,
    by_ancestor: HashMap<usize, usize>,
}

impl Round {
    fn add(&mut self, ancestor: Handle) {
        self.children += 1;
        *self.by_ancestor.entry(ancestor.effect()).or_default() += 1;
    }

    /// Children may take half the limit. A quarter more is kept for the effects that have few, and the rest for the host.
    fn has_room(&self, ancestor: Handle, limit: usize) -> bool {
        let is_modest = self.by_ancestor.get(&ancestor.effect()).copied().unwrap_or(0) < limit / MODEST_SHARE;
        self.children < limit / 2 + if is_modest { limit / 4 } else { 0 }
    }
}

impl Engine {
    fn parents(&self, depth: usize) -> Vec<Handle> {
        let instances = self.effects.iter().flat_map(|effect| &effect.instances);
        instances
            .filter(|instance| !instance.children.is_empty() && instance.depth() == depth)
            .map(|instance| instance.handle)
            .collect()
    }

    /// From the instances that have so many ancestors, after their step. Returns whether any of them is a parent.
    pub(crate) fn dispatch_commands(&mut self, depth: usize, start: Moment) -> bool {
        let parents = self.parents(depth);
        if parents.is_empty() {
            return false;
        }
        let mut round = Round { depth: depth + 1, start, children: 0, by_ancestor: HashMap::new() };
        let children = self.effects.iter().flat_map(|effect| &effect.instances).filter(|instance| instance.depth() > 0);
        children.for_each(|child| round.add(child.event_handle));
        for parent in parents {
            let Some(parent_state) = self.sync_children(parent, false) else { continue };
            while let Some(timed) = self.next_command(parent, &round) {
                match timed.command.action.clone() {
                    ChildAction::Play { effect, .. } => {
                        self.play_child(parent, &effect, timed, &parent_state, &mut round)
                    }
                    _ => self.send_command(parent, timed),
                }
            }
        }
        true
    }

    /// Between updates, the host may have moved a parent, or faded it.
    pub(crate) fn sync_all_children(&mut self) {
        for depth in 0..MAX_DEPTH {
            let parents = self.parents(depth);
            if parents.is_empty() {
                return;
            }
            parents.into_iter().for_each(|parent| _ = self.sync_children(parent, true));
        }
    }

    /// Forgets the children that have ended, and ends the parents that waited for them, from `deepest` up.
    pub(crate) fn remove_finished_parents(&mut self, deepest: usize) {
        for depth in (0..=deepest).rev() {
            for parent in self.parents(depth) {
                let mut children =
                    self.find(parent).map(|parent| std::mem::take(&mut parent.children.handles)).unwrap_or_default();
                children.retain(|&(_, child)| self.place_of(child).is_some());
                self.find(parent)
                    .into_iter()
                    .for_each(|parent| parent.children.handles = std::mem::take(&mut children));
            }
            let is_done = |instance: &Instance| instance.is_played_out && instance.children.is_empty();
            self.effects.iter_mut().for_each(|effect| effect.instances.retain(|instance| !is_done(instance)));
        }
    }

    fn sync_children(&mut self, parent: Handle, is_between_updates: bool) -> Option<ParentState> {
        let tick = self.effects[parent.effect()].compiled.as_ref()?.script.declaration.tick;
        let instance = self.find(parent)?;
        let parent_state = instance.parent_state(tick, is_between_updates);
        for (_, child) in instance.children.handles.clone() {
            self.find(child).into_iter().for_each(|child| child.follow(&parent_state, is_between_updates));
        }
        Some(parent_state)
    }

    /// A play may have to load a script, so those that there is no time for wait for the next update.
    fn next_command(&mut self, parent: Handle, round: &Round) -> Option<TimedCommand> {
        let place = self.place_of(parent)?;
        let next = &self.effects[parent.effect()].instances[place].children.commands.front()?.command;
        if let ChildAction::Play { effect, .. } = &next.action
            && self.must_wait_to_load(effect, round.start)
        {
            return None;
        }
        self.find(parent)?.children.commands.pop_front()
    }

    fn play_child(
        &mut self,
        parent: Handle,
        name: &Arc<str>,
        timed: TimedCommand,
        parent_state: &ParentState,
        round: &mut Round,
    ) {
        let effect = match self.admit_child(parent, name, round) {
            Ok(effect) => effect,
            Err(refusal) => return self.blame(parent, &timed.command, *refusal),
        };
        self.check_params(parent, effect, &timed.command);
        let (Some(number), Some(instance)) = (timed.command.child, self.find(parent)) else { return };
        let (seed, event_handle, age) =
            (derive(instance.seed, &number.to_le_bytes()), instance.event_handle, instance.time - timed.time);
        let duration = self.effects[effect].compiled.as_ref().and_then(|compiled| compiled.script.declaration.duration);
        if let (ChildAction::Play { delay, .. }, Some(duration)) = (&timed.command.action, duration)
            && age > delay + duration + LONG_GONE
        {
            return;
        }
        match self.start(effect, seed) {
            Err(error) => self.blame(
                parent,
                &timed.command,
                Diagnostic::warning("", &format!("{error}, so `{name}` is not played")),
            ),
            Ok(handle) => {
                round.add(event_handle);
                self.find(parent).into_iter().for_each(|parent| parent.children.handles.push((number, handle)));
                if let Some(child) = self.find(handle) {
                    child.event_handle = event_handle;
                    child.become_child(round.depth, parent_state, timed);
                }
            }
        }
    }

    /// Returns the effect's place in the list.
    fn admit_child(&mut self, parent: Handle, name: &str, round: &Round) -> Result<usize, Box<Diagnostic>> {
        let (player, limit) = (&self.effects[parent.effect()].name, self.services.limits.instances);
        let refuse =
            |why: String| Err(Box::new(Diagnostic::warning("", &format!("`{player}` cannot play `{name}`: {why}"))));
        if round.depth > MAX_DEPTH {
            return refuse(format!("effects may play each other at most {MAX_DEPTH} deep"));
        }
        if !round.has_room(self.peek(parent).map_or(parent, |parent| parent.event_handle), limit as usize) {
            return refuse(format!("children may take half of the `instances` limit of {limit}"));
        }
        let effect = self.effect_index(name).map_err(|error| Diagnostic::error("", &error.to_string()))?;
        if self.effects[effect].compiled.is_none() {
            return Err(Box::new(Diagnostic::error("", &format!("`{name}` does not load, so it is not played"))));
        }
        Ok(effect)
    }

    fn send_command(&mut self, parent: Handle, timed: TimedCommand) {
        let Some(children) = self.find(parent).map(|parent| &parent.children.handles) else { return };
        let chosen = match timed.command.child {
            None => children.clone(),
            Some(number) => children
                .binary_search_by_key(&number, |child| child.0)
                .map(|place| children[place])
                .into_iter()
                .collect(),
        };
        for (_, child) in chosen {
            self.check_params(parent, child.effect(), &timed.command);
            self.find(child).into_iter().for_each(|child| child.receive(timed.clone()));
        }
    }

    /// One that is wrong takes its default.
    fn check_params(&mut self, parent: Handle, effect: usize, command: &ChildCommand) {
        let effect = &self.effects[effect];
        let Some(compiled) = &effect.compiled else { return };
        let error = command.child_controls.params.iter().find_map(|(name, value)| {
            param::find(compiled.script.declaration.params.iter(), &effect.name, name)
                .and_then(|param| param.encode(value))
                .err()
        });
        if let Some(why) = error {
            self.blame(parent, command, Diagnostic::error("", &why));
        }
    }

    fn blame(&mut self, parent: Handle, command: &ChildCommand, diagnostic: Diagnostic) {
        let effect = &mut self.effects[parent.effect()];
        if let Some(compiled) = &effect.compiled {
            effect.errors.problems.report(compiled.script.blame(command, diagnostic), &mut self.services.log);
        }
    }
}
