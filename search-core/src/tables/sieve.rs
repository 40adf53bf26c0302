//! The inner loops of a breadth-first search whose table is in the cache, or whose problem has masks.
//!
//! They handle only the usual case, and so keep their variables in registers. At any other, such as an invalid cost
//! or a refusal of memory, they stop, and leave that state to the general code.
//!
//! In a dense search, most successors are known already. So each is tested against the bitmap as it is made, with no
//! branch and no write to the bitmap, and the few that pass are added afterwards.

use std::ops::Range;

use super::bitmap::{Bitmap, Bits};
use super::bits::ones;
use super::hash::hash_of;
use super::registry::{Index, Registry};
use super::slots::{Slot, Slots};
use super::tree_table::TreeTable;
use crate::prelude::*;

/// Each run fills its slots anew. So a state that needs more than this many is left to the general code.
const MOST_SLOTS: usize = 1024;

/// A run of states to expand, and afterwards what is left of it.
pub(crate) struct Sieve<'a, P: SearchProblem> {
    /// Its states must own no memory, and not be packed.
    pub table: &'a mut TreeTable<P::State>,
    pub parents: Range<usize>,
    pub cheapest_move: Option<P::Cost>,
    pub generated: u64,
}

/// The work on one state's successors.
struct Catch<'a, P: SearchProblem> {
    /// The first `len` are stored. The rest are slots to be written over.
    states: &'a mut [P::State],
    len: usize,
    cheapest_move: Option<P::Cost>,
    moves: u64,
    is_usual: bool,
    lacks_slots: bool,
}

impl<P: SearchProblem> Catch<'_, P> {
    #[inline(always)]
    fn count_move(&mut self, cost: P::Cost) {
        self.moves += 1;
        self.is_usual &= is_valid(cost);
        lower(&mut self.cheapest_move, cost);
    }

    /// Fills the slots with the ends of the moves that `may_be_new` accepts, and returns their places.
    #[inline(always)]
    fn list<D: Direction<P>>(
        &mut self,
        problem: &P,
        state: &P::State,
        may_be_new: impl Fn(&P::State) -> Option<bool>,
    ) -> Range<usize> {
        let mut end = self.len;
        D::moves(
            problem,
            state,
            #[inline(always)]
            |_, next, cost| {
                self.count_move(cost);
                let Some(may_be_new) = may_be_new(&next) else { return self.is_usual = false };
                if let Some(slot) = self.states.get_mut(end) {
                    *slot = next;
                }
                end += usize::from(may_be_new);
            },
        );
        self.lacks_slots = end > self.states.len();
        self.len..if self.is_usual && !self.lacks_slots { end } else { self.len }
    }

    /// Stores the state that `make` gives, if its `rank` is not `seen`.
    #[inline(always)]
    fn keep(&mut self, seen: &mut Bits, rank: usize, make: impl FnOnce(&[P::State]) -> P::State) {
        if rank >= seen.ranks() {
            self.is_usual = false;
        } else if self.len >= self.states.len() {
            self.lacks_slots = true;
        } else if seen.add(rank) {
            self.states[self.len] = make(self.states);
            self.len += 1;
        }
    }
}

/// Ranks each successor where it is made.
pub(super) fn sift_successors<P: Ranked>(problem: &P, sieve: &mut Sieve<'_, P>) {
    sieve.run(
        problem,
        #[inline(always)]
        |state, index, catch| {
            let mut seen = index.bits();
            for at in catch.list::<Forward>(problem, state, |it| Some(!seen.get(problem.rank(it))?))
            {
                catch.keep(&mut seen, problem.rank(&catch.states[at]), |states| states[at].clone());
            }
        },
    );
}

/// Makes only the successors that are new. It learns nothing of their costs.
pub(super) fn sift_masks<P: Masked>(problem: &P, sieve: &mut Sieve<'_, P>) {
    sieve.run(
        problem,
        #[inline(always)]
        |state, index, catch| {
            let mut seen = index.bits();
            problem.successor_masks(
                state,
                #[inline(always)]
                |first, mask| {
                    let Some(known) = seen.run_from(first) else { return catch.is_usual = false };
                    for rank in ones((mask & !known).into()).map(|place| first + place) {
                        catch.keep(&mut seen, rank, |_| problem.unrank(rank));
                    }
                    catch.moves += u64::from(mask.count_ones());
                },
            );
        },
    );
}

