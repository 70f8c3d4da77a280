//! Where effects and their textures come from.

mod archive;
pub(crate) mod folder;
pub(crate) mod manifest;

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use icu_normalizer::ComposingNormalizer;
use include_dir::{Dir, include_dir};

use crate::diagnostic::{Diagnostic, line_at};
use crate::error::{Error, ErrorKind};
use crate::limits::Limits;
use crate::unique_id;
pub(crate) use archive::Archive;
use folder::Folder;

static EFFECTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/effects");
static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");
/// They are among the assets too, but not in a browser, where they would swell the download.
#[cfg(not(target_family = "wasm"))]
static SOUNDS: Dir = include_dir!("$CARGO_MANIFEST_DIR/sounds");
#[cfg(target_family = "wasm")]
static SOUNDS: Dir = Dir::new("", &[]);
/// The textures that every pack has.
const BASICS: [&str; 3] = ["dot.png", "glow.png", "ring.png"];

/// A source of files, such as the host's own archive.
///
/// Paths start with `effects/` or `assets/`. Letter case, the direction of slashes and the way that accents are
/// composed do not matter.
pub trait Files: Send + 'static {
    /// The path of every file. Those outside `effects/` and `assets/` are ignored.
    fn list(&self) -> Vec<String>;

    /// The contents of a file that [`list`](Files::list) named. Reading may stop after `limit`
    /// bytes, since a file so long is refused.
    ///
    /// # Errors
    /// Whatever is returned is shown to the effect's author, except [`WouldBlock`](io::ErrorKind::WouldBlock) for a
    /// sound that is still being fetched. That is asked for again in each update that needs it.
    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>>;
}

/// Layers of scripts, textures and `pack.toml` files. A later layer's file hides an earlier one's
/// of the same path, and their `pack.toml` files merge by key.
///
/// ```no_run
/// let pack = mizzle::Pack::builtin().overlay_dir("mods")?;
/// # Ok::<(), mizzle::Error>(())
/// ```
pub struct Pack {
    layers: Vec<Overlay>,
    /// It changes whenever the layers are read again.
    pub(crate) version: u64,
    /// Whether a file that is there could not be read, as while an editor holds it.
    has_failed: AtomicBool,
}

#[derive(Clone)]
struct Overlay {
    /// The lock lets threads share files that are not `Sync`.
    files: Arc<Mutex<dyn Files>>,
    /// From each folded path to the ways that the layer spells it.
    index: Arc<HashMap<String, Vec<String>>>,
    folder: Option<Folder>,
    /// Links to folders outside the pack.
    strays: Vec<String>,
}

impl Pack {
    fn bare() -> Pack {
        Pack { layers: Vec::new(), version: unique_id(), has_failed: false.into() }
    }

    /// No effects, and only the textures `dot.png`, `glow.png` and `ring.png`.
    pub fn empty() -> Pack {
        let basics =
            BASICS.iter().filter_map(|name| Some((format!("assets/{name}"), ASSETS.get_file(name)?.contents())));
        Pack::bare().overlay(InMemory(basics.collect()))
    }

    /// The bundled effects and weathers.
    pub fn builtin() -> Pack {
        let mut files = BTreeMap::new();
        let mut pending = vec![("effects", &EFFECTS), ("assets", &ASSETS), ("assets", &SOUNDS)];
        while let Some((top, dir)) = pending.pop() {
            files.extend(dir.files().map(|file| (format!("{top}/{}", file.path().display()), file.contents())));
            pending.extend(dir.dirs().map(|dir| (top, dir)));
        }
        Pack::bare().overlay(InMemory(files))
    }

    /// Adds a layer from the host's own source of files.
    #[must_use]
    pub fn overlay(self, files: impl Files) -> Pack {
        self.add_layer(files, None)
    }

    fn add_layer(mut self, files: impl Files, folder: Option<Folder>) -> Pack {
        let mut layer =
            Overlay { files: Arc::new(Mutex::new(files)), index: Arc::default(), folder, strays: Vec::new() };
        layer.scan();
        self.layers.push(layer);
        self
    }

    /// Adds a layer of paths and their contents.
    ///
    /// ```
    /// let pack = mizzle::Pack::empty().overlay_memory([("effects/nothing.lua", "return effect {}")]);
    /// ```
    #[must_use]
    pub fn overlay_memory<P: Into<String>, B: Into<Vec<u8>>>(self, files: impl IntoIterator<Item = (P, B)>) -> Pack {
        self.overlay(InMemory(files.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect()))
    }

