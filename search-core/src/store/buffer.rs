//! A `Vec` that charges a meter for its capacity, and for what the states in it own.

use std::borrow::Borrow;
use std::collections::TryReserveError;
use std::mem::needs_drop;
use std::ops::{Deref, DerefMut, Range};
use std::vec::Drain;

use bytemuck::Zeroable;

use super::bits::ones;
use super::meter::{Charge, Meter};
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;

/// Past this size a buffer grows by a quarter instead of doubling, to leave less of it unused.
/// Below it, allocators tend to copy the buffer and to keep the old one's pages.
const LARGE_BYTES: usize = 32 << 20;
const FIRST_BYTES: usize = 512;

pub(crate) struct Buffer<T> {
    items: Vec<T>,
    /// The part of the charge that is for the heap memory of states.
    owned: usize,
    charge: Charge,
}

impl<T> Buffer<T> {
    #[inline]
    pub fn new(meter: &Meter) -> Self {
        Self { items: Vec::new(), owned: 0, charge: Charge::new(meter) }
    }

    /// `len` zeros. The system provides the pages only when they are first touched.
    pub fn zeroed(len: usize, meter: &Meter) -> Result<Self, StopReason>
    where
        T: Zeroable,
    {
        let (mut charge, bytes) = (Charge::new(meter), len.saturating_mul(size_of::<T>()));
        let items = charge.allocate(bytes, || bytemuck::allocation::try_zeroed_vec(len).ok())?;
        Ok(Self { items, owned: 0, charge })
    }

    /// Exactly `len` items from `make`.
    pub fn filled(len: usize, make: impl FnMut() -> T, meter: &Meter) -> Result<Self, StopReason> {
        let (mut charge, mut items) = (Charge::new(meter), Vec::new());
        charge
            .allocate(len.saturating_mul(size_of::<T>()), || items.try_reserve_exact(len).ok())?;
        items.resize_with(len, make);
        Ok(Self { items, owned: 0, charge })
    }

    pub fn meter(&self) -> &Meter {
        self.charge.meter()
    }

    /// How many more items fit before it must grow.
    #[inline]
    pub fn spare(&self) -> usize {
        self.items.capacity() - self.items.len()
    }

    /// Makes room for `more` items.
    #[inline]
    pub fn reserve(&mut self, more: usize) -> Result<(), StopReason> {
        while self.spare() < more {
            self.grow()?;
        }
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) -> Result<(), StopReason> {
        grow_vec(&mut self.items, &mut self.charge)
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), StopReason> {
        self.reserve(1)?;
        self.push_reserved(item);
        Ok(())
    }

    #[inline]
    pub fn push_reserved(&mut self, item: T) {
        debug_assert!(self.spare() > 0);
        self.items.push(item);
    }

    pub fn extend_with_zeros(&mut self, more: usize) -> Result<(), StopReason>
    where
        T: Zeroable,
    {
        self.reserve(more)?;
        self.items.resize_with(self.items.len() + more, T::zeroed);
        Ok(())
    }

    /// `state`, fit to be kept for long. Nothing can see the spare capacity of a `Vec` in a state, so
    /// under a memory limit this is a clone, which has none.
    #[inline]
    pub fn shrunk<S: Clone>(&self, state: S) -> S {
        if needs_drop::<S>() && self.meter().has_limit() { state.clone() } else { state }
    }

    /// Makes room for one item that holds `state`.
    #[inline]
    pub fn reserve_state<P: SearchProblem>(
        &mut self,
        problem: &P,
        state: &P::State,
    ) -> Result<(), StopReason> {
        self.reserve(1)?;
        let bytes = problem.heap_bytes(state);
        self.charge.add(bytes)?;
        self.owned += bytes;
        Ok(())
    }

    #[inline]
    pub fn push_state<P: SearchProblem>(&mut self, problem: &P, item: T) -> Result<(), StopReason>
    where
        T: Borrow<P::State>,
    {
        self.reserve_state(problem, item.borrow())?;
        self.push_reserved(item);
        Ok(())
    }

