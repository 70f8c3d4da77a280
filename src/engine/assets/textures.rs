//! The textures in use, shared among effects, and those lately used.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::ErrorKind;
use std::sync::Arc;

use super::files::missing;
use crate::limits::Limits;
use crate::pack::Pack;
use crate::texture::{self, Texture, TextureSpec};

/// Textures that nothing holds may take one part in so many of the `texture_memory` limit.
const IDLE_SHARE: usize = 4;
const MAX_IDLE: usize = 1024;
/// An effect that holds more than one part in so many of the limit must leave a quarter of it to the others.
const MODEST_SHARE: usize = 16;

pub(crate) struct Entry {
    /// The last good pixels, or else a placeholder.
    pub texture: Arc<Texture>,
    /// What is wrong with the file, and a hint.
    pub error: Option<(String, Option<String>)>,
    /// Of the file's bytes.
    hash: Option<u64>,
    /// Whether the file must be read before it is used again.
    is_stale: bool,
    last_used: u64,
}

impl Entry {
    fn is_idle(&self) -> bool {
        Arc::strong_count(&self.texture) == 1
    }
}

#[derive(Default)]
pub(crate) struct TextureStore {
    entries: HashMap<TextureSpec, Entry>,
    uses: u64,
    /// Set when a texture is refused for lack of room, which may pass.
    pub was_full: bool,
}

impl TextureStore {
    /// Whether [`get`](Self::get) would read a file, and what stands for that until then.
    pub(crate) fn pending(&self, spec: &TextureSpec) -> Option<Arc<Texture>> {
        match self.entries.get(spec) {
            Some(entry) => entry.is_stale.then(|| entry.texture.clone()),
            None => (!spec.is_cached).then(|| Texture::clear().clone()),
        }
    }

    /// `held` is the bytes of the effect's other textures.
    pub(crate) fn get(&mut self, spec: &TextureSpec, held: usize, pack: &Pack, limits: &Limits) -> &Entry {
        let mut entry = self.entries.remove(spec).unwrap_or_else(|| Entry {
            texture: Arc::new(if spec.is_cached { Texture::cached } else { Texture::placeholder }(&spec.path)),
            error: None,
            hash: None,
            is_stale: true,
            last_used: 0,
        });
        if std::mem::take(&mut entry.is_stale) && !spec.is_cached {
            self.read(&mut entry, (spec, held), pack, limits);
        }
        self.uses += 1;
        entry.last_used = self.uses;
        self.entries.entry(spec.clone()).or_insert(entry)
    }

    /// Has each file read again when it is next asked for.
    pub(crate) fn mark_all_stale(&mut self) {
        self.entries.values_mut().for_each(|entry| entry.is_stale = true);
    }

    pub(crate) fn mark_failed_stale(&mut self) {
        self.entries.values_mut().for_each(|entry| entry.is_stale |= entry.error.is_some());
    }

    /// Notes that these were in use until now.
    pub(crate) fn touch(&mut self, textures: &[Arc<Texture>]) {
        self.uses += 1;
        for entry in self.entries.values_mut() {
            if textures.iter().any(|texture| Arc::ptr_eq(texture, &entry.texture)) {
                entry.last_used = self.uses;
            }
        }
    }

    /// Takes those of `other` that it lacks and has room for.
    pub(crate) fn take_over(&mut self, other: &mut TextureStore, limits: &Limits) {
        for (spec, entry) in other.entries.drain() {
            if !self.entries.contains_key(&spec) && self.make_room(entry.texture.bytes(), limits) {
                self.entries.insert(spec, entry);
            }
        }
    }

    pub(crate) fn forget(&mut self, textures: &[Arc<Texture>]) {
        self.entries.retain(|_, entry| !textures.iter().any(|texture| Arc::ptr_eq(texture, &entry.texture)));
    }

    pub(crate) fn trim(&mut self, limits: &Limits) {
        self.keep_idle_within(limits.texture_memory / IDLE_SHARE);
    }

    /// Drops those that no effect or frame holds, the least recently used first.
    fn keep_idle_within(&mut self, most_bytes: usize) {
        loop {
            let idle = || self.entries.iter().filter(|(_, entry)| entry.is_idle());
            if idle().map(|(_, entry)| entry.texture.bytes()).sum::<usize>() <= most_bytes && idle().count() <= MAX_IDLE
            {
                return;
            }
            let oldest = idle().min_by_key(|(_, entry)| entry.last_used).map(|(spec, _)| spec.clone());
            oldest.and_then(|spec| self.entries.remove(&spec));
        }
    }

    /// Returns whether there is room for so many more bytes, once idle textures have made way.
    fn make_room(&mut self, bytes: usize, limits: &Limits) -> bool {
        let held: usize =
            self.entries.values().filter(|entry| !entry.is_idle()).map(|entry| entry.texture.bytes()).sum();
        let Some(spare) = limits.texture_memory.checked_sub(held.saturating_add(bytes)) else { return false };
        self.keep_idle_within(spare);
        true
    }

    fn read(&mut self, entry: &mut Entry, (spec, held): (&TextureSpec, usize), pack: &Pack, limits: &Limits) {
        let path = &spec.path;
        let unusable = |why: &str| Some((format!("the texture `{path}` cannot be used: {why}"), None));
        let known_hash = entry.hash.take();
        let bytes = match pack.read(&format!("assets/{path}"), limits.texture_memory) {
            Ok(bytes) => bytes,
            Err(error) => {
                let is_missing = error.kind() == ErrorKind::NotFound;
                entry.error =
                    if is_missing { Some(missing("texture", path, pack)) } else { unusable(&error.to_string()) };
                return;
            }
        };
        let mut hasher = DefaultHasher::new();
        bytes.hash(&mut hasher);
        entry.hash = Some(hasher.finish());
        if entry.hash == known_hash {
            return;
        }
        let compiled = texture::measure(path, &bytes, limits).and_then(|needed| {
            // Its first texture may be as large as any.
            let is_modest = held == 0 || held + needed <= limits.texture_memory / MODEST_SHARE;
            if self.make_room(needed.saturating_add(if is_modest { 0 } else { limits.texture_memory / 4 }), limits) {
                return Texture::load(spec, &bytes);
            }
            self.was_full = true;
            entry.hash = None;
            entry.is_stale = true;
            Err(format!(
                "it would pass the effect's share of the `texture_memory` limit of {} MiB",
                limits.texture_memory >> 20
            ))
        });
        entry.error = compiled.as_ref().err().and_then(|why| unusable(why));
        if let Ok(texture) = compiled {
            entry.texture = Arc::new(texture);
        }
    }
}