    /// Adds the folder that holds `effects/` and `assets/`.
    ///
    /// # Errors
    /// If there is no such folder.
    pub fn overlay_dir(self, path: impl AsRef<Path>) -> Result<Pack, Error> {
        Ok(self.overlay_folder(Folder::open(path.as_ref(), false)?))
    }

    /// Adds a folder that serves as both `effects/` and `assets/`.
    ///
    /// # Errors
    /// If there is no such folder.
    pub fn overlay_flat_dir(self, path: impl AsRef<Path>) -> Result<Pack, Error> {
        Ok(self.overlay_folder(Folder::open(path.as_ref(), true)?))
    }

    /// Adds a zip of a pack's folder, or of what that holds. It is read now, and not again on a reload.
    ///
    /// # Errors
    /// If it cannot be read, is damaged or holds no pack; or if it is over 1 GiB, packed or unpacked, or has over 65,535
    /// entries.
    pub fn overlay_zip_file(self, path: impl AsRef<Path>) -> Result<Pack, Error> {
        Ok(self.overlay(Archive::open_file(path.as_ref())?))
    }

    /// As [`overlay_zip_file`](Pack::overlay_zip_file), from memory.
    ///
    /// # Errors
    /// The same.
    pub fn overlay_zip(self, bytes: impl Into<Arc<[u8]>>) -> Result<Pack, Error> {
        Ok(self.overlay(Archive::open(bytes.into())?))
    }

    /// The files of its topmost layer, as a zip.
    ///
    /// # Errors
    /// If one cannot be read, or they are over a zip's limit.
    pub fn to_zip(&self) -> Result<Vec<u8>, Error> {
        let top = self.layers.len() - 1;
        let mut paths: Vec<_> = self.layers[top].index.values().flatten().collect();
        paths.sort();
        archive::write(paths.into_iter().map(|path| match self.read_from(top, path, archive::MAX_BYTES as usize) {
            Ok(bytes) => Ok((path.replace('\\', "/"), bytes)),
            Err(error) => Err(Error::new(ErrorKind::Io, format!("cannot read {path}: {error}"))),
        }))
    }

