//! Every joint step from a layer at once.

use std::hint::select_unpredictable;

use fearless_simd::Simd;

use super::board::Board;
use super::layer::{Layer, Pair, Union};
use super::layout::Place;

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
            let others = cells_of_c.or(B::load(simd, &place_of_a.alone));
            let moved = cells_of_c.spread();
            if !others.and(B::load(simd, &place_of_b.around)).is_empty() {
                step_in_contact(simd, places, [a, b], cells_of_c, arrivals);
            } else if cells_of_c.and(B::load(simd, &place_of_a.around)).is_empty() {
                // With nobody beside it b cannot swap, so it moves later, and boards share that work.
                for &to in place_of_a.moves() {
                    halfway.add(simd, [to, b], moved);
                }
            } else {
                for &to in place_of_a.moves() {
                    let swap = swap(simd, places, [a, to], cells_of_c);
                    halfway.add(simd, [to, b], moved.without(swap));
                }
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

/// Moves all three at once.
#[inline(always)]
fn step_in_contact<S: Simd, B: Board<S>>(
    simd: S,
    places: &[Place<B::Rows>],
    [a, b]: Pair,
    cells_of_c: B,
    arrivals: &mut Union<B::Rows>,
) {
    let (moved, moves_of_b) = (cells_of_c.spread(), places[usize::from(b)].moves());
    let mut after_b = [moved; MOVES];
    for (board, &to) in after_b.iter_mut().zip(moves_of_b) {
        *board = moved.without(swap(simd, places, [b, to], cells_of_c));
    }
    let mut arrivals = arrivals.adder(MOVES * MOVES);
    for &to_a in places[usize::from(a)].moves() {
        let swap = swap(simd, places, [a, to_a], cells_of_c);
        for (board, &to_b) in after_b.iter().zip(moves_of_b) {
            if [to_a, to_b] != [b, a] {
                arrivals.add(simd, [to_a, to_b], board.without(swap));
            }
        }
    }
}

/// The cell that a ghost leaves, if c could come there only by swapping with it. Otherwise no cell.
#[inline(always)]
fn swap<S: Simd, B: Board<S>>(
    simd: S,
    places: &[Place<B::Rows>],
    [from, to]: [u16; 2],
    cells_of_c: B,
) -> B {
    let (from, to) = (&places[usize::from(from)], &places[usize::from(to)]);
    let other_ways = cells_of_c.and(B::load(simd, &from.around)).without(B::load(simd, &to.alone));
    let nowhere = &places[places.len() - 1];
    B::load(simd, &select_unpredictable(other_ways.is_empty(), from, nowhere).alone)
}
