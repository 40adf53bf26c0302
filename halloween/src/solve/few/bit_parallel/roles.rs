//! Which ghost is a, b and c. Any choice is right, but work grows with the pairs of a and b.

use std::cmp::Reverse;

use super::board::Rows;
use super::layout::{Layout, Rings};
use crate::graph::cell_graph::Node;

/// A ghost's part. Its arrays are by side: the start, then the goal.
pub(super) struct Role<R> {
    /// Past the trips for a dummy ghost.
    pub ghost: usize,
    pub ends: [Node; 2],
    pub rings: [Rings<R>; 2],
}

/// Puts `roles` in the order a, b, c. A dummy ghost must be a.
pub(super) fn assign<R: Rows>(roles: &mut [Role<R>], layout: &Layout<R>, is_bounded: bool) {
    let weights = if is_bounded { ways(roles, layout) } else { territories(roles, layout) };
    roles.sort_by_key(|role| (role.ends[0] != layout.dummy_node(), Reverse(weights[role.ghost])));
}

/// A bound on the makespan pins the ghosts with the longest paths, which leaves them few pairs.
fn ways<R: Rows>(roles: &[Role<R>], layout: &Layout<R>) -> [usize; 3] {
    let mut ways = [0; 3];
    for role in roles {
        ways[role.ghost] = role.rings[0].distance_to(layout.places[role.ends[1] as usize].spot);
    }
    ways
}

/// How many cells each ghost reaches first. A ghost that leads into new ground makes new placements
/// with the others anywhere behind: whole boards if it is a or b, but one bit in each if it is c.
fn territories<R: Rows>(roles: &[Role<R>], layout: &Layout<R>) -> [usize; 3] {
    let mut territories = [0; 3];
    // A sample is enough.
    for place in layout.places.iter().step_by(4) {
        for side in 0..2 {
            let first = roles.iter().min_by_key(|role| role.rings[side].distance_to(place.spot));
            first.into_iter().for_each(|role| territories[role.ghost] += 1);
        }
    }
    territories
}
