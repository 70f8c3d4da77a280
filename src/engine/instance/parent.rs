//! An instance as a parent: its children, and the orders that have yet to reach them.

use std::collections::VecDeque;

use glam::DVec3;

use crate::engine::controls::Handle;
use crate::script::{Bidding, Order};

/// Waiting at once.
pub(crate) const MOST_ORDERS: usize = 4096;
/// When a skip has too many plays, so many of the first are kept, since they may be endless.
const FIRST_PLAYS: usize = 64;
/// How far back an order is looked for, to fold a later one into.
const NEARBY: usize = 32;

/// With the parent's time and origin.
#[derive(Clone)]
pub(crate) struct Given {
    pub time: f64,
    pub origin: DVec3,
    pub order: Order,
}

impl Given {
    pub(super) fn shift(&mut self, by: DVec3) {
        self.origin += by;
        self.order.steering.shift(by);
    }
}

#[derive(Default)]
pub(crate) struct Brood {
    /// How many it has ever played.
    pub played: u64,
    /// Each with its place among those, in order. Some may have ended.
    pub children: Vec<(u64, Handle)>,
    /// In order of time.
    pub orders: VecDeque<Given>,
    /// The parent's time and origin before its last stride. The origin is `None` if it has jumped since.
    pub since: (f64, Option<DVec3>),
    /// The parent's time at the end of its last skip.
    pub skipped_to: f64,
}

impl Brood {
    pub(crate) fn is_empty(&self) -> bool {
        self.children.is_empty() && self.orders.is_empty()
    }

    /// Returns false if there is no room for it.
    pub(super) fn give(&mut self, mut given: Given, is_skipping: bool) -> bool {
        if self.orders.len() >= MOST_ORDERS && given.order.child.is_some() && !self.make_room(&mut given, is_skipping) {
            return false;
        }
        self.orders.insert(self.orders.partition_point(|waiting| waiting.time <= given.time), given);
        true
    }

    fn make_room(&mut self, given: &mut Given, is_skipping: bool) -> bool {
        let order = &mut given.order;
        let is_alike = |place: &usize| {
            self.orders[*place].order.child == order.child && self.orders[*place].order.bidding == order.bidding
        };
        if let Some(earlier) =
            (self.orders.len() - NEARBY..self.orders.len()).rfind(is_alike).and_then(|place| self.orders.remove(place))
        {
            order.steering = std::mem::take(&mut order.steering).or(earlier.order.steering);
            return true;
        }
        let is_spare = |waiting: &Given| matches!(waiting.order.bidding, Bidding::Play { .. } | Bidding::Set);
        let spare =
            self.orders.iter().skip(FIRST_PLAYS).position(is_spare).map_or(FIRST_PLAYS, |place| place + FIRST_PLAYS);
        is_skipping && self.orders.remove(spare).is_some()
    }
}
