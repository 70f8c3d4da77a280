//! Finds which of the vectors that a script stores are positions, so that they follow a shift of the host's origin.
//!
//! A vector does not say what it is. But if the script is run with every known position moved, what it draws moves as a
//! whole only when its own positions are moved too.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec3, Vec3};
use mlua::{Table, Value};

use super::convert::vector;
use super::simulation::numbers_of;
use super::state::State;
use super::{Context, InstanceState, Script};
use crate::formula::graph::{Action, Term};
use crate::formula::inputs::{Shared, StateValue, TableRead, Varying};
use crate::formula::library::ValKind;
use crate::formula::shifting::ShiftTrial;
use crate::primitive::Drawings;
use crate::primitive::field::POS;

/// Of so many vectors, every combination is tried.
const MAX_COMBINED: usize = 5;
const MAX_PATHS: usize = 12;
const MAX_DEPTH: usize = 4;
const MAX_ENTRIES: usize = 1 << 16;
/// Metres.
const TRIAL_SHIFT: DVec3 = DVec3::new(8.0, 4.0, 16.0);
const TOLERANCE: f32 = 0.05;

/// Those that one emitter's functions use as positions.
#[derive(Default)]
pub(crate) struct StoredPositions {
    /// The first slot of each.
    pub attrs: Vec<usize>,
    pub states: Vec<usize>,
    /// Places among the declared entries of `fx.state`.
    declared: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stored {
    Attr(usize),
    State(usize),
    Declared(usize),
}

/// Each vector of a table and of those inside it, by its path. The items of a list share one.
type Vectors = BTreeMap<String, Vec<(Table, Value, Vec3)>>;

impl Script {
    pub(crate) fn stored_positions(&self, emitter: usize, params: &[DVec3]) -> StoredPositions {
        let mut found = BTreeSet::new();
        self.state.lock().is_repeating = true;
        self.budget.start();
        if let Ok(Some(_)) = self.trace_simulation(emitter, params) {
            let state = &*self.state.lock();
            let outputs = numbers_of(&state.tracing.state).into_iter().zip(state.is_position.iter().copied());
            found.extend(best_moved(state, emitter, &outputs.collect::<Vec<_>>()));
        }
        if self.run_particle_function(emitter, params).is_ok() {
            let state = &*self.state.lock();
            found.extend(best_moved(state, emitter, &drawn_terms(state)));
        }
        self.state.lock().is_repeating = false;
        let mut positions = StoredPositions::default();
        for stored in found {
            match stored {
                Stored::Attr(slot) => positions.attrs.push(slot),
                Stored::State(slot) => positions.states.push(slot),
                Stored::Declared(place) => positions.declared.push(place),
            }
        }
        positions
    }

    /// Moves the positions in `fx.state`. Unless it `is_tried`, those are the ones that other instances have shown.
    pub(crate) fn shift_state(&self, context: &Context, by: DVec3, stored: &[StoredPositions], is_tried: bool) {
        let vectors = vectors_in(context.locals.table());
        if vectors.is_empty() {
            return;
        }
        let mut known = self.state.lock().position_paths.clone();
        let declared = stored.iter().flat_map(|stored| &stored.declared);
        known.extend(declared.map(|&place| format!(".{}", self.declaration.state[place].name)));
        if is_tried && vectors.keys().any(|path| !known.contains(path)) {
            known.extend(self.positions_from_init(context));
            self.add_positions_from_draw(context, &vectors, &mut known);
        }
        shift(&vectors, &known, by);
        self.state.lock().position_paths = known;
    }

    /// Runs `work` unseen, in a world that has moved by `by`.
    fn moved<R>(&self, context: &Context, by: DVec3, work: impl FnOnce(&Context) -> R) -> R {
        let mut past = context.past.cloned();
        past.iter_mut().for_each(|past| Arc::make_mut(past).shift(by));
        self.state.lock().set_dry_run(true, by);
        let result = work(&Context { shared: &context.shared.shifted(by), past: past.as_ref(), ..*context });
        self.state.lock().set_dry_run(false, -by);
        result
    }

    fn positions_from_init(&self, context: &Context) -> Vec<String> {
        let after_init = |by: DVec3| -> Option<InstanceState> {
            let locals = self.new_locals().ok()?;
            self.moved(context, by, |context| self.init(&Context { locals: &locals, ..*context })).ok()?;
            Some(locals)
        };
        // Running it again would change what it keeps at the top level.
        let may_run = self.has_init() && !self.uses().keeps_values;
        let both = may_run.then(|| after_init(DVec3::ZERO).zip(after_init(TRIAL_SHIFT))).flatten();
        let Some((still, moved)) = both else { return Vec::new() };
        let (still, moved) = (vectors_in(still.table()), vectors_in(moved.table()));
        let has_moved = |path: &String| still.get(path).is_some_and(|was| follows(was[0].2, moved[path][0].2));
        moved.keys().filter(|path| has_moved(path)).cloned().collect()
    }

