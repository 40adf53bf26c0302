//! Grows a breadth-first tree on the caller's thread, in the way that suits the table's size.

use std::mem;
use std::ops::Range;

use super::run::Run;
use super::tree::{Candidate, Grower, Tally, TreeOf};
use crate::contract::direction::Direction;
use crate::contract::problem::SearchProblem;
use crate::contract::stop_reason::StopReason;
use crate::storage::space::Space;

/// Enough that the wait for the first children's slots is a small part of a batch.
const BATCH_PARENTS: usize = 256;
const BATCH_CHILDREN: usize = 512;

/// Follows moves in direction `D`.
pub(crate) struct OneThread<D>(pub D);

impl<P: SearchProblem, D: Direction<P>> Grower<P> for OneThread<D> {
    fn grow(&self, tree: &mut TreeOf<P>, run: &mut Run<'_, P>) -> Result<(), StopReason> {
        // Batches stay a small share of the work done, so that little is done past the goal.
        let wanted = (tree.expanded as usize / 16).clamp(4, BATCH_PARENTS);
        let count = run.monitor.permit(wanted.min(tree.unexpanded.len()))?;
        let parents = tree.unexpanded.start..tree.unexpanded.start + count;
        let mut tally = Tally::new();
        // Batches drop the move back before its look-up, which pays where moves are few.
        let has_few_moves = tree.expanded > 256 && run.monitor.generated < 4 * run.monitor.expanded;
        let is_direct = tree.visited.is_cached() && !has_few_moves;
        let grown = if !is_direct || mem::needs_drop::<P::State>() {
            grow_with_prefetch::<P, D>(tree, run.space, parents, &mut tally)
        } else if run.space.ranking.is_some() {
            grow_by_sifting::<P, D>(tree, run.space, parents, &mut tally)
        } else {
            grow_directly::<P, D>(tree, run.space, parents, &mut tally)
        };
        tree.record(run, &tally);
        grown
    }
}

#[inline(never)]
fn grow_directly<P: SearchProblem, D: Direction<P>>(
    tree: &mut TreeOf<P>,
    space: Space<'_, P>,
    parents: Range<usize>,
    tally: &mut Tally<P::Cost>,
) -> Result<(), StopReason> {
    for parent in parents {
        let state = tree.visited.states[parent].clone();
        tally.expand::<P, D>(
            space,
            (parent, &state),
            #[inline(always)]
            |child| tree.adopt(space, child),
        )?;
    }
    Ok(())
}

#[inline(never)]
fn grow_by_sifting<P: SearchProblem, D: Direction<P>>(
    tree: &mut TreeOf<P>,
    space: Space<'_, P>,
    parents: Range<usize>,
    tally: &mut Tally<P::Cost>,
) -> Result<(), StopReason> {
    for parent in parents {
        let states = &mut tree.visited.states;
        let (state, first) = (states[parent].clone(), states.len());
        let listed = tally.list::<P, D>(
            space,
            &state,
            #[inline(always)]
            |child| space.budget.push(states, child),
        );
        listed.and(tree.visited.sift(space, first))?;
        for child in &tree.visited.states[first..] {
            space.hold(child)?;
            tree.parents.iter_mut().try_for_each(|links| links.push(parent, space.budget))?;
        }
    }
    Ok(())
}

#[inline(never)]
fn grow_with_prefetch<P: SearchProblem, D: Direction<P>>(
    tree: &mut TreeOf<P>,
    space: Space<'_, P>,
    parents: Range<usize>,
    tally: &mut Tally<P::Cost>,
) -> Result<(), StopReason> {
    let mut pending = mem::take(&mut tree.pending);
    for parent in parents {
        let states = &tree.visited.states;
        let links = tree.parents.as_mut().zip(parent.checked_sub(tree.roots));
        let came_from = &states[links.map_or(parent, |(links, child)| links.parent_of(child))];
        tally.list::<P, D>(
            space,
            &states[parent],
            #[inline(always)]
            |state| {
                let is_onward = state != *came_from;
                let child = Candidate { state, key: 0, parent };
                space.keep_if(is_onward, &mut pending, child, |child| &child.state)
            },
        )?;
        if pending.len() >= BATCH_CHILDREN {
            break;
        }
    }
    for child in &mut pending {
        child.key = space.key(&child.state)?;
    }
    tree.adopt_all(space, &mut pending)?;
    tree.pending = pending;
    Ok(())
}
