//! The inner loops of [`Layers`], on the caller's thread.
//!
//! All add the same states in the same order. The first serves any search. Which of the others is fastest
//! depends on the storage, and on whether that fits in the cache.

use std::mem::needs_drop;

use super::Layers;
use crate::context::Context;
use crate::prelude::*;
use crate::tables::{Masking, Ranking, Records, Sieve, Successor, TreeTable, hash_of, may_pack};

/// Enough that the wait for the first successors' slots is a small part of a batch.
const BATCH_PARENTS: usize = 256;
const BATCH_SUCCESSORS: usize = 512;
/// How far ahead of its look-up the match of a packed successor is fetched.
const AHEAD: usize = 12;

impl<P: SearchProblem> Layers<P> {
    /// [`expand`](Self::expand) in direction `D`.
    pub(crate) fn expand_in<D: Direction<P>>(&mut self, context: &mut Context<P>) -> Result<()> {
        let (first, registry) = (self.unexpanded.start, &self.table.registry);
        if first >= self.batch_end {
            // Batches stay a small share of the work done, so that little is done past the goal.
            let size = (self.expanded() / 16).clamp(4, BATCH_PARENTS);
            self.batch_end = self.unexpanded.end.min(first + size);
        }
        // A batch ends at the limit on expansions, so that its successors are tested before the stop.
        let allowed = context.monitor.expansions_left().clamp(1, BATCH_PARENTS as u64);
        let (end, before) = (self.batch_end.min(first + allowed as usize), registry.len());
        // Only `list_then_add` skips the move back to the parent, which pays where moves are few.
        let Stats { expanded, generated, .. } = context.monitor.progress.stats;
        let has_few_moves = expanded > 256 && generated < 3 * expanded;

        let masking = context.settings.ranking.as_ref().and_then(Ranking::masking_in::<D>);
        let done = if context.settings.is_symmetric() {
            self.add_one_by_one::<D>(context, end)
        } else if const { may_pack::<P::State>() } && registry.packed().is_some() {
            self.pack_then_add::<D>(context, end)
        } else if const { !needs_drop::<P::State>() }
            && (masking.is_some() || registry.fits_in_cache() && !has_few_moves)
        {
            // It copies states, which is slow if they own memory.
            self.sift::<D>(context, masking, end)
        } else {
            self.list_then_add::<D>(context, end)
        };
        *context.stored() += (self.table.registry.len() - before) as u64;
        done
    }

    /// The general loop, for any storage. A symmetric search needs no other: like parts give the same successor
    /// again and again, so most look-ups hit the cache.
    #[inline(never)]
    fn add_one_by_one<D: Direction<P>>(
        &mut self,
        context: &mut Context<P>,
        end: usize,
    ) -> Result<()> {
        for parent in self.unexpanded.start..end {
            let state = self.table.registry.state(parent)?.into_owned();
            context.list_moves::<D, true>(&state, |context, _, state, cost| {
                lower(&mut self.radius.cheapest_move, cost);
                let state = context.settings.canonical(context.problem, state);
                self.table.add(
                    context.problem,
                    Successor { key: context.key(&state)?, state, edge: parent },
                )
            })?;
            self.unexpanded.start = parent + 1;
        }
        Ok(())
    }

    /// Runs a [`Sieve`], and expands the states at which it stops.
    fn sift<D: Direction<P>>(
        &mut self,
        context: &mut Context<P>,
        masking: Option<&Masking<P>>,
        end: usize,
    ) -> Result<()> {
        masking.map_or(Ok(()), |it| self.check_masks::<D>(context, it))?;
        while let first = self.unexpanded.start
            && first < end
        {
            let parents = first..first + context.monitor.allow(end - first)?;
            let (table, cheapest_move) = (&mut *self.table, self.radius.cheapest_move);
            let mut sieve = Sieve { table, parents, cheapest_move, generated: 0 };
            match &context.settings.ranking {
                // Masks tell no cost, so that is learnt from the layer's first move.
                Some(_) if masking.is_some() && cheapest_move.is_none() => {}
                Some(ranking) => ranking.sift::<D>(context.problem, &mut sieve),
                None => sieve.look_up::<D>(context.problem),
            }
            let Sieve { parents: left, cheapest_move, generated, .. } = sieve;
            (self.unexpanded.start, self.radius.cheapest_move) = (left.start, cheapest_move);
            context.monitor.count((left.start - first) as u64, generated);
            if !left.is_empty() {
                self.add_one_by_one::<D>(context, left.start + 1)?;
            }
        }
        Ok(())
    }

