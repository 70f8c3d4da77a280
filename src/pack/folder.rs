use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Files;
use crate::error::{Error, ErrorKind};

/// A flat folder may be someone's whole home, so only this much of it is looked at.
const FLAT_DEPTH: usize = 3;
const FLAT_ENTRIES: usize = 20_000;
/// Editors' backups and half-written saves have other endings.
/// The last few cannot be read, but are listed so that the message can say so.
const EXTENSIONS: [&str; 12] = ["lua", "toml", "png", "tga", "bmp", "jpg", "jpeg", "dds", "psd", "webp", "tif", "tiff"];

/// A pack on disk.
#[derive(Clone)]
pub(crate) struct Folder {
    pub root: PathBuf,
    /// Whether the root itself is both `effects/` and `assets/`.
    pub flat: bool,
}

impl Folder {
    pub(crate) fn open(path: &Path, flat: bool) -> Result<Folder, Error> {
        let root = path.read_dir().and_then(|_| path.canonicalize());
        let root = root
            .map_err(|error| Error::new(ErrorKind::Io, format!("cannot open the pack {}: {error}", path.display())))?;
        Ok(Folder { root, flat })
    }

    /// Every file that may belong to the pack.
    pub(crate) fn entries(&self) -> Vec<DirEntry> {
        let wanted = |entry: &DirEntry| {
            let name = entry.file_name();
            let in_pack = self.flat
                || entry.depth() > 1
                || ["effects", "assets"].iter().any(|top| name.eq_ignore_ascii_case(top));
            in_pack && !name.as_encoded_bytes().starts_with(b".")
        };
        let walk = |walk: WalkDir, most| walk.into_iter().filter_entry(wanted).take(most).flatten();
        let all = WalkDir::new(&self.root).min_depth(1);
        let mut entries: Vec<DirEntry> = if self.flat {
            // The folder's own files come first, whatever its subfolders hold.
            let own = walk(all.max_depth(1), usize::MAX);
            own.chain(walk(WalkDir::new(&self.root).min_depth(2).max_depth(FLAT_DEPTH), FLAT_ENTRIES)).collect()
        } else {
            walk(all, usize::MAX).collect()
        };
        entries.retain(|entry| {
            let extension = entry.path().extension().unwrap_or_default();
            !entry.file_type().is_dir() && EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
        });
        entries
    }
}

impl Files for Folder {
    fn list(&self) -> Vec<String> {
        let entries = self.entries();
        let paths = entries.iter().filter_map(|entry| entry.path().strip_prefix(&self.root).ok()?.to_str());
        let tops: &[&str] = if self.flat { &["effects/", "assets/"] } else { &[""] };
        paths.flat_map(|path| tops.iter().map(move |top| format!("{top}{path}"))).collect()
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let within = if self.flat { path.split_once('/').map_or(path, |(_, rest)| rest) } else { path };
        let real = self.root.join(within).canonicalize()?;
        if !real.starts_with(&self.root) {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is a link to something outside the pack"));
        }
        // Opening a named pipe would wait for ever.
        if !real.is_file() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a plain file"));
        }
        let mut bytes = Vec::new();
        File::open(real)?.take(limit as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
