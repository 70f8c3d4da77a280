//! Instances that nobody sees and that nothing depends on. They cost an update nothing, and one skip when they wake.

use std::sync::Arc;

use glam::DVec3;

use super::Instance;
use super::culling::{BoundingSphere, Culler};
use super::late_ticks::LIVELY_GAP;
use crate::engine::budget::particles::ParticleUsage;
use crate::engine::controls::Handle;

struct Dormant {
    /// Copied out of the instance, so that a frame runs through little memory. The group is 0 if it is hidden.
    handle: Handle,
    group: u32,
    bounding_sphere: Option<BoundingSphere>,
    /// Where its sound is, and its gain at a metre. It is infinite for one that is everywhere, or for several.
    sound: Option<(DVec3, f64)>,
    is_heard: bool,
    /// The engine's time when it was last advanced.
    since: f64,
    /// `None` once it has been taken out.
    instance: Option<Box<Instance>>,
}

impl Dormant {
    /// Has the instance owe the time that it has slept.
    fn settle(&mut self, now: f64) -> Option<&mut Instance> {
        let (instance, slept) = (self.instance.as_deref_mut()?, now - std::mem::replace(&mut self.since, now));
        instance.owed_skip += slept * instance.controls.speed;
        instance.late_ticks.is_waking = instance.owed_skip > 0.0;
        instance.delay_wind(slept);
        Some(instance)
    }

    fn wake(&mut self, now: f64) -> Option<Instance> {
        self.settle(now)?.unseen = 0.0;
        self.instance.take().map(|instance| *instance)
    }
}

fn sound_of(instance: &Instance) -> Option<(DVec3, f64)> {
    let origin = instance.controls.origin;
    match &instance.voices.list[..] {
        [] => None,
        [voice] if let Some(pos) = voice.pos(origin) => Some((pos, voice.volume * voice.range)),
        _ => Some((origin, f64::INFINITY)),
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
    /// Of the signals that any of them holds.
    pub signal_names: Vec<Arc<str>>,
    /// The place of the last that was stirred in its turn.
    turn: usize,
}

impl DormantInstances {
    pub(crate) fn len(&self) -> usize {
        self.list.len() - self.gaps
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Instance> {
        self.list.iter().filter_map(|sleeper| sleeper.instance.as_deref())
    }

    /// Each with its own seconds that it has slept through.
    pub(crate) fn with_slept(&self, now: f64) -> impl Iterator<Item = (&Instance, f64)> {
        let sleepers = self.list.iter().filter_map(|sleeper| Some((sleeper.instance.as_deref()?, sleeper.since)));
        sleepers.map(move |(instance, since)| (instance, (now - since) * instance.controls.speed))
    }

    /// Gives `hear` a sound's place and its gain at a metre, and the instance with the seconds that it has slept. It
    /// returns whether the sound is among the loudest.
    pub(crate) fn listen(&mut self, now: f64, mut hear: impl FnMut((DVec3, f64), &Instance, f64) -> bool) {
        for sleeper in &mut self.list {
            if let (Some(sound), Some(instance)) = (sleeper.sound, &sleeper.instance) {
                sleeper.is_heard = hear(sound, instance, now - sleeper.since);
            }
        }
    }

    /// Has `advance` bring up to date those that are heard, and one other in turn, whose sound may have grown louder.
    /// Returns those for which it answers that they must wake.
    pub(crate) fn stir(&mut self, now: f64, mut advance: impl FnMut(&mut Instance) -> bool) -> Vec<Instance> {
        self.turn = (self.turn + 1) % self.list.len().max(1);
        let mut woken = Vec::new();
        for (place, sleeper) in self.list.iter_mut().enumerate() {
            let is_due = sleeper.is_heard || (place == self.turn && sleeper.sound.is_some());
            if is_due
                && now - sleeper.since >= LIVELY_GAP
                && let Some(instance) = sleeper.settle(now)
            {
                self.particle_usage.remove(instance.particle_usage());
                if advance(instance) {
                    woken.extend(sleeper.wake(now));
                    self.gaps += 1;
                } else {
                    self.particle_usage.add(instance.particle_usage());
                    sleeper.sound = sound_of(instance);
                }
            }
        }
        woken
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
            for name in instance.signal_names() {
                self.signal_names.extend((!self.signal_names.contains(name)).then(|| name.clone()));
            }
            let (sound, instance) = (sound_of(&instance), Some(Box::new(instance)));
            self.list.push(Dormant { handle, group, bounding_sphere, sound, is_heard: false, since: now, instance });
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
            sleeper.sound.iter_mut().for_each(|sound| sound.0 += by);
            sleeper.bounding_sphere.iter_mut().for_each(|bounding_sphere| bounding_sphere.centre += by);
        }
    }
}
