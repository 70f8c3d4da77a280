//! One effect file in a Luau VM of its own. It converts, and hands back commands and traces; what
//! they do is the engine's business.
//!
//! [`sandbox`] builds the VM, [`loading`] runs the files in it, and [`state`] is what its callbacks share. The Lua API is in
//! [`declare`], [`context`], [`methods`], [`primitives`], [`procedural`] and [`maths`]. [`explain`] turns whatever
//! goes wrong into a diagnostic.

mod actions;
mod api_error;
mod audit;
mod branching;
mod budget;
mod catcher;
mod children;
mod choices;
mod command;
mod compiler;
mod context;
mod convert;
mod declaration;
mod declare;
mod emitters;
mod environment;
mod explain;
#[expect(unsafe_code, reason = "it reads Luau's stack")]
mod fields;
mod foresight;
mod handles;
mod haze;
mod instance_state;
mod loading;
mod maths;
mod methods;
mod models;
mod modules;
mod notes;
mod pairs;
mod particle_state;
mod past;
mod place;
mod plain;
mod positions;
mod prepared;
mod primitive_call;
mod primitives;
mod procedural;
mod sandbox;
mod segments;
mod signals;
mod simulation;
mod site;
mod sounds;
mod sources;
mod state;
mod strings;
mod textures;
mod tracing;
mod uses;
mod variables;
mod wraps;

use std::sync::Arc;

use glam::DVec3;
use mlua::{AnyUserData, Function, IntoLuaMulti, Lua, Value};

use crate::clock::Clock;
use crate::diagnostic::Diagnostic;
use crate::formula::inputs::{Shared, SharedValues, World};
use crate::formula::random::derive;
use crate::limits::Limits;
use crate::model::ModelSpec;
use crate::pack::Pack;
use crate::past::Past;
use crate::primitive::Drawings;
use crate::texture::TextureSpec;
pub(crate) use api_error::Cause;
use branching::Runtime;
use budget::Budget;
use catcher::Catcher;
pub(crate) use command::{ChildAction, ChildCommand, ChildControls, Command, Emit, MAX_DELAY, Timer};
pub(crate) use declaration::{Attr, Caching, Declaration, EmitterDeclaration, Sort, SpawnRate};
pub(crate) use explain::ScriptError;
pub(crate) use instance_state::InstanceState;
use loading::Loader;
pub(crate) use positions::StoredPositions;
pub(crate) use signals::Signals;
pub(crate) use sources::{Fingerprint, Sources};
use state::{Functions, Mode, SharedState};
pub(crate) use uses::{TickMemory, Use, Uses};

/// Bytes. The parsers recurse over nested source, and Luau's library over nested calls. Only WebAssembly pays for the
/// part that is not used, and it is always optimised.
const STACK_TO_LOAD: usize = if cfg!(target_family = "wasm") { 12 << 20 } else { 128 << 20 };
const STACK_TO_RUN: usize = 768 << 10;

/// Runs `work` on a larger stack if this thread's is short. Around many callbacks, it spares each making its own.
pub(crate) fn with_stack<R>(work: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(STACK_TO_RUN, 2 * STACK_TO_RUN, work)
}

/// The instance that a callback runs for.
pub(crate) struct Context<'a> {
    pub shared: &'a SharedValues,
    pub params: &'a [DVec3],
    pub locals: &'a InstanceState,
    pub past: Option<&'a Arc<Past>>,
    pub ticks: u64,
    /// How many it has played.
    pub children: u64,
    pub sounds: u64,
    pub remaining: f64,
    pub seed: u64,
}

pub(crate) struct Script {
    pub declaration: Arc<Declaration>,
    functions: Functions,
    /// If it has traced functions.
    runtime: Option<Runtime>,
    fx: AnyUserData,
    particle: AnyUserData,
    /// `texture`, whatever the script has since done with that name.
    make_texture: Function,
    sources: Sources,
    state: SharedState,
    budget: Arc<Budget>,
    catcher: Catcher,
    lua: Lua,
}

type Outcome<T> = Result<T, Box<ScriptError>>;

impl Script {
    /// Runs the file at `path`. Whether or not it loads, `sources` gains every file that it asked for.
    pub(crate) fn load(
        path: &str,
        pack: &Pack,
        limits: &Limits,
        clock: &Clock,
        sources: &mut Sources,
    ) -> Outcome<Script> {
        Script::load_into(SharedState::new(limits), path, pack, clock, sources)
    }

    /// The same script in a new VM, which holds none of what this one has hoarded.
    pub(crate) fn renewed(&self, clock: &Clock) -> Outcome<Script> {
        let state = SharedState::new(&self.state.lock().limits);
        // Traces know textures and signals by their places in these lists.
        state.lock().traced_signals.clone_from(&self.state.lock().traced_signals);
        state.lock().textures.clone_from(&self.state.lock().textures);
        let fresh = Script::load_into(state, self.path(), &self.sources.as_pack(), clock, &mut Sources::default())?;
        fresh.take_notes();
        fresh.state.lock().uses = self.uses();
        Ok(fresh)
    }

