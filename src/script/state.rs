//! What the Lua API's functions share while a script runs.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::DVec3;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, Table};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::Context;
use super::commands::Command;
use super::declare::{Declaration, Draft};
use super::explain::{Cause, Fault};
use super::modules::Modules;
use super::words::Words;
use super::wraps::Wraps;
use crate::diagnostic::{Diagnostic, Severity};
use crate::formula::graph::{Action, Graph, Term};
use crate::formula::inputs::{Lookup, Own, Shared, SharedValues, World};
use crate::formula::library::Val;
use crate::formula::program::Sample;
use crate::formula::random::{KEY_MASK, derive};
use crate::limits::Limits;
use crate::primitive::{FIELDS, Primitive, Style};
use crate::texture::TextureSpec;

/// An error that `pcall` catches holds memory that the VM's limit does not see.
const MOST_FAULTS: u32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mode {
    Load,
    Update,
    Draw,
    /// A particle function, with formulas.
    Trace,
    /// A particle function, with the plain numbers of [`Tracing::sample`].
    Sample,
}

/// A line of a script.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Site {
    pub file: String,
    pub line: u32,
}

impl Site {
    /// The innermost line of a script on the stack.
    pub(super) fn here(lua: &Lua) -> Site {
        let at_level = |level| {
            lua.inspect_stack(level, |frame| {
                let file = frame.source().source?.strip_prefix('@')?.to_owned();
                Some(Site { file, line: frame.current_line()? as u32 })
            })
        };
        (0..8).map_while(at_level).flatten().next().unwrap_or_default()
    }
}

/// One run of a particle function.
#[derive(Default)]
pub(super) struct Tracing {
    /// Tells this run's formulas from those that a script kept from another.
    pub generation: u32,
    pub emitter: usize,
    pub graph: Graph,
    /// For each formula handed to the script: where, and whether the script passed it back.
    pub formulas: Vec<(Site, bool)>,
    pub calls: Vec<(Style, [Term; FIELDS])>,
    pub call_sites: Vec<Site>,
    pub random_calls: u64,
    pub sample: Sample,
}

/// Warnings, each given once, and prints.
#[derive(Default)]
pub(super) struct Notes {
    waiting: Vec<(Diagnostic, Site)>,
    given: HashSet<(&'static str, Site)>,
}

impl Notes {
    const MOST: usize = 32;

    /// `topic` stands for the message, which may differ from one time to the next.
    pub(super) fn warn(&mut self, site: Site, topic: &'static str, warning: impl FnOnce() -> Diagnostic) {
        if self.given.len() < Self::MOST && self.given.insert((topic, site.clone())) {
            self.waiting.push((warning(), site));
        }
    }

    pub(super) fn print(&mut self, lua: &Lua, text: &str) {
        if self.waiting.len() < Self::MOST {
            self.waiting.push((Diagnostic::new(Severity::Print, "", text), Site::here(lua)));
        } else {
            let message = format!("`print` is limited to {} lines a frame, and the rest are dropped", Self::MOST);
            self.warn(Site::here(lua), "prints", || Diagnostic::warning("", &message));
        }
    }

    pub(super) fn take(&mut self) -> Vec<(Diagnostic, Site)> {
        std::mem::take(&mut self.waiting)
    }
}

pub(super) struct State {
    pub mode: Mode,
    pub limits: Limits,
    pub words: Words,
    pub modules: Modules,
    pub draft: Draft,
    pub declaration: Arc<Declaration>,
    pub textures: Vec<(TextureSpec, Site)>,

    pub world: World,
    pub shared: SharedValues,
    pub params: Vec<DVec3>,
    pub locals: Option<Table>,
    pub ticks: u64,
    pub remaining: f64,
    pub seed: u64,
    pub generator: Pcg32,
    pub tracing: Tracing,

    pub commands: Vec<Command>,
    /// The size of the event data in `commands`.
    pub event_bytes: usize,
    pub direct: Vec<Primitive>,
    pub wraps: Wraps,
    pub notes: Notes,
    faults: u32,
}

/// Never hold the lock while Lua runs: it may call the API.
#[derive(Clone)]
pub(super) struct SharedState(Arc<Mutex<State>>);

impl SharedState {
    pub(super) fn new(limits: &Limits) -> Self {
        SharedState(Arc::new(Mutex::new(State {
            mode: Mode::Load,
            limits: limits.clone(),
            words: Words::new(),
            modules: Modules::default(),
            draft: Draft::default(),
            declaration: Arc::default(),
            textures: Vec::new(),
            world: World::default(),
            shared: SharedValues::default(),
            params: Vec::new(),
            locals: None,
            ticks: 0,
            remaining: f64::INFINITY,
            seed: 0,
            generator: Pcg32::new(0, 0),
            tracing: Tracing::default(),
            commands: Vec::new(),
            event_bytes: 0,
            direct: Vec::new(),
            wraps: Wraps::default(),
            notes: Notes::default(),
            faults: 0,
        })))
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a Lua function of `body`, which must not run Lua.
    pub(super) fn function<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        lua: &Lua,
        body: impl Fn(&Lua, &mut State, A) -> mlua::Result<R> + Send + 'static,
    ) -> mlua::Result<Function> {
        let shared = self.clone();
        lua.create_function(move |lua, args| {
            let state = &mut *shared.lock();
            body(lua, state, args).map_err(|error| state.count_fault(error))
        })
    }
}

impl State {
    fn count_fault(&mut self, error: mlua::Error) -> mlua::Error {
        self.faults = self.faults.saturating_add(1);
        error
    }

