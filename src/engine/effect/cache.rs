//! Loads effects as they are used, and lets go of those that have long been idle, so that memory follows what is
//! playing.

use super::Effect;
use crate::clock::Moment;
use crate::engine::Engine;
use crate::error::Error;

/// Idle effects that stay loaded, if together they are within one effect's `script_memory`.
const MAX_IDLE: usize = 64;

impl Engine {
    /// The effect's place in the list. It is loaded and up to date, if it can be.
    pub(crate) fn effect_index(&mut self, name: &str) -> Result<usize, Error> {
        let (path, index) = (self.catalog.path_of(name), self.effect_place(name)?);
        if self.effects[index].compiled.is_none() {
            self.release_unused();
        }
        self.uses += 1;
        self.effects[index].last_used = self.uses;
        self.effects[index].refresh(path, &mut self.services);
        self.limit_script_memory();
        Ok(index)
    }

    /// The same, without loading it.
    pub(crate) fn effect_place(&mut self, name: &str) -> Result<usize, Error> {
        let name = self.catalog.proper_name(name);
        if let Some(&place) = self.effect_places.get(name) {
            return Ok(place);
        }
        let effect = Effect::new(name, self.catalog.path_of(name).ok_or_else(|| self.catalog.no_effect(name))?);
        self.effect_places.insert(effect.name.clone(), self.effects.len());
        self.effects.push(effect);
        Ok(self.effects.len() - 1)
    }

    /// Whether the deadline has passed since `start`, and [`effect_index`](Self::effect_index) may have to run a script.
    pub(crate) fn must_wait_to_load(&self, name: &str, start: Moment) -> bool {
        let name = self.catalog.proper_name(name);
        let known = self.effect_places.get(name).map(|&place| &self.effects[place]);
        known.is_none_or(|effect| effect.is_stale || effect.compiled.is_none())
            && self.services.clock.since(start) > self.services.limits.deadline
    }

    /// Rests the effects that have stopped, and releases what has been idle longest.
    pub(crate) fn release_unused(&mut self) {
        let mut any_rested = false;
        for effect in &mut self.effects {
            if effect.is_playing() {
                effect.last_used = self.uses;
            }
            any_rested |= effect.rest(&mut self.services);
        }
        if any_rested {
            self.release_idle_effects();
            self.services.textures.trim(&self.services.limits);
        }
    }

    fn release_idle_effects(&mut self) {
        let mut idle: Vec<_> =
            self.effects.iter_mut().filter(|effect| effect.may_be_released() && effect.compiled.is_some()).collect();
        idle.sort_by_key(|effect| std::cmp::Reverse(effect.last_used));
        let mut memory = 0;
        for (place, effect) in idle.into_iter().enumerate() {
            memory += effect.compiled.as_ref().map_or(0, |compiled| compiled.script.memory());
            if place >= MAX_IDLE || memory > self.services.limits.script_memory {
                effect.release(&mut self.services);
            }
        }
    }
}
