//! A transposition table (Reinefeld and Marsland, 1994): the cheapest known paths to as many states as fit.

use std::hash::Hash;
use std::num::NonZeroU64;

use super::buffer::Buffer;
use super::hash::hash_of;
use super::id_table::home;
use crate::limits::{Charge, Meter};
use crate::prelude::*;

const WAYS: usize = 4;
const FIRST_SETS: usize = 256;

pub(crate) struct Transpositions<S, C> {
    /// A state may be in any way of the set that its hash picks.
    sets: Buffer<[Option<Visit<S, C>>; WAYS]>,
    /// What the states own.
    owned: Charge,
    /// The most that it may hold.
    bytes: usize,
    /// How many more states it takes before it tries to grow.
    until_growth: usize,
}

struct Visit<S, C> {
    state: S,
    g: C,
    /// What a float is too coarse to show of g.
    fine: u32,
    iteration: NonZeroU64,
}

impl<S: Clone + Eq + Hash, C: Cost> Transpositions<S, C> {
    pub fn new(bytes: usize, meter: &Meter) -> Self {
        Self { sets: Buffer::new(meter), owned: Charge::new(meter), bytes, until_growth: 0 }
    }

    pub fn is_in_use(&self) -> bool {
        self.bytes > 0
    }

    /// Records a path to `state`. False if it is needless: another is cheaper, or is as cheap and was
    /// followed in this iteration.
    #[inline(never)]
    pub fn visit<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        state: &S,
        g: Sum<C>,
        iteration: u64,
    ) -> bool {
        let (g, fine, iteration) =
            (g.value, g.tie_key(0.0).unwrap_or(0), NonZeroU64::MIN.saturating_add(iteration));
        if self.until_growth == 0 {
            self.grow(problem.heap_bytes(state));
        }
        let (index, table_bytes) =
            (home(hash_of(state), self.sets.len()), size_of_val(&*self.sets));
        let Some(set) = self.sets.get_mut(index) else { return true };
        if let Some(known) = set.iter_mut().flatten().find(|known| known.state == *state) {
            let is_no_cheaper = (Ordered(known.g), known.fine) <= (Ordered(g), fine);
            // Only with plain numbers is a cheaper path sure to be followed at its old cost again.
            let is_beaten = C::PRIMITIVE.is_some() && known.g.is_clearly_below(g);
            if is_beaten || (is_no_cheaper && known.iteration == iteration) {
                return false;
            }
            (known.g, known.fine, known.iteration) = (g, fine, iteration);
            return true;
        }
        self.until_growth -= 1;
        // The dearest state has the least beneath it.
        let loss = |way: &&mut Option<Visit<S, C>>| {
            way.as_ref().map(|it| std::cmp::Reverse(Ordered(it.g)))
        };
        let Some(way) = set.iter_mut().min_by_key(loss) else { return true };
        let freed = way.take().map_or(0, |old| problem.heap_bytes(&old.state));
        self.owned.refund(freed.min(self.owned.bytes()));
        let state = state.clone();
        let owned = problem.heap_bytes(&state);
        if table_bytes + self.owned.bytes() + owned <= self.bytes && self.owned.add(owned).is_ok() {
            *way = Some(Visit { state, g, fine, iteration });
        }
        true
    }

    /// Starts again with more sets, so that a small search never fills a large table with nothing.
    #[cold]
    fn grow(&mut self, owned_a_state: usize) {
        let most = self.bytes / (WAYS * (size_of::<Option<Visit<S, C>>>() + owned_a_state));
        let len = (4 * self.sets.len()).max(FIRST_SETS).min(most).min(u32::MAX as usize);
        self.until_growth = usize::MAX;
        if len > self.sets.len() {
            self.owned.refund(self.owned.bytes());
            let meter = self.owned.meter();
            self.sets = Buffer::new(meter);
            // If the memory is refused, the search goes on with half as much.
            let mut lens = (0..=len.ilog2()).map(|halvings| len >> halvings);
            let allocate = |len| Buffer::filled(len, Default::default, meter).ok();
            if let Some(sets) = lens.find_map(allocate) {
                self.sets = sets;
            }
            if self.sets.len() == len {
                self.until_growth = len * WAYS / 2;
            }
        }
    }
}
