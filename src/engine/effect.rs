//! One effect file and its instances. Whatever goes wrong in here stays in here.

mod cache;
mod load;
pub(super) mod preload;
pub(super) mod reload;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::budget::particles::{Account, Shortfall};
use super::budget::time::{Record, Usage};
use super::context::compiled::Loaded;
use super::context::errors::Health;
use super::context::{Spares, Turn};
use super::controls::Handle;
use super::diagnostics::Problems;
use super::instance::dormant::Sleepers;
use super::instance::{Instance, Stride};
use super::services::Services;
use crate::diagnostic::Diagnostic;
use crate::error::{Error, ErrorKind};
use crate::height_field::Terrain;
use crate::script::{Fingerprint, with_stack};
use crate::texture::Texture;

/// Instances of a script that does not load. A game firing it all day must not use up the limit.
const MOST_WAITING: usize = 16;
/// How many generations of children an instance can have.
pub(crate) const DEEPEST: usize = 8;
/// Bytes of Lua memory that are not worth the time to win back.
const LITTLE_MEMORY: usize = 2 << 20;

/// What it put into the last frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct Output {
    pub draw_calls: usize,
    pub direct: usize,
}

pub(crate) struct Effect {
    pub name: Arc<str>,
    pub path: String,
    /// What the last attempt to load read, whether or not it worked.
    fingerprint: Fingerprint,
    /// Whether the pack has been read again since the effect last looked at it.
    pub is_stale: bool,
    /// Whether it has let go of what only playing needs.
    is_resting: bool,
    /// Whether the host has preloaded it.
    pub is_kept: bool,
    /// Orders the effects by when they were last played or asked about.
    pub last_used: u64,
    /// `None` if no version has loaded, or it was released while idle.
    pub loaded: Option<Loaded>,
    /// Those that are awake, in order of handle.
    pub instances: Vec<Instance>,
    pub sleepers: Sleepers,
    pub health: Health,
    load_error: Option<Diagnostic>,
    texture_problems: Problems,
    pub account: Account,
    pub output: Output,
    pub updates: Record,
    pub frames: Record,
    /// Whether it has had a part in the update that is under way.
    pub is_in_round: bool,
    /// For each depth, the place of the instance that goes first, having been left waiting.
    first_in_line: [usize; DEEPEST + 1],
    spares: Spares,
}

impl Effect {
    pub(crate) fn new(name: &str, path: String) -> Effect {
        Effect {
            name: name.into(),
            path,
            fingerprint: Fingerprint::default(),
            is_stale: true,
            is_resting: true,
            is_kept: false,
            last_used: 0,
            loaded: None,
            instances: Vec::new(),
            sleepers: Sleepers::default(),
            health: Health::default(),
            load_error: None,
            texture_problems: Problems::default(),
            account: Account::default(),
            output: Output::default(),
            updates: Record::default(),
            frames: Record::default(),
            is_in_round: false,
            first_in_line: [0; DEEPEST + 1],
            spares: Spares::default(),
        }
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.load_error.iter().chain(self.health.problems()).chain(&self.texture_problems.0)
    }

    pub(crate) fn has_problems(&self) -> bool {
        self.problems().next().is_some()
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.instance_count() > 0
    }

    pub(crate) fn is_needed(&self) -> bool {
        self.is_playing() || self.is_kept
    }

    pub(crate) fn instance_count(&self) -> usize {
        self.instances.len() + self.sleepers.len()
    }

    /// Asleep or awake.
    pub(crate) fn all_instances(&self) -> impl Iterator<Item = &Instance> {
        self.instances.iter().chain(self.sleepers.iter())
    }

    pub(crate) fn draws_in(&self, layers: &Range<f64>) -> bool {
        self.loaded.as_ref().is_some_and(|loaded| {
            let declaration = &loaded.script.declaration;
            layers.contains(&declaration.layer)
                || declaration.emitters.iter().any(|emitter| layers.contains(&emitter.layer))
        })
    }

