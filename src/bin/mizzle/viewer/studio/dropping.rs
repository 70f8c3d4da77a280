//! Files that are dropped on the window.

use std::path::Path;

use anyhow::Result;

use super::Studio;
use super::backdrop::BackdropFile;
use crate::messages::shown;
use crate::packs::{Folder, is_pack, script_name};
use crate::stage::is_backdrop;

impl Studio {
    /// Opens a script, a pack or a backdrop.
    pub fn open_path(&mut self, path: &Path) {
        let opened = if is_backdrop(path) { self.open_backdrop(path) } else { self.open_pack(path) };
        match opened {
            Ok(()) => {
                self.ended = None;
                self.cues.clear();
                self.note_reload();
                self.console.note(format!("opened {}", shown(path)));
            }
            Err(error) => self.console.fail(format!("{error:#}")),
        }
    }

    fn open_backdrop(&mut self, path: &Path) -> Result<()> {
        let file = BackdropFile::new(path);
        self.scene.set_backdrop(path)?;
        self.backdrop = Some(file);
        Ok(())
    }

    fn open_pack(&mut self, path: &Path) -> Result<()> {
        let mut folders = self.scene.folders.clone();
        let first = if script_name(&path.to_string_lossy()).is_some() {
            Some(folders.add_script(path)?)
        } else {
            folders.add_pack(if is_pack(path) { Folder::around(path)? } else { Folder::of_file(path)?.0 })?
        };
        self.scene.set_folders(folders)?;
        self.scene.tuning.forget_params();
        if let Some(first) = first {
            self.scene.engine.weather_info(&first)?;
            self.scene.subject = first;
        }
        self.restart();
        Ok(())
    }
}
