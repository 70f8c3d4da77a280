//! What the Lua API's functions share while a script runs.

mod modes;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::DVec3;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, Table};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::Context;
use super::api_error::{ApiError, Cause};
use super::declaration::Declaration;
use super::notes::Notes;
use super::signals::Signals;
use super::site::Site;
use super::strings::StringCache;
use super::uses::Uses;
use crate::formula::graph::{Action, Graph, Term};
use crate::formula::inputs::{Lookup, Pixel, Rate, Shared, SharedValues, Varying, World};
use crate::formula::library::{Val, ValKind};
use crate::formula::random::{KEY_MASK, derive};
use crate::limits::Limits;
use crate::model::ModelSpec;
use crate::texture::TextureSpec;
use crate::trace::simulation::Entry;
use modes::{Calling, Drawing, Loading, Tracing, Updating};
pub(super) use modes::{Draft, Functions, Index, Mode, Phase, StateSlot};

/// An error that `pcall` catches holds memory that the VM's limit does not see.
const MAX_ERRORS: u32 = 10_000;

/// Where `random` gets its numbers outside a particle function.
pub(super) struct RandomSource {
    /// For named draws.
    seed: u64,
    generator: Pcg32,
}

impl RandomSource {
    pub(super) fn new(seed: u64, stream: u64) -> RandomSource {
        RandomSource { seed, generator: Pcg32::new(stream, 0) }
    }
}

pub(super) struct NamedModel {
    pub spec: ModelSpec,
    pub hash: u64,
    pub site: Site,
    /// Whether `point_on` has been given it.
    pub is_sampled: bool,
}

