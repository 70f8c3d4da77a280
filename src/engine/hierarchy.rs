//! Starts the children that scripts ask for, passes their parents' orders down, and lets parents go after them.

pub(super) mod control_group;

use std::sync::Arc;

use super::Engine;
use super::controls::Handle;
use super::effect::DEEPEST;
use super::instance::{Given, Instance, Lead};
use crate::clock::Moment;
use crate::diagnostic::Diagnostic;
use crate::formula::random::derive;
use crate::param;
use crate::script::{Bidding, Order};

/// Seconds past its duration after which a child that a skip has passed over is taken to be gone.
const LONG_GONE: f64 = 60.0;

/// One handing down.
struct Round {
    /// Of the children.
    depth: usize,
    start: Moment,
    /// How many instances are children.
    children: usize,
}

impl Engine {
    fn parents(&self, depth: usize) -> Vec<Handle> {
        let instances = self.effects.iter().flat_map(|effect| &effect.instances);
        instances
            .filter(|instance| !instance.brood.is_empty() && instance.depth() == depth)
            .map(|instance| instance.handle)
            .collect()
    }

    /// From the instances that have so many ancestors, after their stride. Returns whether any of them is a parent.
    pub(crate) fn hand_down(&mut self, depth: usize, start: Moment) -> bool {
        let parents = self.parents(depth);
        if parents.is_empty() {
            return false;
        }
        let children =
            self.effects.iter().flat_map(|effect| &effect.instances).filter(|instance| instance.depth() > 0).count();
        let mut round = Round { depth: depth + 1, start, children };
        for parent in parents {
            let Some(lead) = self.lead_children(parent, false) else { continue };
            while let Some(given) = self.next_order(parent, &round) {
                match given.order.bidding.clone() {
                    Bidding::Play { effect, .. } => self.play_child(parent, &effect, given, &lead, &mut round),
                    _ => self.pass_order(parent, given),
                }
            }
        }
        true
    }

    /// Between updates, the host may have moved a parent, or faded it.
    pub(crate) fn lead_all_children(&mut self) {
        for depth in 0..DEEPEST {
            let parents = self.parents(depth);
            if parents.is_empty() {
                return;
            }
            parents.into_iter().for_each(|parent| _ = self.lead_children(parent, true));
        }
    }

    /// Forgets the children that have ended, and ends the parents that waited for them, from `deepest` up.
    pub(crate) fn let_parents_go(&mut self, deepest: usize) {
        for depth in (0..=deepest).rev() {
            for parent in self.parents(depth) {
                let mut children =
                    self.find(parent).map(|parent| std::mem::take(&mut parent.brood.children)).unwrap_or_default();
                children.retain(|&(_, child)| self.place_of(child).is_some());
                self.find(parent).into_iter().for_each(|parent| parent.brood.children = std::mem::take(&mut children));
            }
            let is_done = |instance: &Instance| instance.is_played_out && instance.brood.is_empty();
            self.effects.iter_mut().for_each(|effect| effect.instances.retain(|instance| !is_done(instance)));
        }
    }

    fn lead_children(&mut self, parent: Handle, is_between_updates: bool) -> Option<Lead> {
        let tick = self.effects[parent.effect()].loaded.as_ref()?.script.declaration.tick;
        let instance = self.find(parent)?;
        let lead = instance.lead(tick, is_between_updates);
        for (_, child) in instance.brood.children.clone() {
            self.find(child).into_iter().for_each(|child| child.follow(&lead, is_between_updates));
        }
        Some(lead)
    }

    /// A play may have to load a script, so those that there is no time for wait for the next update.
    fn next_order(&mut self, parent: Handle, round: &Round) -> Option<Given> {
        let is_late = self.services.clock.since(round.start) > self.services.limits.deadline;
        let place = self.place_of(parent)?;
        let next = &self.effects[parent.effect()].instances[place].brood.orders.front()?.order;
        if let (Bidding::Play { effect, .. }, true) = (&next.bidding, is_late)
            && self.would_load(effect)
        {
            return None;
        }
        self.find(parent)?.brood.orders.pop_front()
    }

