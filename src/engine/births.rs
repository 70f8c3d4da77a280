//! The particles of one emitter of one instance. Births at even intervals are stored as one run, so a
//! steady rate costs the same whatever it is. Nothing else is stored, unless they have states.

mod memory;
mod path;
mod retiring;
mod run;
mod simulating;

use std::collections::VecDeque;

use glam::{DVec3, Vec3};

use super::capacity::{Account, Capacity, Shortfall};
use crate::formula::inputs::{ATTR_SLOTS, ENDLESS, POSE_SLOTS};
use crate::formula::random::{derive, unit};
use crate::frame::{Frame, Span};
use crate::script::{Attr, Emit, EmitterDeclaration};
use memory::Fate;
pub(super) use memory::{Horizon, Memory, Wish};
pub(super) use path::Path;
use run::Run;
pub(super) use run::TOLERANCE;
pub(super) use simulating::{LONGEST_CATCH_UP, Simulator, Workshop};

pub(super) const MOST_RUNS: usize = 1 << 17;
pub(super) const MOST_DELAYED: usize = 1 << 13;

/// The integral of a rate. It is measured from the rate's last change, not summed step by step, so
/// every frame rate gives the same births.
#[derive(Default)]
struct Stream {
    rate: f64,
    since: f64,
    /// The part of a birth that was owed at `since`.
    owed: f64,
    born: f64,
    /// How far it has been carried.
    time: f64,
}

#[derive(Default)]
pub(super) struct Births {
    runs: Vec<Run>,
    /// `stride` numbers for each run, of which the first `pose_len` are its pose.
    attrs: Vec<f32>,
    stride: usize,
    pose_len: usize,
    next_index: u32,
    pub alive: u64,
    /// What each counts as against the limit.
    pub weight: u64,
    /// Whether they need the wind's history.
    pub drifts: bool,
    has_endless: bool,
    stream: Stream,
    /// Births a second, before the quality and the limit thin them.
    pub wanted_rate: f64,
    /// This emitter's part of the capacity's demand.
    demand: f64,
    /// What thinning owes to the one-off births to come; never above 0.
    owed: f64,
    /// In order of time.
    delayed: VecDeque<(f64, Emit)>,
    /// If they have states.
    pub memory: Option<Box<Memory>>,
    /// Their states under an earlier trace, until the new `init` has run.
    outdated: Option<Box<Memory>>,
    /// Seconds, of any that it has had.
    pub longest_life: f32,
}

impl Births {
    /// Its stream starts at `now`, or a lifetime earlier if it is prewarmed.
    pub(super) fn new(emitter: &EmitterDeclaration, now: f64, seed: u64) -> Births {
        let time = if emitter.prewarm { now - f64::from(emitter.life[1]) } else { now };
        let owed = if emitter.stagger { unit(derive(seed ^ emitter.stream, b"stagger") as u32).into() } else { 0.0 };
        let stream = Stream { since: time, time, owed, ..Stream::default() };
        Births {
            stride: stride_of(&emitter.attrs),
            weight: 1,
            stream,
            longest_life: emitter.life[1],
            ..Births::default()
        }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.alive == 0 && self.delayed.is_empty() && self.memory.as_ref().is_none_or(|memory| memory.wishes.is_empty())
    }

    pub(super) fn attr_count(&self) -> usize {
        self.attrs.len()
    }

    fn thinned_rate(&self, emitter: &EmitterDeclaration, capacity: &Capacity) -> f64 {
        self.wanted_rate * if emitter.essential { 1.0 } else { capacity.quality }
    }

    pub(super) fn account(&self) -> Account {
        Account { alive: (self.alive + self.delayed.len() as u64) * self.weight, demand: self.demand }
    }

    /// Adds this emitter to a capacity that was just reset.
    pub(super) fn declare(&mut self, emitter: &EmitterDeclaration, capacity: &mut Capacity) {
        capacity.add_alive(self.account().alive);
        self.demand = 0.0;
        self.set_rate(self.wanted_rate, emitter, capacity);
    }

    pub(super) fn set_rate(&mut self, rate: f64, emitter: &EmitterDeclaration, capacity: &mut Capacity) {
        self.wanted_rate = rate;
        let demand = capacity.demand_of(self.thinned_rate(emitter, capacity), emitter.life[1], self.weight);
        capacity.add_demand(demand - std::mem::replace(&mut self.demand, demand));
    }

    /// Makes the births, by rate and by delay, up to `now`. The rate stops at `end`.
    pub(super) fn advance(
        &mut self,
        now: f64,
        end: f64,
        path: &Path,
        emitter: &EmitterDeclaration,
        capacity: &mut Capacity,
    ) {
        while let Some((time, emit)) = self.delayed.pop_front_if(|(time, _)| *time <= now + TOLERANCE) {
            self.flow(time.min(end), now, path, emitter, capacity);
            self.add(time, path, &emit, capacity);
        }
        self.flow(now.min(end), now, path, emitter, capacity);
        self.stream.time = now;
    }

