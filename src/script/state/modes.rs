//! What each mode of a script works with.

use std::collections::HashMap;
use std::sync::Arc;

use mlua::{Function, Table, Value};

use crate::formula::condition::{Condition, Conditions};
use crate::formula::graph::{Graph, Term};
use crate::formula::library::{Val, ValKind};
use crate::past::Past;
use crate::primitive::Drawings;
use crate::script::command::Command;
use crate::script::declaration::{Caching, Declaration};
use crate::script::site::Site;
use crate::script::wraps::Wraps;
use crate::trace::TracedCall;
use crate::trace::simulation::ParticleAction;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::script) enum Mode {
    Load,
    Update,
    Draw,
    /// A particle function or a texture function, with formulas.
    Trace,
}

/// The file's top level.
#[derive(Default)]
pub(in crate::script) struct Loading {
    /// Compiles the file at a path. It borrows the pack, so it exists only while the effect loads.
    pub compile: Option<Function>,
    /// What each module returned.
    pub modules: HashMap<String, Value>,
    /// The same for callbacks, once the files have run again for tracing.
    pub plain_modules: Option<HashMap<String, Value>>,
    /// The files that are running, outermost first.
    pub running: Vec<String>,
    pub draft: Draft,
}

/// The effect while its file is still running.
#[derive(Default)]
pub(in crate::script) struct Draft {
    pub object: Option<Table>,
    pub declaration: Declaration,
    pub functions: Functions,
    /// They are apart from the declaration, since they may be made before `effect` is called.
    pub cached: Vec<Caching>,
}

#[derive(Default)]
pub(in crate::script) struct Functions {
    pub init: Option<Function>,
    pub update: Option<Function>,
    pub draw: Option<Function>,
    pub environment: Option<Function>,
    /// One for each emitter.
    pub particles: Vec<Function>,
    pub rates: Vec<Option<Function>>,
    /// Each emitter's `init` and `update`.
    pub simulations: Vec<[Option<Function>; 2]>,
    /// The texture functions of the top level.
    pub procedurals: Vec<Function>,
}

impl Functions {
    pub(in crate::script) fn callbacks(&self) -> impl Iterator<Item = &Function> {
        [&self.init, &self.update, &self.draw, &self.environment].into_iter().chain(&self.rates).flatten()
    }

    pub(in crate::script) fn traced(&self) -> impl Iterator<Item = &Function> {
        self.particles.iter().chain(self.simulations.iter().flatten().flatten()).chain(&self.procedurals)
    }
}

/// What only a callback knows of its instance.
#[derive(Default)]
pub(in crate::script) struct Calling {
    pub locals: Option<Table>,
    pub past: Option<Arc<Past>>,
    pub ticks: u64,
    pub children: u64,
    pub sounds: u64,
    pub remaining: f64,
}

/// `init`, `update` or a rate.
#[derive(Default)]
pub(in crate::script) struct Updating {
    pub commands: Vec<Command>,
    /// The size of the event data in `commands`.
    pub event_bytes: usize,
}

#[derive(Default)]
pub(in crate::script) struct Drawing {
    pub made: Drawings,
    pub wraps: Wraps,
}

/// Which of an emitter's functions is being traced.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::script) enum Phase {
    Init,
    Update,
    #[default]
    Draw,
}

/// One run of a particle function, and of its texture functions.
#[derive(Default)]
pub(in crate::script) struct Tracing {
    /// Tells this run's formulas from those that a script kept from another.
    pub generation: u32,
    /// `None` for a texture function that is traced alone.
    pub emitter: Option<usize>,
    pub phase: Phase,
    /// `p.state`, as `init` or `update` has left it so far.
    pub state: Vec<StateSlot>,
    pub actions: Vec<(ParticleAction, Vec<Term>)>,
    pub in_texture: bool,
    /// What each texture function returned.
    pub procedurals: Vec<[Term; 4]>,
    pub graph: Graph,
    pub conditions: Conditions,
    /// The particles that are running the present statement.
    pub mask: Condition,
    /// How many the script has been handed.
    pub formulas: usize,
    pub indices: Vec<Index>,
    pub calls: Vec<TracedCall>,
    pub call_sites: Vec<Site>,
    pub random_calls: u64,
}

/// An entry of `p.state`.
#[derive(Clone)]
pub(in crate::script) struct StateSlot {
    pub name: Arc<str>,
    pub kind: ValKind,
    pub val: Val,
    /// The particles that have it, and where it was first set.
    pub set_for: Condition,
    pub site: Site,
}

/// A formula that indexes an array.
pub(in crate::script) struct Index {
    pub index: Term,
    /// 0 for the particles that do not get there.
    pub is_used: Term,
    pub keys: Vec<f64>,
    pub site: Site,
}
