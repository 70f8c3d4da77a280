//! Counts what each thread allocates. Luau's memory comes from the same allocator.

#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static CALLS: Cell<u64> = const { Cell::new(0) };
    static HELD: Cell<i64> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // Luau takes and returns whole pages as its garbage comes and goes.
        let is_luau_page = layout.align() == 16 && layout.size() >= 16_000;
        CALLS.set(CALLS.get() + u64::from(!is_luau_page));
        HELD.set(HELD.get() + layout.size() as i64);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as i64);
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Allocations by Rust code.
pub fn calls() -> u64 {
    CALLS.get()
}

/// Bytes that this thread has allocated, less those that it has freed.
pub fn held() -> i64 {
    HELD.get()
}
