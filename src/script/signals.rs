//! `fx.signals`: what the host reads, as scripts read it.

use std::sync::Arc;

use mlua::{Lua, Value};

use super::fault::Fault;
use super::state::State;
use crate::formula::inputs::Shared;

/// Names that one effect's traced functions can read.
const MOST_TRACED: usize = 64;

/// The largest value of each signal, in order of name.
#[derive(Default)]
pub(crate) struct Signals(Vec<(Arc<str>, f64)>);

impl Signals {
    pub(crate) fn replace<'a>(&mut self, held: impl Iterator<Item = (&'a Arc<str>, f64)>) {
        self.0.clear();
        self.0.extend(held.map(|(name, value)| (name.clone(), value)));
        self.0.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        self.0.dedup_by(|later, first| later.0 == first.0);
    }

    pub(super) fn copy_from(&mut self, other: &Signals) {
        self.0.clone_from(&other.0);
    }

    pub(super) fn get(&self, name: &str) -> f64 {
        self.0.binary_search_by(|signal| (*signal.0).cmp(name)).map_or(0.0, |place| self.0[place].1)
    }
}

pub(super) fn read(lua: &Lua, state: &mut State, name: &str) -> mlua::Result<Value> {
    if !state.is_traced() {
        return Ok(Value::Number(state.signals.get(name)));
    }
    let names = &mut state.traced_signals;
    let place = names.iter().position(|known| **known == *name).unwrap_or(names.len());
    if place == MOST_TRACED {
        return Err(Fault::new(format!("an effect's traced functions can read at most {MOST_TRACED} signals")).into());
    }
    if place == names.len() {
        names.push(name.into());
    }
    let first = Shared::Params as usize + state.declaration.params.len() + state.declaration.state.len();
    let val = state.shared_slot(first + place, true, false);
    state.give(lua, val)
}
