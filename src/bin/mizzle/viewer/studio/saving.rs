//! Trying changes on the engine, and writing them to the user's files.

use anyhow::{Context, Result, bail, ensure};
use mizzle::{Engine, Limits, Pack};

use super::history::{Change, read_if_there};
use super::script::Edit;
use super::weather::{MANIFEST, Weather};
use super::{Kind, Studio};
use crate::messages::shown_from_here;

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

    /// What has been typed, or else a weather's own name, or one made from an effect's.
    pub fn name_to_save(&self) -> String {
        match self.weather_name.trim() {
            "" if self.library.is(&self.scene.subject, Kind::Weather) => self.scene.subject.clone(),
            "" => format!("my_{}", self.scene.subject.replace('/', "_")),
            typed => typed.into(),
        }
    }

    pub fn weather_as_text(&mut self) -> Result<String> {
        Weather::of(&mut self.scene)?.written_into("", &self.name_to_save())
    }

    /// From then on the saved weather plays, with nothing tuned.
    pub fn save_weather(&mut self) {
        let name = self.name_to_save();
        let made = self.change_for_weather(&name).and_then(|change| self.history.make(change));
        let is_saved = made.is_ok();
        self.bring_in(made, &format!("saved the weather {name} in"));
        if is_saved {
            self.scene.tuning.reset();
            self.weather_name.clear();
            self.saved_from.push(self.scene.subject.clone());
            self.cues.carry_over(&self.scene);
            self.scene.change_to(&name, 0.0);
        }
    }

    fn change_for_weather(&mut self, name: &str) -> Result<Change> {
        let is_effect = self.scene.engine.effects().any(|effect| effect.to_lowercase() == name.to_lowercase());
        ensure!(!is_effect, "an effect is called {name}, so a weather cannot be");
        ensure!(!self.scene.is_climate(), "a climate is edited in pack.toml: choose one of its weathers to tune it");
        ensure!(
            self.scene.engine.climates().all(|climate| climate != name),
            "a climate is called {name}, so a weather cannot be"
        );
        ensure!(self.scene.has_loaded(), "a weather cannot be saved while one of its effects does not load");
        let weather = Weather::of(&mut self.scene)?;
        let folder = self.scene.folders.own()?;
        let file = folder.file(MANIFEST);
        let before = read_if_there(&file)?;
        let rewrite = || {
            let text = weather.written_into(str::from_utf8(before.as_deref().unwrap_or(b"format = 1\n"))?, name)?;
            check_manifest(&text, name).map(|()| text)
        };
        let after = rewrite().with_context(|| format!("{} was left as it is", shown_from_here(&file)))?;
        Ok(Change { folder, path: MANIFEST.into(), before, after: Some(after.into()) })
    }

    pub fn undo(&mut self) {
        let made = self.history.undo();
        self.bring_in(made, "undid a change to");
        // That may have taken away the weather that is playing.
        while self.scene.engine.weather_info(&self.scene.subject).is_err()
            && let Some(earlier) = self.saved_from.pop()
        {
            self.choose(&earlier);
        }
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

/// One value past its limit would cost the pack all its weathers.
fn check_manifest(text: &str, weather: &str) -> Result<()> {
    let engine = Engine::new(Pack::empty().overlay_memory([(MANIFEST, text)]), Limits::default());
    match engine.problems().next() {
        Some(problem) if engine.weathers().all(|name| name != weather) => bail!("{}", problem.message),
        _ => Ok(()),
    }
}