    fn load_into(state: SharedState, path: &str, pack: &Pack, clock: &Clock, sources: &mut Sources) -> Outcome<Script> {
        let limits = &state.lock().limits.clone();
        let budget = Arc::new(Budget::new(limits, clock));
        let (make_texture, lua, catcher) = sandbox::create(&state, &budget, limits)
            .and_then(|(lua, catcher)| Ok((lua.globals().get("texture")?, lua, catcher)))
            .map_err(|error| explain::failure(&error, &[], sources, limits))?;
        let loader = Loader { lua: &lua, state: &state, catcher: &catcher, budget: &budget, path };
        let (functions, runtime) = stacker::grow(STACK_TO_LOAD, || loader.load(pack, sources))?;
        let (fx, particle) = context::handles(&lua).map_err(|error| explain::failure(&error, &[], sources, limits))?;
        let declaration = state.lock().declaration.clone();
        Ok(Script {
            declaration,
            runtime,
            functions,
            fx,
            particle,
            make_texture,
            sources: sources.clone(),
            state,
            budget,
            catcher,
            lua,
        })
    }

    /// Frees what the instances' states held, once they are dropped.
    pub(crate) fn collect_garbage(&self) {
        self.state.lock().calling.locals = None;
        let _ = self.lua.gc_collect();
    }

    /// Bytes, garbage included.
    pub(crate) fn memory(&self) -> usize {
        self.lua.used_memory()
    }

    /// Lends the world for the callbacks that follow, or takes it back.
    pub(crate) fn lend(&self, world: World) {
        self.state.lock().world = world;
    }

    /// Tells it the signals, for the callbacks and traces that follow.
    pub(crate) fn set_signals(&self, signals: &Signals, by_zone: &[Signals]) {
        let state = &mut *self.state.lock();
        if state.uses.signals != Use::No {
            state.signals.copy_from(signals);
            state.zone_signals.resize_with(by_zone.len(), Signals::default);
            state.zone_signals.iter_mut().zip(by_zone).for_each(|(own, given)| own.copy_from(given));
        }
    }

    /// As far as is known so far.
    pub(crate) fn uses(&self) -> Uses {
        self.state.lock().uses
    }

    pub(crate) fn asked_signals(&self) -> Vec<Arc<str>> {
        self.state.lock().asked_signals.clone()
    }

    pub(crate) fn has_init(&self) -> bool {
        self.functions.init.is_some()
    }

    pub(crate) fn has_update(&self) -> bool {
        self.functions.update.is_some()
    }

    /// Whether any of its Lua runs on a tick.
    pub(crate) fn needs_ticks(&self) -> bool {
        self.has_update() || self.declaration.emitters.iter().any(|emitter| emitter.rate == SpawnRate::Function)
    }

    pub(crate) fn has_draw(&self) -> bool {
        self.functions.draw.is_some()
    }

    pub(crate) fn init(&self, context: &Context) -> Outcome<()> {
        self.callback(self.functions.init.as_ref(), Mode::Update, context, b"init", None).map(drop)
    }

    pub(crate) fn update(&self, context: &Context) -> Outcome<()> {
        self.callback(self.functions.update.as_ref(), Mode::Update, context, b"update", Some(self.declaration.tick))
            .map(drop)
    }

    /// `number` is its place among those that the instance has run.
    pub(crate) fn run_timer(&self, timer: &Timer, number: u64, context: &Context) -> Outcome<()> {
        self.callback(Some(&timer.0), Mode::Update, context, &number.to_le_bytes(), None).map(drop)
    }

    /// For a script whose tick has done what its code did not show that it could.
    pub(crate) fn run_all_ticks(&self) {
        self.state.lock().uses.ticks = TickMemory::All;
    }

    /// Whether a trace or a callback has read this signal.
    pub(crate) fn reads_signal(&self, name: &str) -> bool {
        let state = self.state.lock();
        state.asked_signals.iter().chain(&state.traced_signals).any(|known| **known == *name)
    }

    /// Asks an emitter whose rate is a function.
    pub(crate) fn rate(&self, emitter: usize, context: &Context) -> Outcome<f64> {
        let (function, declared) = (self.functions.rates[emitter].as_ref(), &self.declaration.emitters[emitter]);
        let rate = self.callback(function, Mode::Update, context, declared.name.as_bytes(), None)?;
        match convert::plain_number(&rate) {
            Some(rate) if rate.is_finite() => Ok(rate.max(0.0)),
            _ => {
                let message = format!(
                    "the `rate` of `{}` must return a finite number, not {}",
                    declared.name,
                    convert::describe(&rate)
                );
                Err(ScriptError::new(self.sources.place(Diagnostic::error("", &message), &declared.site)))
            }
        }
    }

