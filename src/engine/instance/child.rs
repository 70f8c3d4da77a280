//! An instance as another's child. It lives by its parent's clock, and takes each order at the time that it was given,
//! so that any frame rate gives the same picture.

use std::collections::VecDeque;

use glam::{DMat3, DVec3};

use super::parent::Given;
use super::{Instance, Skip, Stride};
use crate::engine::context::Turn;
use crate::engine::controls::Look;
use crate::engine::particles::TOLERANCE;
use crate::script::{Bidding, Order, Steering};

/// A place that moves evenly between two times.
#[derive(Clone, Copy)]
struct Glide {
    start: (f64, DVec3),
    end: (f64, DVec3),
}

impl Glide {
    fn still(time: f64, place: DVec3) -> Glide {
        Glide { start: (time, place), end: (time, place) }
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
pub(crate) struct Lead {
    /// Of its origin, over its last stride.
    way: Glide,
    has_jumped: bool,
    /// Its right, up and back.
    axes: DMat3,
    /// What a child has unless it is told otherwise.
    defaults: Steering,
    opacity: f64,
    speed: f64,
    is_hidden: bool,
    group: u32,
    skipped_to: f64,
    tick: f64,
}

pub(crate) struct Childhood {
    pub depth: usize,
    /// The parent's time that it has reached, or will start at.
    clock: f64,
    follows: bool,
    /// In the world, or along the parent's axes if it follows.
    place: Glide,
    steering: Steering,
    lead: Lead,
    orders: VecDeque<Given>,
}

impl Childhood {
    fn place_for(&self, given: &Given, pos: DVec3) -> DVec3 {
        if self.follows { self.lead.axes.transpose() * (pos - given.origin) } else { pos }
    }

    pub(super) fn shift(&mut self, by: DVec3) {
        if !self.follows {
            self.place.start.1 += by;
            self.place.end.1 += by;
        }
        self.lead.way.start.1 += by;
        self.lead.way.end.1 += by;
        [&mut self.steering, &mut self.lead.defaults].into_iter().for_each(|steering| steering.shift(by));
        self.orders.iter_mut().for_each(|given| given.shift(by));
    }
}

impl Instance {
    /// 0 for one that the host plays.
    pub(crate) fn depth(&self) -> usize {
        self.childhood.as_ref().map_or(0, |childhood| childhood.depth)
    }

    /// `is_between_updates` if the host may have moved it since the last.
    pub(crate) fn lead(&self, tick: f64, is_between_updates: bool) -> Lead {
        let (controls, (since, was)) = (&self.controls, self.brood.since);
        let (up, end) =
            (controls.upright(), (self.time, if is_between_updates { controls.origin } else { self.last_origin }));
        Lead {
            way: Glide { start: (since, was.unwrap_or(end.1)), end },
            has_jumped: was.is_none() && !is_between_updates,
            axes: DMat3::from_cols(controls.forward.cross(up), up, -controls.forward),
            defaults: Steering {
                target: controls.target,
                forward: Some(controls.forward),
                up: Some(controls.up),
                scale: Some(controls.scale),
                intensity: Some(self.intensity()),
                ..Steering::default()
            },
            opacity: self.opacity(),
            speed: controls.speed,
            is_hidden: controls.is_hidden,
            group: controls.group,
            skipped_to: self.brood.skipped_to,
            tick,
        }
    }

    /// `given` must be the order to play it.
    pub(crate) fn become_child(&mut self, depth: usize, lead: &Lead, given: Given) {
        let Bidding::Play { delay, follow: follows, .. } = given.order.bidding else { return };
        let (clock, own) = (given.time + delay, given.order.steering.clone());
        let pos = own.pos.unwrap_or(given.origin);
        let steering = if follows { own } else { own.or(lead.defaults.clone()) };
        self.look = Some(Look { intensity: 1.0, opacity: lead.opacity, params: steering.params.clone() });
        let (place, lead) = (Glide::still(clock, pos), lead.clone());
        let mut childhood = Childhood { depth, clock, follows, place, steering, lead, orders: VecDeque::new() };
        childhood.place = Glide::still(given.time, childhood.place_for(&given, pos));
        self.take_after(&childhood.lead);
        self.childhood = Some(Box::new(childhood));
    }

    pub(crate) fn hear(&mut self, given: Given) {
        self.childhood.iter_mut().for_each(|childhood| childhood.orders.push_back(given.clone()));
    }

    pub(crate) fn follow(&mut self, lead: &Lead, is_between_updates: bool) {
        let Some(childhood) = &mut self.childhood else { return };
        childhood.lead = lead.clone();
        self.controls.teleported |= childhood.follows && lead.has_jumped;
        self.take_after(lead);
        if is_between_updates {
            self.steer(lead.way.end.0);
        }
    }

    /// What no child can be told to do otherwise.
    fn take_after(&mut self, lead: &Lead) {
        self.look.iter_mut().for_each(|look| look.opacity = lead.opacity);
        self.controls.speed = lead.speed;
        self.controls.is_hidden = lead.is_hidden;
        self.controls.group = lead.group;
    }

    /// Sets its controls as they are at a time of its parent's.
    fn steer(&mut self, time: f64) {
        let Some(Childhood { follows, place, steering, lead, .. }) = self.childhood.as_deref() else { return };
        let (controls, none) = (&mut self.controls, Steering::default());
        let defaults = if *follows { &lead.defaults } else { &none };
        controls.origin = if *follows { lead.way.at(time) + lead.axes * place.at(time) } else { place.at(time) };
        controls.target = steering.target.or(defaults.target);
        controls.forward = steering.forward.or(defaults.forward).unwrap_or(controls.forward);
        controls.up = steering.up.or(defaults.up).unwrap_or(controls.up);
        controls.scale = steering.scale.or(defaults.scale).unwrap_or(controls.scale);
        controls.intensity = steering.intensity.or(defaults.intensity).unwrap_or(controls.intensity);
    }

    /// Catches up with its parent, in pieces that end wherever its course changes.
    pub(super) fn advance_as_child(&mut self, stride: Stride, turn: &mut Turn) {
        while !self.is_finished {
            while let Some(given) = self.next_order() {
                self.carry_out(given, turn);
            }
            let is_new = !self.has_started();
            let Some(childhood) = self.childhood.as_deref_mut().filter(|_| !self.is_finished) else { return };
            let (clock, goal) = (childhood.clock, childhood.lead.way.end.0);
            if clock > goal + TOLERANCE {
                return;
            }
            let (next_order, skipped_to) =
                (childhood.orders.front().map(|given| given.time), childhood.lead.skipped_to);
            let changes = next_order.into_iter().chain([childhood.place.end.0, skipped_to]);
            let next_change = changes.filter(|time| *time > clock + TOLERANCE).fold(goal, f64::min);
            let until = if is_new { clock } else { next_change.max(clock) };
            childhood.clock = until;
            let has_more =
                until < goal || childhood.orders.front().is_some_and(|given| given.time <= until + TOLERANCE);

            self.steer(until);
            if is_new && self.variant.is_none() {
                self.declare_needs(turn);
            }
            self.follow_controls(turn);
            let rest = (goal - until).max(0.0);
            let skip = match stride.skip {
                Some(skip) => Some(Skip { after: skip.after * self.controls.speed + rest, ..skip }),
                None if clock + TOLERANCE < skipped_to => Some(Skip { before: 0.0, after: skipped_to - until }),
                None => None,
            };
            self.take_stride(Stride { dt: until - clock, rest, skip }, turn);
            if !has_more || !self.has_started() {
                return;
            }
        }
    }

    /// The next that is due. Before its start, all are.
    fn next_order(&mut self) -> Option<Given> {
        let childhood = self.childhood.as_deref_mut()?;
        childhood.orders.pop_front_if(|given| given.time <= childhood.clock + TOLERANCE)
    }

    fn carry_out(&mut self, given: Given, turn: &Turn) {
        let has_started = self.has_started();
        let Some(childhood) = self.childhood.as_deref_mut() else { return };
        let Order { bidding, steering, .. } = &given.order;
        match bidding {
            Bidding::StopIfEndless if turn.declaration.duration.is_some() => {}
            Bidding::Stop if !has_started => self.is_finished = true,
            Bidding::Stop | Bidding::StopIfEndless => self.stop(),
            Bidding::Set | Bidding::Play { .. } => {
                if let Some(place) = steering.pos.map(|pos| childhood.place_for(&given, pos)) {
                    let seconds = if has_started { childhood.lead.tick } else { 0.0 };
                    childhood.place = Glide {
                        start: (given.time, childhood.place.at(given.time)),
                        end: (given.time + seconds, place),
                    };
                }
                childhood.steering = steering.clone().or(std::mem::take(&mut childhood.steering));
                if let Some(look) = self.look.as_mut().filter(|_| !steering.params.is_empty()) {
                    look.params.clone_from(&childhood.steering.params);
                    self.params_stale = true;
                }
            }
        }
        if has_started {
            self.steer(given.time);
        }
    }
}
