//! Keeps the states of an instance's particles one tick ahead, and carries out what they ask for.

use std::collections::BTreeMap;

use glam::DVec3;

use super::Instance;
use crate::engine::context::EffectContext;
use crate::engine::particles::Particles;
use crate::engine::particles::{MAX_CATCH_UP, NextTick, Path, PendingAction, SimulationContext};
use crate::value::Value;

/// How many `p:emit` calls may follow one from another.
const MAX_CHAIN: u8 = 32;
/// An instance that asks about triangles more often in a tick reads the clipmap, which is some fifty times as fast.
const MAX_EXACT_LOOKUPS: usize = 4096;

impl Instance {
    pub(crate) fn next_tick(&self, tick: f64) -> NextTick {
        NextTick { number: self.ticks as i64, time: self.tick_time(tick), tick }
    }

    /// Seconds: how long before the end of a skip any state can matter. `None` if its particles have none.
    pub(super) fn state_span(&self) -> Option<f64> {
        let stateful = self.particles.iter().filter(|particles| particles.states.is_some());
        stateful.map(|particles| f64::from(particles.longest_life).min(MAX_CATCH_UP)).reduce(f64::max)
    }

    fn lookups_in_a_tick(&self) -> usize {
        let of = |particles: &Particles| {
            let simulation = &particles.states.as_ref()?.simulation;
            Some(particles.alive as usize * simulation.init.lookups.max(simulation.update.lookups))
        };
        self.particles.iter().filter_map(of).sum()
    }

    /// Starts the particles that are new. With a `tick`, which has just run at that moment, it first steps the rest.
    pub(crate) fn simulate(&mut self, tick: Option<(f64, DVec3)>, cx: &mut EffectContext) {
        let is_behind = |particles: &Particles| particles.states.is_some() && (tick.is_some() || particles.is_behind());
        if !self.particles.iter().any(is_behind) {
            return;
        }
        self.read_state(cx);
        let mut world = cx.services.world();
        if world.terrain.scenery.is_some() && self.lookups_in_a_tick() > MAX_EXACT_LOOKUPS {
            world.terrain.clipmap = cx.services.main_clipmap.clone();
        }
        let world = &world;
        let next_tick = self.next_tick(cx.declaration.tick);
        let mut simulator = cx.scratch.simulator.take().unwrap_or_default();
        for index in 0..self.particles.len() {
            let Some(states) = &mut self.particles[index].states else { continue };
            if tick.is_some() || states.instances.is_none() {
                let (simulation, mut instances) =
                    (states.simulation.clone(), states.instances.take().unwrap_or_default());
                let (time, origin) = tick.unwrap_or((self.time, self.last_origin));
                let programs = [(&simulation.init, time), (&simulation.update, next_tick.time)];
                for ((program, time), instance_data) in programs.into_iter().zip(&mut instances) {
                    instance_data.resize(program.instance_data.len(), 0.0);
                    self.write_instance_data(&program.instance_data, (time, origin), world, cx, instance_data);
                }
                self.particles[index]
                    .states
                    .iter_mut()
                    .for_each(|states| states.instances = Some(std::mem::take(&mut instances)));
            }
            let seed = self.seed_of(&cx.declaration.emitters[index]);
            let context = &mut SimulationContext { simulator: &mut simulator, world, seed, next_tick };
            if tick.is_some() {
                self.particles[index].step(context);
            }
            self.particles[index].catch_up(context, || cx.has_time());
        }
        cx.scratch.simulator = Some(simulator);
    }

    /// Call it as a tick comes. It goes emitter by emitter, so that spawns are in one order at any frame rate.
    pub(super) fn apply_actions(&mut self, path: &Path, cx: &mut EffectContext) {
        for index in 0..self.particles.len() {
            let Some(states) = &mut self.particles[index].states else { continue };
            states.kill_dying_from(0);
            let mut pending = std::mem::take(&mut states.pending);
            for (time, action) in pending.drain(..) {
                self.apply_action(index, (time, action), path, cx);
            }
            pending.shrink_to(1024);
            self.particles[index].states.iter_mut().for_each(|states| states.pending = std::mem::take(&mut pending));
        }
    }

    fn apply_action(
        &mut self,
        source: usize,
        (time, action): (f64, PendingAction),
        path: &Path,
        cx: &mut EffectContext,
    ) {
        let emitters = &cx.declaration.emitters;
        match action {
            PendingAction::Emit(emit) if emit.generation > MAX_CHAIN => {
                let (from, to) = (&emitters[source].name, &emitters[emit.emitter].name);
                cx.warn(&format!(
                    "`{from}` emits `{to}` in a chain of spawns that is over the limit of {MAX_CHAIN}, so it ends there"
                ));
            }
            PendingAction::Emit(emit) => {
                let index = emit.emitter;
                self.particles[index].emit(time, path, emit, &emitters[index], &mut cx.services.particle_budget);
            }
            // What was only prewarmed never happened.
            PendingAction::Event { .. } | PendingAction::Sound(_) if time <= 0.0 => {}
            PendingAction::Sound(start) if cx.services.has_sound => {
                _ = self.voices.start(start, None, (time, path.at(time)))
            }
            PendingAction::Sound(_) => {}
            PendingAction::Event { name, pos } => {
                let data = pos.map(|pos| Value::Table(BTreeMap::from([("pos".into(), pos.into())])));
                self.send(time, name, data.unwrap_or_default(), cx);
            }
        }
    }
}
