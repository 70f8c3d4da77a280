//! The textures in use, shared among effects.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::ErrorKind;
use std::sync::Arc;

use crate::diagnostic::nearest;
use crate::limits::Limits;
use crate::pack::Pack;
use crate::texture::{Texture, TextureSpec};

pub(super) struct Entry {
    /// The last good pixels, or else a placeholder.
    pub texture: Arc<Texture>,
    /// What is wrong with the file, and a hint.
    pub fault: Option<(String, Option<String>)>,
    /// Of the file's bytes.
    hash: Option<u64>,
}

#[derive(Default)]
pub(super) struct TextureStore(HashMap<TextureSpec, Entry>);

impl TextureStore {
    pub(super) fn get(&mut self, spec: &TextureSpec, pack: &Pack, limits: &Limits) -> &Entry {
        let used = self.bytes();
        self.0.entry(spec.clone()).or_insert_with(|| {
            let mut entry = Entry { texture: Arc::new(Texture::placeholder(&spec.path)), fault: None, hash: None };
            entry.read(spec, pack, limits, used);
            entry
        })
    }

    pub(super) fn refresh(&mut self, pack: &Pack, limits: &Limits) {
        let mut used = self.bytes();
        for (spec, entry) in &mut self.0 {
            used -= entry.texture.bytes();
            entry.read(spec, pack, limits, used);
            used += entry.texture.bytes();
        }
    }

    /// Drops those that no effect or frame holds.
    pub(super) fn sweep(&mut self) {
        self.0.retain(|_, entry| Arc::strong_count(&entry.texture) > 1);
    }

    fn bytes(&self) -> usize {
        self.0.values().map(|entry| entry.texture.bytes()).sum()
    }
}

impl Entry {
    fn read(&mut self, spec: &TextureSpec, pack: &Pack, limits: &Limits, used: usize) {
        let path = &spec.path;
        let read = pack.read(&format!("assets/{path}"), limits.texture_memory);
        let hash = read.as_ref().ok().map(|bytes| {
            let mut hasher = DefaultHasher::new();
            bytes.hash(&mut hasher);
            hasher.finish()
        });
        if hash.is_some() && hash == self.hash {
            return;
        }
        self.hash = hash;
        let loaded = match read {
            Ok(bytes) => Texture::load(spec, &bytes, limits, limits.texture_memory.saturating_sub(used)),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let paths = pack.paths("assets/");
                let meant = nearest(path.trim_start_matches("assets/"), paths.keys());
                let hint = meant.map_or("paths start inside the pack's assets/ folder".into(), |meant| {
                    format!("did you mean `{meant}`?")
                });
                self.fault = Some((format!("there is no texture `{path}`"), Some(hint)));
                return;
            }
            Err(error) => Err(error.to_string()),
        };
        match loaded {
            Ok(texture) => (self.texture, self.fault) = (Arc::new(texture), None),
            Err(why) => self.fault = Some((format!("the texture `{path}` cannot be used: {why}"), None)),
        }
    }
}
