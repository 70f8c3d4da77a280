//! Instances that nobody sees and that nothing depends on. They cost an update nothing, and one skip when they wake.

use glam::DVec3;

use super::Instance;
use super::culling::{Lookout, Reach};
use crate::engine::budget::particles::Account;
use crate::engine::controls::Handle;

struct Sleeper {
    /// Copied out of the instance, so that a frame runs through little memory. The group is 0 if it is hidden.
    handle: Handle,
    group: u32,
    reach: Option<Reach>,
    /// The engine's time when it was last advanced.
    since: f64,
    instance: Box<Instance>,
}

impl Sleeper {
    fn wake(self, now: f64) -> Instance {
        let mut instance = *self.instance;
        instance.owed_skip += (now - self.since) * instance.controls.speed;
        instance.unseen = 0.0;
        instance
    }
}

/// Those of one effect.
#[derive(Default)]
pub(crate) struct Sleepers {
    /// In order of handle.
    list: Vec<Sleeper>,
    /// Their particles still count against the limit.
    pub account: Account,
    /// Seconds of the wind's history that they will need.
    pub drifting: f64,
}

impl Sleepers {
    pub(crate) fn len(&self) -> usize {
        self.list.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Instance> {
        self.list.iter().map(|sleeper| &*sleeper.instance)
    }

    fn find(&self, handle: Handle) -> Option<&Sleeper> {
        self.list.binary_search_by_key(&handle, |sleeper| sleeper.handle).ok().map(|place| &self.list[place])
    }

    pub(crate) fn get(&self, handle: Handle) -> Option<&Instance> {
        self.find(handle).map(|sleeper| &*sleeper.instance)
    }

    /// Its own seconds that it has slept through.
    pub(crate) fn slept(&self, handle: Handle, now: f64) -> f64 {
        self.find(handle).map_or(0.0, |sleeper| (now - sleeper.since) * sleeper.instance.controls.speed)
    }

    pub(crate) fn extend(&mut self, drowsy: impl Iterator<Item = (Option<Reach>, Instance)>, now: f64) {
        for (reach, instance) in drowsy {
            self.account.add(instance.account());
            self.drifting = self.drifting.max(instance.drifting());
            let (handle, group) =
                (instance.handle, if instance.controls.is_hidden { 0 } else { instance.controls.group });
            self.list.push(Sleeper { handle, group, reach, since: now, instance: Box::new(instance) });
        }
        self.list.sort_by_key(|sleeper| sleeper.handle);
    }

    pub(crate) fn wake(&mut self, handle: Handle, now: f64) -> Vec<Instance> {
        let place = self.list.binary_search_by_key(&handle, |sleeper| sleeper.handle);
        let woken = place.ok().map(|place| self.list.remove(place).wake(now)).into_iter().collect();
        self.see_off(woken)
    }

    pub(crate) fn wake_seen(&mut self, lookout: &Lookout, now: f64) -> Vec<Instance> {
        let is_seen = |sleeper: &mut Sleeper| sleeper.group & lookout.groups != 0 && lookout.sees(sleeper.reach);
        let woken = self.list.extract_if(.., is_seen).map(|sleeper| sleeper.wake(now)).collect();
        self.see_off(woken)
    }

    pub(crate) fn wake_all(&mut self, now: f64) -> Vec<Instance> {
        std::mem::take(self).list.into_iter().map(|sleeper| sleeper.wake(now)).collect()
    }

    fn see_off(&mut self, woken: Vec<Instance>) -> Vec<Instance> {
        woken.iter().for_each(|instance| self.account.remove(instance.account()));
        if self.list.is_empty() {
            *self = Sleepers::default();
        }
        woken
    }

    pub(crate) fn shift(&mut self, by: DVec3) {
        for sleeper in &mut self.list {
            sleeper.instance.shift(by);
            sleeper.reach.iter_mut().for_each(|reach| reach.centre += by);
        }
    }
}