    /// Refuses to go on with a script that has caught a flood of errors.
    pub(super) fn check_faults(&self) -> mlua::Result<()> {
        if self.faults > MOST_FAULTS {
            let message = format!("the script has raised more than {MOST_FAULTS} errors and was stopped");
            return Err(Fault::new(message).cause(Cause::Memory).into());
        }
        Ok(())
    }

    pub(super) fn begin_callback(&mut self, mode: Mode, context: &Context, stream: u64) {
        self.begin(mode, context.params);
        self.shared = *context.shared;
        self.locals = Some(context.locals.table().clone());
        (self.ticks, self.remaining, self.seed) = (context.ticks, context.remaining, context.seed);
        // Each tick has numbers of its own, whatever the ticks before it drew.
        self.generator = Pcg32::new(derive(stream, &context.ticks.to_le_bytes()), 0);
    }

    pub(super) fn begin_particle(&mut self, mode: Mode, emitter: usize, params: &[DVec3]) {
        self.begin(mode, params);
        let Tracing { generation, sample, .. } = self.tracing;
        self.tracing = Tracing { generation, sample, emitter, ..Tracing::default() };
    }

    fn begin(&mut self, mode: Mode, params: &[DVec3]) {
        self.mode = mode;
        self.tracing.generation = self.tracing.generation.wrapping_add(1);
        self.params.clear();
        self.params.extend_from_slice(params);
        self.commands.clear();
        self.event_bytes = 0;
    }

    pub(super) fn set_rehearsing(&mut self, on: bool, shift: DVec3) {
        self.wraps.is_rehearsing = on;
        self.world.terrain.shift(shift);
    }

    pub(super) fn in_particle(&self) -> bool {
        matches!(self.mode, Mode::Trace | Mode::Sample)
    }

    pub(super) fn graph(&mut self) -> &mut Graph {
        &mut self.tracing.graph
    }

    pub(super) fn own(&mut self, own: Own) -> Term {
        match self.mode {
            Mode::Trace => self.graph().input(Action::Own(own), matches!(own, Own::Origin(_))),
            _ => self.tracing.sample.own(own).into(),
        }
    }

    pub(super) fn shared(&mut self, input: Shared) -> Val {
        self.shared_slot(input as usize, input.is_number(), input.is_position())
    }

    pub(super) fn shared_slot(&mut self, slot: usize, is_number: bool, is_position: bool) -> Val {
        let plain = self.shared.slot(&self.params, slot);
        let mut on_axis = |axis: u8| match self.mode {
            Mode::Trace => self.graph().input(Action::Shared { slot: slot as u16, axis }, is_position),
            _ => plain[axis.into()].into(),
        };
        if is_number { Val::Number(on_axis(0)) } else { Val::Vector([0, 1, 2].map(on_axis)) }
    }

    pub(super) fn look_up(&mut self, lookup: Lookup, a: Term, b: Term) -> Term {
        match (self.mode, a, b) {
            (Mode::Trace, ..) | (_, Term::Node(_), _) | (_, _, Term::Node(_)) => self.graph().look_up(lookup, a, b),
            (_, Term::Plain(a), Term::Plain(b)) => f64::from(self.world.look_up(lookup, a as f32, b as f32)).into(),
        }
    }

    /// A number in 0..1. With a `name` it is the same wherever that name and axis are asked for.
    pub(super) fn random(&mut self, name: Option<(&str, u8)>) -> Term {
        let key = match name {
            Some((name, axis)) => derive(axis.into(), name.as_bytes()),
            None if self.in_particle() => {
                self.tracing.random_calls += 1;
                derive(self.tracing.random_calls, b"\0")
            }
            None => return unit(self.generator.next_u64()),
        };
        match self.mode {
            Mode::Trace => self.graph().random(key as u32 & KEY_MASK),
            Mode::Sample => self.tracing.sample.random(key as u32 & KEY_MASK).into(),
            _ => unit(derive(self.seed, &key.to_le_bytes())),
        }
    }
}

fn unit(bits: u64) -> Term {
    ((bits >> 11) as f64 / (1u64 << 53) as f64).into()
}
