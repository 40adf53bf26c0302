//! A transposition table (Reinefeld and Marsland, 1994): the cheapest known paths to as many states as fit.

use std::cmp::Reverse;
use std::hash::Hash;
use std::num::NonZeroU32;

use prefetch_index::prefetch_index;

use super::buffer::Buffer;
use super::hash::hash_of;
use super::id_table::home;
use crate::limits::{Charge, Meter};
use crate::prelude::*;

const WAYS: usize = 4;
const FIRST_SETS: usize = 256;

pub(crate) struct Transpositions<S, C> {
    /// A state may be in any way of the set that its hash picks.
    sets: Buffer<[Way<S, C>; WAYS]>,
    /// What the states own.
    owned: Charge,
    /// The most that it may hold.
    bytes: usize,
    /// How many more states it takes before it tries to grow.
    until_growth: usize,
}

type Way<S, C> = Option<(S, Visit<C>)>;

#[derive(Clone, Copy)]
struct Visit<C> {
    g: C,
    /// What a float is too coarse to show of g.
    fine: u32,
    /// It stops counting at its largest value, which then stands for no iteration in particular.
    iteration: NonZeroU32,
}

impl<C: Cost> Visit<C> {
    fn new(g: Sum<C>, iteration: u64) -> Self {
        let iteration = NonZeroU32::MIN.saturating_add(iteration.try_into().unwrap_or(u32::MAX));
        Self { g: g.value, fine: g.tie_key(0.0).unwrap_or(0), iteration }
    }

    fn total(self) -> (Ordered<C>, u32) {
        (Ordered(self.g), self.fine)
    }

    fn is_as_cheap(self, new: Self) -> bool {
        // A cheaper path from an earlier iteration counts only if the search is sure to follow it again, which
        // rounding could prevent with any cost but a plain number.
        (C::PRIMITIVE.is_some() && self.g.is_clearly_below(new.g))
            || (self.total() <= new.total()
                && self.iteration == new.iteration
                && new.iteration < NonZeroU32::MAX)
    }
}

impl<S: Clone + Eq + Hash, C: Cost> Transpositions<S, C> {
    pub fn new(bytes: usize, meter: &Meter) -> Self {
        Self { sets: Buffer::new(meter), owned: Charge::new(meter), bytes, until_growth: 0 }
    }

    pub fn is_in_use(&self) -> bool {
        self.bytes > 0
    }

    /// Frees the table for good.
    pub fn give_up(&mut self) {
        if self.is_in_use() {
            *self = Self::new(0, self.owned.meter());
        }
    }

    /// Whether a path of cost `g` to `state` is needless: another is cheaper, or is as cheap and was followed
    /// in this iteration. If not, the table learns it.
    #[inline(always)]
    pub fn has_paid_as_little<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        state: &S,
        g: Sum<C>,
        iteration: u64,
    ) -> bool {
        self.is_in_use() && self.visit(problem, state, Visit::new(g, iteration), Visit::is_as_cheap)
    }

    /// The same, but the table learns nothing.
    #[inline(always)]
    pub fn knows_as_cheap(&self, state: &S, g: Sum<C>, iteration: u64) -> bool {
        self.is_in_use()
            && self.sets.get(self.index(state)).is_some_and(|set| {
                let known = set.iter().flatten().find(|(known, _)| known == state);
                known.is_some_and(|&(_, known)| known.is_as_cheap(Visit::new(g, iteration)))
            })
    }

    /// [`has_paid_as_little`](Self::has_paid_as_little) for a search that seeks the greatest g, in one iteration.
    #[inline(always)]
    pub fn has_gained_as_much<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        state: &S,
        g: Sum<C>,
    ) -> bool {
        self.is_in_use()
            && self
                .visit(problem, state, Visit::new(g, 0), |known, new| known.total() >= new.total())
    }

    /// Whether the known visit to `state` `covers` the `new` one. If not, the new one takes its place.
    #[inline(never)]
    fn visit<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        state: &S,
        new: Visit<C>,
        covers: impl Fn(Visit<C>, Visit<C>) -> bool,
    ) -> bool {
        if self.until_growth == 0 {
            self.grow(problem.heap_bytes(state));
        }
        let (index, table_bytes) = (self.index(state), size_of_val(&*self.sets));
        let Some(set) = self.sets.get_mut(index) else { return false };
        if let Some((_, known)) = set.iter_mut().flatten().find(|(known, _)| known == state) {
            let is_covered = covers(*known, new);
            *known = if is_covered { *known } else { new };
            return is_covered;
        }
        self.until_growth -= 1;
        // The state with the greatest g has the least beneath it.
        let loss = |way: &&mut Way<S, C>| way.as_ref().map(|(_, it)| Reverse(Ordered(it.g)));
        let Some(way) = set.iter_mut().min_by_key(loss) else { return false };
        let freed = way.take().map_or(0, |(old, _)| problem.heap_bytes(&old));
        self.owned.refund(freed.min(self.owned.bytes()));
        let state = state.clone();
        let owned = problem.heap_bytes(&state);
        if table_bytes + self.owned.bytes() + owned <= self.bytes && self.owned.add(owned).is_ok() {
            *way = Some((state, new));
        }
        false
    }

    #[inline(always)]
    pub fn prefetch(&self, state: &S) {
        if let Some(set) = self.is_in_use().then(|| self.sets.get(self.index(state))).flatten() {
            // A set may lie in two cache lines.
            [0, WAYS - 1].into_iter().for_each(|way| prefetch_index(&set[..], way));
        }
    }

    fn index(&self, state: &S) -> usize {
        home(hash_of(state), self.sets.len())
    }

    /// Moves to more sets, so that a small search never fills a large table with nothing. If the memory for both
    /// the old sets and the new is refused, it forgets the old.
    #[cold]
    fn grow(&mut self, owned_a_state: usize) {
        let most = self.bytes / (WAYS * (size_of::<Way<S, C>>() + owned_a_state));
        let len = (2 * self.sets.len()).max(FIRST_SETS).min(most).min(u32::MAX as usize);
        self.until_growth = usize::MAX;
        if len <= self.sets.len() {
            return;
        }
        let meter = self.owned.meter().clone();
        let allocate = |len| Buffer::filled(len, Default::default, &meter).ok();
        let mut old = std::mem::replace(&mut self.sets, Buffer::new(&meter));
        if let Some(sets) = (len + old.len() <= most).then(|| allocate(len)).flatten() {
            self.sets = sets;
            // The states of one old set share its two new ones with no others, so there is room for them all.
            for (state, visit) in old.iter_mut().flatten().filter_map(Option::take) {
                let index = self.index(&state);
                if let Some(way) = self.sets[index].iter_mut().find(|way| way.is_none()) {
                    *way = Some((state, visit));
                }
            }
        } else {
            drop(old);
            self.owned.refund(self.owned.bytes());
            // If the memory is refused, the search goes on with half as much.
            let mut lens = (0..=len.ilog2()).map(|halvings| len >> halvings);
            self.sets = lens.find_map(allocate).unwrap_or_else(|| Buffer::new(&meter));
        }
        if self.sets.len() == len {
            self.until_growth = len * WAYS / 4;
        }
    }
}
