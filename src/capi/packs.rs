//! The layers of files that an engine plays from.

use std::cell::Cell;
use std::ffi::{CString, c_char, c_void};
use std::io;

use super::{boxed, free, slice, text, without_engine};
use crate::pack::Archive;
use crate::{Error, Files, Pack};

/// Layers of files, to be given to `mizzle_new`.
pub struct MizzlePack(pub(super) Option<Pack>);

/// Takes one path, or one piece of a file, from the host. It copies the bytes.
pub type MizzleSink = unsafe extern "C" fn(sink: *mut c_void, bytes: *const c_void, size: usize);

/// The host's own archive. The functions are called on whichever thread calls mizzle.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MizzleFiles {
    /// Passed to each function.
    pub user: *mut c_void,
    /// Calls `put(sink, path, length)` for each file under effects/ and assets/. Paths are UTF-8.
    pub list: Option<unsafe extern "C" fn(user: *mut c_void, put: MizzleSink, sink: *mut c_void)>,
    /// Calls `put(sink, bytes, size)` with a file's contents, whole or piece by piece. Returns false if it cannot.
    pub read: Option<
        unsafe extern "C" fn(user: *mut c_void, path: *const c_char, put: MizzleSink, sink: *mut c_void) -> bool,
    >,
}

// SAFETY: the host is told that its functions run on whichever thread calls the engine.
unsafe impl Send for MizzleFiles {}

/// Gives `call` a sink, and each piece that is put into it to `take`.
fn collect<R>(mut take: impl FnMut(&[u8]), call: impl FnOnce(MizzleSink, *mut c_void) -> R) -> R {
    unsafe extern "C" fn put(sink: *mut c_void, bytes: *const c_void, size: usize) {
        // SAFETY: `sink` is the reference below, which outlives the call that it was passed to.
        if let Some(take) = unsafe { sink.cast::<&mut dyn FnMut(&[u8])>().as_mut() } {
            take(unsafe { slice(bytes.cast(), size) });
        }
    }
    let mut take: &mut dyn FnMut(&[u8]) = &mut take;
    call(put, (&raw mut take).cast())
}

impl Files for MizzleFiles {
    fn list(&self) -> Vec<String> {
        let mut paths = Vec::new();
        if let Some(list) = self.list {
            collect(
                |path| paths.push(String::from_utf8_lossy(path).into()),
                |put, sink| unsafe { list(self.user, put, sink) },
            );
        }
        paths
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let (read, path, mut bytes) = (self.read.ok_or(io::ErrorKind::Unsupported)?, CString::new(path)?, Vec::new());
        let take = |piece: &[u8]| bytes.extend_from_slice(&piece[..piece.len().min(limit - bytes.len())]);
        let found = collect(take, |put, sink| unsafe { read(self.user, path.as_ptr(), put, sink) });
        match (found, IS_DEFERRED.take()) {
            (true, _) => Ok(bytes),
            (false, true) => Err(io::ErrorKind::WouldBlock.into()),
            (false, false) => Err(io::Error::other("the host's `read` refused")),
        }
    }
}

thread_local!(static IS_DEFERRED: Cell<bool> = const { Cell::new(false) });

/// Call it in `read`, and then return false, for a sound that is still being fetched. That is no error, and the sound is
/// asked for again in each update that needs it.
#[unsafe(no_mangle)]
pub extern "C" fn mizzle_read_later() {
    IS_DEFERRED.set(true);
}

/// `prepare` does whatever can fail, so that a refused layer leaves the pack as it was.
unsafe fn add_layer<T>(
    pack: *mut MizzlePack,
    prepare: impl FnOnce() -> Result<T, Error>,
    add: impl FnOnce(Pack, T) -> Pack,
) -> bool {
    without_engine(|| {
        let MizzlePack(pack) = unsafe { pack.as_mut() }.ok_or_else(|| Error::invalid("the pack is null"))?;
        let layer = prepare()?;
        *pack = pack.take().map(|pack| add(pack, layer));
        Ok(true)
    })
}

/// Starts a pack, with the bundled effects or with only the three basic textures.
#[unsafe(no_mangle)]
pub extern "C" fn mizzle_pack_new(bundled: bool) -> *mut MizzlePack {
    boxed(|| Ok(MizzlePack(Some(if bundled { Pack::builtin() } else { Pack::empty() }))))
}

/// Lays the folder that holds effects/ and assets/ over the pack. Returns false if it cannot be opened.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_pack_add_dir(pack: *mut MizzlePack, path: *const c_char) -> bool {
    unsafe { add_layer(pack, || crate::pack::folder::Folder::open(text(path)?.as_ref(), false), Pack::overlay_folder) }
}

/// Lays a zip of a pack over it. Returns false if that cannot be read, is damaged, or is over 1 GiB unpacked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_pack_add_zip_file(pack: *mut MizzlePack, path: *const c_char) -> bool {
    unsafe { add_layer(pack, || Archive::open_file(text(path)?.as_ref()), Pack::overlay) }
}

/// The same from memory. The bytes are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_pack_add_zip(pack: *mut MizzlePack, bytes: *const c_void, size: usize) -> bool {
    unsafe { add_layer(pack, || Archive::open(slice(bytes.cast::<u8>(), size).into()), Pack::overlay) }
}

/// Lays one file, such as "effects/spark.lua", over the pack. The bytes are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_pack_add_file(
    pack: *mut MizzlePack,
    path: *const c_char,
    bytes: *const c_void,
    size: usize,
) -> bool {
    unsafe {
        add_layer(pack, || text(path), |pack, path| pack.overlay_memory([(path, slice(bytes.cast::<u8>(), size))]))
    }
}

/// Lays the host's archive over the pack. `files.user` must outlive the engine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_pack_add_files(pack: *mut MizzlePack, files: MizzleFiles) -> bool {
    let complete = || files.list.and(files.read).and(Some(files)).ok_or_else(|| Error::invalid("a function is null"));
    unsafe { add_layer(pack, complete, Pack::overlay) }
}

/// Frees a pack that was never given to `mizzle_new`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_pack_free(pack: *mut MizzlePack) {
    unsafe { free(pack) }
}
