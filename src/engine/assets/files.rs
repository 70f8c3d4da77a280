//! The models or the sounds in use, shared among effects. One whose file is damaged keeps its last good version.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::io::ErrorKind;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use crate::diagnostic::nearest;
use crate::limits::Limits;
use crate::model::{self, Model};
use crate::pack::Pack;
use crate::sound::{self, Clip};

const MAX_ENTRIES: usize = 4096;

pub(crate) trait Asset: Sized {
    const NOUN: &str;
    const MAX_FILE_MIB: usize;
    /// Whether its one file says all.
    const STANDS_ALONE: bool;
    /// Whether it is asked for in every update, so that the host may still be fetching it.
    const MAY_COME_LATER: bool;

    fn load(path: &str, bytes: &[u8], pack: &Pack, limits: &Limits) -> Result<Self, String>;

    fn size(&self) -> usize;
}

impl Asset for Model {
    const NOUN: &str = "model";
    const MAX_FILE_MIB: usize = model::file::MAX_FILE_MIB;
    const STANDS_ALONE: bool = false;
    const MAY_COME_LATER: bool = false;

    fn load(path: &str, bytes: &[u8], pack: &Pack, limits: &Limits) -> Result<Model, String> {
        model::file::load(path, bytes, pack, limits)
    }

    fn size(&self) -> usize {
        self.bytes()
    }
}

impl Asset for Clip {
    const NOUN: &str = "sound";
    const MAX_FILE_MIB: usize = sound::decode::MAX_FILE_MIB;
    const STANDS_ALONE: bool = true;
    const MAY_COME_LATER: bool = true;

    fn load(path: &str, bytes: &[u8], _: &Pack, _: &Limits) -> Result<Clip, String> {
        Clip::decode(path, bytes)
    }

    fn size(&self) -> usize {
        size_of_val(self.samples())
    }
}

pub(crate) struct Entry<T> {
    pub asset: Option<Arc<T>>,
    /// What is wrong with the file, and a hint.
    pub error: Option<(String, Option<String>)>,
    hash: Option<u64>,
    is_stale: bool,
}

pub(crate) struct FileStore<T>(HashMap<String, Entry<T>>);

impl<T> Default for FileStore<T> {
    fn default() -> Self {
        FileStore(HashMap::new())
    }
}

impl<T: Asset> FileStore<T> {
    /// Whether [`get`](Self::get) would read a file.
    pub(crate) fn is_pending(&self, path: &str) -> bool {
        self.0.get(path).is_none_or(|entry| entry.is_stale)
    }

    /// As it stands.
    pub(crate) fn peek(&self, path: &str) -> Option<Arc<T>> {
        self.0.get(path)?.asset.clone()
    }

    pub(crate) fn get(&mut self, path: &str, pack: &Pack, limits: &Limits) -> &Entry<T> {
        if self.is_pending(path) {
            let mut entry =
                self.0.remove(path).unwrap_or(Entry { asset: None, error: None, hash: None, is_stale: false });
            entry.is_stale = false;
            self.read(&mut entry, path, pack, limits);
            self.0.insert(path.into(), entry);
        }
        &self.0[path]
    }

    pub(crate) fn mark_stale(&mut self, only_failed: bool) {
        self.0.values_mut().for_each(|entry| entry.is_stale |= !only_failed || entry.error.is_some());
    }

    /// Those that nothing holds make way.
    fn make_room(&mut self, bytes: usize, limit: usize) -> bool {
        let fits = |entries: &HashMap<String, Entry<T>>| {
            let held: usize = entries.values().filter_map(|entry| Some(entry.asset.as_ref()?.size())).sum();
            held + bytes <= limit && entries.len() < MAX_ENTRIES
        };
        if !fits(&self.0) {
            self.0.retain(|_, entry| entry.asset.as_ref().is_some_and(|asset| Arc::strong_count(asset) > 1));
        }
        fits(&self.0)
    }

    fn read(&mut self, entry: &mut Entry<T>, path: &str, pack: &Pack, limits: &Limits) {
        let unusable = |why: &str| Some((format!("the {} `{path}` cannot be used: {why}", T::NOUN), None));
        let known_hash = entry.hash.take();
        let bytes = match pack.read(&format!("assets/{path}"), T::MAX_FILE_MIB << 20) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return entry.error = Some(missing(T::NOUN, path, pack));
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock && T::MAY_COME_LATER => return entry.is_stale = true,
            Err(error) => return entry.error = unusable(&error.to_string()),
        };
        entry.hash = T::STANDS_ALONE.then(|| FxBuildHasher.hash_one(&bytes));
        if entry.hash.is_some() && entry.hash == known_hash {
            return;
        }
        match T::load(path, &bytes, pack, limits) {
            Ok(asset) if self.make_room(asset.size(), limits.asset_memory) => {
                (entry.asset, entry.error) = (Some(Arc::new(asset)), None)
            }
            Ok(_) => {
                entry.hash = None;
                entry.error =
                    unusable(&format!("it would pass the `asset_memory` limit of {} MiB", limits.asset_memory >> 20));
            }
            Err(why) => entry.error = unusable(&why),
        }
    }
}

/// A message, and a hint.
pub(super) fn missing(noun: &str, path: &str, pack: &Pack) -> (String, Option<String>) {
    let paths = pack.paths("assets/");
    let hint = match nearest(path.trim_start_matches("assets/"), paths.keys()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "paths start inside the pack's assets/ folder".into(),
    };
    (format!("there is no {noun} `{path}`"), Some(hint))
}
