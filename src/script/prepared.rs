//! A file, parsed and compiled. Most effects require the same few modules, so those are prepared once in a process.

use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use crate::syntax::outline::Outline;

const MAX_KEPT: usize = 64;
/// Bytes.
const LONGEST_KEPT: usize = 32 << 10;

pub(super) struct Prepared {
    pub outline: Outline,
    /// Bytecode, of what callbacks run.
    pub plain: Vec<u8>,
    /// The source of what is traced, and its bytecode once that is needed.
    pub rewritten: Vec<u8>,
    pub traced: OnceLock<Vec<u8>>,
}

/// By their text.
static KEPT: LazyLock<Mutex<FxHashMap<Vec<u8>, Arc<Prepared>>>> = LazyLock::new(Mutex::default);

pub(super) fn module(text: &[u8], prepare: impl FnOnce() -> mlua::Result<Prepared>) -> mlua::Result<Arc<Prepared>> {
    let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = kept().get(text) {
        return Ok(known.clone());
    }
    let prepared = Arc::new(prepare()?);
    if text.len() <= LONGEST_KEPT {
        let mut kept = kept();
        if kept.len() == MAX_KEPT {
            kept.clear();
        }
        kept.insert(text.into(), prepared.clone());
    }
    Ok(prepared)
}
