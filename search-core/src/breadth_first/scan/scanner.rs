//! Finds the unseen states that are one move from a layer.

use crate::breadth_first::batch::OneThread;
use crate::engine::context::Context;
use crate::problem::cost::lower;
use crate::problem::direction::Forward;
use crate::problem::traits::{SearchProblem, Unranked};
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::domain::{GiveRanks, give_ranks};
use crate::store::marks::{Marks, UNSEEN};
use crate::store::successor::Successor;

/// Few enough that their marks are still in the cache when they are read.
const BATCH_SUCCESSORS: usize = 256;

/// What this search needs of [`Unranked`], as a value.
pub(crate) struct Unranking<P: SearchProblem> {
    pub(super) count: usize,
    unrank: fn(&P, usize) -> P::State,
    give_ranks: GiveRanks<P, ()>,
    /// `None` unless every rank may be unranked, and every move undone.
    pub(super) look_back: Option<LookBack<P>>,
}

type LookBack<P> = fn(&mut Context<'_, P>, Batch<'_, P>, &mut Found<P>) -> Result<(), StopReason>;

impl<P: Unranked> Unranking<P> {
    pub fn of(problem: &P) -> Self {
        let may_look_back = problem.uses_every_rank() && problem.is_undirected();
        let (count, look_back) = (problem.rank_count(), may_look_back.then_some(look_back as _));
        Self { count, unrank: P::unrank, give_ranks, look_back }
    }
}

pub(crate) struct Batch<'a, P: SearchProblem> {
    /// States of the layer, or else unseen ones to look back from.
    pub ranks: &'a [usize],
    pub looks_back: bool,
    pub unranking: &'a Unranking<P>,
    pub marks: &'a Marks,
    pub layer_mark: u8,
}

pub(crate) struct Found<P: SearchProblem> {
    /// They were unseen when they were listed. One may be listed several times.
    pub successors: Buffer<Successor<P::State, ()>>,
    /// The cheapest move out of the layer. Looking back does not learn that.
    pub cheapest_move: Option<P::Cost>,
}

/// Works through a batch: on this thread, or on several.
pub(crate) trait Scanner<P: SearchProblem> {
    /// How many ranks to pass at once.
    const BATCH: usize;

    fn find(
        &mut self,
        context: &mut Context<'_, P>,
        batch: Batch<'_, P>,
        found: &mut Found<P>,
    ) -> Result<(), StopReason>;
}

impl<P: SearchProblem> Scanner<P> for OneThread<Forward> {
    const BATCH: usize = 128;

    fn find(
        &mut self,
        context: &mut Context<'_, P>,
        batch: Batch<'_, P>,
        found: &mut Found<P>,
    ) -> Result<(), StopReason> {
        match batch.unranking.look_back {
            Some(look_back) if batch.looks_back => look_back(context, batch, found),
            _ => expand(context, batch, found),
        }
    }
}

fn expand<P: SearchProblem>(
    context: &mut Context<'_, P>,
    Batch { ranks, unranking, marks, .. }: Batch<'_, P>,
    Found { successors, cheapest_move }: &mut Found<P>,
) -> Result<(), StopReason> {
    let (problem, mut first) = (context.domain.problem, successors.len());
    // A local copy can stay in a register.
    let mut cheapest = *cheapest_move;
    for (index, &rank) in ranks.iter().enumerate() {
        context.expand_or_discard::<Forward>(
            &(unranking.unrank)(problem, rank),
            #[inline(always)]
            |_, state, cost| {
                lower(&mut cheapest, cost);
                successors.push_state(problem, Successor { state, key: 0, edge: () })
            },
        )?;
        if successors.len() - first >= BATCH_SUCCESSORS || index + 1 == ranks.len() {
            let listed = &mut successors[first..];
            (unranking.give_ranks)(problem, listed, unranking.count, marks.rank_array())?;
            successors.retain_states(problem, first, |it| marks.get(it.key as usize) == UNSEEN);
            first = successors.len();
        }
    }
    *cheapest_move = cheapest;
    Ok(())
}

fn look_back<P: Unranked>(
    context: &mut Context<'_, P>,
    Batch { ranks, unranking, marks, layer_mark, .. }: Batch<'_, P>,
    found: &mut Found<P>,
) -> Result<(), StopReason> {
    let problem = context.domain.problem;
    let is_in_layer = |rank| rank < unranking.count && marks.get(rank) == layer_mark;
    for &rank in ranks {
        let (state, mut is_next) = (problem.unrank(rank), false);
        context.expand_or_discard::<Forward>(
            &state,
            #[inline(always)]
            |_, other, _| {
                is_next = is_next || is_in_layer(problem.rank(&other));
                Ok(())
            },
        )?;
        let successor = Successor { state, key: rank as u64, edge: () };
        found.successors.push_state_if(is_next, problem, successor)?;
    }
    Ok(())
}
