use std::collections::HashSet;

use mlua::Lua;

use super::site::Site;
use crate::diagnostic::{Diagnostic, Severity};

/// Warnings, each given once, and prints.
#[derive(Default)]
pub(super) struct Notes {
    waiting: Vec<(Diagnostic, Site)>,
    given: HashSet<(&'static str, Site)>,
}

impl Notes {
    const MOST: usize = 32;

    /// `topic` stands for the message, which may differ from one time to the next.
    pub(super) fn warn(&mut self, site: Site, topic: &'static str, warning: impl FnOnce() -> Diagnostic) {
        if self.given.len() < Self::MOST && self.given.insert((topic, site.clone())) {
            self.waiting.push((warning(), site));
        }
    }

    pub(super) fn print(&mut self, lua: &Lua, text: &str) {
        if self.waiting.len() < Self::MOST {
            self.waiting.push((Diagnostic::new(Severity::Print, "", text), Site::here(lua)));
        } else {
            let message = format!("`print` is limited to {} lines a frame, and the rest are dropped", Self::MOST);
            self.warn(Site::here(lua), "prints", || Diagnostic::warning("", &message));
        }
    }

    pub(super) fn take(&mut self) -> Vec<(Diagnostic, Site)> {
        std::mem::take(&mut self.waiting)
    }
}
