//! Reading and writing the user's files.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::messages::shown;

const MAX_FILE_MIB: u64 = 512;

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    // A pipe or a device might never end.
    let file = std::fs::metadata(path)?;
    if !file.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    if file.len() > MAX_FILE_MIB << 20 {
        return Err(io::Error::other(format!("it is over the limit of {MAX_FILE_MIB} MiB")));
    }
    std::fs::read(path)
}

/// The file appears whole or not at all, so a failure never spoils an earlier one.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let attempt = || {
        let folder = folder_of(path);
        std::fs::create_dir_all(folder)?;
        // tempfile's own files are private to their owner, and an image should not be.
        let mut file = tempfile::Builder::new().prefix(".mizzle").make_in(folder, |path| File::create_new(path))?;
        let mut buffered = BufWriter::new(&mut file);
        write(&mut buffered)?;
        buffered.into_inner().map_err(|error| error.into_error())?;
        file.persist(path).map_err(|error| error.error)?;
        anyhow::Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", shown(path)))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}
