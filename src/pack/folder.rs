use std::fs::File;
use std::io::{self, Read};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Files;
use crate::error::{Error, ErrorKind};

/// A flat folder may be someone's whole home, so only this much of it is looked at.
const FLAT_DEPTH: usize = 3;
const FLAT_ENTRIES: usize = 20_000;
/// Links between folders can make a few of them seem endless.
const MAX_ENTRIES: usize = 1_000_000;
/// Editors' backups and half-written saves have other endings.
/// The last few cannot be read, but are listed so that the message can say so.
const EXTENSIONS: [&str; 22] = [
    "lua", "toml", "png", "tga", "bmp", "jpg", "jpeg", "glb", "gltf", "bin", "ogg", "wav", "dds", "psd", "webp", "tif",
    "tiff", "fbx", "obj", "mp3", "flac", "opus",
];

/// A pack on disk.
#[derive(Clone)]
pub(crate) struct Folder {
    pub root: PathBuf,
    /// Whether the root itself is both `effects/` and `assets/`.
    pub flat: bool,
}

impl Folder {
    pub(crate) fn open(path: &Path, flat: bool) -> Result<Folder, Error> {
        // Not the real path, so that a link to the pack can be pointed elsewhere.
        let root = path.read_dir().and_then(|_| std::path::absolute(path));
        let root = root
            .map_err(|error| Error::new(ErrorKind::Io, format!("cannot open the pack {}: {error}", path.display())))?;
        Ok(Folder { root, flat })
    }

    pub(crate) fn walk(&self) -> Walk {
        let mut walk = Walk::default();
        let is = |entry: &DirEntry, name: &str| entry.file_name().eq_ignore_ascii_case(name);
        if self.flat {
            // Its own files and its modules come first, whatever its other subfolders hold.
            self.gather(&mut walk, FLAT_DEPTH, MAX_ENTRIES, |top| !top.file_type().is_dir() || is(top, "lib"));
            let strays = walk.strays.len();
            self.gather(&mut walk, FLAT_DEPTH, FLAT_ENTRIES, |top| top.file_type().is_dir() && !is(top, "lib"));
            walk.strays.truncate(strays);
        } else {
            self.gather(&mut walk, usize::MAX, MAX_ENTRIES, |top| is(top, "effects") || is(top, "assets"));
        }
        walk
    }

    /// Adds what lies at or under those of the root's entries that are `wanted`.
    fn gather(&self, walk: &mut Walk, depth: usize, most: usize, wanted: impl Fn(&DirEntry) -> bool) {
        let enters = |entry: &DirEntry| {
            if entry.file_name().as_encoded_bytes().starts_with(b".") || (entry.depth() == 1 && !wanted(entry)) {
                return false;
            }
            let is_stray = entry.path_is_symlink() && entry.file_type().is_dir() && self.resolve(entry.path()).is_err();
            if is_stray {
                walk.strays.push(entry.path().into());
            }
            !is_stray
        };
        let entries = WalkDir::new(&self.root).follow_links(true).min_depth(1).max_depth(depth).into_iter();
        for entry in entries.filter_entry(enters).take(most).flatten() {
            let extension = entry.path().extension().unwrap_or_default();
            if !entry.file_type().is_dir() && EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
                walk.files.push(entry.into_path());
            }
        }
    }

    /// The paths in the pack of its files, and of its links to folders outside it.
    pub(super) fn scan(&self) -> (Vec<String>, Vec<String>) {
        let named = |paths: &[PathBuf], tops: &[&str]| {
            let paths = paths.iter().filter_map(|path| path.strip_prefix(&self.root).ok()?.to_str());
            paths
                .flat_map(|path| tops.iter().map(move |top| format!("{top}{}", path.replace(MAIN_SEPARATOR, "/"))))
                .collect()
        };
        let (walk, tops) = (self.walk(), if self.flat { &["effects/", "assets/"][..] } else { &[""] });
        (named(&walk.files, tops), named(&walk.strays, &tops[..1]))
    }

    /// Where `path` really is, if that is inside the pack.
    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        let real = path.canonicalize()?;
        if real.starts_with(self.root.canonicalize()?) {
            return Ok(real);
        }
        Err(io::Error::new(io::ErrorKind::InvalidInput, "it is a link to something outside the pack"))
    }
}

#[derive(Default)]
pub(crate) struct Walk {
    /// Every file that may belong to the pack.
    pub files: Vec<PathBuf>,
    strays: Vec<PathBuf>,
}

impl Files for Folder {
    fn list(&self) -> Vec<String> {
        self.scan().0
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let within = if self.flat { path.split_once('/').map_or(path, |(_, rest)| rest) } else { path };
        let real = self.resolve(&self.root.join(within))?;
        // Opening a named pipe would wait for ever.
        if !real.is_file() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a plain file"));
        }
        let mut bytes = Vec::new();
        File::open(real)?.take(limit as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
