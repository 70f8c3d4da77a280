//! Holds to the flash limit the signals by which a host lights its whole scene.

use super::counter::{Counter, Level};

const LIGHTING: [&str; 2] = ["flash", "gloom"];

pub(crate) fn is_lighting(name: &str) -> bool {
    LIGHTING.contains(&name)
}

/// For each of [`LIGHTING`], its counter and the value that was last let through.
pub(crate) struct SignalLimit([(Counter, f64); LIGHTING.len()]);

impl Default for SignalLimit {
    fn default() -> Self {
        SignalLimit([(Counter::new(Level::plain(0.0)), 0.0); LIGHTING.len()])
    }
}

impl SignalLimit {
    /// `value`, unless that would be a swing too many.
    pub(crate) fn filter(&self, name: &str, value: f64, time: f64) -> f64 {
        match LIGHTING.iter().position(|known| *known == name).map(|place| &self.0[place]) {
            Some((counter, held)) if counter.is_over_limit(Level::plain(value as f32), time) => *held,
            _ => value,
        }
    }

    /// Those that keep a value above 0 for now, although no instance may hold them.
    pub(crate) fn held(&self, time: f64) -> impl Iterator<Item = &'static str> {
        LIGHTING.into_iter().filter(move |name| self.filter(name, 0.0, time) != 0.0)
    }

    /// Of each that it limits, among those of every instance.
    pub(crate) fn largest<'a>(signals: impl Iterator<Item = (&'a str, f64)>) -> [f64; LIGHTING.len()] {
        let mut largest = [0.0; LIGHTING.len()];
        for (name, value) in signals {
            LIGHTING
                .iter()
                .zip(&mut largest)
                .filter(|(known, _)| **known == name)
                .for_each(|(_, most)| *most = value.max(*most));
        }
        largest
    }

    /// Call it after each update.
    pub(crate) fn record(&mut self, largest: [f64; LIGHTING.len()], time: f64) {
        for (place, name) in LIGHTING.into_iter().enumerate() {
            let value = self.filter(name, largest[place], time);
            self.0[place].0.record(Level::plain(value as f32), time);
            self.0[place].1 = value;
        }
    }
}
