//! A renderer's shaders, kept for as long as a script may want them.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Weak};

use super::pipeline::PipelineDesc;
use crate::trace::Call;

/// Shaders kept after their scripts have changed, since edits are often undone.
const SPARES: usize = 32;

struct Entry<V> {
    value: V,
    /// `None` for a mesh's, which is kept for good.
    user: Option<Weak<Call>>,
    last_used: u64,
}

impl<V> Entry<V> {
    fn is_spare(&self) -> bool {
        self.user.as_ref().is_some_and(|user| user.strong_count() == 0)
    }
}

pub(crate) struct Cache<K, V> {
    entries: HashMap<K, Entry<V>>,
    clock: u64,
    /// Particle shaders ever added.
    pub added: u64,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Cache { entries: HashMap::new(), clock: 0, added: 0 }
    }
}

impl<K: Eq + Hash, V> Cache<K, V> {
    pub(crate) fn get(&mut self, key: K, desc: &PipelineDesc, make: impl FnOnce() -> V) -> &mut V {
        let entry = self.entries.entry(key).or_insert_with(|| {
            self.added += u64::from(desc.call.is_some());
            Entry { value: make(), user: None, last_used: 0 }
        });
        entry.user = desc.call.as_ref().map(Arc::downgrade);
        entry.last_used = self.clock;
        &mut entry.value
    }

    /// Call it once a frame. It gives up the oldest spares, if there are too many.
    pub(crate) fn sweep(&mut self, free: impl FnMut(V)) {
        self.clock += 1;
        let spares = self.entries.values().filter(|entry| entry.is_spare());
        if spares.clone().count() > SPARES {
            let oldest = spares.map(|entry| entry.last_used).min();
            let old = self.entries.extract_if(|_, entry| entry.is_spare() && Some(entry.last_used) == oldest);
            old.map(|(_, entry)| entry.value).for_each(free);
        }
    }

    #[cfg(feature = "gl")]
    pub(crate) fn into_values(self) -> impl Iterator<Item = V> {
        self.entries.into_values().map(|entry| entry.value)
    }

    pub(crate) fn particle_count(&self) -> usize {
        self.entries.values().filter(|entry| entry.user.is_some()).count()
    }
}