    pub(crate) fn textures(&self) -> impl Iterator<Item = &Arc<Texture>> {
        self.loaded.iter().flat_map(|loaded| &loaded.source.textures)
    }

    pub(crate) fn reads_signals(&self) -> bool {
        self.loaded.as_ref().is_some_and(|loaded| loaded.script.reads_signals)
    }

    pub(crate) fn signals(&self) -> impl Iterator<Item = (&Arc<str>, f64)> {
        self.instances.iter().flat_map(Instance::signals)
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.all_instances().all(|instance| !instance.has_started())
    }

    pub(crate) fn add(&mut self, handle: Handle, seed: u64) -> Result<(), Error> {
        if self.loaded.is_none() && self.instances.len() >= MOST_WAITING {
            let message =
                format!("`{}` does not load, and {MOST_WAITING} instances already wait for it to be mended", self.name);
            return Err(Error::new(ErrorKind::Limit, message));
        }
        if !self.is_playing() {
            self.account = Account::default();
        }
        self.instances.push(Instance::new(handle, seed));
        Ok(())
    }

    /// Gives `work` the means to run callbacks, and then deals with what they left.
    pub(crate) fn take_turn(
        &mut self,
        allowed: Duration,
        services: &mut Services,
        work: impl FnOnce(&mut Vec<Instance>, &mut Turn),
    ) -> Usage {
        let Some(loaded) = &mut self.loaded else { return Usage::default() };
        let (start, was_halted) = (services.clock.now(), self.health.is_halted());
        loaded.script.lend(services.terrain.clone());
        loaded.script.hear(&services.signals);
        let mut turn = Turn::new(loaded, &mut self.health, services, &mut self.spares, allowed);
        with_stack(|| work(&mut self.instances, &mut turn));
        let overran = turn.overran;
        loaded.script.lend(Terrain::default());
        for note in loaded.script.take_notes() {
            self.health.problems.report(note, &mut services.log);
        }
        if std::mem::take(&mut self.health.out_of_memory) {
            // The instances share the VM, and there is no telling whose state filled it.
            self.instances.iter_mut().for_each(Instance::fail);
            loaded.script.collect_garbage();
            // Then it hoards in a top-level local, and would only run out again.
            if loaded.script.memory() >= services.limits.script_memory / 4 {
                self.health.halt();
            }
        }
        if self.health.is_halted() && !was_halted && loaded.script.memory() > LITTLE_MEMORY {
            self.instances.iter_mut().for_each(Instance::fail);
            if let Ok(renewed) = loaded.script.renewed(&services.clock) {
                loaded.script = renewed;
            }
        }
        if loaded.has_new_textures() {
            self.resolve_textures(services);
        }
        Usage { time: services.clock.since(start), overran }
    }

    /// `kind` is 0 for an update and 1 for a frame.
    pub(crate) fn note_overload(&mut self, kind: usize, is_to_blame: bool, services: &mut Services) {
        self.health.is_overloaded[kind] = is_to_blame && self.is_playing() && !self.health.is_halted();
        if self.health.is_overloaded[kind] {
            let deadline = services.limits.deadline;
            let warning = || {
                let message =
                    format!("the effect's work does not fit the `deadline` of {deadline:?}, so some is put off");
                Diagnostic::warning(&self.path, &message)
            };
            self.health.tell_of_overload(warning, &mut services.log);
        }
    }

    /// Traces what new instances need and tells the capacity of every rate, before any birth is made.
    pub(crate) fn declare_needs(&mut self, allowed: Duration, services: &mut Services) -> Usage {
        services.capacity.own = Account::default();
        services.capacity.add_alive(self.sleepers.account.alive);
        services.capacity.add_demand(self.sleepers.account.demand);
        let Some(loaded) = &mut self.loaded else {
            self.instances.retain(Instance::is_sound);
            return Usage::default();
        };
        let mut turn = Turn::new(loaded, &mut self.health, services, &mut self.spares, allowed);
        self.instances.iter_mut().for_each(|instance| instance.declare_needs(&mut turn));
        self.account = turn.services.capacity.own;
        turn.usage()
    }

