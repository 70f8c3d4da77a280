//! Asks the sky's script for the light, at most once in each of its ticks.

use std::time::Duration;

use glam::Vec3;

use super::Engine;
use super::controls::Handle;
use super::effect::Effect;
use super::instance::Instance;
use super::signals::note_signals;
use crate::script::Script;
use crate::view::Environment;

/// The last answer, and what it was for: the instance, its ticks, and the counts of the clock's jumps and of reloads.
pub(super) type LastEnvironment = Option<((Handle, [u64; 3]), Option<Environment>)>;

impl Engine {
    /// The sun, the ambient light and the fog, with the hour and the weather in them, for the game's own lighting. They
    /// come from the newest instance whose script has an `environment`, such as `sky`. `None` until one has started.
    pub fn environment(&mut self) -> Option<Environment> {
        let sky = self.skies().filter(|sky| sky.has_started()).max_by_key(|sky| sky.handle.serial())?;
        let (handle, services) = (sky.handle, &self.services);
        let key = (handle, [sky.ticks(), services.calendar.jumps, self.reloads]);
        if let Some((known, environment)) = self.last_environment
            && known == key
            && !services.is_paused
        {
            return environment;
        }
        self.find(handle);
        self.effects[handle.effect()].tidy();
        note_signals(&self.effects, &mut self.services);
        let (place, mut found) = (self.place_of(handle)?, None);
        self.effects[handle.effect()].with_context(Duration::MAX, &mut self.services, |instances, cx| {
            let sky = &mut instances[place];
            sky.refresh_params(cx);
            found = sky.call(sky.present(), cx, Script::environment);
        });
        let found = found.map(|own| Environment {
            sun: Vec3::from(self.space.to_host(own.sun)).normalize().into(),
            fog_density: own.fog_density / self.space.units_per_metre() as f32,
            ..own
        });
        self.last_environment = Some((key, found));
        found
    }

    pub(super) fn note_sky(&mut self) {
        let has_sky = self.skies().any(|sky| !sky.controls.is_hidden);
        self.services.has_sky = has_sky;
    }

    fn skies(&self) -> impl Iterator<Item = &Instance> {
        let is_sky = |effect: &&Effect| effect.compiled.as_ref().is_some_and(|own| own.script.has_environment());
        self.effects.iter().filter(is_sky).flat_map(Effect::all_instances).filter(|sky| sky.is_active())
    }
}
