//! Reads the host's structs, which are shorter than the library's if the host was built with an earlier header.
//!
//! To add a field, put it at the end of its struct, and have 0 mean its default.

use std::mem::MaybeUninit;

use crate::Error;

/// Every version of an [`Extended`] struct has at least this many bytes from its `size` on.
const RESERVED_BYTES: usize = 32;

/// A struct whose `size` follows its first fields, and may be 0.
pub(super) trait Extended: Copy {
    const NAME: &str;
    const SIZE_AT: usize;

    fn reserved(&self) -> &[u32];
}

/// The first `len` bytes, and zeros for the rest. All zeros must be a valid `T`.
unsafe fn read_start<T>(given: *const T, len: usize) -> T {
    let mut value = MaybeUninit::<T>::zeroed();
    unsafe {
        given.cast::<u8>().copy_to_nonoverlapping(value.as_mut_ptr().cast(), len);
        value.assume_init()
    }
}

/// `size_at` is where the struct holds its size.
unsafe fn read_to_size<T>(given: *const T, name: &str, size_at: usize, least: usize) -> Result<T, Error> {
    let (size, known) = (unsafe { given.cast::<u32>().byte_add(size_at).read() } as usize, size_of::<T>());
    if !(least..=known).contains(&size) || !size.is_multiple_of(4) {
        let advice = format!("set it to `sizeof({name})`, which this library knows as {known}");
        return Err(Error::invalid(format!("`{name}.size` is {size}: {advice}")));
    }
    Ok(unsafe { read_start(given, size) })
}

/// Reads a struct that begins with its size.
pub(super) unsafe fn read_sized<T: Copy>(given: *const T, name: &str) -> Result<Option<T>, Error> {
    (!given.is_null()).then(|| unsafe { read_to_size(given, name, 0, 4) }).transpose()
}

/// Also returns a warning, if the host has set something that is ignored.
pub(super) unsafe fn read_extended<T: Extended>(given: *const T) -> Result<Option<(T, Option<String>)>, Error> {
    if given.is_null() {
        return Ok(None);
    }
    let size = unsafe { given.cast::<u32>().byte_add(T::SIZE_AT) };
    let (value, is_clean) = if unsafe { size.read() } == 0 {
        let unused = unsafe { super::slice(size, RESERVED_BYTES / 4) };
        (unsafe { read_start(given, T::SIZE_AT) }, unused.iter().all(|&word| word == 0))
    } else {
        let value: T = unsafe { read_to_size(given, T::NAME, T::SIZE_AT, T::SIZE_AT + RESERVED_BYTES) }?;
        (value, value.reserved().iter().all(|&word| word == 0))
    };
    let warning = || {
        format!(
            "`{0}.reserved` is not 0, or a field after `size` is set without it: zero the struct, and set `size` to `sizeof({0})`",
            T::NAME
        )
    };
    Ok(Some((value, (!is_clean).then(warning))))
}
