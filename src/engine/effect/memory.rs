//! Holds all scripts together to the `total_script_memory` limit. The one that holds most gives way.

use super::{Effect, LITTLE_MEMORY};
use crate::diagnostic::Diagnostic;
use crate::engine::Engine;
use crate::engine::context::compiled::Compiled;
use crate::engine::context::errors::ErrorState;
use crate::engine::services::Services;

fn over_limit(path: &str, services: &Services) -> Diagnostic {
    let limit = services.limits.total_script_memory >> 20;
    let message =
        format!("all scripts together are over the `total_script_memory` limit of {limit} MiB, so this one is stopped");
    Diagnostic::error(path, &message).hint("look for a large table or string".to_owned())
}

/// Stops an effect that grows while the total is far over the limit, since one update can run a great many of them.
pub(super) fn check_growth(compiled: &Compiled, before: usize, errors: &mut ErrorState, services: &mut Services) {
    let is_far_over =
        services.script_memory > services.limits.total_script_memory.saturating_add(services.limits.script_memory);
    if is_far_over && compiled.script.memory() > before + LITTLE_MEMORY {
        errors.problems.report(over_limit(compiled.script.path(), services), &mut services.log);
        errors.halt();
    }
}

impl Effect {
    pub(super) fn count_memory(&mut self, services: &mut Services) {
        let memory = self.compiled.as_ref().map_or(0, |compiled| compiled.script.memory());
        services.script_memory =
            (services.script_memory + memory).saturating_sub(std::mem::replace(&mut self.memory, memory));
    }
}

impl Engine {
    pub(crate) fn limit_script_memory(&mut self) {
        let is_over = |services: &Services| services.script_memory > services.limits.total_script_memory;
        if !is_over(&self.services) {
            return;
        }
        let mut order: Vec<usize> = (0..self.effects.len()).filter(|&place| self.effects[place].memory > 0).collect();
        order.sort_by_key(|&place| std::cmp::Reverse(self.effects[place].memory));
        for &place in &order {
            let effect = &mut self.effects[place];
            if is_over(&self.services) && effect.memory > LITTLE_MEMORY {
                effect.compiled.iter().for_each(|compiled| compiled.script.collect_garbage());
                effect.count_memory(&mut self.services);
            }
        }
        // What is idle can be loaded again, so it goes first.
        order.sort_by_key(|&place| {
            (!self.effects[place].may_be_released(), std::cmp::Reverse(self.effects[place].memory))
        });
        for place in order {
            if is_over(&self.services) {
                self.evict(place);
            }
        }
        self.effects.iter_mut().for_each(Effect::tidy);
    }

    fn evict(&mut self, place: usize) {
        let effect = &mut self.effects[place];
        if !effect.may_be_released() {
            let error = over_limit(&effect.path, &self.services);
            self.services.log.push(error.clone());
            effect.load_error = Some(error);
        }
        let handles: Vec<_> = effect.all_instances().map(|instance| instance.handle).collect();
        handles.into_iter().for_each(|handle| self.remove(handle));
        self.effects[place].release(&mut self.services);
    }
}
