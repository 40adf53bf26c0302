//! Breadth-first search from both ends.

use std::ops::Range;

use super::one_thread::OneThread;
use super::run::{Finding, Run};
use super::tree::{Grower, TreeOf, prove_radius};
use crate::contract::direction::{Backward, Forward};
use crate::contract::problem::{Reversible, SearchProblem};
use crate::contract::stop_reason::StopReason;
use crate::storage::space::Space;

pub(crate) fn search<P: Reversible>(
    run: &mut Run<'_, P>,
    [forward, backward]: &mut [TreeOf<P>; 2],
) -> Finding<P::State> {
    let space = run.space;
    let starts = run.take_starts();
    forward.plant(run, starts)?;
    backward.plant(run, space.problem.goals())?;
    let mut meeting = first_shared(space, forward, forward.unexpanded.clone(), backward)?;
    // Sides alternate by whole layers. Alternating by state can meet on a longer path first.
    loop {
        if let Some((ahead, behind)) = meeting {
            return space
                .path(forward.ancestry(ahead), backward.ancestry(behind).skip(1))
                .map(Some);
        }
        if forward.unexpanded.is_empty() || backward.unexpanded.is_empty() {
            return Ok(None);
        }
        prove_radius(run, forward.radius.join(backward.radius).unwrap_or(forward.radius))?;
        meeting = if burden::<P>(forward) <= burden::<P>(backward) {
            grow_layer(run, forward, &OneThread(Forward), backward)?
        } else {
            grow_layer(run, backward, &OneThread(Backward), forward)?
                .map(|(own, other)| (other, own))
        };
    }
}

/// Mostly the frontier's size. Past work counts a little, so an endless thin side yields its turn.
fn burden<P: SearchProblem>(tree: &TreeOf<P>) -> u64 {
    tree.unexpanded.len() as u64 + tree.expanded / 64
}

/// Expands `own`'s layer until it touches `other`, and returns that state's id in each.
fn grow_layer<P: SearchProblem>(
    run: &mut Run<'_, P>,
    own: &mut TreeOf<P>,
    grower: &impl Grower<P>,
    other: &TreeOf<P>,
) -> Result<Option<(usize, usize)>, StopReason> {
    while !own.unexpanded.is_empty() {
        let added = own.advance(run, grower)?;
        if let Some(meeting) = first_shared(run.space, own, added, other)? {
            return Ok(Some(meeting));
        }
    }
    own.next_layer();
    Ok(None)
}

fn first_shared<P: SearchProblem>(
    space: Space<'_, P>,
    own: &TreeOf<P>,
    ids: Range<usize>,
    other: &TreeOf<P>,
) -> Result<Option<(usize, usize)>, StopReason> {
    for id in ids {
        let state = &own.visited.states[id];
        if other.visited.contains(space.key(state)?, state) {
            // Dense storage keeps no ids. This scan runs once, and ends in the newest layer.
            let twin = other.visited.states.iter().rposition(|twin| twin == state);
            return twin.map(|twin| Some((id, twin))).ok_or(StopReason::MissingMove);
        }
    }
    Ok(None)
}
