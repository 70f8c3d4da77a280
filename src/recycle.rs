//! Lists that are refilled in every frame keep their memory, but not for ever.

/// Bytes that are not worth giving back.
const LITTLE: usize = 8 << 20;

/// Empties a list, and halves its room if it had far more than it held. Returns whether it did.
pub(crate) fn recycle<T>(list: &mut Vec<T>) -> bool {
    let is_oversized = is_oversized(size_of_val(&list[..]) as u64, (list.capacity() * size_of::<T>()) as u64);
    list.clear();
    if is_oversized {
        list.shrink_to(list.capacity() / 2);
    }
    is_oversized
}

/// Both are in bytes.
pub(crate) fn is_oversized(used: u64, room: u64) -> bool {
    room > LITTLE as u64 && used < room / 8
}
