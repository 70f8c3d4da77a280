//! An instance as another's child. It runs on its parent's clock, and applies each command at the time that it was
//! given, so that any frame rate gives the same result.

use std::collections::VecDeque;

use glam::{DMat3, DVec3};

use super::parent::TimedCommand;
use super::{Instance, Skip, TimeStep};
use crate::engine::context::EffectContext;
use crate::engine::controls::Overrides;
use crate::engine::particles::TOLERANCE;
use crate::script::{ChildAction, ChildCommand, ChildControls};

/// A place that moves evenly between two times.
#[derive(Clone, Copy)]
struct Tween {
    start: (f64, DVec3),
    end: (f64, DVec3),
}

impl Tween {
    fn still(time: f64, place: DVec3) -> Tween {
        Tween { start: (time, place), end: (time, place) }
    }

    fn at(&self, time: f64) -> DVec3 {
        if time >= self.end.0 || self.end.0 <= self.start.0 {
            return self.end.1;
        }
        self.start.1.lerp(self.end.1, ((time - self.start.0) / (self.end.0 - self.start.0)).max(0.0))
    }
}

/// What a parent passes down.
#[derive(Clone)]
pub(crate) struct ParentState {
    /// Of its origin, over its last step.
    path: Tween,
    has_jumped: bool,
    /// Its right, up and back.
    axes: DMat3,
    /// What a child has unless it is told otherwise.
    defaults: ChildControls,
    opacity: f64,
    speed: f64,
    is_hidden: bool,
    is_mirrored: bool,
    group: u32,
    skipped_to: f64,
    tick: f64,
}

pub(crate) struct ChildState {
    pub depth: usize,
    /// The parent's time that it has reached, or will start at.
    clock: f64,
    follows: bool,
    /// In the world, or along the parent's axes if it follows.
    place: Tween,
    child_controls: ChildControls,
    parent_state: ParentState,
    commands: VecDeque<TimedCommand>,
}

impl ChildState {
    fn place_for(&self, timed: &TimedCommand, pos: DVec3) -> DVec3 {
        if self.follows { self.parent_state.axes.transpose() * (pos - timed.origin) } else { pos }
    }

    pub(super) fn shift(&mut self, by: DVec3) {
        if !self.follows {
            self.place.start.1 += by;
            self.place.end.1 += by;
        }
        self.parent_state.path.start.1 += by;
        self.parent_state.path.end.1 += by;
        [&mut self.child_controls, &mut self.parent_state.defaults]
            .into_iter()
            .for_each(|child_controls| child_controls.shift(by));
        self.commands.iter_mut().for_each(|timed| timed.shift(by));
    }
}

impl Instance {
    /// 0 for one that the host plays.
    pub(crate) fn depth(&self) -> usize {
        self.child_state.as_ref().map_or(0, |child_state| child_state.depth)
    }

    /// `is_between_updates` if the host may have moved it since the last.
    pub(crate) fn parent_state(&self, tick: f64, is_between_updates: bool) -> ParentState {
        let (controls, (since, was)) = (&self.controls, self.children.since);
        let (up, end) =
            (controls.upright(), (self.time, if is_between_updates { controls.origin } else { self.last_origin }));
        ParentState {
            path: Tween { start: (since, was.unwrap_or(end.1)), end },
            has_jumped: was.is_none() && !is_between_updates,
            axes: DMat3::from_cols(controls.right_of(up), up, -controls.forward),
            defaults: ChildControls {
                target: controls.target,
                forward: Some(controls.forward),
                up: Some(controls.up),
                scale: Some(controls.scale),
                intensity: Some(self.intensity()),
                ..ChildControls::default()
            },
            opacity: self.local_opacity(),
            speed: controls.speed,
            is_hidden: controls.is_hidden,
            is_mirrored: controls.is_mirrored,
            group: controls.group,
            skipped_to: self.children.skipped_to,
            tick,
        }
    }

    /// `timed` must be the command to play it.
    pub(crate) fn become_child(&mut self, depth: usize, parent_state: &ParentState, timed: TimedCommand) {
        let ChildAction::Play { delay, follow: follows, .. } = timed.command.action else { return };
        let (clock, own) = (timed.time + delay, timed.command.child_controls.clone());
        let pos = own.pos.unwrap_or(timed.origin);
        let child_controls = if follows { own } else { own.or(parent_state.defaults.clone()) };
        self.overrides =
            Some(Overrides { intensity: 1.0, opacity: parent_state.opacity, params: child_controls.params.clone() });
        let (place, parent_state) = (Tween::still(clock, pos), parent_state.clone());
        let mut child_state =
            ChildState { depth, clock, follows, place, child_controls, parent_state, commands: VecDeque::new() };
        child_state.place = Tween::still(timed.time, child_state.place_for(&timed, pos));
        self.inherit(&child_state.parent_state);
        self.child_state = Some(Box::new(child_state));
    }

    pub(crate) fn receive(&mut self, timed: TimedCommand) {
        self.child_state.iter_mut().for_each(|child_state| child_state.commands.push_back(timed.clone()));
    }

