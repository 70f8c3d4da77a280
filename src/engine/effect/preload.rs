//! Gets effects ready before they are played. A spare engine plays them in a dry run, to find the children, textures and
//! shaders that they use, and hands over what it has loaded.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use super::Effect;
use crate::clock::Moment;
use crate::engine::{Engine, Handle};
use crate::error::Error;
use crate::frame::PreloadList;
use crate::limits::Limits;
use crate::script::Sort;
use crate::view::{Map, View};

/// A dry run lasts so many steps, of so many seconds each.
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
    preloaded: Option<(Engine, PreloadList)>,
}

impl Preload {
    /// Reads, traces and makes a dry run. It calls the pack's [`Files`](crate::Files), one thread at a time.
    pub fn run(&mut self) {
        if let Some(pack) = self.pack.take() {
            let mut spare = Engine::new(pack, self.limits.clone());
            let preload_list = spare.dry_run(&self.name);
            self.preloaded = Some((spare, preload_list));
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
    names: BTreeMap<String, (Vec<usize>, PreloadList)>,
    pub preload_list: Arc<PreloadList>,
}

impl Engine {
    /// Loads an effect or a weather, with its textures and the effects that it plays, and keeps them until
    /// [`unload`](Engine::unload). The frames that follow have a renderer build their shaders, and count those in its
    /// `shaders_pending`.
    ///
    /// # Errors
    /// If the pack has no such name. An error in a script is a diagnostic.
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
        Ok(Preload { name, limits, pack: Some(self.services.pack.share()), preloaded: None })
    }

    /// Takes what `preload` has loaded, and first runs it if that has not been done.
    pub fn finish_preload(&mut self, mut preload: Preload) {
        preload.run();
        let Some((mut spare, mut preload_list)) = preload.preloaded else { return };
        // Otherwise the files may have changed, and are read again.
        let is_current = spare.services.pack.version == self.services.pack.version;
        if is_current {
            self.services.textures.take_over(&mut spare.services.textures, &self.services.limits);
        }
        let mut places = Vec::new();
        for preloaded in spare.effects {
            let Ok(place) = self.effect_place(&preloaded.name) else { continue };
            let (path, effect) = (self.catalog.path_of(&preloaded.name), &mut self.effects[place]);
            if is_current {
                effect.take_over(preloaded, &mut self.services);
            }
            effect.is_preloaded = true;
            effect.refresh(path, &mut self.services);
            if let Some(compiled) = &effect.compiled {
                preload_list.set_source(&compiled.source);
            }
            places.push(place);
        }
        self.preloaded.names.insert(preload.name, (places, preload_list));
        self.note_preloaded();
    }

    /// Undoes [`preload`](Engine::preload). The scripts and textures that nothing else needs are freed at once, or
    /// like any others once they have stopped playing.
    pub fn unload(&mut self, name: &str) {
        let Some((places, _)) = self.preloaded.names.remove(self.catalog.proper_name(name)) else { return };
        self.note_preloaded();
        let mut textures = Vec::new();
        for place in places {
            let effect = &mut self.effects[place];
            if effect.may_be_released() {
                textures.extend(effect.textures().cloned());
                effect.rest(&mut self.services);
                effect.release(&mut self.services);
            }
        }
        textures
            .retain(|texture| !self.effects.iter().flat_map(Effect::textures).any(|used| Arc::ptr_eq(used, texture)));
        self.services.textures.forget(&textures);
    }

    fn note_preloaded(&mut self) {
        let Preloaded { names, preload_list } = &mut self.preloaded;
        for (place, effect) in self.effects.iter_mut().enumerate() {
            effect.is_preloaded = names.values().any(|(places, _)| places.contains(&place));
        }
        *preload_list = Arc::new(PreloadList::join(names.values().map(|(_, preload_list)| preload_list)));
    }

    fn dry_run(&mut self, name: &str) -> PreloadList {
        let (mut preload_list, start) = (PreloadList::default(), self.services.clock.now());
        self.set_quality(QUALITY);
        self.instance(Handle::WEATHER).set_target(Vec3::X * 6.0);
        let weathers: Vec<String> = match self.catalog.climate(name) {
            Some(climate) => climate.choices.iter().map(|choice| choice.weather.clone()).collect(),
            None => vec![name.into()],
        };
        weathers.iter().for_each(|weather| self.run_through(weather, STEPS, start, &mut preload_list));

        // What an effect draws may turn on the signals, so it is tried with each alone, and with all.
        let scripts = self.effects.iter().flat_map(|effect| &effect.compiled);
        let asked: Vec<_> = scripts.flat_map(|compiled| compiled.script.asked_signals()).collect();
        for forced in asked.chunks(1).chain((asked.len() > 1).then_some(&asked[..])) {
            if self.is_overdue(start) {
                break;
            }
            self.services.forced_signals = forced.into();
            weathers.iter().for_each(|weather| self.run_through(weather, SIGNAL_STEPS, start, &mut preload_list));
        }

        for effect in &mut self.effects {
            let Some(compiled) = &mut effect.compiled else { continue };
            for (trace, emitter) in compiled.traces() {
                preload_list.add_trace(&compiled.source, trace, emitter.sort != Sort::Never);
            }
            effect.reset_after_dry_run(&self.services);
        }
        preload_list.make_tiles();
        preload_list
    }

    /// Plays it from its start, for as many of the steps as the deadline leaves time for.
    fn run_through(&mut self, name: &str, steps: u32, start: Moment, preload_list: &mut PreloadList) {
        let view = View::of_map(Map::new(Vec3::ZERO, 32.0), [1280, 720]);
        if self.set_weather(name, 0).is_err() {
            return;
        }
        for _ in 0..steps {
            self.update(STEP);
            self.effects.iter_mut().for_each(|effect| effect.is_preloaded = true);
            preload_list.add_drawn(&self.frame(&view));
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
