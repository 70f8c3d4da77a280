//! Counts the swings of one value, each measured from the last extreme.

/// WCAG 2.3.1 counts a change of 0.1 in relative luminance; this leaves room for rounding.
const SWING: f32 = 0.09;
/// Three flashes, each there and back.
const MAX_SWINGS: usize = 6;
/// Seconds.
pub(super) const WINDOW: f64 = 1.001;

/// A swing counts only if one of its ends `is_marked`, as a saturated red is.
#[derive(Clone, Copy)]
pub(crate) struct Level {
    pub value: f32,
    pub is_marked: bool,
}

impl Level {
    pub(super) fn plain(value: f32) -> Level {
        Level { value, is_marked: true }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Counter {
    /// The lowest since the last fall and the highest since the last rise. One that does not apply is NaN.
    low: Level,
    high: Level,
    /// The times of the last few, from the oldest.
    swings: [f64; MAX_SWINGS],
}

impl Counter {
    pub(super) fn new(start: Level) -> Counter {
        Counter { low: start, high: start, swings: [f64::NEG_INFINITY; MAX_SWINGS] }
    }

    /// Whether it rises, if it is a swing.
    fn swing(&self, level: Level) -> Option<bool> {
        let rises = level.value - self.low.value >= SWING && (level.is_marked || self.low.is_marked);
        let falls = self.high.value - level.value >= SWING && (level.is_marked || self.high.is_marked);
        (rises || falls).then_some(rises)
    }

    pub(super) fn full_until(&self) -> f64 {
        self.swings[0] + WINDOW
    }

    pub(super) fn is_full(&self, time: f64) -> bool {
        time < self.full_until()
    }

    pub(super) fn is_over_limit(&self, level: Level, time: f64) -> bool {
        self.is_full(time) && self.swing(level).is_some()
    }

    /// Returns whether it is a swing.
    pub(super) fn record(&mut self, level: Level, time: f64) -> bool {
        let Some(rises) = self.swing(level) else {
            self.low = if level.value < self.low.value { level } else { self.low };
            self.high = if level.value > self.high.value { level } else { self.high };
            return false;
        };
        let none = Level::plain(f32::NAN);
        (self.low, self.high) = if rises { (none, level) } else { (level, none) };
        self.swings.copy_within(1.., 0);
        self.swings[MAX_SWINGS - 1] = time;
        true
    }
}
