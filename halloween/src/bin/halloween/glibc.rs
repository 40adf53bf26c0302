//! Makes glibc's allocator give back freed memory.
//!
//! Left alone, it keeps freed blocks for reuse, in a pool for each thread. That took the process to
//! twice its memory limit, and with threads to four times. No safe crate wraps these calls.
#![expect(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use libc::{M_ARENA_MAX, M_MMAP_THRESHOLD, M_TRIM_THRESHOLD, c_int};

/// Smaller blocks are too many to count. A search frees them along with the table that lists them.
const LEAST_COUNTED_BYTES: usize = 1 << 10;

static MOST_KEPT: AtomicUsize = AtomicUsize::new(usize::MAX);
static FREED: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Trimming = Trimming;

/// Keeps freed memory to a small part of `limit`. Call it while there is only one thread.
pub fn fit(limit: usize, threads: usize) {
    let kept = (limit / 64).max(256 << 10);
    MOST_KEPT.store(kept, Relaxed);
    for option in [M_MMAP_THRESHOLD, M_TRIM_THRESHOLD] {
        set(option, (kept / threads).clamp(64 << 10, 32 << 20) as c_int);
    }
}

/// Each further pool reserves 64 MiB of address space. Call it while there is only one thread.
pub fn use_one_pool() {
    set(M_ARENA_MAX, 1);
}

fn set(option: c_int, value: c_int) {
    // SAFETY: it takes no pointer and checks its values, and no other thread is allocating.
    unsafe { libc::mallopt(option, value) };
}

fn count_freed(bytes: usize) {
    if bytes >= LEAST_COUNTED_BYTES
        && FREED.fetch_add(bytes, Relaxed) + bytes > MOST_KEPT.load(Relaxed)
    {
        FREED.store(0, Relaxed);
        // SAFETY: it takes no pointer, locks the heap, and touches only free blocks.
        unsafe { libc::malloc_trim(0) };
    }
}

struct Trimming;

// SAFETY: each method passes its arguments, and so its caller's duties, on to `System` unchanged.
unsafe impl GlobalAlloc for Trimming {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let moved = unsafe { System.realloc(block, layout, size) };
        count_freed(layout.size());
        moved
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) };
        count_freed(layout.size());
    }
}
