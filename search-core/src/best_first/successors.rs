//! Lists the successors of a node, for the searches that follow costs.

use std::mem::needs_drop;

use crate::engine::context::Context;
use crate::engine::evaluator::Evaluator;
use crate::problem::direction::Direction;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::domain::{Domain, Ranking};
use crate::store::hash::hash_of;
use crate::store::search_space::SearchSpace;
use crate::store::successor::{Edge, Successor};

pub(super) type Successors<S, C> = Buffer<Successor<S, Edge<C>>>;

/// Appends the successors of node `id`, and starts to fetch their slots. It may leave out node
/// `came_from`. If it fails, it appends nothing.
#[inline(always)]
pub(super) fn list<P: SearchProblem, D: Direction<P>>(
    context: &mut Context<'_, P>,
    nodes: &SearchSpace<P::State, P::Cost>,
    [id, came_from]: [u32; 2],
    evaluator: &mut Evaluator<P::Cost>,
    successors: &mut Successors<P::State, P::Cost>,
) -> Result<(), StopReason> {
    let len = successors.len();
    let listed = match context.domain.ranking {
        None => list_hashed::<P, D>(context, nodes, [id, came_from], evaluator, successors),
        Some(ranking) => list_dense::<P, D>(context, (nodes, ranking), id, evaluator, successors),
    };
    listed.inspect_err(|_| successors.truncate_states(context.domain.problem, len))
}

/// One call through the pointer ranks them all. The move back is left for the prefilter to drop.
#[inline(always)]
fn list_dense<P: SearchProblem, D: Direction<P>>(
    context: &mut Context<'_, P>,
    (nodes, ranking): (&SearchSpace<P::State, P::Cost>, Ranking<P>),
    id: u32,
    evaluator: &mut Evaluator<P::Cost>,
    successors: &mut Successors<P::State, P::Cost>,
) -> Result<(), StopReason> {
    let (domain, g, len) = (context.domain, nodes.g(id).value, successors.len());
    context.expand_or_discard::<D>(
        &*nodes.state(id)?,
        #[inline(always)]
        |_, state, cost| match Edge::new(id, g, cost) {
            Some(edge) => successors.push_state(domain.problem, Successor { state, key: 0, edge }),
            None => note_overflow(domain, nodes, &state, evaluator),
        },
    )?;
    (ranking.rank_successors)(
        domain.problem,
        &mut successors[len..],
        ranking.count,
        nodes.registry.rank_array(),
    )
}

#[inline(always)]
fn list_hashed<P: SearchProblem, D: Direction<P>>(
    context: &mut Context<'_, P>,
    nodes: &SearchSpace<P::State, P::Cost>,
    [id, came_from]: [u32; 2],
    evaluator: &mut Evaluator<P::Cost>,
    successors: &mut Successors<P::State, P::Cost>,
) -> Result<(), StopReason> {
    let domain = context.domain;
    let packed_came_from =
        nodes.registry.packed().map(|it| it.record(came_from as usize)).zip(domain.packing);
    let (g, came_from) = (nodes.g(id).value, nodes.registry.plain_state(came_from as usize));
    context.expand_or_discard::<D>(
        &*nodes.state(id)?,
        #[inline(always)]
        |_, state, cost| {
            // Comparing every state that owns memory costs more than one look-up saves.
            if !needs_drop::<P::State>() && came_from == Some(&state) {
                return Ok(());
            }
            let Some(edge) = Edge::new(id, g, cost) else {
                return note_overflow(domain, nodes, &state, evaluator);
            };
            let key = hash_of(&state);
            if packed_came_from.is_some_and(|(record, packing)| record.is_of(packing, key, &state))
            {
                return Ok(());
            }
            nodes.registry.prefetch(key);
            successors.push_state(domain.problem, Successor { state, key, edge })
        },
    )
}

/// For a path to `state` whose cost does not fit the type.
#[cold]
pub(super) fn note_overflow<P: SearchProblem>(
    domain: Domain<'_, P>,
    nodes: &SearchSpace<P::State, P::Cost>,
    state: &P::State,
    evaluator: &mut Evaluator<P::Cost>,
) -> Result<(), StopReason> {
    evaluator.note_overflow(nodes.registry.find(domain.packing, domain.key(state)?, state).is_ok())
}
