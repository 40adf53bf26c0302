//! Lists the successors of a node, for the searches that follow costs.

use std::mem::needs_drop;

use crate::engine::context::Context;
use crate::engine::evaluator::Evaluator;
use crate::problem::direction::Direction;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::search_space::{Edge, SearchSpace};
use crate::store::successor::Successor;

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
    let (domain, len) = (context.domain, successors.len());
    let (g, came_from) = (nodes.g(id).value, nodes.registry.plain_state(came_from as usize));
    let listed = context.expand_or_discard::<D>(
        &*nodes.state(id)?,
        #[inline(always)]
        |_, state, cost| {
            // Comparing every state that owns memory costs more than one look-up saves.
            if !needs_drop::<P::State>() && came_from == Some(&state) {
                return Ok(());
            }
            let key = domain.key(&state)?;
            let Some(edge) = Edge::new(id, g, cost) else {
                return evaluator
                    .note_overflow(nodes.registry.find(domain.packing, key, &state).is_ok());
            };
            nodes.registry.prefetch(key);
            successors.push_state(domain.problem, Successor { state, key, edge })
        },
    );
    listed.inspect_err(|_| successors.truncate_states(domain.problem, len))
}