pub(super) struct State {
    pub limits: Limits,
    pub strings: StringCache,
    pub declaration: Arc<Declaration>,
    pub textures: Vec<(TextureSpec, Site)>,
    pub models: Vec<NamedModel>,
    pub sounds: Vec<(Arc<str>, Site)>,
    pub uses: Uses,
    /// These two come with the branching runtime.
    pub choice_metatable: Option<Table>,
    pub particle_methods: Vec<(&'static str, Function)>,
    /// Whether what runs has run before, and has already printed.
    pub is_repeating: bool,
    /// The signals that traces read, which know them by their places here.
    pub traced_signals: Vec<Arc<str>>,
    /// Those that callbacks have read, which may decide what is drawn.
    pub asked_signals: Vec<Arc<str>>,
    /// What `fx.state` starts as.
    pub first_state: Option<Table>,
    /// The paths of its entries that are known to be positions.
    pub position_paths: BTreeSet<String>,
    pub notes: Notes,
    errors: u32,

    pub world: World,
    pub signals: Signals,
    /// From the slot [`OUTSIDE`](crate::zone::OUTSIDE) on.
    pub zone_signals: Vec<Signals>,
    pub shared: SharedValues,
    pub params: Vec<DVec3>,
    pub random_source: RandomSource,

    /// Says which of the rest are in use. They are all kept, to reuse their memory.
    pub mode: Mode,
    /// Whether one of a ribbon or grid's functions is running.
    pub in_corner_function: bool,
    pub loading: Loading,
    pub calling: Calling,
    pub updating: Updating,
    pub drawing: Drawing,
    pub tracing: Tracing,
    /// Of the emitter that is being traced: the entries of `p.state`, and which of their numbers are positions.
    pub entries: Vec<Entry>,
    pub is_position: Vec<bool>,
}

/// Never hold the lock while Lua runs: it may call the API.
#[derive(Clone)]
pub(super) struct SharedState(Arc<Mutex<State>>);

impl SharedState {
    pub(super) fn new(limits: &Limits) -> Self {
        SharedState(Arc::new(Mutex::new(State {
            limits: limits.clone(),
            strings: StringCache::new(),
            declaration: Arc::default(),
            textures: Vec::new(),
            models: Vec::new(),
            sounds: Vec::new(),
            uses: Uses::default(),
            choice_metatable: None,
            particle_methods: Vec::new(),
            is_repeating: false,
            traced_signals: Vec::new(),
            asked_signals: Vec::new(),
            first_state: None,
            position_paths: BTreeSet::new(),
            notes: Notes::default(),
            errors: 0,
            world: World::default(),
            signals: Signals::default(),
            zone_signals: Vec::new(),
            shared: SharedValues::default(),
            params: Vec::new(),
            random_source: RandomSource::new(0, 0),
            mode: Mode::Load,
            in_corner_function: false,
            loading: Loading::default(),
            calling: Calling::default(),
            updating: Updating::default(),
            drawing: Drawing::default(),
            tracing: Tracing::default(),
            entries: Vec::new(),
            is_position: Vec::new(),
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
        lua.create_function(move |lua, args| shared.attempt(|state| body(lua, state, args)))
    }

    /// Runs a part of an API function that runs no Lua, and counts its error.
    #[inline]
    pub(super) fn attempt<R>(&self, body: impl FnOnce(&mut State) -> mlua::Result<R>) -> mlua::Result<R> {
        let state = &mut *self.lock();
        body(state).map_err(|error| state.count_error(error))
    }
}

impl State {
    fn count_error(&mut self, error: mlua::Error) -> mlua::Error {
        self.errors = self.errors.saturating_add(1);
        error
    }

    /// Refuses to go on with a script that has caught a flood of errors.
    pub(super) fn check_error_count(&self) -> mlua::Result<()> {
        if self.errors > MAX_ERRORS {
            let message = format!("the script has raised more than {MAX_ERRORS} errors and was stopped");
            return Err(ApiError::new(message).cause(Cause::Memory).into());
        }
        Ok(())
    }

    pub(super) fn begin_callback(&mut self, mode: Mode, context: &Context, stream: u64) {
        self.begin(mode, context.params);
        self.shared = *context.shared;
        let locals = Some(context.locals.table().clone());
        self.calling = Calling {
            locals,
            past: context.past.cloned(),
            ticks: context.ticks,
            children: context.children,
            sounds: context.sounds,
            remaining: context.remaining,
        };
        // Each tick has numbers of its own, whatever the ticks before it drew.
        self.random_source = RandomSource::new(context.seed, derive(stream, &context.ticks.to_le_bytes()));
    }

    pub(super) fn begin_tracing(&mut self, emitter: Option<usize>, params: &[DVec3]) {
        self.begin(Mode::Trace, params);
        self.tracing = Tracing { generation: self.tracing.generation, emitter, ..Tracing::default() };
    }

    fn begin(&mut self, mode: Mode, params: &[DVec3]) {
        self.mode = mode;
        self.in_corner_function = false;
        self.tracing.in_texture = false;
        self.tracing.generation = self.tracing.generation.wrapping_add(1);
        self.params.clear();
        self.params.extend_from_slice(params);
        self.updating.commands.clear();
        self.updating.event_bytes = 0;
    }

    pub(super) fn set_dry_run(&mut self, on: bool, shift: DVec3) {
        self.drawing.wraps.is_dry_run = on;
        // An effect with no `update` would take them for its own.
        self.updating.commands.clear();
        self.world.terrain.shift(shift);
    }

    pub(super) fn is_traced(&self) -> bool {
        self.mode == Mode::Trace
    }

    /// Whether an emitter's `init` or `update` is being traced.
    pub(super) fn is_simulated(&self) -> bool {
        self.is_traced() && self.tracing.phase != Phase::Draw
    }

    /// For a time to look back to, which a pixel has no way to do.
    pub(super) fn forbid_pixel_time(&self, time: Term) -> Result<(), ApiError> {
        if self.tracing.graph.rate(time) == Rate::Pixel {
            let error = ApiError::new("in a texture function, the time to look back to cannot depend on `px`");
            return Err(error.hint("give the primitive `segments`, and look back in its `color` function"));
        }
        Ok(())
    }

    pub(super) fn graph(&mut self) -> &mut Graph {
        &mut self.tracing.graph
    }

    pub(super) fn varying(&mut self, own: Varying) -> Term {
        let is_position = matches!(own, Varying::Origin(_) | Varying::Pixel(Pixel::Pos | Pixel::ScenePos, _));
        self.graph().input(Action::Varying(own), is_position)
    }

    pub(super) fn shared(&mut self, input: Shared) -> Val {
        let kind = match input {
            _ if input.is_number() => ValKind::Number,
            _ if input.is_pair() => ValKind::Pair,
            _ => ValKind::Vector,
        };
        self.shared_slot(input as usize, kind, input.is_position())
    }

    pub(super) fn shared_slot(&mut self, slot: usize, kind: ValKind, is_position: bool) -> Val {
        let plain = self.shared.slot(&self.params, slot);
        kind.val(|axis| match self.mode {
            Mode::Trace => self.graph().input(Action::Shared { slot: slot as u16, axis: axis as u8 }, is_position),
            _ => plain[axis].into(),
        })
    }

    pub(super) fn look_up(&mut self, lookup: Lookup, args: [Term; 3]) -> Term {
        match args.map(Term::plain) {
            [Some(a), Some(b), Some(c)] if !self.is_traced() => {
                f64::from(self.world.look_up(lookup, [a, b, c].map(|arg| arg as f32))).into()
            }
            _ => self.graph().look_up(lookup, args),
        }
    }

    /// A number in 0..1. With a `name` it is the same wherever that name and axis are asked for.
    pub(super) fn random(&mut self, name: Option<(&str, u8)>) -> Term {
        let key = match name {
            Some((name, axis)) => derive(axis.into(), name.as_bytes()),
            None if self.is_traced() => {
                self.tracing.random_calls += 1;
                let stream: &[u8] = match self.tracing.phase {
                    Phase::Init => b"\0init",
                    Phase::Update => b"\0update",
                    Phase::Draw => b"\0",
                };
                derive(self.tracing.random_calls, stream)
            }
            None => return unit(self.random_source.generator.next_u64()),
        };
        let is_fresh = name.is_none() && self.tracing.phase == Phase::Update;
        match self.mode {
            Mode::Trace => self.graph().random(key as u32 & KEY_MASK, is_fresh),
            _ => unit(derive(self.random_source.seed, &key.to_le_bytes())),
        }
    }
}

fn unit(bits: u64) -> Term {
    ((bits >> 11) as f64 / (1u64 << 53) as f64).into()
}
