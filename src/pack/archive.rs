//! A pack as one zip file.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Write};
use std::path::Path;
use std::sync::Arc;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::{Files, fold};
use crate::error::{Error, ErrorKind};

/// Of the zip, and of all that it unpacks to.
pub(super) const MAX_BYTES: u64 = 1 << 30;
const MAX_ENTRIES: usize = 65_535;
/// Where each of an entry's two headers has the length of its name, and the name.
const LOCAL_HEADER: (usize, usize) = (26, 30);
const CENTRAL_HEADER: (usize, usize) = (28, 46);

pub(crate) struct Archive {
    zip: ZipArchive<Cursor<Arc<[u8]>>>,
    /// From each path in the pack to its entry.
    entries: BTreeMap<String, usize>,
}

fn over_limit(what: &str) -> Error {
    Error::new(ErrorKind::Limit, format!("{what} more than the limit of {} MiB", MAX_BYTES >> 20))
}

impl Archive {
    pub(crate) fn open_file(path: &Path) -> Result<Archive, Error> {
        let read = || {
            // Opening a named pipe would wait for ever.
            let found = path.metadata()?;
            if !found.is_file() {
                let what = if found.is_dir() { "it is a folder, not a zip" } else { "it is not a plain file" };
                return Err(io::Error::other(what));
            }
            if found.len() > MAX_BYTES { Ok(None) } else { std::fs::read(path).map(Some) }
        };
        let opened = match read() {
            Ok(Some(bytes)) => Archive::open(bytes.into()),
            Ok(None) => Err(over_limit("the zip is")),
            Err(error) => Err(Error::new(ErrorKind::Io, error.to_string())),
        };
        opened.map_err(|error| Error::new(error.kind(), format!("cannot open the pack {}: {error}", path.display())))
    }

    pub(crate) fn open(bytes: Arc<[u8]>) -> Result<Archive, Error> {
        if bytes.len() as u64 > MAX_BYTES {
            return Err(over_limit("the zip is"));
        }
        let damaged = |error| Error::invalid(format!("it is no zip, or is cut short or damaged: {error}"));
        let mut zip = ZipArchive::new(Cursor::new(bytes.clone())).map_err(damaged)?;
        if zip.len() > MAX_ENTRIES {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("the zip has more than the limit of {MAX_ENTRIES} entries"),
            ));
        }
        let (mut files, mut unpacked) = (Vec::new(), 0_u64);
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(damaged)?;
            // macOS writes UTF-8 without saying so.
            let name = match str::from_utf8(entry.name_raw()) {
                Ok(name) => name.replace('\\', "/"),
                Err(_) => entry.name().map_err(damaged)?.replace('\\', "/"),
            };
            if name_at(&bytes, entry.header_start(), LOCAL_HEADER)
                != name_at(&bytes, entry.central_header_start(), CENTRAL_HEADER)
            {
                return Err(Error::invalid(format!("the zip is damaged: the name of `{name}` is not as it was")));
            }
            if name.ends_with('/') || entry.is_symlink() || name.split('/').any(is_clutter) {
                continue;
            }
            if entry.encrypted() {
                return Err(Error::invalid(format!("`{name}` in the zip needs a password: zip it again without one")));
            }
            if ![CompressionMethod::STORE, CompressionMethod::DEFLATE].contains(&entry.compression()) {
                return Err(Error::invalid(format!(
                    "`{name}` in the zip is not compressed with Deflate: zip it again with that"
                )));
            }
            unpacked = unpacked.saturating_add(entry.size());
            files.push((name, index));
        }
        if unpacked > MAX_BYTES {
            return Err(over_limit("the zip unpacks to"));
        }
        for (name, index) in &files {
            check(&mut zip, *index).map_err(|why| Error::invalid(format!("`{name}` in the zip is damaged: {why}")))?;
        }
        Ok(Archive { zip, entries: arrange(&files)? })
    }
}

/// Unpacks an entry, which tries its checksum.
fn check(zip: &mut ZipArchive<Cursor<Arc<[u8]>>>, index: usize) -> io::Result<()> {
    let entry = zip.by_index(index)?;
    let promised = entry.size();
    let found = io::copy(&mut entry.take(promised + 1), &mut io::sink())?;
    if found == promised { Ok(()) } else { Err(io::Error::other("it unpacks to more or less than the zip says")) }
}

