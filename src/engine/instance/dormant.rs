//! Instances that nobody sees and that nothing depends on. They cost an update nothing, and one skip when they wake.

use glam::DVec3;

use super::Instance;
use super::culling::{BoundingSphere, Culler};
use crate::engine::budget::particles::ParticleUsage;
use crate::engine::controls::Handle;

struct Dormant {
    /// Copied out of the instance, so that a frame runs through little memory. The group is 0 if it is hidden.
    handle: Handle,
    group: u32,
    bounding_sphere: Option<BoundingSphere>,
    /// The engine's time when it was last advanced.
    since: f64,
    /// `None` once it has been taken out.
    instance: Option<Box<Instance>>,
}

impl Dormant {
    fn wake(&mut self, now: f64) -> Option<Instance> {
        let mut instance = *self.instance.take()?;
        instance.owed_skip += (now - self.since) * instance.controls.speed;
        instance.delay_wind(now - self.since);
        instance.unseen = 0.0;
        Some(instance)
    }
}

/// Those of one effect.
#[derive(Default)]
pub(crate) struct DormantInstances {
    /// In order of handle.
    list: Vec<Dormant>,
    /// How many have been taken out of it.
    gaps: usize,
    /// Their particles still count against the limit.
    pub particle_usage: ParticleUsage,
    /// Seconds of the wind's history that they will need.
    pub drifting: f64,
}

impl DormantInstances {
    pub(crate) fn len(&self) -> usize {
        self.list.len() - self.gaps
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Instance> {
        self.list.iter().filter_map(|sleeper| sleeper.instance.as_deref())
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Instance> {
        self.list.iter_mut().filter_map(|sleeper| sleeper.instance.as_deref_mut())
    }

    fn find(&self, handle: Handle) -> Option<&Dormant> {
        self.list.binary_search_by_key(&handle, |sleeper| sleeper.handle).ok().map(|place| &self.list[place])
    }

    pub(crate) fn get(&self, handle: Handle) -> Option<&Instance> {
        self.find(handle)?.instance.as_deref()
    }

    /// Its own seconds that it has slept through.
    pub(crate) fn slept(&self, handle: Handle, now: f64) -> f64 {
        self.find(handle)
            .zip(self.get(handle))
            .map_or(0.0, |(sleeper, instance)| (now - sleeper.since) * instance.controls.speed)
    }

    pub(crate) fn extend(&mut self, unseen: impl Iterator<Item = (Option<BoundingSphere>, Instance)>, now: f64) {
        for (bounding_sphere, instance) in unseen {
            self.particle_usage.add(instance.particle_usage());
            self.drifting = self.drifting.max(instance.drifting());
            let (handle, group) =
                (instance.handle, if instance.controls.is_hidden { 0 } else { instance.controls.group });
            self.list.push(Dormant { handle, group, bounding_sphere, since: now, instance: Some(Box::new(instance)) });
        }
        self.list.sort_by_key(|sleeper| sleeper.handle);
    }

    /// It leaves a gap, until the list is tidied.
    pub(crate) fn take(&mut self, handle: Handle, now: f64) -> Option<Instance> {
        let place = self.list.binary_search_by_key(&handle, |sleeper| sleeper.handle).ok()?;
        let instance = self.list[place].wake(now)?;
        self.gaps += 1;
        self.particle_usage.remove(instance.particle_usage());
        Some(instance)
    }

    pub(crate) fn tidy(&mut self) {
        if std::mem::take(&mut self.gaps) > 0 {
            self.list.retain(|sleeper| sleeper.instance.is_some());
            self.note_woken(Vec::new());
        }
    }

    pub(crate) fn wake_seen(&mut self, culler: &Culler, now: f64) -> Vec<Instance> {
        let is_seen =
            |sleeper: &mut Dormant| sleeper.group & culler.groups != 0 && culler.sees(sleeper.bounding_sphere);
        let woken = self.list.extract_if(.., is_seen).filter_map(|mut sleeper| sleeper.wake(now)).collect();
        self.note_woken(woken)
    }

    pub(crate) fn wake_all(&mut self, now: f64) -> Vec<Instance> {
        std::mem::take(self).list.into_iter().filter_map(|mut sleeper| sleeper.wake(now)).collect()
    }

    fn note_woken(&mut self, woken: Vec<Instance>) -> Vec<Instance> {
        woken.iter().for_each(|instance| self.particle_usage.remove(instance.particle_usage()));
        if self.list.is_empty() {
            *self = DormantInstances::default();
        }
        woken
    }

    pub(crate) fn shift(&mut self, by: DVec3) {
        for sleeper in &mut self.list {
            sleeper.instance.iter_mut().for_each(|instance| instance.shift(by));
            sleeper.bounding_sphere.iter_mut().for_each(|bounding_sphere| bounding_sphere.centre += by);
        }
    }
}
