//! `fx.signals`: what the host reads, as scripts read it.

use std::cmp::Ordering;
use std::sync::Arc;

/// The largest value of each signal, in order of name.
#[derive(Default)]
pub(crate) struct Signals(Vec<(Arc<str>, f64)>);

impl Signals {
    pub(crate) fn replace<'a>(&mut self, held: impl Iterator<Item = (&'a Arc<str>, f64)>) {
        self.0.clear();
        self.raise(held);
    }

    /// Keeps the names, with no value that any could be below.
    pub(crate) fn lower_all(&mut self) {
        self.0.retain_mut(|signal| std::mem::replace(&mut signal.1, f64::NEG_INFINITY) > f64::NEG_INFINITY);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Arc<str>, f64)> {
        self.0.iter().map(|(name, value)| (name, *value))
    }

    pub(crate) fn raise<'a>(&mut self, held: impl Iterator<Item = (&'a Arc<str>, f64)>) {
        for (name, value) in held {
            match self.0.binary_search_by(|signal| {
                if Arc::ptr_eq(&signal.0, name) { Ordering::Equal } else { signal.0.cmp(name) }
            }) {
                Ok(place) => self.0[place].1 = self.0[place].1.max(value),
                Err(place) => self.0.insert(place, (name.clone(), value)),
            }
        }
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
