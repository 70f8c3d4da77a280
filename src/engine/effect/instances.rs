//! An effect's lists of instances. Killing or waking one leaves a gap, so that doing it to many takes linear time.

use std::time::Duration;

use glam::DVec3;

use super::Effect;
use crate::engine::controls::Handle;
use crate::engine::instance::dormant::DormantInstances;
use crate::engine::instance::{Instance, TimeStep};
use crate::engine::services::Services;
use crate::script::Use;

impl Effect {
    pub(crate) fn instance_count(&self) -> usize {
        self.instances.len() - self.killed + self.roused.len() + self.dormant.len()
    }

    /// Asleep or awake.
    pub(crate) fn all_instances(&self) -> impl Iterator<Item = &Instance> {
        self.instances
            .iter()
            .filter(|instance| !instance.is_finished)
            .chain(self.roused.values())
            .chain(self.dormant.iter())
    }

    /// Among those that are awake.
    pub(crate) fn place_of(&self, handle: Handle) -> Option<usize> {
        let place = self.instances.binary_search_by_key(&handle, |instance| instance.handle).ok();
        place.filter(|&place| !self.instances[place].is_finished)
    }

    pub(crate) fn peek(&self, handle: Handle) -> Option<&Instance> {
        let awake = self.place_of(handle).map(|place| &self.instances[place]);
        awake.or_else(|| self.roused.get(&handle)).or_else(|| self.dormant.get(handle))
    }

    /// Wakes it, if it is dormant.
    pub(crate) fn find(&mut self, handle: Handle, services: &mut Services) -> Option<&mut Instance> {
        if let Some(place) = self.place_of(handle) {
            return Some(&mut self.instances[place]);
        }
        if let Some(mut instance) = self.dormant.take(handle, services.time) {
            self.catch_up(std::slice::from_mut(&mut instance), services);
            self.roused.insert(handle, instance);
        }
        self.roused.get_mut(&handle)
    }

    /// Returns its children.
    pub(crate) fn kill(&mut self, handle: Handle) -> Vec<(u64, Handle)> {
        let Some(place) = self.place_of(handle) else {
            self.roused.remove(&handle);
            self.dormant.take(handle, 0.0);
            return Vec::new();
        };
        let killed = std::mem::replace(&mut self.instances[place], Instance::new(handle, 0));
        self.instances[place].is_finished = true;
        self.killed += 1;
        killed.children.handles
    }

    pub(crate) fn kill_all(&mut self) {
        (self.instances, self.roused, self.dormant, self.killed) = Default::default();
    }

    /// Closes the gaps.
    pub(crate) fn tidy(&mut self) {
        if std::mem::take(&mut self.killed) > 0 {
            self.instances.retain(|instance| !instance.is_finished);
        }
        if !self.roused.is_empty() {
            self.instances.extend(std::mem::take(&mut self.roused).into_values());
            self.instances.sort_by_key(|instance| instance.handle);
        }
        self.dormant.tidy();
    }

    /// Call it at the end of an update.
    pub(crate) fn put_to_sleep(&mut self, now: f64) {
        let Some(script) = self.compiled.as_ref().map(|compiled| &compiled.script) else { return };
        let declaration = &script.declaration;
        if !script.needs_ticks()
            && self.instances.iter().any(|instance| instance.may_sleep(declaration))
            && script.uses().past != Use::Yes
        {
            let unseen = self.instances.extract_if(.., |instance| instance.may_sleep(declaration));
            self.dormant.extend(unseen.map(|instance| (instance.bounding_sphere(declaration), instance)), now);
        }
    }

    /// Brings those that `choose` takes out up to date.
    pub(crate) fn wake(
        &mut self,
        choose: impl FnOnce(&mut DormantInstances, f64) -> Vec<Instance>,
        services: &mut Services,
    ) {
        self.tidy();
        let mut woken = choose(&mut self.dormant, services.time);
        if !woken.is_empty() {
            self.catch_up(&mut woken, services);
            self.instances.append(&mut woken);
            self.instances.sort_by_key(|instance| instance.handle);
        }
    }

    fn catch_up(&mut self, woken: &mut [Instance], services: &mut Services) {
        services.particle_budget.own = self.particle_usage;
        self.with_context(Duration::MAX, services, |_, cx| {
            woken.iter_mut().for_each(|instance| instance.advance(TimeStep::STILL, cx));
            cx.report_shortfalls();
        });
        self.particle_usage = services.particle_budget.own;
    }

    /// Call it before the services' own shift changes.
    pub(crate) fn shift(&mut self, by: DVec3, services: &mut Services) {
        self.tidy();
        let mut dormant = std::mem::take(&mut self.dormant);
        if self.is_playing() || dormant.len() > 0 {
            self.with_context(services.limits.deadline, services, |instances, cx| {
                for (place, instance) in instances.iter_mut().chain(dormant.iter_mut()).enumerate() {
                    instance.shift_stored(by, place, cx);
                }
            });
        }
        self.instances.iter_mut().for_each(|instance| instance.shift(by));
        dormant.shift(by);
        self.dormant = dormant;
    }
}