    fn flow(&mut self, until: f64, now: f64, path: &Path, emitter: &EmitterDeclaration, capacity: &mut Capacity) {
        if until <= self.stream.time {
            return;
        }
        let rate = capacity.allow_rate(self.thinned_rate(emitter, capacity), emitter.life[1], self.weight);
        let stream = &mut self.stream;
        if rate != stream.rate {
            let owed = stream.owed + (stream.time - stream.since) * stream.rate - stream.born;
            *stream = Stream { rate, since: stream.time, owed: owed.min(1.0), born: 0.0, time: stream.time };
        }
        stream.time = until;
        let born_by = |time: f64| (stream.owed + (time + TOLERANCE - stream.since) * rate).floor();
        let (total, dead) = (born_by(until), born_by(now - f64::from(emitter.life[1])));
        if rate == 0.0 || total <= stream.born {
            return;
        }
        // After a skip most are dead already, and only use up their indices.
        let passed = dead.clamp(stream.born, total);
        self.next_index = self.next_index.wrapping_add((passed - stream.born) as u64 as u32);
        stream.born = total;
        let time = stream.since + (passed + 1.0 - stream.owed) / rate;

        let wanted = (total - passed) as u64;
        if wanted > capacity.room(self.weight) {
            self.retire(until, capacity);
        }
        let count = wanted.min(capacity.room(self.weight));
        if count < wanted {
            capacity.note(Shortfall::Thinned);
        }
        if count > 0 {
            let spacing = wanted as f64 / count as f64 / rate;
            let (first, last) = (path.at(time), path.at(time + spacing * (count - 1) as f64));
            let step = if count > 1 { (last - first) / (count - 1) as f64 } else { DVec3::ZERO };
            let (origin, step) = (first.as_vec3().into(), step.as_vec3().into());
            let run = Run { time, spacing, index: 0, count: count as u32, origin, step, life: emitter.life };
            self.push(run, path, (&emitter.defaults, 0), capacity);
        }
    }

    /// A burst or an `fx:emit`.
    pub(super) fn emit(
        &mut self,
        now: f64,
        path: &Path,
        mut emit: Emit,
        emitter: &EmitterDeclaration,
        capacity: &mut Capacity,
    ) {
        if !emitter.essential && capacity.quality < 1.0 {
            // Rounded up, so that thinning keeps an emitter's first particle.
            self.owed += f64::from(emit.count) * capacity.quality;
            emit.count = (self.owed - TOLERANCE).ceil() as u32;
            self.owed -= f64::from(emit.count);
        }
        if emit.count == 0 {
            return;
        }
        if emit.delay == 0.0 {
            self.add(now, path, &emit, capacity);
        } else if self.delayed.len() >= MOST_DELAYED {
            capacity.note(Shortfall::TooManyDelayed);
        } else if capacity.spare_room(self.weight) > 0 {
            let time = now + emit.delay;
            self.delayed.insert(self.delayed.partition_point(|waiting| waiting.0 <= time), (time, emit));
            capacity.add_alive(self.weight);
        } else {
            capacity.note(Shortfall::Refused);
        }
    }

    fn add(&mut self, time: f64, path: &Path, emit: &Emit, capacity: &mut Capacity) {
        if u64::from(emit.count) > capacity.spare_room(self.weight) {
            capacity.note(Shortfall::Refused);
            return;
        }
        let origin = emit.pos.unwrap_or_else(|| path.at(time)).as_vec3().into();
        let run = Run { time, spacing: 0.0, index: 0, count: emit.count, origin, step: [0.0; 3], life: emit.life };
        self.push(run, path, (&emit.attrs, emit.generation), capacity);
    }

    fn push(
        &mut self,
        mut run: Run,
        path: &Path,
        (attrs, generation): (&[f32; ATTR_SLOTS], u8),
        capacity: &mut Capacity,
    ) {
        run.index = self.next_index;
        self.has_endless |= run.life[1] == ENDLESS;
        let mut kept = [0.0; POSE_SLOTS + ATTR_SLOTS];
        if self.pose_len > 0 {
            kept[..POSE_SLOTS].copy_from_slice(&path.pose());
        }
        kept[self.pose_len..][..ATTR_SLOTS].copy_from_slice(attrs);
        let (attrs, full) = (&kept[..self.stride], self.runs.len() >= MOST_RUNS);
        match self.runs.last_mut() {
            Some(last) if last.continues_into(&run) && self.attrs.ends_with(attrs) => last.count += run.count,
            _ if full => {
                capacity.note(Shortfall::TooManyRuns);
                return;
            }
            _ => {
                // Doubling a long list would waste more memory than a particle may take.
                if self.runs.len() == self.runs.capacity() && self.runs.len() >= 1024 {
                    self.runs.reserve_exact(self.runs.len() / 8);
                }
                self.runs.push(run);
                self.attrs.extend_from_slice(attrs);
            }
        }
        self.next_index = self.next_index.wrapping_add(run.count);
        self.longest_life = self.longest_life.max(run.life[1]);
        self.memory.iter_mut().for_each(|memory| memory.add(run.count, generation));
        self.alive += u64::from(run.count);
        capacity.add_alive(u64::from(run.count) * self.weight);
    }