    /// The contents of a file, from the topmost layer that has it.
    ///
    /// # Errors
    /// If no layer has it, it cannot be read, or it is longer than `limit` bytes.
    pub fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let layer = self.layer_of(path).ok_or(io::ErrorKind::NotFound)?;
        self.read_from(layer, path, limit)
    }

    pub(crate) fn overlay_folder(self, folder: Folder) -> Pack {
        self.add_layer(folder.clone(), Some(folder))
    }

    /// Words for a layer with no files, as when a host names `effects/` and not the folder that holds it.
    pub(crate) fn empty_layer(&self) -> Option<String> {
        let layer = self.layers.iter().find(|layer| layer.index.is_empty())?;
        let name = layer.folder.as_ref().map_or("a layer of the pack".into(), |folder| folder.root.to_string_lossy());
        Some(format!("{name} has no files under effects/ or assets/"))
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = Diagnostic> {
        self.layers.iter().flat_map(|layer| &layer.strays).map(|path| {
            Diagnostic::warning(path, "this is a link to a folder outside the pack, so it is not read")
                .hint("move the folder into the pack, or lay the pack that holds it over this one".to_owned())
        })
    }

    #[cfg(feature = "watch")]
    pub(crate) fn folders(&self) -> Vec<Folder> {
        self.layers.iter().filter_map(|layer| layer.folder.clone()).collect()
    }

    /// Another of the same files, for another thread.
    pub(crate) fn share(&self) -> Pack {
        Pack { layers: self.layers.clone(), version: self.version, has_failed: false.into() }
    }

    pub(crate) fn rescan(&mut self) {
        self.version = unique_id();
        self.layers.iter_mut().for_each(Overlay::scan);
    }

    /// Whether a read has failed since the last call, in a way that may pass.
    pub(crate) fn take_failure(&self) -> bool {
        self.has_failed.swap(false, Relaxed)
    }

    pub(crate) fn layer_count(&self) -> usize {
        self.layers.len()
    }

    pub(crate) fn layer_of(&self, path: &str) -> Option<usize> {
        let folded = fold(path);
        self.layers.iter().rposition(|layer| layer.index.contains_key(&folded))
    }

    pub(crate) fn layer_has(&self, layer: usize, path: &str) -> bool {
        self.layers[layer].index.contains_key(&fold(path))
    }

    fn read_from(&self, layer: usize, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let layer = &self.layers[layer];
        let spellings = layer.index.get(&fold(path)).ok_or(io::ErrorKind::NotFound)?;
        let spelling = spellings.iter().find(|spelling| *spelling == path).unwrap_or(&spellings[0]);
        let bytes = layer.files().read(spelling, limit.saturating_add(1)).inspect_err(|error| {
            self.has_failed
                .fetch_or(!matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::WouldBlock), Relaxed);
        })?;
        if bytes.len() > limit { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
    }

    /// A script or `pack.toml`, without its byte-order mark. `layer` defaults to the topmost that has it.
    pub(crate) fn read_source(
        &self,
        layer: Option<usize>,
        path: &str,
        limits: &Limits,
    ) -> Result<Vec<u8>, Box<Diagnostic>> {
        let read = match layer {
            Some(layer) => self.read_from(layer, path, limits.source_bytes),
            None => self.read(path, limits.source_bytes),
        };
        let bytes = read.map_err(|error| {
            let message = match error.kind() {
                io::ErrorKind::NotFound => "the file is missing".into(),
                io::ErrorKind::FileTooLarge => {
                    format!("the file is over the `source_bytes` limit of {}", limits.source_bytes)
                }
                _ => format!("the file cannot be read: {error}"),
            };
            Diagnostic::error(path, &message)
        })?;
        if let Some(at) = bytes.iter().position(|&byte| byte == 0) {
            let mut refusal = Diagnostic::error(path, "the file holds NUL bytes, as text saved as UTF-16 does");
            refusal.line = Some(line_at(&bytes, at));
            return Err(refusal.hint("save it as UTF-8".to_owned()).into());
        }
        Ok(bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&bytes).to_vec())
    }

    /// Each path under `top`, folded and without `top`, and how each layer that has it spells it, from the lowest.
    fn spellings(&self, top: &str) -> BTreeMap<&str, Vec<(String, usize)>> {
        let mut found: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (depth, layer) in self.layers.iter().enumerate() {
            for (folded, spellings) in layer.index.iter() {
                let Some(folded) = folded.strip_prefix(top) else { continue };
                let path = spellings[0].replace('\\', "/");
                let within = path.trim_start_matches("./").split_once('/').map_or("", |(_, rest)| rest);
                found.entry(folded).or_default().push((within.to_owned(), depth));
            }
        }
        found
    }

    /// Each path under `top`, without it, and the topmost layer that has it.
    pub(crate) fn paths(&self, top: &str) -> BTreeMap<String, usize> {
        self.spellings(top).into_values().filter_map(|mut layers| layers.pop()).collect()
    }

    /// Each effect by its name, which the lowest layer that has it spells.
    pub(crate) fn effects(&self) -> BTreeMap<String, EffectFile> {
        let scripts = self.spellings("effects/").into_iter().filter(|(folded, _)| !folded.starts_with("lib/"));
        let describe = |layers: Vec<(String, usize)>| {
            let (topmost, layer) = layers.last()?;
            let file = EffectFile { path: format!("effects/{}.lua", script_name(topmost)?), layer: *layer };
            Some((script_name(&layers[0].0)?.to_owned(), file))
        };
        scripts.filter_map(|(_, layers)| describe(layers)).collect()
    }
}

/// The topmost file of an effect.
pub(crate) struct EffectFile {
    pub path: String,
    pub layer: usize,
}

impl std::fmt::Debug for Pack {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Pack").field("layers", &self.layers.len()).finish()
    }
}

impl Overlay {
    fn files(&self) -> MutexGuard<'_, dyn Files> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn scan(&mut self) {
        let mut index: HashMap<_, Vec<_>> = HashMap::new();
        let mut paths;
        (paths, self.strays) = self.folder.as_ref().map_or_else(|| (self.files().list(), Vec::new()), Folder::scan);
        paths.sort();
        for path in paths {
            let folded = fold(&path);
            let in_pack = folded.starts_with("effects/") || folded.starts_with("assets/");
            // Editors keep their locks and swap files under such names, and macOS its metadata.
            if in_pack && !folded.contains("/.") {
                index.entry(folded).or_default().push(path);
            }
        }
        self.index = Arc::new(index);
    }
}

/// A path without `.lua`, if it ends so.
pub(crate) fn script_name(path: &str) -> Option<&str> {
    path.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("lua")).map(|(name, _)| name)
}

pub(crate) fn fold(path: &str) -> String {
    let parts: Vec<&str> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    // macOS saves an accent apart from its letter, and editors type the two as one.
    ComposingNormalizer::new_nfc().normalize(&parts.join("/").to_lowercase()).into_owned()
}

struct InMemory<B>(BTreeMap<String, B>);

impl<B: AsRef<[u8]> + Send + 'static> Files for InMemory<B> {
    fn list(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    fn read(&self, path: &str, _: usize) -> io::Result<Vec<u8>> {
        self.0.get(path).map(|bytes| bytes.as_ref().to_vec()).ok_or(io::ErrorKind::NotFound.into())
    }
}