    pub(crate) fn follow(&mut self, parent_state: &ParentState, is_between_updates: bool) {
        let Some(child_state) = &mut self.child_state else { return };
        child_state.parent_state = parent_state.clone();
        self.controls.teleported |= child_state.follows && parent_state.has_jumped;
        self.inherit(parent_state);
        if is_between_updates {
            self.apply_controls(parent_state.path.end.0);
        }
    }

    /// What no child can be told to do otherwise.
    fn inherit(&mut self, parent_state: &ParentState) {
        self.overrides.iter_mut().for_each(|overrides| overrides.opacity = parent_state.opacity);
        self.controls.speed = parent_state.speed;
        self.controls.is_hidden = parent_state.is_hidden;
        self.controls.is_mirrored = parent_state.is_mirrored;
        self.controls.group = parent_state.group;
    }

    /// Sets its controls as they are at a time of its parent's.
    fn apply_controls(&mut self, time: f64) {
        let Some(ChildState { follows, place, child_controls, parent_state, .. }) = self.child_state.as_deref() else {
            return;
        };
        let (controls, none) = (&mut self.controls, ChildControls::default());
        let defaults = if *follows { &parent_state.defaults } else { &none };
        controls.origin =
            if *follows { parent_state.path.at(time) + parent_state.axes * place.at(time) } else { place.at(time) };
        controls.target = child_controls.target.or(defaults.target);
        controls.forward = child_controls.forward.or(defaults.forward).unwrap_or(controls.forward);
        controls.up = child_controls.up.or(defaults.up).unwrap_or(controls.up);
        controls.scale = child_controls.scale.or(defaults.scale).unwrap_or(controls.scale);
        controls.intensity = child_controls.intensity.or(defaults.intensity).unwrap_or(controls.intensity);
    }

    /// Catches up with its parent, in pieces that end wherever its course changes.
    pub(super) fn advance_as_child(&mut self, step: TimeStep, cx: &mut EffectContext) {
        while !self.is_finished {
            while let Some(timed) = self.next_command() {
                self.apply_command(timed, cx);
            }
            let is_new = !self.has_started();
            let Some(child_state) = self.child_state.as_deref_mut().filter(|_| !self.is_finished) else { return };
            let (clock, goal) = (child_state.clock, child_state.parent_state.path.end.0);
            if clock > goal + TOLERANCE {
                return;
            }
            let (next_command, skipped_to) =
                (child_state.commands.front().map(|timed| timed.time), child_state.parent_state.skipped_to);
            let changes = next_command.into_iter().chain([child_state.place.end.0, skipped_to]);
            let next_change = changes.filter(|time| *time > clock + TOLERANCE).fold(goal, f64::min);
            let until = if is_new { clock } else { next_change.max(clock) };
            child_state.clock = until;
            let has_more =
                until < goal || child_state.commands.front().is_some_and(|timed| timed.time <= until + TOLERANCE);

            self.apply_controls(until);
            if is_new && self.variant.is_none() {
                self.declare_demand(cx);
            }
            self.follow_controls(cx);
            let rest = (goal - until).max(0.0);
            let skip = match step.skip {
                Some(skip) => Some(Skip { after: skip.after * self.controls.speed + rest, ..skip }),
                None if clock + TOLERANCE < skipped_to => Some(Skip { before: 0.0, after: skipped_to - until }),
                None => None,
            };
            self.take_step(TimeStep { dt: until - clock, rest, skip }, cx);
            if !has_more || !self.has_started() {
                return;
            }
        }
    }

    /// The next that is due. Before its start, all are.
    fn next_command(&mut self) -> Option<TimedCommand> {
        let child_state = self.child_state.as_deref_mut()?;
        child_state.commands.pop_front_if(|timed| timed.time <= child_state.clock + TOLERANCE)
    }

    fn apply_command(&mut self, timed: TimedCommand, cx: &EffectContext) {
        let has_started = self.has_started();
        let Some(child_state) = self.child_state.as_deref_mut() else { return };
        let ChildCommand { action, child_controls, .. } = &timed.command;
        match action {
            ChildAction::StopIfEndless if cx.declaration.duration.is_some() => {}
            ChildAction::Stop if !has_started => self.is_finished = true,
            ChildAction::Stop | ChildAction::StopIfEndless => self.stop(),
            ChildAction::Set | ChildAction::Play { .. } => {
                if let Some(place) = child_controls.pos.map(|pos| child_state.place_for(&timed, pos)) {
                    let seconds = if has_started { child_state.parent_state.tick } else { 0.0 };
                    child_state.place = Tween {
                        start: (timed.time, child_state.place.at(timed.time)),
                        end: (timed.time + seconds, place),
                    };
                }
                child_state.child_controls = child_controls.clone().or(std::mem::take(&mut child_state.child_controls));
                if let Some(overrides) = self.overrides.as_mut().filter(|_| !child_controls.params.is_empty()) {
                    overrides.params.clone_from(&child_state.child_controls.params);
                    self.params_stale = true;
                }
            }
        }
        if has_started {
            self.apply_controls(timed.time);
        }
    }
}
