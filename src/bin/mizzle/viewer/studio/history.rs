//! Changes to the user's files. None is made over someone else's, and each can be undone.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::files::write_whole;
use crate::messages::shown_from_here;
use crate::packs::Folder;

/// `None` stands for a file that is not there.
#[derive(Clone)]
pub struct Change {
    pub folder: Folder,
    /// Within the pack.
    pub path: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

#[derive(Default)]
pub struct History {
    done: Vec<Change>,
    undone: Vec<Change>,
}

/// Each of these returns the change that it made.
impl History {
    pub fn make(&mut self, change: Change) -> Result<Change> {
        change.apply()?;
        self.done.push(change.clone());
        self.undone.clear();
        Ok(change)
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self) -> Result<Change> {
        reverse(self.done.pop().context("there is nothing to undo")?, &mut self.undone)
    }

    pub fn redo(&mut self) -> Result<Change> {
        reverse(self.undone.pop().context("there is nothing to redo")?, &mut self.done)
    }
}

/// One that is refused is forgotten, so that it does not stand in the way of those before it.
fn reverse(mut change: Change, onto: &mut Vec<Change>) -> Result<Change> {
    std::mem::swap(&mut change.before, &mut change.after);
    change.apply()?;
    onto.push(change.clone());
    Ok(change)
}

impl Change {
    fn apply(&self) -> Result<()> {
        let file = self.folder.file(&self.path);
        let name = shown_from_here(&file);
        ensure!(read_if_there(&file)? == self.before, "{name} has changed on disk, so it was left as it is");
        let Some(after) = &self.after else {
            return fs::remove_file(&file).with_context(|| format!("cannot remove {name}"));
        };
        // It is replaced whole, which must neither break a link nor change who may read it.
        let real = dunce::canonicalize(&file).unwrap_or(file);
        let permissions = fs::metadata(&real).map(|file| file.permissions()).ok();
        ensure!(
            !permissions.as_ref().is_some_and(fs::Permissions::readonly),
            "{name} is read-only, so it was left as it is"
        );
        write_whole(&real, |out| Ok(out.write_all(after)?))?;
        Ok(permissions.map_or(Ok(()), |permissions| fs::set_permissions(&real, permissions))?)
    }
}

pub fn read_if_there(file: &Path) -> Result<Option<Vec<u8>>> {
    match crate::files::read(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).with_context(|| format!("cannot read {}", shown_from_here(file))),
    }
}