    fn add_positions_from_draw(&self, context: &Context, vectors: &Vectors, known: &mut BTreeSet<String>) {
        let points = |by: DVec3, paths: &BTreeSet<String>| {
            let mut drawings = Drawings::default();
            shift(vectors, paths, by);
            let _ = self.moved(context, by, |context| self.draw_into(context, &mut drawings));
            shift(vectors, paths, DVec3::ZERO);
            let in_world = drawings
                .primitives
                .iter()
                .filter(|primitive| !primitive.style.screen && !primitive.style.is_full_screen());
            let centres = in_world.map(|primitive| (primitive.style.kind.spec().centre)(primitive));
            centres.chain(drawings.corners.iter().map(|corner| corner.pos)).collect::<Vec<_>>()
        };
        let still = points(DVec3::ZERO, known);
        let score = |paths: &BTreeSet<String>| {
            still.iter().zip(points(TRIAL_SHIFT, paths)).filter(|(was, now)| follows(**was, *now)).count()
        };
        let unknown: Vec<&String> = vectors.keys().filter(|path| !known.contains(*path)).take(MAX_PATHS).collect();
        let mut best = if still.is_empty() { 0 } else { score(known) };
        // Each alone, and then each two, as for the ends of a line.
        let sets = unknown
            .iter()
            .map(|&path| [path, path])
            .chain(unknown.iter().flat_map(|&a| unknown.iter().filter(move |b| a < **b).map(move |&b| [a, b])));
        for set in sets {
            if best == still.len() {
                return;
            }
            let tried = known.iter().chain(set).cloned().collect();
            let found = score(&tried);
            if found > best {
                (best, *known) = (found, tried);
            }
        }
    }
}

fn follows(was: Vec3, now: Vec3) -> bool {
    (now - was).abs_diff_eq(TRIAL_SHIFT.as_vec3(), TOLERANCE)
}

/// Sets the chosen vectors to what they were when they were found, plus `by`.
fn shift(vectors: &Vectors, paths: &BTreeSet<String>, by: DVec3) {
    for (table, key, value) in paths.iter().filter_map(|path| vectors.get(path)).flatten() {
        // A frozen table holds no position that could need it.
        let _ = table.raw_set(key, vector(value.as_dvec3() + by));
    }
}

fn vectors_in(state: &Table) -> Vectors {
    let (mut vectors, mut seen, mut left) = (Vectors::new(), BTreeSet::new(), MAX_ENTRIES);
    let mut pending = vec![(state.clone(), String::new(), 0)];
    while let Some((table, path, depth)) = pending.pop() {
        for (key, value) in table.pairs::<Value, Value>().flatten().take(left) {
            left -= 1;
            let path = || format!("{path}.{}", key.as_string().map(|name| name.to_string_lossy()).unwrap_or_default());
            match value {
                Value::Vector(v) => vectors.entry(path()).or_default().push((
                    table.clone(),
                    key.clone(),
                    Vec3::new(v.x(), v.y(), v.z()),
                )),
                Value::Table(inner) if depth < MAX_DEPTH && seen.insert(inner.to_pointer()) => {
                    pending.push((inner, path(), depth + 1))
                }
                _ => {}
            }
        }
    }
    vectors
}

/// The points of the last trace's calls in the world, each marked as a position.
fn drawn_terms(state: &State) -> Vec<(Term, bool)> {
    let calls = state.tracing.calls.iter().filter(|call| !call.style.screen);
    let points = calls.flat_map(|call| match call.corner_function {
        Some(corner) => corner[..3].to_vec(),
        None => call.fields[POS..][..if call.style.kind.spec().has_width { 6 } else { 3 }].to_vec(),
    });
    points.map(|term| (term, true)).collect()
}

/// The fewest stored vectors whose moving makes the most of `outputs` behave, in the last trace.
fn best_moved(state: &State, emitter: usize, outputs: &[(Term, bool)]) -> Vec<Stored> {
    let declaration = &state.declaration;
    let stored_in = |action| match action {
        Action::Varying(Varying::Attr(slot)) => {
            let mut attrs = declaration.emitters[emitter].attrs.iter().filter(|attr| attr.kind == ValKind::Vector);
            attrs.find(|attr| attr.slots().contains(&slot.into())).map(|attr| Stored::Attr(attr.slot))
        }
        Action::TableRead(TableRead::StateValue(StateValue::Now(slot) | StateValue::Then(slot))) => {
            let mut entries = state.entries.iter().filter(|entry| entry.kind == ValKind::Vector);
            let entry = entries.find(|entry| entry.slots().contains(&slot.into()))?;
            entry.slots().all(|slot| !state.is_position[slot]).then_some(Stored::State(entry.slot))
        }
        Action::Shared { slot, .. } => {
            let place = usize::from(slot).checked_sub(Shared::Params as usize + declaration.params.len())?;
            (declaration.state.get(place)?.kind == ValKind::Vector).then_some(Stored::Declared(place))
        }
        _ => None,
    };
    let graph = &state.tracing.graph;
    let read: BTreeSet<Stored> =
        graph.behind(outputs.iter().map(|output| output.0)).filter_map(|node| stored_in(node.action)).collect();
    let read: Vec<Stored> = read.into_iter().take(MAX_COMBINED).collect();
    let chosen = |bits: u32| -> Vec<Stored> {
        (0..).zip(&read).filter(|(bit, _)| bits >> bit & 1 == 1).map(|(_, &stored)| stored).collect()
    };
    let score = |moved: &Vec<Stored>| {
        let trial = ShiftTrial::new(graph, |action| stored_in(action).is_some_and(|stored| moved.contains(&stored)));
        let agreement: usize = outputs.iter().map(|&(term, is_position)| trial.agreement(term, is_position)).sum();
        (agreement, std::cmp::Reverse(moved.len()))
    };
    if read.is_empty() { read } else { (0..1 << read.len()).map(chosen).max_by_key(score).unwrap_or_default() }
}
