//! Plays effects: their clock, instances, particles, weather and reloading.
//!
//! An [`effect::Effect`] is one script with its [`instance::Instance`]s, each of which has
//! [`particles::Particles`] for every emitter. [`update`] moves them on in time, and [`frame`] gathers what a view shows.

mod assets;
mod budget;
mod calendar;
mod context;
mod controls;
mod diagnostics;
mod effect;
mod environment;
mod event;
mod flash_limit;
mod frame;
mod hierarchy;
mod instance;
mod particles;
mod query;
mod scenery;
mod services;
mod signals;
mod sounds;
mod terrain;
mod update;
mod weather;
mod wind_course;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use crate::diagnostic::Diagnostic;
use crate::error::{Error, ErrorKind};
use crate::evaluate::coverage::CoverageSampler;
use crate::evaluate::lights::LightFinder;
use crate::formula::random::derive;
use crate::limits::Limits;
use crate::pack::Pack;
use crate::space::Space;
use crate::wind::WindHistory;
use assets::catalog::Catalog;
use budget::time::TimeBudget;
pub use controls::Handle;
use diagnostics::Problems;
use effect::Effect;
pub use effect::preload::Preload;
use effect::preload::Preloaded;
use effect::reload::Retry;
pub use event::Event;
use frame::cached::CachedImages;
use frame::camera_motion::CameraMotion;
use frame::gather::Gatherer;
use frame::slices::Slicer;
use frame::view_history::ViewHistory;
use hierarchy::control_group::{ControlGroup, ControlGroups};
pub use instance::setters::InstanceMut;
pub use query::{EffectInfo, EffectStats, LayerInfo, WeatherInfo};
use services::Services;
use weather::fade::WeatherState;
pub use weather::forecast::Period;
use weather::timed::TimedWeather;
pub use weather::zones::{Zone, ZoneId};

/// Plays the effects and weathers of a [`Pack`]. The [crate's front page](crate) has a tour.
pub struct Engine {
    services: Services,
    catalog: Catalog,
    /// Added on first use and never removed, so a handle can hold an index. An idle one may hold next to nothing.
    effects: Vec<Effect>,
    effect_places: HashMap<Arc<str>, usize>,
    /// Counts the uses of effects.
    uses: u64,
    preloaded: Preloaded,
    retry: Retry,
    host_problems: Problems,
    refusal: Option<&'static str>,
    control_groups: ControlGroups,
    weather_state: WeatherState,
    timed_weather: TimedWeather,
    last_environment: environment::LastEnvironment,
    cached_images: CachedImages,
    views: BTreeMap<u8, ViewHistory>,
    coverage_sampler: CoverageSampler,
    gatherer: Gatherer,
    slicer: Slicer,
    camera_motion: CameraMotion,
    scenery: scenery::SceneryState,
    light_finder: LightFinder,
    sound: sounds::SoundState,
    wind_history: WindHistory,
    update_budget: TimeBudget,
    frame_budget: TimeBudget,
    space: Space,
    seed: u64,
    /// Plays since the seed was set.
    plays: u64,
    /// Instances ever made.
    serial: u64,
    reloads: u64,
    #[cfg(feature = "watch")]
    watcher: Option<crate::watch::Watcher>,
}

impl Engine {
    /// An engine with nothing playing. Scripts are loaded when they are first used.
    pub fn new(pack: Pack, limits: Limits) -> Engine {
        let mut engine = Engine {
            services: Services::new(pack, limits),
            catalog: Catalog::default(),
            effects: Vec::new(),
            effect_places: HashMap::new(),
            uses: 0,
            preloaded: Preloaded::default(),
            retry: Retry::default(),
            host_problems: Problems::default(),
            refusal: None,
            control_groups: ControlGroups::from([(Handle::WEATHER, ControlGroup::default())]),
            weather_state: WeatherState::default(),
            timed_weather: TimedWeather::default(),
            last_environment: None,
            cached_images: CachedImages::default(),
            views: BTreeMap::new(),
            coverage_sampler: CoverageSampler::default(),
            gatherer: Gatherer::default(),
            slicer: Slicer::default(),
            camera_motion: CameraMotion::default(),
            scenery: Default::default(),
            light_finder: LightFinder::default(),
            sound: Default::default(),
            wind_history: WindHistory::new(),
            update_budget: TimeBudget::default(),
            frame_budget: TimeBudget::default(),
            space: Space::default(),
            seed: 0,
            plays: 0,
            serial: 0,
            reloads: 0,
            #[cfg(feature = "watch")]
            watcher: None,
        };
        engine.read_catalog();
        engine
    }

    /// Sets the axes and units of everything that the host passes from now on.
    #[must_use]
    pub fn with_space(mut self, space: Space) -> Engine {
        self.space = space;
        self
    }

