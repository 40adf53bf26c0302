//! Expands a batch of a breadth-first tree whose states are packed.
//!
//! Each successor is packed and dropped at once, so the allocator hands the same memory to the next.

use super::tree::{PackedSuccessors, TreeOf};
use crate::engine::context::Context;
use crate::problem::cost::lower;
use crate::problem::direction::Direction;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::hash::hash_of;
use crate::store::packing::Packing;
use crate::store::records::Records;

const BATCH_SUCCESSORS: usize = 512;
/// How far ahead of its look-up a successor's match is fetched.
const AHEAD: usize = 12;

/// Expands the states up to id `end`, or the first of them.
#[inline(never)]
pub(super) fn expand<P: SearchProblem, D: Direction<P>>(
    tree: &mut TreeOf<P>,
    context: &mut Context<'_, P>,
    packing: &Packing<P::State>,
    end: usize,
) -> Result<(), StopReason> {
    let (states, meter) =
        (tree.registry.packed_mut().expect("the storage is packed"), context.meter);
    let empty =
        || Box::new(PackedSuccessors { records: Records::new(meter), edges: Buffer::new(meter) });
    let PackedSuccessors { records, edges } = &mut **tree.packed.get_or_insert_with(empty);
    records.clear();
    edges.clear();
    let (mut parent, mut listed) = (tree.unexpanded.start, Ok(()));
    // Testing successors while they are at hand spares unpacking the new ones for that.
    let (problem, mut is_goal_free) =
        (context.domain.problem, tree.goal_free == Some(states.len()));
    while parent < end && edges.len() < BATCH_SUCCESSORS {
        let came_from = tree.parents.as_mut().zip(parent.checked_sub(tree.roots));
        let came_from = came_from.map_or(parent, |(links, child)| links.parent_of(child));
        let (state, len) = (states.lend(packing, parent)?, edges.len());
        let came_from = states.record(came_from);
        listed = context.expand_or_discard::<D>(
            &state,
            #[inline(always)]
            |_, state, cost| {
                lower(&mut tree.cheapest_move, cost);
                let hash = hash_of(&state);
                if came_from.is_of(packing, hash, &state) {
                    return Ok(());
                }
                states.prefetch(hash);
                is_goal_free = is_goal_free && !problem.is_goal(&state);
                records.draft(hash, |room| (packing.pack)(&state, room))?;
                edges.push((hash, parent))?;
                records.keep_draft();
                Ok(())
            },
        );
        states.give_back(parent, state);
        if listed.is_err() {
            edges.truncate(len);
            break;
        }
        parent += 1;
    }
    for (index, &(_, parent)) in edges.iter().enumerate() {
        if let Some(&(later, _)) = edges.get(index + AHEAD) {
            states.prefetch_match(later);
        }
        // If memory is refused, this parent is expanded again.
        tree.unexpanded.start = parent;
        tree.parents.iter_mut().try_for_each(|parents| parents.reserve(parent, 1))?;
        if states.add(records.get(index))? {
            tree.parents.iter_mut().for_each(|parents| parents.push(parent));
        }
    }
    if is_goal_free {
        tree.goal_free = Some(states.len());
    }
    tree.unexpanded.start = parent;
    listed
}