    /// For plain states this takes no branch, since none could predict which are wanted.
    #[inline]
    pub fn push_state_if<P: SearchProblem>(
        &mut self,
        is_wanted: bool,
        problem: &P,
        item: T,
    ) -> Result<(), StopReason>
    where
        T: Borrow<P::State>,
    {
        if needs_drop::<T>() && !is_wanted {
            return Ok(());
        }
        let len = self.items.len() + usize::from(is_wanted);
        self.push_state(problem, item)?;
        self.truncate_states(problem, len);
        Ok(())
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    #[inline]
    pub fn pop_state<P: SearchProblem>(&mut self, problem: &P) -> Option<T>
    where
        T: Borrow<P::State>,
    {
        let item = self.items.pop()?;
        self.refund_heap_bytes(problem.heap_bytes(item.borrow()));
        Some(item)
    }

    #[inline]
    pub fn truncate_states<P: SearchProblem>(&mut self, problem: &P, len: usize)
    where
        T: Borrow<P::State>,
    {
        self.refund_heap_bytes(heap_bytes(problem, self.items.get(len..).unwrap_or_default()));
        self.items.truncate(len);
    }

    pub fn remove_states<P: SearchProblem>(&mut self, problem: &P, range: Range<usize>)
    where
        T: Borrow<P::State>,
    {
        self.refund_heap_bytes(heap_bytes(problem, &self.items[range.clone()]));
        self.items.drain(range);
    }

    /// Keeps the items from `first` on that pass `test`. Many are tested with no branch and no store
    /// between them, so that the tests' reads of memory overlap.
    #[inline(always)]
    pub fn retain_states<P: SearchProblem>(
        &mut self,
        problem: &P,
        first: usize,
        test: impl Fn(&T) -> bool,
    ) where
        T: Borrow<P::State>,
    {
        let (items, mut kept) = (&mut self.items[first..], 0);
        for start in (0..items.len()).step_by(64) {
            let run = items[start..items.len().min(start + 64)].iter().rev();
            for place in ones(run.fold(0, |passed, item| passed << 1 | u64::from(test(item)))) {
                items.swap(kept, start + place);
                kept += 1;
            }
        }
        self.truncate_states(problem, first + kept);
    }

    /// Only for items that hold no state.
    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.items.retain(keep);
    }

    /// Only for items that hold no state.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.drain_with(|_| ());
    }

    /// Empties the buffer into `consume`. What the states own stays charged until that returns.
    #[inline]
    pub fn drain_with<R>(&mut self, consume: impl FnOnce(Drain<'_, T>) -> R) -> R {
        let result = consume(self.items.drain(..));
        self.refund_heap_bytes(self.owned);
        result
    }

    /// [`drain_with`](Self::drain_with) in two halves, for a consumer that owns the buffer. The
    /// items stay charged until the emptied vector is [given back](Self::give_back).
    #[inline]
    pub fn take(&mut self) -> Vec<T> {
        std::mem::take(&mut self.items)
    }

    #[inline]
    pub fn give_back(&mut self, items: Vec<T>) {
        debug_assert!(items.is_empty() && self.items.capacity() == 0);
        self.items = items;
        self.refund_heap_bytes(self.owned);
    }

    /// Moves all of `other` to the end, where there must be room.
    #[cfg(feature = "parallel")]
    pub fn append_reserved(&mut self, other: &mut Self) {
        debug_assert!(self.spare() >= other.len());
        self.items.append(&mut other.items);
        self.charge.take_over(&mut other.charge, other.owned);
        self.owned += std::mem::take(&mut other.owned);
    }

    /// Hands the items to the caller, and stops counting them.
    pub fn into_vec(self) -> Vec<T> {
        self.items
    }

    #[inline]
    pub(super) fn refund_heap_bytes(&mut self, bytes: usize) {
        // A state that shares memory may report more now than when it was charged.
        let bytes = bytes.min(self.owned);
        self.owned -= bytes;
        self.charge.refund(bytes);
    }
}

#[inline]
fn heap_bytes<P: SearchProblem>(problem: &P, items: &[impl Borrow<P::State>]) -> usize {
    items.iter().map(|item| problem.heap_bytes(item.borrow())).sum()
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

/// Adds to the capacity of `items`.
#[cold]
#[inline(never)]
pub(crate) fn grow_vec<T>(items: &mut Vec<T>, charge: &mut Charge) -> Result<(), StopReason> {
    let spare = items.capacity() - items.len();
    grow(charge, items.capacity(), size_of::<T>(), &mut |more| {
        items.try_reserve_exact(spare + more)
    })
}

/// Chooses by how many items a collection grows, and charges for them if `reserve` gets them.
/// It is not generic, so that it is compiled once.
pub(super) fn grow(
    charge: &mut Charge,
    capacity: usize,
    item_bytes: usize,
    reserve: &mut dyn FnMut(usize) -> Result<(), TryReserveError>,
) -> Result<(), StopReason> {
    let item_bytes = item_bytes.max(1);
    let bytes = capacity * item_bytes;
    let wanted = if bytes < LARGE_BYTES { bytes.max(FIRST_BYTES) } else { bytes / 4 };
    // Near the limit, leave room for the search's other buffers.
    let more = (wanted.min(charge.meter().room() / 4).max(bytes / 64) / item_bytes).max(1);
    charge.allocate(more * item_bytes, || reserve(more).ok())
}
