//! Which moves the ghosts may make together.

use smallvec::SmallVec;

use super::cell_graph::{CellGraph, Hop, Node};

/// Joint steps are listed whole for up to this many ghosts: at most 5^8 of them.
pub(crate) const MAX_PACKED_GHOSTS: usize = 8;

type Hops = SmallVec<[Hop; MAX_PACKED_GHOSTS]>;

/// Whether two ghosts may not make these moves in the same step.
#[inline(always)]
pub(crate) fn are_in_conflict(a: Hop, b: Hop) -> bool {
    let share_a_cell = a.to == b.to;
    let swap = a.to == b.from && b.to == a.from;
    share_a_cell || swap
}

/// Calls `emit` with each legal joint step of ghosts standing on `places`.
#[inline(always)]
pub(crate) fn joint_steps(graph: &CellGraph, places: &[Node], mut emit: impl FnMut(&[Hop])) {
    let hops = |from: Node| graph.moves(from).iter().map(move |&to| Hop { from, to });
    match *places {
        // The contest's case, as plain loops. Ghost a has a placement's low bits, so with it
        // innermost, successive steps have nearby ranks.
        [a, b, c] => {
            let (of_a, of_b) = (hops(a), hops(b));
            let are_apart = |one, other| graph.cell(one).manhattan_to(graph.cell(other)) > 2;
            if are_apart(a, b) & are_apart(a, c) & are_apart(b, c) {
                for c in hops(c) {
                    for b in of_b.clone() {
                        for a in of_a.clone() {
                            emit(&[a, b, c]);
                        }
                    }
                }
                return;
            }
            for c in hops(c) {
                for b in of_b.clone().filter(|&b| !are_in_conflict(b, c)) {
                    for a in
                        of_a.clone().filter(|&a| !(are_in_conflict(a, b) | are_in_conflict(a, c)))
                    {
                        emit(&[a, b, c]);
                    }
                }
            }
        }
        [] => {}
        _ => enumerate_steps(graph, places, emit),
    }
}

/// Tries the moves as an odometer does. A recursion would take the address of `emit`, and so keep
/// the search's own variables out of registers, for three ghosts too.
#[inline(always)]
fn enumerate_steps(graph: &CellGraph, places: &[Node], mut emit: impl FnMut(&[Hop])) {
    let mut hops: Hops = places.iter().map(|&from| Hop { from, to: from }).collect();
    let (hops, mut tried, mut ghost) = (&mut hops[..], [0; MAX_PACKED_GHOSTS], 0);
    loop {
        let from = places[ghost];
        let Some(&to) = graph.moves(from).get(tried[ghost]) else {
            tried[ghost] = 0;
            let Some(earlier) = ghost.checked_sub(1) else { return };
            ghost = earlier;
            continue;
        };
        tried[ghost] += 1;
        hops[ghost].to = to;
        if hops[..ghost].iter().any(|&earlier| are_in_conflict(earlier, Hop { from, to })) {
            continue;
        } else if ghost + 1 == hops.len() {
            emit(hops);
        } else {
            ghost += 1;
        }
    }
}
