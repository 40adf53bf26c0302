//! Counts memory against a limit.

use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::prelude::*;

/// A handle to the byte count that the containers of one search share.
#[derive(Clone)]
pub(crate) struct Meter(Arc<Counts>);

struct Counts {
    limit: AtomicUsize,
    /// How far `used` may rise without asking the parent: the limit, if there is none.
    ceiling: AtomicUsize,
    used: AtomicUsize,
    peak: AtomicUsize,
    /// Until threads share the meter, plain loads and stores will do, and they are much faster.
    is_shared: AtomicBool,
    has_parent: AtomicBool,
    timing: AtomicU8,
    /// What this meter has drawn from the meter of a `Budget`.
    parent: Mutex<Option<Charge>>,
}

/// How much a pause matters to a search. Its containers may spend memory, so as to grow without a long one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Timing {
    Free,
    /// It has a time limit.
    Limited,
    /// It runs a slice at a time.
    Sliced,
}

impl Meter {
    pub fn new(limit: usize) -> Self {
        Self(Arc::new(Counts {
            limit: limit.into(),
            ceiling: limit.into(),
            used: 0.into(),
            peak: 0.into(),
            is_shared: false.into(),
            has_parent: false.into(),
            timing: 0.into(),
            parent: Mutex::new(None),
        }))
    }

    /// Sets the limit and the budget's meter for one search, and restarts the peak. Fails if more is
    /// held already than they allow. The memory then stays charged to the old budget, if any.
    pub fn begin(&self, limit: usize, parent: Option<&Self>) -> Result<()> {
        let (counts, used) = (&*self.0, self.0.used.load(Relaxed));
        let involves_parent = parent.is_some() || counts.has_parent.load(Relaxed);
        counts.limit.store(limit, Relaxed);
        counts.ceiling.store(if involves_parent { 0 } else { limit }, Relaxed);
        counts.peak.store(used, Relaxed);
        if used > limit {
            return Err(StopReason::MemoryLimit);
        }
        if involves_parent { self.move_to(parent, used, limit) } else { Ok(()) }
    }

    fn move_to(&self, parent: Option<&Self>, used: usize, limit: usize) -> Result<()> {
        let mut drawn = self.parent();
        if !drawn.as_ref().zip(parent).is_some_and(|(old, new)| Arc::ptr_eq(&old.meter.0, &new.0)) {
            let mut charge = parent.map(Charge::new);
            charge.iter_mut().try_for_each(|charge| charge.add(used))?;
            *drawn = charge;
        }
        self.0.has_parent.store(parent.is_some(), Relaxed);
        self.0.ceiling.store(drawn.as_ref().map_or(limit, |it| it.bytes.min(limit)), Relaxed);
        Ok(())
    }

    /// Gives back to the parent all that is no longer held.
    pub fn end(&self) {
        if let Some(drawn) = &mut *self.parent() {
            drawn.refund(drawn.bytes.saturating_sub(self.0.used.load(Relaxed)));
            self.0.ceiling.store(drawn.bytes, Relaxed);
        }
    }

    /// Must be called before other threads use the meter.
    pub fn share(&self) {
        self.0.is_shared.store(true, Relaxed);
    }

    #[inline]
    pub fn has_limit(&self) -> bool {
        self.0.limit.load(Relaxed) < usize::MAX || self.0.has_parent.load(Relaxed)
    }

    pub fn timing(&self) -> Timing {
        [Timing::Free, Timing::Limited, Timing::Sliced][usize::from(self.0.timing.load(Relaxed))]
    }

    pub fn set_timing(&self, timing: Timing) {
        self.0.timing.store(timing as u8, Relaxed);
    }

    pub fn peak(&self) -> usize {
        self.0.peak.load(Relaxed)
    }

    /// How many more bytes may be taken.
    pub fn room(&self) -> usize {
        let mut limit = self.0.limit.load(Relaxed);
        if self.0.has_parent.load(Relaxed)
            && let Some(drawn) = &*self.parent()
        {
            limit = limit.min(drawn.bytes.saturating_add(drawn.meter.room()));
        }
        limit.saturating_sub(self.0.used.load(Relaxed))
    }

