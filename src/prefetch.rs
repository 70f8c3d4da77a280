//! Asks the processor for memory that a loop is about to read. A crowd's instances lie far apart, and waiting for each in
//! turn would take longer than the work on it.

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "the standard library has no safe way to say it")]
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T]) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    const LINE: usize = 64;
    const MOST: usize = 4096;
    for offset in (0..size_of_val(items).min(MOST)).step_by(LINE) {
        // SAFETY: it reads nothing, and every x86-64 processor has the instruction.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().cast::<i8>().wrapping_add(offset)) }
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn prefetch<T>(_: &[T]) {}