    /// Compares the masks of the next state with its moves. Wrong masks would give a false proof.
    #[inline(never)]
    fn check_masks<D: Direction<P>>(
        &self,
        context: &Context<P>,
        masking: &Masking<P>,
    ) -> Result<()> {
        let Some(state) = self.table.registry.states().get(self.unexpanded.start) else {
            return Ok(());
        };
        let (mut sum, mut only_cost, mut are_alike) = (0_u64, self.radius.cheapest_move, true);
        D::moves(context.problem, state, |_, next, cost| {
            sum = sum.wrapping_add(hash_of(&next));
            are_alike &= cost == *only_cost.get_or_insert(cost);
        });
        let is_right = are_alike && (masking.checksum)(context.problem, state) == Some(sum);
        if context.problem.has_failed() {
            return Err(StopReason::ProblemFailed);
        }
        is_right.then_some(()).ok_or(StopReason::WrongMasks)
    }

    /// Lists the successors of many states, then looks them up while the next ones' slots are fetched.
    #[inline(never)]
    fn list_then_add<D: Direction<P>>(
        &mut self,
        context: &mut Context<P>,
        end: usize,
    ) -> Result<()> {
        let (problem, mut parent) = (context.problem, self.unexpanded.start);
        let (mut listed, mut cheapest_move) = (Ok(()), None);
        while parent < end && self.table.waiting.len() < BATCH_SUCCESSORS {
            let grandparent = self.parent_or_self(parent);
            let TreeTable { registry, waiting, .. } = &mut *self.table;
            let (grandparent, len) = (&registry.states()[grandparent], waiting.len());
            listed = context.list_moves::<D, false>(
                &registry.states()[parent],
                #[inline(always)]
                |_, _, state, cost| {
                    lower(&mut cheapest_move, cost);
                    let successor = Successor { state, key: 0, edge: parent };
                    waiting.push_state_if(successor.state != *grandparent, problem, successor)
                },
            );
            if listed.is_err() {
                waiting.truncate_states(problem, len);
                break;
            }
            parent += 1;
        }
        self.radius.note_move(cheapest_move);
        let settings = context.settings;
        for successor in &mut *self.table.waiting {
            successor.key = settings.key(problem, &successor.state)?;
        }
        self.add_waiting(context, parent).and(listed)
    }

    /// Adds the waiting successors, which are those of the unexpanded states up to `end`. If memory is
    /// refused, the states whose successors were not all added stay unexpanded.
    pub(crate) fn add_waiting(&mut self, context: &Context<P>, end: usize) -> Result<()> {
        let added = self.table.add_waiting(context.problem);
        self.unexpanded.start = added.err().map_or(end, |(unfinished, _)| unfinished);
        added.map_err(|(_, reason)| reason)
    }

    /// [`list_then_add`](Self::list_then_add) for packed states. Each successor is packed and dropped
    /// at once, so that the allocator hands the same memory to the next.
    #[inline(never)]
    fn pack_then_add<D: Direction<P>>(
        &mut self,
        context: &mut Context<P>,
        end: usize,
    ) -> Result<()> {
        let TreeTable { registry, parents, packed_waiting, .. } = &mut *self.table;
        let states = registry.packed_mut().expect("the storage is packed");
        let empty = || Box::new((Records::new(context.meter), context.buffer()));
        let (records, edges) = &mut **packed_waiting.get_or_insert_with(empty);
        records.clear();
        edges.clear();
        let (mut parent, mut listed) = (self.unexpanded.start, Ok(()));
        // Testing successors while they are at hand spares unpacking the new ones for that.
        let mut has_no_goal = self.seeks_goal && self.tested == states.records.len();
        while parent < end && edges.len() < BATCH_SUCCESSORS {
            let links = parents.as_mut().zip(parent.checked_sub(self.roots));
            let grandparent = links.map_or(parent, |(links, child)| links.parent_of(child));
            states.load(parent)?;
            let (is_grandparent, len) = (states.test_for(grandparent), edges.len());
            listed = context.list_moves::<D, false>(
                &*states.state(parent)?,
                #[inline(always)]
                |context, _, state, cost| {
                    lower(&mut self.radius.cheapest_move, cost);
                    let hash = hash_of(&state);
                    if is_grandparent(&state, hash) {
                        return Ok(());
                    }
                    states.table.prefetch(hash);
                    has_no_goal = has_no_goal && !context.problem.is_goal(&state);
                    records.draft(hash, |room| (states.packing.pack)(&state, room))?;
                    edges.push((hash, parent)).map(|()| records.keep_draft())
                },
            );
            if listed.is_err() {
                edges.truncate(len);
                break;
            }
            parent += 1;
        }
        for (index, &(_, parent)) in edges.iter().enumerate() {
            if let Some(&(later, _)) = edges.get(index + AHEAD) {
                states.records.prefetch(states.table.guess(later));
            }
            // If memory is refused, this parent is expanded again.
            self.unexpanded.start = parent;
            parents.iter_mut().try_for_each(|parents| parents.reserve(parent, 1))?;
            if states.add(records.get(index))? {
                parents.iter_mut().for_each(|parents| parents.push(parent, 1));
            }
        }
        if has_no_goal {
            self.tested = states.records.len();
        }
        self.unexpanded.start = parent;
        listed
    }
}
