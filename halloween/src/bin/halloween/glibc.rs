//! Makes glibc's allocator give back freed memory.
//!
//! Left alone, it keeps freed blocks for reuse, in a pool for each thread. That took the process to
//! twice its memory limit, and with threads to four times. No safe crate wraps these calls.
#![expect(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use libc::{M_ARENA_MAX, M_MMAP_THRESHOLD, M_TRIM_THRESHOLD, c_int, c_void};
use libc::{MAP_ANONYMOUS, MAP_FAILED, MAP_PRIVATE, MREMAP_MAYMOVE, PROT_READ, PROT_WRITE};

/// Smaller blocks are too many to count. A search frees them along with the table that lists them.
const LEAST_COUNTED_BYTES: usize = 1 << 10;
/// glibc puts even a large block in a gap of its heap, and holds it twice while it grows there. So
/// from this size a block is a mapping of its own, which grows without a copy.
const LEAST_MAPPED_BYTES: usize = 4 << 20;
const LEAST_PAGE_BYTES: usize = 4 << 10;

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

fn is_mapped(size: usize, layout: Layout) -> bool {
    size >= LEAST_MAPPED_BYTES && layout.align() <= LEAST_PAGE_BYTES
}

fn or_null(mapping: *mut c_void) -> *mut u8 {
    if mapping == MAP_FAILED { null_mut() } else { mapping.cast() }
}

/// Zeroed, and aligned to a page.
fn map(size: usize) -> *mut u8 {
    let (access, kind) = (PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS);
    // SAFETY: with no address given, the mapping replaces nothing.
    or_null(unsafe { libc::mmap(null_mut(), size, access, kind, -1, 0) })
}

struct Trimming;

// SAFETY: a block's layout alone decides whether it is a mapping or `System`'s, and callers must
// give the layout that it has. So each block goes back to where it came from.
unsafe impl GlobalAlloc for Trimming {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let size = layout.size();
        if is_mapped(size, layout) { map(size) } else { unsafe { System.alloc(layout) } }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let size = layout.size();
        if is_mapped(size, layout) { map(size) } else { unsafe { System.alloc_zeroed(layout) } }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let old_size = layout.size();
        match [old_size, size].map(|size| is_mapped(size, layout)) {
            [true, true] => {
                or_null(unsafe { libc::mremap(block.cast(), old_size, size, MREMAP_MAYMOVE) })
            }
            [false, false] => {
                let moved = unsafe { System.realloc(block, layout, size) };
                count_freed(old_size);
                moved
            }
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, old_size.min(size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if is_mapped(layout.size(), layout) {
            unsafe { libc::munmap(block.cast(), layout.size()) };
        } else {
            unsafe { System.dealloc(block, layout) };
        }
        count_freed(layout.size());
    }
}

#[cfg(test)]
mod tests {
    use super::LEAST_MAPPED_BYTES as MAPPED;

    #[test]
    fn a_block_keeps_its_bytes_as_it_grows_and_shrinks() {
        let pattern = |len: usize| (0..len).map(|at| (at % 251) as u8);
        let mut block = Vec::new();
        for len in [9, MAPPED - 1, MAPPED, 3 * MAPPED + 1, MAPPED + 1, MAPPED - 1, 9] {
            let kept = block.len().min(len);
            block.reserve_exact(len - kept);
            block.resize(len, 0);
            block.shrink_to_fit();
            assert!(block[..kept].iter().copied().eq(pattern(kept)));
            block.iter_mut().zip(pattern(len)).for_each(|(byte, value)| *byte = value);
        }
        assert!(
            std::hint::black_box(&mut block).try_reserve_exact(isize::MAX as usize / 2).is_err()
        );
    }
}