    fn play_child(&mut self, parent: Handle, name: &Arc<str>, given: Given, lead: &Lead, round: &mut Round) {
        let effect = match self.admit_child(parent, name, round) {
            Ok(effect) => effect,
            Err(refusal) => return self.blame(parent, &given.order, *refusal),
        };
        self.check_params(parent, effect, &given.order);
        let (Some(number), Some(instance)) = (given.order.child, self.find(parent)) else { return };
        let (seed, speaker, age) =
            (derive(instance.seed, &number.to_le_bytes()), instance.speaker, instance.time - given.time);
        let duration = self.effects[effect].loaded.as_ref().and_then(|loaded| loaded.script.declaration.duration);
        if let (Bidding::Play { delay, .. }, Some(duration)) = (&given.order.bidding, duration)
            && age > delay + duration + LONG_GONE
        {
            return;
        }
        match self.start(effect, seed) {
            Err(error) => self.blame(
                parent,
                &given.order,
                Diagnostic::warning("", &format!("{error}, so `{name}` is not played")),
            ),
            Ok(handle) => {
                round.children += 1;
                self.find(parent).into_iter().for_each(|parent| parent.brood.children.push((number, handle)));
                if let Some(child) = self.find(handle) {
                    child.speaker = speaker;
                    child.become_child(round.depth, lead, given);
                }
            }
        }
    }

    /// Returns the effect's place in the list.
    fn admit_child(&mut self, parent: Handle, name: &str, round: &Round) -> Result<usize, Box<Diagnostic>> {
        let (player, limit) = (&self.effects[parent.effect()].name, self.services.limits.instances);
        let refuse =
            |why: String| Err(Box::new(Diagnostic::warning("", &format!("`{player}` cannot play `{name}`: {why}"))));
        if round.depth > DEEPEST {
            return refuse(format!("effects may play each other at most {DEEPEST} deep"));
        }
        // The rest is kept for the host.
        if round.children >= limit as usize / 2 {
            return refuse(format!("children may take half of the `instances` limit of {limit}"));
        }
        let effect = self.effect_index(name).map_err(|error| Diagnostic::error("", &error.to_string()))?;
        if self.effects[effect].loaded.is_none() {
            return Err(Box::new(Diagnostic::error("", &format!("`{name}` does not load, so it is not played"))));
        }
        Ok(effect)
    }

    fn pass_order(&mut self, parent: Handle, given: Given) {
        let Some(children) = self.find(parent).map(|parent| &parent.brood.children) else { return };
        let chosen = match given.order.child {
            None => children.clone(),
            Some(number) => children
                .binary_search_by_key(&number, |child| child.0)
                .map(|place| children[place])
                .into_iter()
                .collect(),
        };
        for (_, child) in chosen {
            self.check_params(parent, child.effect(), &given.order);
            self.find(child).into_iter().for_each(|child| child.hear(given.clone()));
        }
    }

    /// One that is wrong takes its default.
    fn check_params(&mut self, parent: Handle, effect: usize, order: &Order) {
        let effect = &self.effects[effect];
        let Some(loaded) = &effect.loaded else { return };
        let fault = order.steering.params.iter().find_map(|(name, value)| {
            param::find(loaded.script.declaration.params.iter(), &effect.name, name)
                .and_then(|param| param.encode(value))
                .err()
        });
        if let Some(why) = fault {
            self.blame(parent, order, Diagnostic::error("", &why));
        }
    }

    fn blame(&mut self, parent: Handle, order: &Order, diagnostic: Diagnostic) {
        let effect = &mut self.effects[parent.effect()];
        if let Some(loaded) = &effect.loaded {
            effect.health.problems.report(loaded.script.blame(order, diagnostic), &mut self.services.log);
        }
    }
}