    /// Adds to `out`, which may hold no more than the limit of direct primitives.
    pub(crate) fn draw(&self, context: &Context, out: &mut Drawings) -> Outcome<()> {
        let (shift, before) = (context.shared.get(Shared::Shift), out.primitives.len());
        let was_wrapping = {
            let wraps = &mut self.state.lock().drawing.wraps;
            wraps.forget();
            wraps.are_used
        };
        if shift == DVec3::ZERO || !was_wrapping {
            self.draw_into(context, out)?;
            if shift == DVec3::ZERO || !self.state.lock().drawing.wraps.are_used {
                return Ok(());
            }
        }
        let mut past = context.past.cloned();
        past.iter_mut().for_each(|past| Arc::make_mut(past).shift(-shift));
        let unshifted = Context { shared: &context.shared.shifted(-shift), past: past.as_ref(), ..*context };
        self.state.lock().set_dry_run(true, -shift);
        let dry_run = self.draw_into(&unshifted, out);
        self.state.lock().set_dry_run(false, shift);
        out.truncate(before);
        dry_run.and_then(|()| self.draw_into(context, out))
    }

    fn draw_into(&self, context: &Context, out: &mut Drawings) -> Outcome<()> {
        std::mem::swap(&mut self.state.lock().drawing.made, out);
        let drawn = self.callback(self.functions.draw.as_ref(), Mode::Draw, context, b"draw", None).map(drop);
        std::mem::swap(&mut self.state.lock().drawing.made, out);
        drawn
    }

    /// Moves the commands of the last callback into `out`, which must be empty.
    pub(crate) fn take_commands(&self, out: &mut Vec<Command>) {
        std::mem::swap(&mut self.state.lock().updating.commands, out);
    }

    /// Warnings and prints since the last call.
    pub(crate) fn take_notes(&self) -> Vec<Diagnostic> {
        let notes = self.state.lock().notes.take();
        notes.into_iter().map(|(note, site)| self.sources.place(note, &site)).collect()
    }

    /// Points a diagnostic at the line that gave a command to a child.
    pub(crate) fn blame(&self, command: &ChildCommand, diagnostic: Diagnostic) -> Diagnostic {
        self.sources.place(diagnostic, &command.site)
    }

    pub(crate) fn path(&self) -> &str {
        self.sources.paths().next().unwrap_or_default()
    }

    /// How many textures it has named, and a number that changes with what it asks of models.
    pub(crate) fn asset_counts(&self) -> (usize, usize) {
        let state = self.state.lock();
        (state.textures.len(), state.models.iter().map(|model| 1 + usize::from(model.is_sampled)).sum())
    }

    /// As [`textures`](Self::textures), and whether `point_on` was given each.
    pub(crate) fn models(&self) -> Vec<(ModelSpec, bool, Diagnostic)> {
        let place = |site| self.sources.place(Diagnostic::error("", ""), site);
        self.state
            .lock()
            .models
            .iter()
            .map(|model| (model.spec.clone(), model.is_sampled, place(&model.site)))
            .collect()
    }

    /// A blank error that points at where a sound was first played.
    pub(crate) fn place_of_sound(&self, path: &str) -> Diagnostic {
        let site = self.state.lock().sounds.iter().find(|sound| *sound.0 == *path).map(|sound| sound.1.clone());
        self.sources.place(Diagnostic::error("", ""), &site.unwrap_or_default())
    }

    /// The textures named so far, each with a blank error that points at where it was.
    pub(crate) fn textures(&self) -> Vec<(TextureSpec, Diagnostic)> {
        let state = self.state.lock();
        state
            .textures
            .iter()
            .map(|(spec, site)| (spec.clone(), self.sources.place(Diagnostic::error("", ""), site)))
            .collect()
    }

    fn callback(
        &self,
        function: Option<&Function>,
        mode: Mode,
        context: &Context,
        stream: &[u8],
        dt: Option<f64>,
    ) -> Outcome<Value> {
        let Some(function) = function else { return Ok(Value::Nil) };
        self.state.lock().begin_callback(mode, context, derive(context.seed, stream));
        self.budget.start();
        let returned = self.go_on((function, &self.fx, dt));
        if context.past.is_some() {
            self.state.lock().calling.past = None;
        }
        returned
    }

    /// Makes a call, of a function and its arguments, on what is left of the budget.
    fn go_on(&self, call: impl IntoLuaMulti) -> Outcome<Value> {
        let returned = self.budget.finish(with_stack(|| self.catcher.call(call)));
        let errors = self.state.lock().check_error_count();
        returned.and_then(|returned| errors.map(|()| returned)).map_err(|error| self.explain(&error))
    }

    fn explain(&self, error: &mlua::Error) -> Box<ScriptError> {
        explain::failure(error, &self.catcher.take_sites(), &self.sources, &self.state.lock().limits)
    }
}