    /// Those of its instances that have so many ancestors.
    pub(crate) fn advance(
        &mut self,
        stride: Stride,
        depth: usize,
        allowed: Duration,
        services: &mut Services,
    ) -> Usage {
        services.capacity.own = self.account;
        let mut first_in_line = self.first_in_line[depth];
        let usage = self.take_turn(allowed, services, |instances, turn| {
            turn.events = instances.iter().map(Instance::waiting_events).sum();
            let (first, count) = (std::mem::take(&mut first_in_line), instances.len());
            for place in (first..first + count).map(|place| place % count) {
                if instances[place].depth() != depth {
                    continue;
                }
                if !turn.overran {
                    first_in_line = place + usize::from(!allowed.is_zero());
                }
                instances[place].advance(stride, turn);
            }
            let ahead = instances.iter().take(first_in_line).filter(|instance| !instance.is_finished).count();
            first_in_line = if turn.overran { ahead } else { 0 };
            instances.retain(|instance| !instance.is_finished);
            if turn.left_out_ticks {
                turn.warn("a skip was too long to run every tick of this effect, so some were left out");
            }
            turn.report_shortfalls();
        });
        self.first_in_line[depth] = first_in_line;
        self.account = services.capacity.own;
        usage
    }

    /// Call it at the end of an update.
    pub(crate) fn lull(&mut self, now: f64) {
        let Some(Loaded { script, .. }) = &self.loaded else { return };
        let declaration = &script.declaration;
        if !script.needs_ticks()
            && !script.reads_past
            && self.instances.iter().any(|instance| instance.may_sleep(declaration))
        {
            let drowsy = self.instances.extract_if(.., |instance| instance.may_sleep(declaration));
            self.sleepers.extend(drowsy.map(|instance| (instance.reach(declaration), instance)), now);
        }
    }

    /// Brings those that `choose` takes out up to date.
    pub(crate) fn wake(&mut self, choose: impl FnOnce(&mut Sleepers, f64) -> Vec<Instance>, services: &mut Services) {
        let mut woken = choose(&mut self.sleepers, services.time);
        if woken.is_empty() {
            return;
        }
        services.capacity.own = self.account;
        self.take_turn(Duration::MAX, services, |_, turn| {
            woken.iter_mut().for_each(|instance| instance.advance(Stride::STILL, turn));
            turn.report_shortfalls();
        });
        self.account = services.capacity.own;
        self.instances.append(&mut woken);
        self.instances.sort_by_key(|instance| instance.handle);
    }

    /// Gives up what it holds beyond its share, if other effects have taken the total over the limit.
    pub(crate) fn make_way(&mut self, services: &mut Services) {
        let mut owed = services.capacity.owed_by(self.account);
        if owed == 0 {
            return;
        }
        self.wake(Sleepers::wake_all, services);
        self.take_turn(Duration::ZERO, services, |instances, turn| {
            for instance in instances {
                for births in &mut instance.births {
                    let count = owed.div_ceil(births.weight);
                    owed = owed.saturating_sub(births.cut_short(instance.time, count, &mut turn.services.capacity));
                }
            }
            turn.services.capacity.note(Shortfall::CutShort);
            turn.report_shortfalls();
        });
    }
}

/// The longest that any particle has lived.
pub(crate) fn oldest_age(effects: &[Effect]) -> f64 {
    let instances = effects.iter().flat_map(|effect| &effect.instances);
    let ages = instances.flat_map(|instance| instance.births.iter().map(|births| births.oldest_age(instance.time)));
    ages.chain(effects.iter().map(|effect| effect.sleepers.drifting)).fold(0.0, f64::max)
}

/// Brings the signals up to date, if any effect reads them.
pub(crate) fn note_signals(effects: &[Effect], services: &mut Services) {
    if effects.iter().any(|effect| effect.is_playing() && effect.reads_signals()) {
        let feigned = services.feigned_signals.iter().map(|name| (name, 1.0));
        services.signals.replace(effects.iter().flat_map(Effect::signals).chain(feigned));
    }
}
