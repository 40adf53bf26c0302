//! The store of a dense Dijkstra search, which keeps no state once it is closed.
//!
//! Only the rank of its parent is left. A path's states are made again from the start, by taking the move to each
//! next rank.

use std::borrow::Cow;
use std::iter::{self, successors};
use std::mem::needs_drop;

use crate::context::Context;
use crate::prelude::*;
use crate::queue::{LabelledQueue, MOST_LABELS, Open, PushSuccessors, is_beyond_buckets};

/// A search in a smaller space would end before the queue had paid for its set-up.
const FEWEST_RANKS: usize = 1 << 12;

pub(crate) struct Frontier<P: SearchProblem> {
    queue: LabelledQueue<P::State>,
    /// The state that has been closed, but not yet wholly expanded, and its cost.
    best: Option<(Open<P::State>, P::Cost)>,
    push_successors: PushSuccessors<P, P::State, P::Cost>,
}

impl<P: SearchProblem> Frontier<P> {
    /// Whether it can serve any search of `P`. It needs integer costs, and states that own no memory.
    pub const MAY_SERVE: bool = is_integer::<P::Cost>() && !needs_drop::<P::State>();

    /// `None` unless it suits the search. A workspace rules it out, since clearing the labels takes a pass over
    /// them all. So does a dear move at the start, since with many of those it is a third slower than `Nodes`.
    pub fn new(context: &mut Context<P>) -> Result<Option<Self>> {
        let settings = context.settings;
        let is_plain =
            settings.pruning.is_none() && !settings.is_symmetric() && context.workspace.is_none();
        let (true, Some(ranks @ FEWEST_RANKS..=MOST_LABELS), Some(push_successors)) =
            (is_plain, settings.rank_count(), settings.push_successors)
        else {
            return Ok(None);
        };
        if has_dear_move_at_start(context)? {
            return Ok(None);
        }
        let mut queue = LabelledQueue::new(ranks, context.meter)?;
        for state in context.starts() {
            let rank = context.key(&state)? as u32;
            relax(context, &mut queue, Open { state, rank, parent: rank }, Some(P::Cost::zero()))?;
        }
        Ok(Some(Self { queue, best: None, push_successors }))
    }

    /// The cheapest open state and its cost. It stays the cheapest until it is expanded.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<(&P::State, P::Cost)> {
        if self.best.is_none() {
            self.best = self.queue.pop();
        }
        self.best.as_ref().map(|(open, g)| (&open.state, *g))
    }

    /// Expands the state that [`peek`](Self::peek) has given. If it fails, it can be called again.
    #[inline(always)]
    pub fn expand_best(&mut self, context: &mut Context<P>) -> Result<()> {
        let Self { queue, best: Some((best, g)), push_successors } = self else { return Ok(()) };
        context.monitor.allow(1)?;
        let moves = push_successors(context.problem, queue, best, *g, context.settings.max_cost);
        *context.stored() = queue.seen;
        match moves {
            Some(moves) => context.monitor.count(1, moves),
            None => expand_with_care(context, queue, best, *g)?,
        }
        self.best = None;
        Ok(())
    }

    /// The states from a start to the one that [`peek`](Self::peek) has given.
    pub fn path_to_best(&self, context: &Context<P>) -> Result<Vec<P::State>> {
        let (mut ranks, end) = (context.buffer(), self.best.as_ref().map(|(open, _)| open.rank));
        successors(end, |&rank| self.queue.parent(rank)).try_for_each(|rank| ranks.push(rank))?;
        let mut last = None;
        let mut states = ranks.iter().rev().map(|&rank| {
            let has_rank = |state: &P::State| context.key(state) == Ok(rank.into());
            match last.take() {
                None => last = context.starts().find(has_rank),
                Some(state) => Forward::moves(context.problem, &state, |_, next, _| {
                    last = last.take().or(Some(next).filter(has_rank));
                }),
            }
            match context.problem.has_failed() {
                true => Err(StopReason::ProblemFailed),
                false => last.clone().map(Cow::Owned).ok_or(StopReason::MissingMove),
            }
        });
        context.copy_path(&mut iter::empty(), &mut states)
    }
}

/// It lists the moves of the first start, unless the search would end before it expanded that.
fn has_dear_move_at_start<P: SearchProblem>(context: &Context<P>) -> Result<bool> {
    for start in context.starts() {
        context.key(&start)?;
        if context.problem.is_goal(&start) {
            return Ok(false);
        }
    }
    let mut has_one = false;
    if let Some(start) = context.starts().next() {
        Forward::moves(context.problem, &start, |_, _, cost| has_one |= is_beyond_buckets(cost));
    }
    Ok(has_one)
}

/// Handles every case. The moves that have been followed already change nothing.
#[inline(never)]
fn expand_with_care<P: SearchProblem>(
    context: &mut Context<P>,
    queue: &mut LabelledQueue<P::State>,
    from: &Open<P::State>,
    g: P::Cost,
) -> Result<()> {
    context.list_moves::<Forward, true>(&from.state, |context, _, state, cost| {
        let rank = context.key(&state)? as u32;
        relax(context, queue, Open { state, rank, parent: from.rank }, g.checked_add(cost))
    })
}

/// The `cost` is `None` if it does not fit the type.
#[inline(always)]
fn relax<P: SearchProblem>(
    context: &mut Context<P>,
    queue: &mut LabelledQueue<P::State>,
    open: Open<P::State>,
    cost: Option<P::Cost>,
) -> Result<()> {
    match cost {
        None => context.evaluator.note_overflow(queue.has_seen(open.rank))?,
        Some(cost) if !queue.needs(open.rank, cost) => {}
        Some(cost) if context.evaluator.exceeds_max_cost(Sum::exact(cost)) => {
            // A state that has been seen has a path within the limit.
            if !queue.has_seen(open.rank) {
                context.evaluator.note_drop(StopReason::CostLimit, cost);
            }
        }
        Some(cost) => queue.push(open, cost)?,
    }
    *context.stored() = queue.seen;
    Ok(())
}
