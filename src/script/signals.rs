//! `fx.signals`: what the host reads, as scripts read it.

use std::sync::Arc;

/// The largest value of each signal, in order of name.
#[derive(Default)]
pub(crate) struct Signals(Vec<(Arc<str>, f64)>);

impl Signals {
    pub(crate) fn replace<'a>(&mut self, held: impl Iterator<Item = (&'a Arc<str>, f64)>) {
        self.0.clear();
        self.0.extend(held.map(|(name, value)| (name.clone(), value)));
        self.0.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        self.0.dedup_by(|later, first| later.0 == first.0);
    }

    /// `limited` gives the value that a signal may have. `held` names some that have one even if no instance holds them.
    pub(crate) fn limit(&mut self, held: impl Iterator<Item = &'static str>, limited: impl Fn(&str, f64) -> f64) {
        for name in held {
            if let Err(place) = self.0.binary_search_by(|signal| (*signal.0).cmp(name)) {
                self.0.insert(place, (name.into(), 0.0));
            }
        }
        self.0.iter_mut().for_each(|(name, value)| *value = limited(name, *value));
    }

    pub(super) fn copy_from(&mut self, other: &Signals) {
        self.0.clone_from(&other.0);
    }

    pub(super) fn get(&self, name: &str) -> f64 {
        self.0.binary_search_by(|signal| (*signal.0).cmp(name)).map_or(0.0, |place| self.0[place].1)
    }
}
