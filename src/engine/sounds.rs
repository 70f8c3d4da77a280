//! Gathers the instances' voices into the list of what should be sounding.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::Engine;
use super::instance::Instance;
use super::services::{LastSound, Services};
use crate::diagnostic::Diagnostic;
use crate::prefetch::prefetch;
use crate::sound::Sound;
use crate::sound::voice::Voice;
use crate::space::Space;
use crate::view::Viewpoint;

/// Of amplitude: 66 dB down.
const FAINTEST: f32 = 5e-4;
/// Instances.
const AHEAD: usize = 4;
const MAX_LAST_SOUNDS: usize = 1024;
/// Seconds for which the sound of an instance that has ended waits for its file.
const MAX_WAIT: f64 = 10.0;

#[derive(Default)]
pub(super) struct SoundState {
    list: Vec<Sound>,
    /// Where it is, less any shift of the origin, and its right.
    listener: (DVec3, Vec3),
    has_own_listener: bool,
}

/// A voice's instance, or what stands for that.
struct Player {
    time: f64,
    origin: DVec3,
    opacity: f64,
    /// For a sound that is everywhere: how much of the weather at the player is its zone's.
    presence: f64,
    /// For a loop, which would otherwise go on until the instance is gone.
    ending: f64,
    speed: f64,
}

impl Engine {
    /// Turns [`sounds`](Engine::sounds) on or off. At first they are off, and no sound file is read.
    pub fn set_sound(&mut self, on: bool) {
        self.services.has_sound = on;
        if !on {
            self.sound.list.clear();
            self.services.last_sounds.clear();
        }
    }

    /// What should be sounding as of the last update: the loudest, up to [`Limits::voices`](crate::Limits::voices).
    pub fn sounds(&self) -> &[Sound] {
        &self.sound.list
    }

    /// Says where sounds are heard from, and which way the listener's right is. Until it is called, that is the camera of
    /// the last frame, or its focus if it is far from that.
    pub fn set_listener(&mut self, pos: impl Into<[f32; 3]>, right: impl Into<[f32; 3]>) {
        let listener = self.space.to_script(pos).zip(self.space.to_script(right));
        if let Some((pos, right)) = self.usable("the listener is not finite", listener) {
            self.sound.listener = (pos - self.services.shift, right.normalize_or_zero().as_vec3());
            self.sound.has_own_listener = true;
        }
    }

    pub(super) fn note_listener(&mut self, view: &Viewpoint, has_focus: bool) {
        /// Metres. A camera that looks down on the action hears it from this far off.
        const FURTHEST: f32 = 8.0;
        if !self.sound.has_own_listener && self.views.keys().all(|&other| other >= view.id) {
            let is_remote = has_focus || view.rays.is_parallel();
            let pos =
                if is_remote { view.focus + (view.eye - view.focus).clamp_length_max(FURTHEST) } else { view.eye };
            self.sound.listener = (pos.as_dvec3() - self.services.shift, view.right);
        }
    }

    pub(super) fn gather_sounds(&mut self) {
        if !self.services.has_sound {
            return;
        }
        let (services, SoundState { list, listener, .. }) = (&mut self.services, &mut self.sound);
        let most = services.limits.voices as usize;
        let quietest = list.last().filter(|_| list.len() >= most).map_or(FAINTEST, |last| last.gain);
        list.clear();
        let (pos, right) = (listener.0 + services.shift, listener.1);
        let mut hearing = Hearing { pos, right, space: self.space, list, most, least: FAINTEST, problems: Vec::new() };
        for effect in self.effects.iter_mut().filter(|effect| effect.is_playing()) {
            for place in 0..effect.instances.len() {
                effect.instances.get(place + AHEAD).into_iter().for_each(|next| prefetch(&next.voices.list));
                let instance = &mut effect.instances[place];
                instance.late_ticks.is_heard = hearing.add_instance(instance, 0.0, services) >= quietest;
            }
            effect.dormant.listen(services.time, |(pos, gain), instance, slept| {
                gain * gain >= f64::from(hearing.least).powi(2) * pos.distance_squared(hearing.pos)
                    && hearing.add_instance(instance, slept, services) >= quietest
            });
            for (path, (message, hint)) in hearing.problems.drain(..) {
                let place = effect
                    .compiled
                    .as_ref()
                    .map_or(Diagnostic::error("", ""), |compiled| compiled.script.place_of_sound(&path));
                effect.asset_problems.report(place.saying(&message).hint(hint), &mut services.log);
            }
        }
        let mut last_sounds = std::mem::take(&mut services.last_sounds);
        last_sounds.drain(..last_sounds.len().saturating_sub(MAX_LAST_SOUNDS));
        last_sounds.retain_mut(|last| hearing.add_last(last, services));
        services.last_sounds = last_sounds;
        hearing.keep_loudest();
    }
}

