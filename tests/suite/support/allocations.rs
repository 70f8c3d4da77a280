//! Counts what each thread allocates. Luau's memory comes from the same allocator.

#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// Luau keeps blocks up to this size in pages, so all that it asks of the allocator is larger.
const LARGEST_PAGED_BLOCK: usize = 1024;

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
        // Luau's collector frees pages and shrinks stacks at moments that depend on the clock.
        let may_be_luau = layout.align() == 16 && layout.size() > LARGEST_PAGED_BLOCK;
        CALLS.set(CALLS.get() + u64::from(!may_be_luau));
        HELD.set(HELD.get() + layout.size() as i64);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as i64);
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Allocations, less those with the size and alignment of Luau's.
pub fn calls() -> u64 {
    CALLS.get()
}

/// Bytes that this thread has allocated, less those that it has freed.
pub fn held() -> i64 {
    HELD.get()
}
