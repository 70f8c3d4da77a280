//! Playing effects: the clock, instances, weather, events and reloading.
//!
//! An [`effect::Effect`] is one script with its [`instance::Instance`]s, whose particles are
//! [`births::Births`]. [`compose`] turns them all into a frame.

mod births;
mod capacity;
mod catalog;
mod compose;
mod controls;
mod effect;
mod family;
mod flash;
mod handle;
mod inspect;
mod instance;
mod loaded;
mod report;
mod scenery;
mod sky;
mod texture_store;
mod weather;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;

use crate::error::{Error, ErrorKind};
use crate::formula::random::derive;
use crate::height_field::Terrain;
use crate::limits::Limits;
use crate::pack::Pack;
use crate::space::Space;
use crate::value::Value;
use crate::wind::WindHistory;
use capacity::Capacity;
use catalog::Catalog;
pub use controls::Handle;
use effect::Effect;
use family::{Families, Family};
use flash::Flashes;
pub use handle::InstanceMut;
pub use inspect::{EffectInfo, EffectStats, LayerInfo, WeatherInfo};
use instance::Step;
use report::Log;
use sky::Sky;
use texture_store::TextureStore;

/// Seconds. A longer step is a stall, and catching up would make it worse.
const LONGEST_UPDATE: f64 = 0.25;
/// Seconds. Beyond about thirty years the clock could no longer tell ticks apart.
const LONGEST_SKIP: f64 = 1e9;

/// What a script told the host with `fx:event`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The name that the script gave it.
    pub name: Arc<str>,
    /// What the script sent with it.
    pub data: Value,
    /// The effect that sent it.
    pub effect: Arc<str>,
    /// The instance that sent it, or [`Handle::WEATHER`].
    pub handle: Handle,
    /// How many seconds before the end of the update it fell due.
    pub age: f64,
}

/// Plays the effects and weathers of a [`Pack`]. The [crate's front page](crate) has a tour.
pub struct Engine {
    services: Services,
    catalog: Catalog,
    /// Loaded on first use and never removed, so a handle can hold an index.
    effects: Vec<Effect>,
    families: Families,
    sky: Sky,
    flashes: Flashes,
    wind_history: WindHistory,
    space: Space,
    time: f64,
    seed: u64,
    /// Plays since the seed was set.
    plays: u64,
    /// Instances ever made.
    serial: u64,
    reloads: u64,
    #[cfg(feature = "watch")]
    watcher: Option<crate::watch::Watcher>,
}

/// What every effect draws on.
struct Services {
    pack: Pack,
    limits: Limits,
    log: Log,
    textures: TextureStore,
    capacity: Capacity,
    events: Vec<Event>,
    terrain: Terrain,
    wind: DVec3,
    /// The sum of what origin shifts have added to every position.
    shift: DVec3,
}

impl Engine {
    /// An engine with nothing playing. Scripts are loaded when they are first used.
    pub fn new(pack: Pack, limits: Limits) -> Engine {
        let mut engine = Engine {
            services: Services {
                capacity: Capacity::new(limits.particles),
                pack,
                limits,
                log: Log::default(),
                textures: TextureStore::default(),
                events: Vec::new(),
                terrain: Terrain::default(),
                wind: DVec3::ZERO,
                shift: DVec3::ZERO,
            },
            catalog: Catalog::default(),
            effects: Vec::new(),
            families: Families::from([(Handle::WEATHER, Family::default())]),
            sky: Sky::default(),
            flashes: Flashes::default(),
            wind_history: WindHistory::new(),
            space: Space::default(),
            time: 0.0,
            seed: 0,
            plays: 0,
            serial: 0,
            reloads: 0,
            #[cfg(feature = "watch")]
            watcher: None,
        };
        engine.catalog.read(&mut engine.services);
        engine
    }

    /// Sets the axes and units of everything that the host passes from now on.
    #[must_use]
    pub fn with_space(mut self, space: Space) -> Engine {
        self.space = space;
        self
    }

    /// Sets the seed of what starts from now on. It is 0 at first. Engines with one seed play a
    /// weather alike, whatever else they have played.
    pub fn set_seed(&mut self, seed: u64) {
        (self.seed, self.plays) = (seed, 0);
    }

    /// Starts an instance of an effect. It begins at the next [`update`](Engine::update), so there
    /// is time to place it through [`instance`](Engine::instance).
    ///
    /// A script that fails to load is a [`Diagnostic`](crate::Diagnostic), not an error: the
    /// instance waits, and begins when the file is mended.
    ///
    /// # Errors
    /// If there is no such effect, or too many instances.
    pub fn play(&mut self, effect: &str) -> Result<Handle, Error> {
        let index = self.effect_index(effect)?;
        self.plays += 1;
        self.start(index, derive(self.seed, &self.plays.to_le_bytes()))
    }

    /// Advances by `dt` seconds, of which at most 0.25 count. A `dt` that is negative or NaN counts as 0.
    pub fn update(&mut self, dt: impl Into<f64>) {
        #[cfg(feature = "watch")]
        if self.watcher.as_ref().is_some_and(crate::watch::Watcher::take_change) {
            self.reload();
        }
        self.services.events.clear();
        self.step(seconds(dt.into(), LONGEST_UPDATE), false);
        // An unstable sort allocates nothing, but would shuffle the events of one tick.
        if !self.services.events.is_sorted_by(|a, b| a.age >= b.age) {
            self.services.events.sort_by(|a, b| b.age.total_cmp(&a.age));
        }
    }

