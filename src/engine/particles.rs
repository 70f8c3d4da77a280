//! The particles of one emitter of one instance. Births at even intervals are stored as one run, so a
//! steady rate costs the same whatever it is. Nothing else is stored, unless they have states.

mod batch;
mod expire;
mod path;
mod simulate;
mod spawn;
mod state;

use std::collections::VecDeque;

use glam::{DVec3, Vec3};

use super::budget::particles::{Account, Capacity};
use crate::formula::inputs::POSE_SLOTS;
use crate::formula::random::{derive, unit};
use crate::frame::{Frame, Span};
use crate::script::{Attr, Emit, EmitterDeclaration};
use batch::Run;
pub(crate) use batch::TOLERANCE;
pub(crate) use path::Path;
pub(crate) use simulate::{LONGEST_CATCH_UP, Simulator, Workshop};
use spawn::Stream;
use state::Fate;
pub(crate) use state::{Horizon, Memory, Wish};

pub(crate) const MOST_RUNS: usize = 1 << 17;
pub(crate) const MOST_DELAYED: usize = 1 << 13;

#[derive(Default)]
pub(crate) struct Births {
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
    pub(crate) fn new(emitter: &EmitterDeclaration, now: f64, seed: u64) -> Births {
        let time = if emitter.prewarm { now - f64::from(emitter.life[1]) } else { now };
        let owed = if emitter.stagger { unit(derive(seed ^ emitter.stream, b"stagger") as u32).into() } else { 0.0 };
        let stream = Stream::new(time, owed);
        Births {
            stride: stride_of(&emitter.attrs),
            weight: 1,
            stream,
            longest_life: emitter.life[1],
            ..Births::default()
        }
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.alive == 0 && self.delayed.is_empty() && self.memory.as_ref().is_none_or(|memory| memory.wishes.is_empty())
    }

    pub(crate) fn attr_count(&self) -> usize {
        self.attrs.len()
    }

    fn thinned_rate(&self, emitter: &EmitterDeclaration, capacity: &Capacity) -> f64 {
        self.wanted_rate * if emitter.essential { 1.0 } else { capacity.quality }
    }

    pub(crate) fn account(&self) -> Account {
        Account { alive: (self.alive + self.delayed.len() as u64) * self.weight, demand: self.demand }
    }

    /// Adds this emitter to a capacity that was just reset.
    pub(crate) fn declare(&mut self, emitter: &EmitterDeclaration, capacity: &mut Capacity) {
        capacity.add_alive(self.account().alive);
        self.demand = 0.0;
        self.set_rate(self.wanted_rate, emitter, capacity);
    }

    pub(crate) fn set_rate(&mut self, rate: f64, emitter: &EmitterDeclaration, capacity: &mut Capacity) {
        self.wanted_rate = rate;
        let demand = capacity.demand_of(self.thinned_rate(emitter, capacity), emitter.life[1], self.weight);
        capacity.add_demand(demand - std::mem::replace(&mut self.demand, demand));
    }

    /// As against `alive`, which counts each until the longest life of its range is over.
    pub(crate) fn count_living(&self, now: f64, seed: u32) -> u64 {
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
    pub(crate) fn oldest_age(&self, now: f64) -> f64 {
        if self.has_endless && !self.drifts {
            return 0.0;
        }
        self.runs.first().map_or(0.0, |run| now - run.time - run.spacing * f64::from(run.dead_by(now)))
    }

    /// `template` gives the seed, slot and opacity, and `states` its place in its group's columns.
    pub(crate) fn write_spans(&self, now: f64, template: Span, mut states: usize, frame: &mut Frame) {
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

    pub(crate) fn shift(&mut self, by: DVec3) {
        for run in &mut self.runs {
            run.origin = (Vec3::from(run.origin).as_dvec3() + by).as_vec3().into();
        }
        self.delayed.iter_mut().filter_map(|(_, emit)| emit.pos.as_mut()).for_each(|pos| *pos += by);
        self.memory.iter_mut().chain(&mut self.outdated).for_each(|memory| memory.shift(by));
    }

    /// Starts or stops keeping the pose of each birth. Those that are alive already take `path`'s.
    pub(crate) fn keep_poses(&mut self, keeps: bool, path: &Path) {
        let pose = &path.pose()[..if keeps { POSE_SLOTS } else { 0 }];
        if pose.len() != self.pose_len {
            let attrs = |run: usize| &self.attrs[run * self.stride..][self.pose_len..self.stride];
            self.attrs = (0..self.runs.len()).flat_map(|run| [pose, attrs(run)].concat()).collect();
            (self.stride, self.pose_len) = (self.stride - self.pose_len + pose.len(), pose.len());
        }
    }

    /// Carries attrs over to a reloaded emitter, by name and type.
    pub(crate) fn adopted(mut self, old: &EmitterDeclaration, new: &EmitterDeclaration) -> Births {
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
