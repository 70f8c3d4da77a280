//! Gets effects ready before they are played. A spare engine rehearses them, to find the children, textures and
//! shaders that they use, and hands over what it has loaded.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use super::Effect;
use crate::clock::Moment;
use crate::engine::{Engine, Handle};
use crate::error::Error;
use crate::frame::Repertoire;
use crate::limits::Limits;
use crate::script::Sort;
use crate::view::{Map, View};

/// A rehearsal lasts so many steps, of so many seconds each.
const STEPS: u32 = 40;
const STEP: f64 = 0.1;
/// It is then played again for each signal, for this many.
const SIGNAL_STEPS: u32 = 2;
/// Particles are not what it is after.
const QUALITY: f32 = 0.05;

/// The slow part of [`Engine::preload`], for another thread.
///
/// ```
/// # use mizzle::{Engine, Limits, Pack};
/// # let mut engine = Engine::new(Pack::builtin(), Limits::default());
/// let mut preload = engine.start_preload("fireball")?;
/// let worker = std::thread::spawn(move || {
///     preload.run();
///     preload
/// });
/// // The game goes on, and then:
/// # if let Ok(preload) = worker.join() {
/// engine.finish_preload(preload);
/// # }
/// # Ok::<(), mizzle::Error>(())
/// ```
pub struct Preload {
    name: String,
    limits: Limits,
    pack: Option<crate::pack::Pack>,
    rehearsed: Option<(Engine, Repertoire)>,
}

impl Preload {
    /// Reads, traces and rehearses. It calls the pack's [`Files`](crate::Files), one thread at a time.
    pub fn run(&mut self) {
        if let Some(pack) = self.pack.take() {
            let mut understudy = Engine::new(pack, self.limits.clone());
            let repertoire = understudy.rehearse(&self.name);
            self.rehearsed = Some((understudy, repertoire));
        }
    }
}

impl std::fmt::Debug for Preload {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Preload").field(&self.name).finish()
    }
}

/// What the host has asked to keep.
#[derive(Default)]
pub(crate) struct Preloaded {
    /// For each name, the places of the effects that it plays, and what they draw with.
    names: BTreeMap<String, (Vec<usize>, Repertoire)>,
    pub repertoire: Arc<Repertoire>,
}

impl Engine {
    /// Loads an effect or a weather, with its textures and the effects that it plays, and keeps them until
    /// [`unload`](Engine::unload). The frames that follow have a renderer build their shaders, and count those in its
    /// `shaders_pending`.
    ///
    /// # Errors
    /// If the pack has no such name. A fault in a script is a diagnostic.
    pub fn preload(&mut self, name: &str) -> Result<(), Error> {
        self.start_preload(name).map(|preload| self.finish_preload(preload))
    }

    /// As [`preload`](Engine::preload), in steps of which only [`Preload::run`] is slow.
    ///
    /// # Errors
    /// If the pack has no such name.
    pub fn start_preload(&self, name: &str) -> Result<Preload, Error> {
        self.catalog.weather(name).ok_or_else(|| self.catalog.no_weather(name))?;
        let (name, limits) = (self.catalog.proper_name(name).into(), self.services.limits.clone());
        Ok(Preload { name, limits, pack: Some(self.services.pack.share()), rehearsed: None })
    }

    /// Takes what `preload` has loaded, and first runs it if that has not been done.
    pub fn finish_preload(&mut self, mut preload: Preload) {
        preload.run();
        let Some((mut understudy, mut repertoire)) = preload.rehearsed else { return };
        // Otherwise the files may have changed, and are read again.
        let is_current = understudy.services.pack.version == self.services.pack.version;
        if is_current {
            self.services.textures.take_over(&mut understudy.services.textures, &self.services.limits);
        }
        let mut cast = Vec::new();
        for rehearsed in understudy.effects {
            let Ok(place) = self.effect_place(&rehearsed.name) else { continue };
            let (path, effect) = (self.catalog.path_of(&rehearsed.name), &mut self.effects[place]);
            if is_current {
                effect.take_over(rehearsed, &mut self.services);
            }
            effect.is_kept = true;
            effect.refresh(path, &mut self.services);
            if let Some(loaded) = &effect.loaded {
                repertoire.recast(&loaded.source);
            }
            cast.push(place);
        }
        self.preloaded.names.insert(preload.name, (cast, repertoire));
        self.note_preloaded();
    }

    /// Undoes [`preload`](Engine::preload). The scripts and textures that nothing else needs are freed at once, or
    /// like any others once they have stopped playing.
    pub fn unload(&mut self, name: &str) {
        let Some((cast, _)) = self.preloaded.names.remove(self.catalog.proper_name(name)) else { return };
        self.note_preloaded();
        let mut textures = Vec::new();
        for place in cast {
            let effect = &mut self.effects[place];
            if !effect.is_needed() {
                textures.extend(effect.textures().cloned());
                effect.rest(&mut self.services);
                effect.release();
            }
        }
        textures
            .retain(|texture| !self.effects.iter().flat_map(Effect::textures).any(|used| Arc::ptr_eq(used, texture)));
        self.services.textures.forget(&textures);
    }

    fn note_preloaded(&mut self) {
        let Preloaded { names, repertoire } = &mut self.preloaded;
        for (place, effect) in self.effects.iter_mut().enumerate() {
            effect.is_kept = names.values().any(|(cast, _)| cast.contains(&place));
        }
        *repertoire = Arc::new(Repertoire::join(names.values().map(|(_, repertoire)| repertoire)));
    }

    fn rehearse(&mut self, name: &str) -> Repertoire {
        let (mut repertoire, start) = (Repertoire::default(), self.services.clock.now());
        self.set_quality(QUALITY);
        self.instance(Handle::WEATHER).set_target(Vec3::X * 6.0);
        self.run_through(name, STEPS, start, &mut repertoire);

        // What an effect draws may turn on the signals, so it is tried with each alone, and with all.
        let scripts = self.effects.iter().flat_map(|effect| &effect.loaded);
        let asked: Vec<_> = scripts.flat_map(|loaded| loaded.script.asked_signals()).collect();
        for feigned in asked.chunks(1).chain((asked.len() > 1).then_some(&asked[..])) {
            if self.is_overdue(start) {
                break;
            }
            self.services.feigned_signals = feigned.into();
            self.run_through(name, SIGNAL_STEPS, start, &mut repertoire);
        }

        for effect in &mut self.effects {
            let Some(loaded) = &mut effect.loaded else { continue };
            for (trace, emitter) in loaded.traces() {
                repertoire.add_trace(&loaded.source, trace, emitter.sort != Sort::Never);
            }
            effect.forget_rehearsal(&self.services);
        }
        repertoire.make_tiles();
        repertoire
    }

    /// Plays it from its start, for as many of the steps as the deadline leaves time for.
    fn run_through(&mut self, name: &str, steps: u32, start: Moment, repertoire: &mut Repertoire) {
        let view = View::of_map(Map::new(Vec3::ZERO, 32.0), [1280, 720]);
        if self.set_weather(name, 0).is_err() {
            return;
        }
        for _ in 0..steps {
            self.update(STEP);
            self.effects.iter_mut().for_each(|effect| effect.is_kept = true);
            repertoire.add_drawn(&self.frame(&view));
            if self.is_overdue(start) {
                break;
            }
        }
        self.instance(Handle::WEATHER).kill();
    }

    fn is_overdue(&self, start: Moment) -> bool {
        self.services.clock.since(start) > self.services.limits.deadline
    }
}