    /// Returns the new total.
    fn take(&self, bytes: usize) -> Result<usize> {
        loop {
            let ceiling = self.0.ceiling.load(Relaxed);
            match self.update(|used| used.checked_add(bytes).filter(|&sum| sum <= ceiling)) {
                Ok(before) => return Ok(before + bytes),
                Err(before) => self.raise_ceiling(before.saturating_add(bytes))?,
            }
        }
    }

    fn give_back(&self, bytes: usize) {
        _ = self.update(|used| Some(used - bytes));
    }

    #[cold]
    fn raise_ceiling(&self, needed: usize) -> Result<()> {
        let limit = self.0.limit.load(Relaxed);
        if needed > limit {
            return Err(StopReason::MemoryLimit);
        }
        let mut parent = self.parent();
        let drawn = parent.as_mut().filter(|_| needed < usize::MAX);
        let drawn = drawn.ok_or(StopReason::OutOfResources)?;
        // Drawing a little extra keeps the lock out of the inner loops.
        let ample = needed.saturating_add(needed / 64).min(limit);
        let mut draw = |total: usize| drawn.add(total.saturating_sub(drawn.bytes));
        draw(ample).or_else(|_| draw(needed))?;
        self.0.ceiling.store(drawn.bytes, Relaxed);
        Ok(())
    }

    fn note_peak(&self, used: usize) {
        let peak = self.peak();
        if !self.0.is_shared.load(Relaxed) {
            // No branch: with states that own memory, a new peak cannot be predicted.
            self.0.peak.store(peak.max(used), Relaxed);
        } else if used > peak {
            self.0.peak.fetch_max(used, Relaxed);
        }
    }

    /// [`AtomicUsize::fetch_update`] on the bytes in use.
    fn update(&self, change: impl Fn(usize) -> Option<usize>) -> Result<usize, usize> {
        if self.0.is_shared.load(Relaxed) {
            return self.0.used.fetch_update(Relaxed, Relaxed, change);
        }
        let before = self.0.used.load(Relaxed);
        self.0.used.store(change(before).ok_or(before)?, Relaxed);
        Ok(before)
    }

    fn parent(&self) -> MutexGuard<'_, Option<Charge>> {
        self.0.parent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The bytes that one container has taken from a meter. Dropping it repays them.
pub(crate) struct Charge {
    meter: Meter,
    bytes: usize,
}

impl Charge {
    pub fn new(meter: &Meter) -> Self {
        Self { meter: meter.clone(), bytes: 0 }
    }

    pub fn meter(&self) -> &Meter {
        &self.meter
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    #[inline]
    pub fn add(&mut self, bytes: usize) -> Result<()> {
        if bytes > 0 { self.allocate(bytes, || Some(())) } else { Ok(()) }
    }

    /// Adds `bytes`, if the meter allows them and `make` then gets them from the system.
    pub fn allocate<T>(&mut self, bytes: usize, make: impl FnOnce() -> Option<T>) -> Result<T> {
        let used = self.meter.take(bytes)?;
        self.bytes += bytes;
        let Some(made) = make() else {
            self.refund(bytes);
            return Err(StopReason::OutOfResources);
        };
        self.meter.note_peak(used);
        Ok(made)
    }

    #[inline]
    pub fn refund(&mut self, bytes: usize) {
        debug_assert!(bytes <= self.bytes);
        if bytes > 0 {
            self.bytes -= bytes;
            self.meter.give_back(bytes);
        }
    }

    /// Takes over `bytes` of another charge on the same meter.
    #[cfg(feature = "parallel")]
    pub fn take_over(&mut self, other: &mut Self, bytes: usize) {
        debug_assert!(Arc::ptr_eq(&self.meter.0, &other.meter.0));
        other.bytes -= bytes;
        self.bytes += bytes;
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.refund(self.bytes);
    }
}
