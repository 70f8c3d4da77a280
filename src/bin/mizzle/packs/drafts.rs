//! A layer over all the others, for a change that is being tried and has not been saved.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// An engine would take a layer with no files for a pack that was named wrongly.
const PLACEHOLDER: &str = "assets/drafts";

/// A file's path in the pack, and what it is to hold.
type Draft = (String, Vec<u8>);

#[derive(Clone, Default)]
pub struct Drafts(Arc<Mutex<Option<Draft>>>);

impl Drafts {
    /// An engine sees it when it next reloads.
    pub fn set(&self, draft: Option<Draft>) {
        *self.draft() = draft;
    }

    fn draft(&self) -> MutexGuard<'_, Option<Draft>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl mizzle::Files for Drafts {
    fn list(&self) -> Vec<String> {
        vec![self.draft().as_ref().map_or(PLACEHOLDER, |(path, _)| path).to_owned()]
    }

    fn read(&self, path: &str, _: usize) -> io::Result<Vec<u8>> {
        match &*self.draft() {
            Some((own, bytes)) if own == path => Ok(bytes.clone()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}