/// Reads its file, if that is wanted and there is time. Returns what is wrong with it, and a hint.
fn load(path: &str, services: &mut Services) -> Option<(String, Option<String>)> {
    let start = services.clips.is_pending(path).then(|| services.clock.now());
    if start.is_some() && services.asset_time > services.limits.deadline {
        return None;
    }
    let error = services.clips.get(path, &services.pack, &services.limits).error.clone();
    services.asset_time += start.map(|start| services.clock.since(start)).unwrap_or_default();
    error
}

struct Hearing<'a> {
    pos: DVec3,
    right: Vec3,
    space: Space,
    list: &'a mut Vec<Sound>,
    most: usize,
    /// The gain that a sound needs to have a chance of a place in the list.
    least: f32,
    problems: Vec<Problem>,
}

/// A sound's file, what is wrong with it, and a hint.
type Problem = (Arc<str>, (String, Option<String>));

impl Hearing<'_> {
    /// It has `slept` so many of the engine's seconds. Returns the gain of its loudest sound.
    fn add_instance(&mut self, instance: &Instance, slept: f64, services: &mut Services) -> f32 {
        if instance.voices.list.is_empty() || instance.controls.is_hidden {
            return 0.0;
        }
        let ((time, origin), speed) = (instance.present(), instance.controls.speed);
        let player = Player {
            time: time + slept * speed,
            origin,
            opacity: instance.opacity(),
            presence: instance.placement.presence,
            ending: instance.signal_strength(),
            speed,
        };
        instance.voices.list.iter().map(|voice| self.add(voice, &player, services)).fold(0.0, f32::max)
    }

    /// Returns false once it is over.
    fn add_last(&mut self, last: &mut LastSound, services: &mut Services) -> bool {
        let (voice, time) = (&last.voice, services.time - last.since);
        let player = Player { time, origin: DVec3::ZERO, opacity: 1.0, presence: 1.0, ending: 1.0, speed: 1.0 };
        if last.duration.is_none() {
            load(&voice.path, services);
            last.duration = services.clips.peek(&voice.path).map(|clip| clip.duration());
        }
        self.add(voice, &player, services);
        match last.duration {
            Some(duration) => voice.played(time) < duration,
            None => services.clips.is_pending(&voice.path) && time < MAX_WAIT,
        }
    }

    /// Returns its gain, or 0 if it is not added.
    fn add(&mut self, voice: &Voice, player: &Player, services: &mut Services) -> f32 {
        if self.least > FAINTEST && self.levels(voice, player).1 < self.least {
            return 0.0;
        }
        self.problems.extend(load(&voice.path, services).map(|problem| (voice.path.clone(), problem)));
        let Some(sound) = self.hear(voice, player, services) else { return 0.0 };
        let gain = self.list.push_mut(sound).gain;
        if self.list.len() > 2 * self.most {
            self.keep_loudest();
            self.least = self.list.last().map_or(f32::INFINITY, |last| last.gain);
        }
        gain
    }

    fn keep_loudest(&mut self) {
        self.list.sort_unstable_by(|a, b| b.gain.total_cmp(&a.gain).then(a.id.cmp(&b.id)));
        self.list.truncate(self.most);
    }

    /// Its volume, its gain here, and the way to it.
    fn levels(&self, voice: &Voice, player: &Player) -> (f32, f32, Vec3) {
        let (pos, range) = (voice.pos(player.origin), voice.range as f32);
        let opacity = player.opacity * if pos.is_none() { player.presence } else { 1.0 };
        let volume = (voice.volume * opacity * if voice.is_looping { player.ending } else { 1.0 }) as f32;
        let way = pos.map_or(Vec3::ZERO, |pos| (pos - self.pos).as_vec3());
        (volume, volume * range / way.length().max(range), way)
    }

    /// `None` if it has yet to start, is over, or is too faint.
    fn hear(&self, voice: &Voice, player: &Player, services: &Services) -> Option<Sound> {
        let (clip, played) = (services.clips.peek(&voice.path)?, voice.played(player.time));
        if played < 0.0 || (played >= clip.duration() && !voice.is_looping) {
            return None;
        }
        let (pos, range) = (voice.pos(player.origin), voice.range as f32);
        let (volume, gain, way) = self.levels(voice, player);
        (gain >= FAINTEST).then(|| Sound {
            id: voice.id,
            time: played % clip.duration(),
            clip,
            pos: pos.map(|pos| self.space.to_host(pos.as_vec3())),
            range: range * self.space.units_per_metre() as f32,
            volume,
            gain,
            // What is within a couple of metres is heard by both ears.
            pan: 0.8 * way.dot(self.right) / (way.length() + 2.0),
            pitch: (voice.pitch * player.speed) as f32,
            muffle: voice.muffle as f32,
            is_looping: voice.is_looping,
        })
    }
}
