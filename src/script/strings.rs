//! Reads Lua strings without allocating. Luau interns every string, so an address names one for as
//! long as it is kept alive.

use std::borrow::Cow;
use std::sync::Arc;

use mlua::LuaString;

/// Longer strings are no names, and are cut so that they stay cheap to copy and to report.
pub(super) const LONGEST: usize = 256;
const SLOTS: usize = 512;

/// A string that is too long keeps one byte over [`LONGEST`], so that it can be told from one that fits.
#[inline]
pub(super) fn text(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST + 1)])
}

struct Known {
    address: usize,
    text: Arc<str>,
    _alive: LuaString,
}

pub(super) struct StringCache(Vec<Option<Known>>);

impl StringCache {
    pub(super) fn new() -> StringCache {
        StringCache((0..SLOTS).map(|_| None).collect())
    }

    #[inline]
    pub(super) fn read(&mut self, string: &LuaString) -> Arc<str> {
        let address = string.to_pointer() as usize;
        let home = ((address as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize;
        let mut probes = (0..4).map(|probe| (home + probe) % SLOTS);
        let found = probes.find(|&slot| self.0[slot].as_ref().is_none_or(|known| known.address == address));
        let slot = &mut self.0[found.unwrap_or(home % SLOTS)];
        if let Some(known) = slot.as_ref().filter(|known| known.address == address) {
            return known.text.clone();
        }
        let bytes = string.as_bytes();
        let text: Arc<str> = text(&bytes).into();
        if bytes.len() <= LONGEST {
            *slot = Some(Known { address, text: text.clone(), _alive: string.clone() });
        }
        text
    }
}
