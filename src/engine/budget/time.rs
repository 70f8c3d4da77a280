//! Shares out the time of one update, or of one frame, among the effects.
//!
//! Effects that were light last time have one deadline between them, and the rest have another, so the heavy cannot
//! crowd out the light. When the heavy do not all fit, those that have waited longest go next.

use std::time::Duration;

/// An effect is light if this many like it fit a deadline.
const LIGHT_SHARE: u32 = 16;

/// The time that an effect has used.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub time: Duration,
    /// Whether work was put off for lack of time.
    pub overran: bool,
}

/// What the budget remembers of one effect.
#[derive(Clone, Copy, Default)]
pub(crate) struct TimeRecord {
    /// In this round, or else the last.
    pub usage: Usage,
    /// The last round in which it was given time.
    served: u64,
    is_light: bool,
}

#[derive(Default)]
pub(crate) struct TimeBudget {
    round: u64,
    deadline: Duration,
    light_time: Duration,
    heavy_time: Duration,
    /// Heavy effects that were served after this round stand aside.
    longest_waiting: Option<u64>,
    next_longest_waiting: Option<u64>,
}

impl TimeBudget {
    pub(crate) fn begin_round(&mut self, deadline: Duration) {
        let was_crowded = self.heavy_time >= self.deadline;
        let longest_waiting = if was_crowded { self.next_longest_waiting } else { None };
        *self = TimeBudget { round: self.round + 1, deadline, longest_waiting, ..TimeBudget::default() };
    }

    /// For how much longer this effect may start callbacks in this round.
    pub(crate) fn allowance(&self, record: &TimeRecord) -> Duration {
        if !record.is_light && self.longest_waiting.is_some_and(|round| record.served > round) {
            return Duration::ZERO;
        }
        let of_its_kind = if record.is_light { self.light_time } else { self.heavy_time };
        let in_all = self.deadline.saturating_mul(2).saturating_sub(self.light_time + self.heavy_time);
        self.deadline.saturating_sub(of_its_kind).min(in_all)
    }

    pub(crate) fn charge(&mut self, record: &mut TimeRecord, usage: Usage) {
        if record.is_light {
            self.light_time += usage.time;
        } else {
            self.heavy_time += usage.time;
        }
        record.usage.time += usage.time;
        record.usage.overran |= usage.overran;
    }

    /// Ends an effect's part in the round. Returns whether it is to blame for work being put off.
    pub(crate) fn close(&mut self, record: &mut TimeRecord) -> bool {
        let (is_heavy, overran) = (self.is_heavy(record), record.usage.overran);
        if overran && !is_heavy {
            self.next_longest_waiting = self.next_longest_waiting.into_iter().chain([record.served]).min();
        } else {
            record.served = self.round;
        }
        record.is_light = !overran && !is_heavy;
        overran && is_heavy
    }

    fn is_heavy(&self, record: &TimeRecord) -> bool {
        record.usage.time > self.deadline / LIGHT_SHARE
    }
}
