//! The script that is open beside the scene, and the change that is being tried on it.

mod colors;
mod curves;
mod numbers;
#[cfg(test)]
mod tests;
mod text;
mod tokens;

use mizzle::Limits;

use crate::packs::Folder;
use crate::scene::Scene;
pub use curves::Key;
pub use numbers::{Pace, round_step};
pub use text::{Edit, Text};
pub use tokens::TokenKind;

#[derive(Default)]
pub struct Script {
    pub is_shown: bool,
    /// The subject's effects, and then what they require and play.
    pub paths: Vec<String>,
    pub open: Option<OpenFile>,
    /// What the paths were listed for, or `None` if the files may have changed since.
    listed_for: Option<String>,
}

pub struct OpenFile {
    /// Within the pack.
    pub path: String,
    /// `None` if it is bundled or in a zip.
    pub home: Option<Folder>,
    pub saved: Text,
    pub draft: Option<Text>,
    /// The first token of the colour or the curve that is being worked on.
    pub selected: Option<usize>,
}

impl OpenFile {
    pub fn shown(&self) -> &Text {
        self.draft.as_ref().unwrap_or(&self.saved)
    }
}

impl Script {
    pub fn doubt(&mut self) {
        self.listed_for = None;
    }

    pub fn has_draft(&self) -> bool {
        self.open.as_ref().is_some_and(|open| open.draft.is_some())
    }

    /// Follows the subject and the files, but never under a draft.
    pub fn refresh(&mut self, scene: &Scene) {
        if self.has_draft() || self.listed_for.as_ref() == Some(&scene.subject) {
            return;
        }
        self.listed_for = Some(scene.subject.clone());
        let paths = paths_of(scene);
        let is_same_subject = paths.first() == self.paths.first();
        let kept = self.open.as_ref().map(|open| &open.path).filter(|path| is_same_subject && paths.contains(path));
        match kept.or(paths.first()).cloned() {
            Some(path) => self.open(path, scene),
            None => self.open = None,
        }
        self.paths = paths;
    }

    pub fn open(&mut self, path: String, scene: &Scene) {
        let old = self.open.take();
        self.open = read(&path, scene).map(|saved| {
            let is_alike = |old: &OpenFile| old.path == path && old.saved.tokens.len() == saved.tokens.len();
            let selected = old.filter(is_alike).and_then(|old| old.selected);
            OpenFile { home: scene.folders.home_of(&path, &saved.bytes), path, saved, draft: None, selected }
        });
    }
}

fn read(path: &str, scene: &Scene) -> Option<Text> {
    scene.engine.pack().read(path, Limits::default().source_bytes).ok().map(Text::new)
}

fn paths_of(scene: &Scene) -> Vec<String> {
    let layers = scene.engine.weather_info(&scene.subject).map(|info| info.layers).unwrap_or_default();
    let mut waiting: std::collections::VecDeque<_> =
        layers.iter().map(|layer| format!("effects/{}.lua", layer.effect)).collect();
    let mut paths = Vec::new();
    while let Some(path) = waiting.pop_front() {
        if !paths.contains(&path)
            && let Some(text) = read(&path, scene)
        {
            waiting.extend(text.named_files());
            paths.push(path);
        }
    }
    paths
}
