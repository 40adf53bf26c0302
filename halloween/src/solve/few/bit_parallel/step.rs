//! Every joint step from a layer at once.

use fearless_simd::Simd;

use super::board::Board;
use super::layer::{Layer, Pair, Union};
use super::layout::Place;
use crate::graph::cell_graph::Hop;
use crate::graph::rules::are_in_conflict;

const MOVES: usize = 5;
/// How many boards to make room for at a time.
const BATCH: usize = 16;

/// Adds to `arrivals` every step from `front`, and also some that end in a wall or on a shared
/// cell, which are cheaper to drop afterwards. `halfway` is scratch space.
#[inline(always)]
pub(super) fn step<S: Simd, B: Board<S>>(
    simd: S,
    places: &[Place<B::Rows>],
    front: &Layer<B::Rows>,
    halfway: &mut Union<B::Rows>,
    arrivals: &mut Union<B::Rows>,
) {
    let boards = front.boards[..front.len].chunks(BATCH);
    for (boards, pairs) in boards.zip(front.pairs.chunks(BATCH)) {
        let mut halfway = halfway.adder(BATCH * MOVES);
        for (cells_of_c, &[a, b]) in boards.iter().zip(pairs) {
            let cells_of_c = B::load(simd, cells_of_c);
            let (place_of_a, place_of_b) = (&places[usize::from(a)], &places[usize::from(b)]);
            let (alone_a, alone_b) =
                (B::load(simd, &place_of_a.alone), B::load(simd, &place_of_b.alone));
            let moved = cells_of_c.spread();
            if moved.and(alone_a.or(alone_b)).or(alone_a.spread().and(alone_b)).is_empty() {
                // Ghosts that are apart cannot swap, so they move one at a time, sharing the work.
                for &to in place_of_a.moves() {
                    halfway.add(simd, [to, b], moved);
                }
            } else {
                step_in_contact(simd, places, [a, b], cells_of_c, arrivals);
            }
        }
    }
    let mut arrivals = arrivals.adder((halfway.len() * MOVES).min(places.len().pow(2)));
    for ([a, b], cells_of_c) in halfway.drain() {
        for &to in places[usize::from(b)].moves() {
            arrivals.add(simd, [a, to], B::load(simd, &cells_of_c));
        }
    }
}

/// Where another ghost comes in, c may leave by any way but the one that ghost came by.
#[inline(always)]
fn step_in_contact<S: Simd, B: Board<S>>(
    simd: S,
    places: &[Place<B::Rows>],
    [a, b]: Pair,
    cells_of_c: B,
    arrivals: &mut Union<B::Rows>,
) {
    let mut arrivals = arrivals.adder(MOVES * MOVES);
    let (old_a, old_b) = (&places[usize::from(a)], &places[usize::from(b)]);
    for &to_a in old_a.moves() {
        let entered = B::load(simd, &places[usize::from(to_a)].alone);
        let left_alone = cells_of_c.without(entered);
        let pushed = cells_of_c.and(entered).spread().without(B::load(simd, &old_a.alone));
        for &to_b in old_b.moves() {
            if are_in_conflict(
                Hop { from: a.into(), to: to_a.into() },
                Hop { from: b.into(), to: to_b.into() },
            ) {
                continue;
            }
            let entered = B::load(simd, &places[usize::from(to_b)].alone);
            let also_pushed = cells_of_c.and(entered).spread().without(B::load(simd, &old_b.alone));
            arrivals.add(
                simd,
                [to_a, to_b],
                left_alone.without(entered).spread().or(pushed).or(also_pushed),
            );
        }
    }
}
