//! The text of an effect's file and its modules, for messages and for noticing changes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::site::Site;
use crate::diagnostic::{Diagnostic, line_at, line_of};
use crate::limits::Limits;
use crate::pack::Pack;
use crate::syntax::{self, Token, tokenize};

type Text = Result<Arc<[u8]>, Box<Diagnostic>>;

/// Each file that an effect asked for and what it held, the effect's own first.
#[derive(Clone, Default)]
pub(crate) struct Sources(Vec<(String, Text)>);

/// Enough of some [`Sources`] to tell when they change.
#[derive(Default, PartialEq)]
pub(crate) struct Fingerprint(Vec<(String, u64)>);

impl Fingerprint {
    pub(crate) fn is_current(&self, pack: &Pack, limits: &Limits) -> bool {
        !self.0.is_empty() && self.0.iter().all(|(path, known)| digest(&read(pack, path, limits)) == *known)
    }
}

fn digest(text: &Text) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.as_ref().map_err(|refusal| &refusal.message).hash(&mut hasher);
    hasher.finish()
}

fn read(pack: &Pack, path: &str, limits: &Limits) -> Text {
    pack.read_source(None, path, limits).map(Arc::from)
}

impl Sources {
    pub(super) fn add(&mut self, pack: &Pack, path: &str, limits: &Limits) -> Text {
        let text = read(pack, path, limits);
        self.0.push((path.into(), text.clone()));
        text
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        Fingerprint(self.0.iter().map(|(path, text)| (path.clone(), digest(text))).collect())
    }

    /// The same files, to load again whatever has become of them since.
    pub(super) fn as_pack(&self) -> Pack {
        let files = self.0.iter().filter_map(|(path, text)| Some((path, text.as_deref().ok()?)));
        Pack::empty().overlay_memory(files)
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(path, _)| path.as_str())
    }

    pub(super) fn text(&self, path: &str) -> &[u8] {
        self.0.iter().find(|(known, _)| known == path).and_then(|(_, text)| text.as_deref().ok()).unwrap_or_default()
    }

    /// The code on a line, without its comments or the insides of its strings.
    pub(super) fn code(&self, site: &Site) -> String {
        line_of(&syntax::code_alone(self.text(&site.file)), site.line).unwrap_or_default()
    }

    /// The line of each `name =` in a file.
    pub(super) fn lines_of_field(&self, file: &str, name: &str) -> Vec<u32> {
        const MOST: usize = 256;
        let text = self.text(file);
        let is_field =
            |pair: &&[Token]| text[pair[0].span.clone()] == *name.as_bytes() && text[pair[1].span.clone()] == *b"=";
        tokenize(text).windows(2).filter(is_field).take(MOST).map(|pair| line_at(text, pair[0].span.start)).collect()
    }

    /// Of the effect's own file.
    pub(super) fn last_line(&self) -> Site {
        let path = self.paths().next().unwrap_or_default();
        let lines = self.text(path).trim_ascii_end().split(|&byte| byte == b'\n').count();
        Site { file: path.into(), line: lines as u32 }
    }

    /// Points a diagnostic at `site`, or at the effect's file if that is unknown.
    pub(super) fn place(&self, mut diagnostic: Diagnostic, site: &Site) -> Diagnostic {
        if site.line == 0 {
            diagnostic.file = self.paths().next().unwrap_or_default().into();
            return diagnostic;
        }
        diagnostic.file.clone_from(&site.file);
        diagnostic.at(site.line, self.text(&site.file))
    }
}