    /// As against `alive`, which counts each until the longest life of its range is over.
    pub(super) fn count_living(&self, now: f64, seed: u32) -> u64 {
        let Some(memory) = self.memory.as_ref().filter(|memory| memory.killed > 0) else {
            return self.runs.iter().map(|run| run.count_living(now, seed)).sum();
        };
        let places = self.runs.iter().flat_map(|run| (0..run.count).map(move |place| (run, place)));
        places
            .zip(&memory.fates)
            .filter(|((run, place), fate)| **fate != Fate::Killed && run.lives(*place, now, seed))
            .count() as u64
    }

    /// How far back the wind may matter to them: the longest that any has lived.
    pub(super) fn oldest_age(&self, now: f64) -> f64 {
        if self.has_endless && !self.drifts {
            return 0.0;
        }
        self.runs.first().map_or(0.0, |run| now - run.time - run.spacing * f64::from(run.dead_by(now)))
    }

    /// `template` gives the seed, slot and opacity, and `states` its place in its group's columns.
    pub(super) fn write_spans(&self, now: f64, template: Span, mut states: usize, frame: &mut Frame) {
        let first_attrs = (frame.data.len() + self.pose_len) / 4;
        frame.data.extend_from_slice(&self.attrs);
        for (number, run) in self.runs.iter().enumerate() {
            let (dead, attrs) = (run.dead_by(now), (first_attrs + number * self.stride / 4) as u32);
            if dead < run.count {
                frame.spans.push(run.span(dead, now, Span { attrs, ..template }, states));
            }
            states += run.count as usize;
        }
    }

    pub(super) fn shift(&mut self, by: DVec3) {
        for run in &mut self.runs {
            run.origin = (Vec3::from(run.origin).as_dvec3() + by).as_vec3().into();
        }
        self.delayed.iter_mut().filter_map(|(_, emit)| emit.pos.as_mut()).for_each(|pos| *pos += by);
        self.memory.iter_mut().chain(&mut self.outdated).for_each(|memory| memory.shift(by));
    }

    /// Starts or stops keeping the pose of each birth. Those that are alive already take `path`'s.
    pub(super) fn keep_poses(&mut self, keeps: bool, path: &Path) {
        let pose = &path.pose()[..if keeps { POSE_SLOTS } else { 0 }];
        if pose.len() != self.pose_len {
            let attrs = |run: usize| &self.attrs[run * self.stride..][self.pose_len..self.stride];
            self.attrs = (0..self.runs.len()).flat_map(|run| [pose, attrs(run)].concat()).collect();
            (self.stride, self.pose_len) = (self.stride - self.pose_len + pose.len(), pose.len());
        }
    }

    /// Carries attrs over to a reloaded emitter, by name and type.
    pub(super) fn adopted(mut self, old: &EmitterDeclaration, new: &EmitterDeclaration) -> Births {
        let convert = |values: &[f32]| {
            let mut converted = new.defaults;
            for attr in &new.attrs {
                if let Some(was) = old.attrs.iter().find(|was| was.name == attr.name && was.is_vector == attr.is_vector)
                {
                    converted[attr.slots()].copy_from_slice(&values[was.slots()]);
                }
            }
            converted
        };
        let (count, mut attrs) = (stride_of(&new.attrs), Vec::new());
        for run in 0..self.runs.len() {
            let (pose, values) = self.attrs[run * self.stride..].split_at(self.pose_len);
            attrs.extend(pose.iter().chain(&convert(values)[..count]));
        }
        (self.attrs, self.stride) = (attrs, self.pose_len + count);
        self.delayed.iter_mut().for_each(|(_, emit)| emit.attrs = convert(&emit.attrs));
        // They name emitters by their places in the old script.
        self.memory.iter_mut().for_each(|memory| memory.wishes.retain(|(_, wish)| !matches!(wish, Wish::Emit(_))));
        self
    }
}

/// A whole number of RGBA texels.
fn stride_of(attrs: &[Attr]) -> usize {
    attrs.last().map_or(0, |last| last.slots().end).next_multiple_of(4)
}
