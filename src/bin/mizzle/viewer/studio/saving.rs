//! Trying changes on the engine, and writing them to the user's files.

use anyhow::Result;
use mizzle::Limits;

use super::Studio;
use super::history::Change;
use super::script::Edit;
use crate::output::shown_from_here;

impl Studio {
    /// Plays the open script with these edits to what is saved, in place of any that were tried before.
    pub fn try_edits(&mut self, edits: &[Edit]) {
        let Some(open) = &mut self.script.open else { return };
        let text = open.saved.edited(edits);
        if text.bytes == open.shown().bytes {
            return;
        }
        self.drafts.set(Some((open.path.clone(), text.bytes.clone())));
        open.draft = Some(text);
        self.reload();
    }

    /// Ends the trial, and writes the draft if it is to be kept.
    pub fn settle_draft(&mut self, is_kept: bool) {
        let Some(open) = &mut self.script.open else { return };
        let Some(draft) = open.draft.take() else { return };
        self.drafts.set(None);
        if !is_kept || draft.bytes == open.saved.bytes {
            return self.reload();
        }
        let (home, path, saved) = (open.home.clone(), open.path.clone(), open.saved.bytes.clone());
        let change = match home {
            Some(folder) => Ok(Change { folder, path, before: Some(saved), after: Some(draft.bytes) }),
            None => {
                self.scene.folders.own().map(|folder| Change { folder, path, before: None, after: Some(draft.bytes) })
            }
        };
        let made = change.and_then(|change| self.history.make(change));
        self.bring_in(made, "saved");
    }

    pub fn undo(&mut self) {
        let made = self.history.undo();
        self.bring_in(made, "undid a change to");
    }

    pub fn redo(&mut self) {
        let made = self.history.redo();
        self.bring_in(made, "redid a change to");
    }

    /// Plays the files as they now are, and tells what happened.
    fn bring_in(&mut self, made: Result<Change>, verb: &str) {
        self.reload();
        match made.and_then(|change| self.uncover(&change).map(|()| change)) {
            Ok(change) => self.console.note(format!("{verb} {}", shown_from_here(&change.folder.file(&change.path)))),
            Err(error) => self.console.fail(format!("{error:#}")),
        }
    }

    /// Lays the changed folder on top, if it is not in use or a zip hides the file.
    fn uncover(&mut self, change: &Change) -> Result<()> {
        let played = self.scene.engine.pack().read(&change.path, Limits::default().source_bytes).ok();
        if change.after.is_none() || played == change.after {
            return Ok(());
        }
        let time = self.scene.time();
        let mut folders = self.scene.folders.clone();
        folders.add(change.folder.clone());
        self.scene.set_folders(folders)?;
        self.cues.rewind();
        self.seek(time);
        self.note_reload();
        Ok(())
    }

    fn reload(&mut self) {
        self.scene.engine.reload();
        self.note_reload();
        self.show_change();
    }
}
