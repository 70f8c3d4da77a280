//! What all the effects share: the pack, the limits, the clock, the log and the world.

use std::sync::Arc;

use glam::DVec3;

use super::assets::textures::TextureStore;
use super::budget::particles::ParticleBudget;
use super::diagnostics::Log;
use super::event::Event;
use crate::clock::Clock;
use crate::height_field::Terrain;
use crate::limits::Limits;
use crate::pack::Pack;
use crate::script::Signals;

/// What every effect draws on.
pub(crate) struct Services {
    pub pack: Pack,
    pub limits: Limits,
    pub clock: Clock,
    pub log: Log,
    pub textures: TextureStore,
    pub particle_budget: ParticleBudget,
    pub events: Vec<Event>,
    /// As they stood when an effect that reads them last needed them.
    pub signals: Signals,
    /// Those that a dry run holds at 1.
    pub forced_signals: Vec<Arc<str>>,
    pub terrain: Terrain,
    /// The engine's, as of the end of the step that is under way.
    pub time: f64,
    pub wind: DVec3,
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
            events: Vec::new(),
            signals: Signals::default(),
            forced_signals: Vec::new(),
            terrain: Terrain::default(),
            time: 0.0,
            wind: DVec3::ZERO,
            shift: DVec3::ZERO,
        }
    }
}