    /// Jumps ahead, for a client that joins late. Every tick runs, and the events that fall due on
    /// the way are dropped. An effect with no `update` costs only its living particles.
    ///
    /// Past a million ticks, or sixteen times the [`deadline`](Limits::deadline), an effect leaves
    /// ticks out and says so in a warning.
    pub fn skip(&mut self, seconds_ahead: impl Into<f64>) {
        self.services.events.clear();
        let end = self.time + seconds(seconds_ahead.into(), LONGEST_SKIP);
        while let Some(stride) = self.sky.stride(self.time).filter(|stride| self.time + stride < end) {
            self.step(stride, true);
        }
        self.step(end - self.time, true);
    }

    /// The events of the last [`update`](Engine::update), oldest first.
    pub fn events(&self) -> &[Event] {
        &self.services.events
    }

    /// The largest value that any instance holds for a signal, times its opacity; 0 if none does.
    pub fn signal(&self, name: &str) -> f64 {
        self.all_signals().filter(|signal| signal.0 == name).map(|signal| signal.1).reduce(f64::max).unwrap_or(0.0)
    }

    /// Every signal that some instance holds.
    pub fn signals(&self) -> BTreeMap<&str, f64> {
        self.all_signals().map(|(name, _)| (name, self.signal(name))).collect()
    }

    /// Thins every emitter that is not `essential` to this share of its births, from 0 to 1.
    pub fn set_quality(&mut self, quality: f32) {
        self.services.capacity.quality = share(quality).unwrap_or(self.services.capacity.quality);
    }

    /// Whether fills may flash at most three times a second, as WCAG 2.3.1 asks. It is on at first.
    /// Quads, lines and signals are not covered.
    pub fn set_flash_limit(&mut self, on: bool) {
        self.flashes.limited = on;
    }

    /// Dims the sudden changes of fills, from 1, as written, to 0, none at all. Steady fills stay.
    /// The host should scale its own answer to a `flash` signal likewise.
    pub fn set_flash_scale(&mut self, scale: f32) {
        self.flashes.scale = share(scale).map_or(self.flashes.scale, |scale| scale as f32);
    }

    /// Reads the pack again and swaps in whatever has changed, under the living particles. What
    /// fails to load keeps its last good version.
    pub fn reload(&mut self) {
        let services = &mut self.services;
        services.pack.rescan();
        self.catalog.read(services);
        services.textures.refresh(&services.pack, &services.limits);
        for effect in &mut self.effects {
            effect.refresh(self.catalog.path_of(&effect.name), services);
        }
        services.textures.sweep();
        self.retune();
        self.reloads += 1;
    }

    /// From now on, [`update`](Engine::update) reloads whenever a file in one of the pack's
    /// folders has been saved.
    ///
    /// # Errors
    /// If the watcher's thread cannot be started.
    #[cfg(feature = "watch")]
    pub fn watch(&mut self) -> Result<(), Error> {
        self.watcher = Some(crate::watch::Watcher::start(self.services.pack.folders())?);
        // Something may have been saved since the pack was opened.
        self.reload();
        Ok(())
    }

    fn all_signals(&self) -> impl Iterator<Item = (&str, f64)> {
        self.effects.iter().flat_map(|effect| &effect.instances).flat_map(instance::Instance::signals)
    }

    fn effect_index(&mut self, name: &str) -> Result<usize, Error> {
        if let Some(index) = self.effects.iter().position(|effect| *effect.name == *name) {
            return Ok(index);
        }
        let path = self.catalog.path_of(name).ok_or_else(|| self.catalog.no_effect(name))?;
        self.effects.push(Effect::load(name, path, &mut self.services));
        Ok(self.effects.len() - 1)
    }

    fn start(&mut self, effect: usize, seed: u64) -> Result<Handle, Error> {
        let limit = self.services.limits.instances;
        if self.effects.iter().map(|effect| effect.instances.len()).sum::<usize>() >= limit as usize {
            return Err(Error::new(ErrorKind::Limit, format!("the `instances` limit of {limit} is reached")));
        }
        self.serial += 1;
        let handle = Handle::new(effect, self.serial);
        self.effects[effect].add(handle, seed)?;
        Ok(handle)
    }

    fn step(&mut self, dt: f64, skipping: bool) {
        self.time += dt;
        self.tend_weather();
        // With nothing in the air, prewarmed particles may as well have known this wind all along.
        if self.effects.iter().all(Effect::is_idle) {
            self.wind_history.forget();
        }
        self.wind_history.advance(self.time, |time| self.sky.wind_at(time));
        self.services.wind = self.sky.wind_at(self.time);

        self.services.capacity.reset();
        for effect in &mut self.effects {
            effect.declare_needs(&mut self.services);
        }
        for effect in &mut self.effects {
            effect.advance(Step { dt, skipping }, &mut self.services);
        }
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Engine").field("time", &self.time).field("weather", &self.weather()).finish_non_exhaustive()
    }
}

/// From 0 to `most`; NaN is 0.
fn seconds(value: f64, most: f64) -> f64 {
    if value > 0.0 { value.min(most) } else { 0.0 }
}

fn share(value: f32) -> Option<f64> {
    (!value.is_nan()).then(|| value.clamp(0.0, 1.0).into())
}