    /// For tests, and no part of the API: deadlines are measured by `clock`, in scripts loaded from now on.
    #[doc(hidden)]
    #[must_use]
    pub fn with_clock(mut self, clock: impl Fn() -> Duration + Send + Sync + 'static) -> Engine {
        self.services.clock = crate::clock::Clock(Some(Arc::new(clock)));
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
    /// instance waits, and begins when the file is fixed.
    ///
    /// # Errors
    /// If there is no such effect, or too many instances.
    pub fn play(&mut self, effect: &str) -> Result<Handle, Error> {
        self.services.asset_time = Duration::ZERO;
        let index = self.effect_index(effect)?;
        self.plays += 1;
        self.start(index, derive(self.seed, &self.plays.to_le_bytes()))
    }

    /// As [`play`](Engine::play), for an id from `pack.toml`, such as a game's server sends for a skill.
    ///
    /// # Errors
    /// As for `play`, or if the id is missing or stands for no effect.
    pub fn play_by_id(&mut self, id: u32) -> Result<Handle, Error> {
        match self.name_of(id).map(String::from) {
            Some(name) if name.is_empty() => Err(Error::new(ErrorKind::NotFound, format!("id {id} draws nothing"))),
            Some(name) => self.play(&name),
            None => Err(Error::new(ErrorKind::NotFound, format!("the pack has no id {id}"))),
        }
    }

    /// The events of the last [`update`](Engine::update), oldest first.
    pub fn events(&self) -> &[Event] {
        &self.services.events
    }

    /// The largest value that any instance holds for a signal, times its opacity; 0 if none does.
    pub fn signal(&self, name: &str) -> f64 {
        let is_wanted = |own: &str| own == name;
        let held = signals::held(&self.effects, &self.services, &is_wanted);
        let values = held.filter(|signal| is_wanted(signal.0)).map(|signal| signal.1);
        self.services.limited_signal(name, values.reduce(f64::max).unwrap_or(0.0))
    }

    /// Every signal that some instance holds.
    pub fn signals(&self) -> BTreeMap<&str, f64> {
        let mut signals: BTreeMap<&str, f64> = BTreeMap::new();
        let held = signals::held(&self.effects, &self.services, &|_| true).map(|(name, value)| (&**name, value));
        for (name, value) in held.chain(self.services.held_signals().map(|name| -> (&str, _) { (name, 0.0) })) {
            signals.entry(name).and_modify(|largest| *largest = largest.max(value)).or_insert(value);
        }
        signals.iter_mut().for_each(|(name, value)| *value = self.services.limited_signal(name, *value));
        signals
    }

    /// Ends every instance, the weather and the zones at once, as for a change of map. What is preloaded stays loaded.
    pub fn kill_all(&mut self) {
        self.effects.iter_mut().for_each(Effect::kill_all);
        self.services.last_sounds.clear();
        self.note_ended(Handle::WEATHER);
        self.timed_weather.remove_zones();
    }

    /// Thins every emitter that is not `essential` to this share of its spawns, from 0 to 1.
    pub fn set_quality(&mut self, quality: f32) {
        if let Some(quality) = self.usable("the quality is NaN", share(quality)) {
            self.services.particle_budget.quality = quality;
        }
    }

    /// Whether whatever covers much of a view, and the `flash` and `gloom` signals, may flash at most three times a
    /// second, as WCAG 2.3.1 asks. It is on at first.
    pub fn set_flash_limit(&mut self, on: bool) {
        self.services.limits_flashes = on;
    }

    /// Dims the sudden changes of fills, from 1, as written, to 0, none at all. Steady fills stay.
    /// Scripts read it as `fx.flash_scale`. The host should scale its own answer to a `flash` signal likewise.
    pub fn set_flash_scale(&mut self, scale: f32) {
        if let Some(scale) = self.usable("the flash scale is NaN", share(scale)) {
            self.services.flash_scale = scale as f32;
        }
    }

    /// Takes the cause of the last call that was ignored, such as a NaN or a stale handle. It is no [`Diagnostic`],
    /// since a game may well go on steering an effect that has ended.
    pub fn take_refusal(&mut self) -> Option<&'static str> {
        self.refusal.take()
    }

    /// Passes `value` on, and notes `why` if there is none.
    fn usable<T>(&mut self, why: &'static str, value: Option<T>) -> Option<T> {
        if value.is_none() {
            self.refusal = Some(why);
        }
        value
    }

    /// From 0 to `most`. NaN counts as 0.
    fn seconds(&mut self, why: &'static str, value: f64, most: f64) -> f64 {
        self.usable(why, Some(value).filter(|value| !value.is_nan())).map_or(0.0, |value| value.clamp(0.0, most) + 0.0)
    }

    /// Tells of a mistake in what the host passed, once.
    pub(crate) fn warn_host(&mut self, message: &str) {
        self.report_to_host(Diagnostic::warning("", message));
    }

    pub(crate) fn report_to_host(&mut self, diagnostic: Diagnostic) {
        self.host_problems.report(diagnostic, &mut self.services.log);
    }

    /// Settles what the host has done since the last update or frame.
    fn begin_call(&mut self) {
        self.services.wake_time = Duration::ZERO;
        self.services.asset_time = Duration::ZERO;
        self.effects.iter_mut().for_each(Effect::tidy);
        self.note_sky();
    }

    fn start(&mut self, effect: usize, seed: u64) -> Result<Handle, Error> {
        let limit = self.services.limits.instances;
        if self.effects.iter().map(Effect::instance_count).sum::<usize>() >= limit as usize {
            return Err(Error::new(ErrorKind::Limit, format!("the `instances` limit of {limit} is reached")));
        }
        self.serial += 1;
        let handle = Handle::new(effect, self.serial);
        self.effects[effect].add(handle, seed)?;
        Ok(handle)
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Engine")
            .field("time", &self.services.time)
            .field("weather", &self.weather())
            .finish_non_exhaustive()
    }
}

fn share(value: f32) -> Option<f64> {
    (!value.is_nan()).then(|| value.clamp(0.0, 1.0).into())
}