/// A name has no checksum, but it is written twice. Some programs use another slash in each place.
fn name_at(zip: &[u8], header: u64, (length_at, name_at): (usize, usize)) -> Option<Vec<u8>> {
    let header = zip.get(usize::try_from(header).ok()?..)?;
    let length = u16::from_le_bytes(*header.get(length_at..)?.first_chunk()?);
    let name = header.get(name_at..)?.get(..length.into())?;
    Some(name.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte }).collect())
}

/// `..`, and what macOS and editors leave.
fn is_clutter(part: &str) -> bool {
    (part.starts_with('.') && part != ".") || part == "__MACOSX"
}

/// Finds the pack in the zip: people zip its contents, the folder around them, or a few loose scripts.
fn arrange(files: &[(String, usize)]) -> Result<BTreeMap<String, usize>, Error> {
    let split = |name: &str| name.split('/').filter(|part| !matches!(*part, "" | ".")).map(String::from).collect();
    let files: Vec<(Vec<String>, usize)> = files.iter().map(|(name, index)| (split(name), *index)).collect();
    let top_of = |path: &[String]| path.iter().position(|part| matches!(&*fold(part), "effects" | "assets"));
    let is_script = |path: &[String]| path.last().is_some_and(|name| fold(name).ends_with(".lua"));

    let mut roots: Vec<_> = files.iter().filter_map(|(path, _)| Some(&path[..top_of(path)?])).collect();
    let is_flat = roots.is_empty();
    if is_flat {
        roots.extend(files.iter().filter(|(path, _)| is_script(path)).map(|(path, _)| &path[..path.len() - 1]));
    }
    let Some(&root) = roots.iter().min_by_key(|root| root.len()) else {
        return Err(Error::invalid("the zip holds no pack: it has no effects/, no assets/ and no .lua file"));
    };
    if let Some(other) = roots.iter().find(|other| other.len() == root.len() && **other != root) {
        let [one, other] = [root, other].map(|root| root.join("/"));
        return Err(Error::invalid(format!("the zip holds two packs, `{one}` and `{other}`: zip each alone")));
    }
    let tops: &[&str] = if is_flat { &["effects/", "assets/"] } else { &[""] };
    let within = files.iter().filter_map(|(path, index)| Some((path.strip_prefix(root)?.join("/"), *index)));
    Ok(within.flat_map(|(path, index)| tops.iter().map(move |top| (format!("{top}{path}"), index))).collect())
}

impl Files for Archive {
    fn list(&self) -> Vec<String> {
        self.entries.keys().cloned().collect()
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        // Trying again will not help.
        let lasting = |why: &dyn ToString| io::Error::new(io::ErrorKind::InvalidInput, why.to_string());
        let (mut zip, mut bytes) = (self.zip.clone(), Vec::new());
        let entry =
            zip.by_index(*self.entries.get(path).ok_or(io::ErrorKind::NotFound)?).map_err(|error| lasting(&error))?;
        entry.take(limit as u64).read_to_end(&mut bytes).map_err(|error| lasting(&error))?;
        Ok(bytes)
    }
}

/// The same files always give the same bytes.
pub(super) fn write(files: impl Iterator<Item = Result<(String, Vec<u8>), Error>>) -> Result<Vec<u8>, Error> {
    let failed = |error: &dyn std::fmt::Display| Error::new(ErrorKind::Io, format!("cannot make the zip: {error}"));
    let (mut zip, mut unpacked) = (ZipWriter::new(Cursor::new(Vec::new())), 0);
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    for file in files {
        let (path, bytes) = file?;
        unpacked += bytes.len() as u64;
        if unpacked > MAX_BYTES {
            return Err(over_limit("the pack is"));
        }
        zip.start_file(path, options).map_err(|error| failed(&error))?;
        zip.write_all(&bytes).map_err(|error| failed(&error))?;
    }
    Ok(zip.finish().map_err(|error| failed(&error))?.into_inner())
}
