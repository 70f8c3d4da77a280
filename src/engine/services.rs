//! What all the effects share: the pack, the limits, the clock, the log and the world.

use std::sync::Arc;
use std::time::Duration;

use glam::DVec3;

use super::assets::files::FileStore;
use super::assets::textures::TextureStore;
use super::budget::particles::ParticleBudget;
use super::calendar::Calendar;
use super::diagnostics::Log;
use super::event::Event;
use super::flash_limit::signals::SignalLimit;
use super::wind_course::WindBlend;
use crate::clock::Clock;
use crate::formula::inputs::{Shared, SharedValues, World};
use crate::limits::Limits;
use crate::model::Model;
use crate::model::surface::Surfaces;
use crate::pack::Pack;
use crate::scenery::clipmap::Clipmap;
use crate::script::Signals;
use crate::sound::Clip;
use crate::sound::voice::Voice;
use crate::terrain::Terrain;
use crate::zone::ZoneMap;

/// A sound that plays on after its instance has played out.
pub(crate) struct LastSound {
    pub voice: Voice,
    /// The engine's time then.
    pub since: f64,
    /// Of its clip, once that is known.
    pub duration: Option<f64>,
}

/// What every effect draws on.
pub(crate) struct Services {
    pub pack: Pack,
    pub limits: Limits,
    pub clock: Clock,
    pub log: Log,
    pub textures: TextureStore,
    pub models: FileStore<Model>,
    pub surfaces: Surfaces,
    pub clips: FileStore<Clip>,
    /// Whether the host wants sounds.
    pub has_sound: bool,
    pub last_sounds: Vec<LastSound>,
    pub particle_budget: ParticleBudget,
    pub events: Vec<Event>,
    /// As they stood when an effect that reads them last needed them.
    pub signals: Signals,
    /// The same within each slot of the zones, while the weather is blended.
    pub zone_signals: Vec<Signals>,
    /// Those that a dry run holds at 1.
    pub forced_signals: Vec<Arc<str>>,
    pub terrain: Terrain,
    /// As the first camera last saw it.
    pub main_clipmap: Option<Arc<Clipmap>>,
    /// The engine's, as of the end of the step that is under way.
    pub time: f64,
    /// Whether the last update took no time.
    pub is_paused: bool,
    pub calendar: Calendar,
    /// The world's time that the weather has reached. It waits for a clock that was set back a little.
    pub weather_time: f64,
    /// Whether only the weather is moving, to catch up with that clock.
    pub is_replaying: bool,
    pub zones: ZoneMap,
    /// Whether there are zones, or weathers on the world's clock.
    pub is_weather_blended: bool,
    pub has_sky: bool,
    pub wind: DVec3,
    /// The same over the rest of that step.
    pub wind_blend: WindBlend,
    pub limits_flashes: bool,
    pub flash_scale: f32,
    pub signal_limit: SignalLimit,
    /// Bytes of all the effects' Lua memory.
    pub script_memory: usize,
    /// Spent on decoding textures, models and sounds in this call from the host.
    pub asset_time: Duration,
    /// Spent on waking instances since the last update or frame began.
    pub wake_time: Duration,
    /// Whether the pack has ever been read again, so that someone may be about to fix a script that has failed.
    pub is_being_edited: bool,
    /// The sum of what origin shifts have added to every position.
    pub shift: DVec3,
}

impl Services {
    pub(crate) fn new(pack: Pack, limits: Limits) -> Services {
        Services {
            particle_budget: ParticleBudget::new(limits.particles),
            pack,
            limits,
            clock: Clock::default(),
            log: Log::default(),
            textures: TextureStore::default(),
            models: FileStore::default(),
            surfaces: Surfaces::default(),
            clips: FileStore::default(),
            has_sound: false,
            last_sounds: Vec::new(),
            events: Vec::new(),
            signals: Signals::default(),
            forced_signals: Vec::new(),
            terrain: Terrain::default(),
            main_clipmap: None,
            time: 0.0,
            wind: DVec3::ZERO,
            wind_blend: WindBlend::default(),
            zone_signals: Vec::new(),
            is_paused: false,
            calendar: Calendar::default(),
            weather_time: 0.0,
            is_replaying: false,
            zones: ZoneMap::default(),
            is_weather_blended: false,
            has_sky: false,
            limits_flashes: true,
            flash_scale: 1.0,
            signal_limit: SignalLimit::default(),
            script_memory: 0,
            asset_time: Duration::ZERO,
            wake_time: Duration::ZERO,
            is_being_edited: false,
            shift: DVec3::ZERO,
        }
    }

    /// Without the wind's history, which only a frame has.
    pub(crate) fn world(&self) -> World {
        World {
            terrain: self.terrain.clone(),
            surfaces: self.surfaces.clone(),
            zones: self.zones.clone(),
            ..World::default()
        }
    }

    /// Those that are the same for every instance and every view.
    pub(crate) fn shared_values(&self) -> SharedValues {
        let mut shared = SharedValues::default();
        shared.set(Shared::Shift, self.shift);
        shared.set_number(Shared::HasGround, self.terrain.has_ground().into());
        shared.set_number(Shared::HasScenery, self.terrain.has_solids().into());
        shared.set_number(Shared::HasWater, self.terrain.has_water().into());
        shared.set_number(Shared::HasSky, self.has_sky.into());
        shared.set_number(Shared::Quality, self.particle_budget.quality);
        shared.set_number(Shared::FlashScale, self.flash_scale.into());
        self.calendar.share(0.0, &mut shared);
        shared
    }

    pub(crate) fn mark_files_stale(&mut self, only_failed: bool) {
        self.models.mark_stale(only_failed);
        self.clips.mark_stale(only_failed);
    }

    pub(crate) fn limited_signal(&self, name: &str, value: f64) -> f64 {
        if self.limits_flashes { self.signal_limit.filter(name, value, self.time) } else { value }
    }

    /// Those that the flash limit keeps up, although no instance may hold them.
    pub(crate) fn held_signals(&self) -> impl Iterator<Item = &'static str> {
        self.signal_limit.held(self.time).filter(|_| self.limits_flashes)
    }
}
