//! Counts memory. Every allocation that grows with a search goes through here, and may fail.

use std::collections::{BinaryHeap, TryReserveError};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use bytemuck::Zeroable;

use crate::contract::stop_reason::StopReason;

/// Past this size a buffer grows by a quarter instead of doubling, to leave less of it unused.
/// Below it, allocators tend to copy the buffer and to keep the old one's pages.
const LARGE_BYTES: usize = 32 << 20;
const FIRST_BYTES: usize = 512;

/// Atomic so that the threads of a parallel search share one.
pub(crate) struct Budget {
    limit: usize,
    used: AtomicUsize,
    peak: AtomicUsize,
    /// Until it is shared, plain loads and stores will do. States that own memory need many.
    is_shared: AtomicBool,
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self { limit, used: 0.into(), peak: 0.into(), is_shared: false.into() }
    }

    /// Must be called before other threads use the budget.
    #[cfg(feature = "parallel")]
    pub fn share(&self) {
        self.is_shared.store(true, Relaxed);
    }

    pub fn peak(&self) -> usize {
        self.peak.load(Relaxed)
    }

    #[inline]
    pub fn charge(&self, bytes: usize) -> Result<(), StopReason> {
        if bytes > 0 {
            let used = self.take(bytes)?;
            self.note_peak(used);
        }
        Ok(())
    }

    #[inline]
    pub fn release(&self, bytes: usize) {
        if bytes > 0 {
            // A state that shares memory may report more now than when it was charged.
            _ = self.update(&self.used, |used| Some(used.saturating_sub(bytes)));
        }
    }

    #[inline(always)]
    pub fn push<T>(&self, items: &mut Vec<T>, item: T) -> Result<(), StopReason> {
        // A loop, so that the compiler knows after it that the item fits.
        while items.len() == items.capacity() {
            self.grow(items)?;
        }
        items.push(item);
        Ok(())
    }

    /// Makes room for at least one more item.
    #[cold]
    #[inline(never)]
    pub fn grow<B: Buffer>(&self, buffer: &mut B) -> Result<(), StopReason> {
        let item_bytes = size_of::<B::Item>().max(1);
        let bytes = buffer.capacity() * item_bytes;
        let wanted = if bytes < LARGE_BYTES { bytes.max(FIRST_BYTES) } else { bytes / 4 };
        // Near the limit, leave room for the search's other buffers.
        let room = self.limit - self.used.load(Relaxed);
        let items = (wanted.min(room / 4).max(bytes / 64) / item_bytes).max(1);
        self.allocate(items * item_bytes, || buffer.try_reserve_exact(items).ok())
    }

    /// Makes `items` able to hold `capacity` in all.
    #[cfg(feature = "parallel")]
    pub fn reserve<T>(&self, items: &mut Vec<T>, capacity: usize) -> Result<(), StopReason> {
        let bytes = capacity.saturating_sub(items.capacity()) * size_of::<T>();
        let more = capacity.saturating_sub(items.len());
        self.allocate(bytes, || items.try_reserve_exact(more).ok())
    }

    /// `len` zeros. The system provides the pages only when they are first touched.
    pub fn zeroed<T: Zeroable>(&self, len: usize) -> Result<Vec<T>, StopReason> {
        let bytes = len.saturating_mul(size_of::<T>());
        self.allocate(bytes, || bytemuck::allocation::try_zeroed_vec(len).ok())
    }

    pub fn free<T>(&self, items: Vec<T>) {
        self.release(bytes_of(&items));
    }

    /// Counts `bytes`, if `make` can get them.
    pub fn allocate<T>(
        &self,
        bytes: usize,
        make: impl FnOnce() -> Option<T>,
    ) -> Result<T, StopReason> {
        let used = self.take(bytes)?;
        let Some(made) = make() else {
            self.release(bytes);
            return Err(StopReason::OutOfResources);
        };
        self.note_peak(used);
        Ok(made)
    }

    /// Returns the new total.
    #[inline]
    fn take(&self, bytes: usize) -> Result<usize, StopReason> {
        let fits = |used: usize| used.checked_add(bytes).filter(|&sum| sum <= self.limit);
        match self.update(&self.used, fits) {
            Ok(before) => Ok(before + bytes),
            Err(_) if self.limit == usize::MAX => Err(StopReason::OutOfResources),
            Err(_) => Err(StopReason::MemoryLimit),
        }
    }

    #[inline]
    fn note_peak(&self, used: usize) {
        let peak = self.peak();
        if !self.is_shared.load(Relaxed) {
            // No branch: with states that own memory, a new peak cannot be predicted.
            self.peak.store(peak.max(used), Relaxed);
        } else if used > peak {
            self.peak.fetch_max(used, Relaxed);
        }
    }

    /// As [`AtomicUsize::fetch_update`].
    #[inline(always)]
    fn update(
        &self,
        counter: &AtomicUsize,
        change: impl Fn(usize) -> Option<usize>,
    ) -> Result<usize, usize> {
        if self.is_shared.load(Relaxed) {
            return counter.fetch_update(Relaxed, Relaxed, change);
        }
        let before = counter.load(Relaxed);
        counter.store(change(before).ok_or(before)?, Relaxed);
        Ok(before)
    }
}

pub(crate) fn bytes_of<B: Buffer>(buffer: &B) -> usize {
    buffer.capacity() * size_of::<B::Item>()
}

/// A collection that a [`Budget`] can grow.
pub(crate) trait Buffer {
    type Item;
    fn capacity(&self) -> usize;
    fn try_reserve_exact(&mut self, additional: usize) -> Result<(), TryReserveError>;
}

macro_rules! buffers {
    ($($collection:ident)*) => {$(
        impl<T> Buffer for $collection<T> {
            type Item = T;
            fn capacity(&self) -> usize {
                self.capacity()
            }
            fn try_reserve_exact(&mut self, additional: usize) -> Result<(), TryReserveError> {
                self.try_reserve_exact(additional)
            }
        }
    )*};
}

buffers!(Vec BinaryHeap);