/// Moves the `states` that are not `seen` to the front, in order, and returns how many there are.
pub(super) fn keep_unseen<P: Ranked>(problem: &P, states: &mut [P::State], seen: Bits) -> usize {
    let mut kept = 0;
    for at in 0..states.len() {
        if seen.get(problem.rank(&states[at])) != Some(true) {
            states.swap(kept, at);
            kept += 1;
        }
    }
    kept
}

pub(super) type KeepUnseen<P> = fn(&P, &mut [<P as SearchProblem>::State], Bits) -> usize;

impl<P: SearchProblem> Sieve<'_, P> {
    /// No function knows both that a problem is `Reversible` and that it is `Ranked`. So going backwards, all of a
    /// state's moves are listed first, and then ranked in one call.
    pub(super) fn list_then_sift<D: Direction<P>>(
        &mut self,
        problem: &P,
        rank: fn(&P, &P::State) -> usize,
        keep_unseen: KeepUnseen<P>,
    ) {
        self.run(
            problem,
            #[inline(always)]
            |state, index, catch| {
                let listed = catch.list::<D>(problem, state, |_| Some(true));
                let unseen = keep_unseen(problem, &mut catch.states[listed.clone()], index.bits());
                for at in listed.take(unseen) {
                    let rank = rank(problem, &catch.states[at]);
                    catch.keep(&mut index.bits(), rank, |states| states[at].clone());
                }
            },
        );
    }

    /// For a hash table that is still small. Each successor is looked up as it is made.
    #[inline(never)]
    pub fn look_up<D: Direction<P>>(&mut self, problem: &P) {
        self.run(
            problem,
            #[inline(always)]
            |state, index, catch| {
                let Some(mut slots) = index.slots() else { return catch.is_usual = false };
                D::moves(
                    problem,
                    state,
                    #[inline(always)]
                    |_, next, cost| {
                        catch.count_move(cost);
                        let found = slots.find(hash_of(&next), |id| catch.states[id] == next);
                        let Err(vacancy) = found else { return };
                        if catch.len >= slots.capacity() {
                            catch.is_usual = false;
                        } else if let Some(slot) = catch.states.get_mut(catch.len) {
                            *slot = next;
                            slots.insert(vacancy, catch.len);
                            catch.len += 1;
                        } else {
                            catch.lacks_slots = true;
                        }
                    },
                );
            },
        );
    }

    /// The slots are copies of some state, which stand after the stored ones for the time of the run.
    #[inline(always)]
    fn run(&mut self, problem: &P, sift: impl Fn(&P::State, &mut Index<Bitmap>, &mut Catch<P>)) {
        let TreeTable { registry, parents: links, least_slots, .. } = &mut *self.table;
        let Registry { states, index, .. } = registry;
        let (Range { start: mut parent, end }, mut cheapest_move) =
            (self.parents.clone(), self.cheapest_move);
        let (mut len, mut generated) = (states.len(), 0);
        while parent < end {
            let state = states[parent].clone();
            if states.len() - len < *least_slots {
                let padded = states.pad(2 * *least_slots, &state).and_then(|()| {
                    links.iter_mut().try_for_each(|links| links.reserve(end, states.len() - len))
                });
                let Ok(()) = padded else { break };
            }
            let mut catch =
                Catch { states, len, cheapest_move, moves: 0, is_usual: true, lacks_slots: false };
            sift(&state, index, &mut catch);
            links.iter_mut().for_each(|links| links.push(parent, catch.len - len));
            len = catch.len;
            if !catch.is_usual
                || problem.has_failed()
                || catch.lacks_slots && *least_slots >= MOST_SLOTS
            {
                break;
            } else if catch.lacks_slots {
                *least_slots *= 2;
            } else {
                (parent, generated, cheapest_move) =
                    (parent + 1, generated + catch.moves, catch.cheapest_move);
            }
        }
        states.truncate(len);
        (self.parents.start, self.generated, self.cheapest_move) =
            (parent, generated, cheapest_move);
    }
}

impl Index<Bitmap> {
    #[inline(always)]
    fn bits(&mut self) -> Bits<'_> {
        let Self::Dense(bitmap) = self else { unreachable!("the storage is dense") };
        bitmap.bits()
    }

    #[inline(always)]
    fn slots(&mut self) -> Option<Slots<&mut [Slot]>> {
        let Self::Hashed(table) = self else { return None };
        table.slots_mut()
    }
}
