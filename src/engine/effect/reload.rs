//! Follows changes to the pack. Only what is playing is reloaded at once; the rest waits until it is used.

use std::time::Duration;

use crate::engine::Engine;

/// So many of the last effects used are reloaded as if they were playing, since their author may be at work on them.
const RECENT: usize = 4;
/// What failed in a way that may pass is tried after 1, 2, 4 … updates, this many times.
const MAX_RETRIES: u32 = 12;

#[derive(Default)]
pub(crate) struct Retry {
    tries: u32,
    /// Updates until the next.
    wait: Option<u32>,
    /// Whether a reload ran out of time.
    is_unfinished: bool,
}

impl Engine {
    /// Reads the pack again and swaps in whatever has changed, under the living particles. What
    /// fails to load keeps its last good version. What does not fit the [`deadline`](crate::Limits::deadline) is left to
    /// the next updates.
    pub fn reload(&mut self) {
        self.read_pack();
        self.services.asset_time = Duration::ZERO;
        self.refresh_effects(self.services.limits.deadline);
    }

    /// From now on, [`update`](Engine::update) reloads whenever a file in one of the pack's
    /// folders has been saved.
    ///
    /// # Errors
    /// If the watcher's thread cannot be started.
    #[cfg(feature = "watch")]
    pub fn watch(&mut self) -> Result<(), crate::Error> {
        self.watcher = Some(crate::watch::Watcher::start(self.services.pack.folders())?);
        // Something may have been saved since the pack was opened.
        self.reload();
        Ok(())
    }

    /// An update's part: brings in saves, and tries again what may have failed only for a moment.
    pub(crate) fn follow_files(&mut self) {
        #[cfg(feature = "watch")]
        if self.watcher.as_ref().is_some_and(crate::watch::Watcher::take_change) {
            self.read_pack();
        }
        if self.is_time_to_retry() {
            self.read_catalog();
            self.services.textures.mark_failed_stale();
            self.services.mark_files_stale(true);
            for effect in &mut self.effects {
                effect.is_stale |= effect.has_problems();
            }
            self.retry.is_unfinished = true;
        }
        if self.retry.is_unfinished {
            self.refresh_effects(self.services.limits.deadline);
        }
    }

    fn is_time_to_retry(&mut self) -> bool {
        let retry = &mut self.retry;
        let has_failed = self.services.pack.take_failure() | std::mem::take(&mut self.services.textures.was_full);
        match retry.wait {
            None if !has_failed => retry.tries = 0,
            None if retry.tries < MAX_RETRIES => retry.wait = Some(1 << retry.tries),
            _ => {}
        }
        retry.wait = retry.wait.map(|updates| updates - 1);
        let is_time = retry.wait.take_if(|updates| *updates == 0).is_some();
        retry.tries += u32::from(is_time);
        is_time
    }

    pub(crate) fn read_catalog(&mut self) {
        self.catalog.read(&self.services.pack, &self.services.limits, &mut self.services.log);
    }

    fn read_pack(&mut self) {
        self.services.is_being_edited = true;
        self.services.pack.rescan();
        self.read_catalog();
        self.services.textures.mark_all_stale();
        self.services.mark_files_stale(false);
        self.effects.iter_mut().for_each(|effect| effect.is_stale = true);
        self.retry = Retry { is_unfinished: true, ..Retry::default() };
    }

    /// Stops once it has taken `allowed`, and leaves the rest to the next update.
    fn refresh_effects(&mut self, allowed: Duration) {
        let start = self.services.clock.now();
        let mut uses: Vec<u64> = self.effects.iter().map(|effect| effect.last_used).collect();
        uses.sort_unstable();
        let recent = uses.iter().rev().take(RECENT).min().copied().unwrap_or(0);
        for effect in self.effects.iter_mut().filter(|effect| effect.is_stale) {
            if effect.is_needed() || effect.last_used >= recent || effect.has_problems() {
                effect.refresh(self.catalog.path_of(&effect.name), &mut self.services);
                if self.services.clock.since(start) > allowed {
                    return;
                }
            }
        }
        self.limit_script_memory();
        self.reload_weather();
        self.release_unused();
        self.retry.is_unfinished = false;
        self.reloads += 1;
    }
}
