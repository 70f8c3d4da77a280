//! Keeps the states of an instance's particles one tick ahead, and carries out what they ask for.

use std::collections::BTreeMap;

use glam::DVec3;

use super::Instance;
use crate::engine::context::Turn;
use crate::engine::particles::{Horizon, LONGEST_CATCH_UP, Path, Wish, Workshop};
use crate::formula::inputs::World;
use crate::value::Value;

/// How many `p:emit` calls may follow one from another.
const LONGEST_CHAIN: u8 = 32;

impl Instance {
    pub(crate) fn horizon(&self, tick: f64) -> Horizon {
        Horizon { number: self.ticks as i64, time: self.tick_time(tick), tick }
    }

    /// Seconds: how long before the end of a skip any state can matter. `None` if its particles have none.
    pub(super) fn memory_span(&self) -> Option<f64> {
        let remembering = self.births.iter().filter(|births| births.memory.is_some());
        remembering.map(|births| f64::from(births.longest_life).min(LONGEST_CATCH_UP)).reduce(f64::max)
    }

    /// Starts the particles that are new. With a `tick`, which has just run at that moment, it first steps the rest.
    pub(crate) fn simulate(&mut self, tick: Option<(f64, DVec3)>, turn: &mut Turn) {
        if self.births.iter().all(|births| births.memory.is_none()) {
            return;
        }
        let world = &World { terrain: turn.services.terrain.clone(), ..World::default() };
        let horizon = self.horizon(turn.declaration.tick);
        let mut simulator = turn.spares.simulator.take().unwrap_or_default();
        for index in 0..self.births.len() {
            let Some(memory) = &mut self.births[index].memory else { continue };
            if tick.is_some() || memory.rows.is_none() {
                let (simulation, mut rows) = (memory.simulation.clone(), memory.rows.take().unwrap_or_default());
                let (time, origin) = tick.unwrap_or((self.time, self.last_origin));
                let programs = [(&simulation.init, time), (&simulation.update, horizon.time)];
                for ((program, time), row) in programs.into_iter().zip(&mut rows) {
                    row.resize(program.row.len(), 0.0);
                    self.write_row(&program.row, (time, origin), world, turn, row);
                }
                self.births[index].memory.iter_mut().for_each(|memory| memory.rows = Some(std::mem::take(&mut rows)));
            }
            let seed = self.seed_of(&turn.declaration.emitters[index]);
            let shop = &mut Workshop { simulator: &mut simulator, world, seed, horizon };
            if tick.is_some() {
                self.births[index].step(shop);
            }
            self.births[index].catch_up(shop, || turn.has_time());
        }
        turn.spares.simulator = Some(simulator);
    }

    /// Call it as a tick comes. It goes emitter by emitter, so that births are in one order at any frame rate.
    pub(super) fn grant_wishes(&mut self, path: &Path, turn: &mut Turn) {
        for index in 0..self.births.len() {
            let Some(memory) = &mut self.births[index].memory else { continue };
            memory.bury_from(0);
            let mut wishes = std::mem::take(&mut memory.wishes);
            for (time, wish) in wishes.drain(..) {
                self.grant(index, (time, wish), path, turn);
            }
            wishes.shrink_to(1024);
            self.births[index].memory.iter_mut().for_each(|memory| memory.wishes = std::mem::take(&mut wishes));
        }
    }

    fn grant(&mut self, source: usize, (time, wish): (f64, Wish), path: &Path, turn: &mut Turn) {
        let emitters = &turn.declaration.emitters;
        match wish {
            Wish::Emit(emit) if emit.generation > LONGEST_CHAIN => {
                let (from, to) = (&emitters[source].name, &emitters[emit.emitter].name);
                turn.warn(&format!(
                    "`{from}` emits `{to}` in a chain of births that is over the limit of {LONGEST_CHAIN}, so it ends there"
                ));
            }
            Wish::Emit(emit) => {
                let index = emit.emitter;
                self.births[index].emit(time, path, emit, &emitters[index], &mut turn.services.capacity);
            }
            // What was only prewarmed never happened.
            Wish::Event { .. } if time <= 0.0 => {}
            Wish::Event { name, pos } => {
                let data = pos.map(|pos| Value::Table(BTreeMap::from([("pos".into(), pos.into())])));
                self.send(time, name, data.unwrap_or_default(), turn);
            }
        }
    }
}
