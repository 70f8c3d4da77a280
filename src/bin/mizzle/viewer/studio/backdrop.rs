//! Follows the backdrop's file as it is exported again.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::Studio;
use crate::messages::shown;

/// How long the file must stand still before an export counts as finished.
const SETTLE: Duration = Duration::from_millis(300);

pub struct BackdropFile {
    path: PathBuf,
    stamp: Option<(u64, SystemTime)>,
    changed_at: Option<Instant>,
}

impl BackdropFile {
    /// Call it before the file is read, so that no change slips in between.
    pub fn new(path: &Path) -> BackdropFile {
        BackdropFile { path: path.into(), stamp: stamp_of(path), changed_at: None }
    }

    fn take_change(&mut self) -> bool {
        let stamp = stamp_of(&self.path);
        if stamp != self.stamp {
            self.stamp = stamp;
            self.changed_at = Some(Instant::now());
        }
        self.changed_at.take_if(|moment| moment.elapsed() >= SETTLE).is_some()
    }
}

fn stamp_of(path: &Path) -> Option<(u64, SystemTime)> {
    let file = std::fs::metadata(path).ok()?;
    Some((file.len(), file.modified().ok()?))
}

impl Studio {
    /// Returns whether there is anything new to show. A bad export leaves the last good one.
    pub(super) fn follow_backdrop(&mut self) -> bool {
        let Some(file) = &mut self.backdrop else { return false };
        if !file.take_change() {
            return false;
        }
        match self.scene.renew_backdrop(&file.path) {
            Ok(()) => self.console.note(format!("reloaded {}", shown(&file.path))),
            Err(error) => self.console.fail(format!("{error:#}")),
        }
        true
    }
}
