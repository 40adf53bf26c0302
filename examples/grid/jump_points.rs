//! JPS+: jump point search with precomputed jumps (Harabor and Grastien, 2014).
//!
//! Of the many equally short paths on a grid, it follows only those that take their diagonal steps
//! as early as they can. Such a path has to make a choice only just past the corner of an obstacle,
//! at a jump point. A table gives the distance to the next one from each cell in each direction.

use std::iter;

use crate::octile::{Cell, Direction, Map, turned};

const ALL_DIRECTIONS: u8 = u8::MAX;

/// A cell, and the directions in which a path may go on. Those depend on how it came, so they are
/// part of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct JumpPoint {
    /// Where the path has got to.
    pub cell: Cell,
    directions: u8,
}

impl JumpPoint {
    /// A point that may be left in any direction, as a start may.
    #[must_use]
    pub fn unpruned(cell: Cell) -> Self {
        Self { cell, directions: ALL_DIRECTIONS }
    }
}

/// A run of steps in one direction, up to a jump point or an obstacle.
#[derive(Clone, Copy, Debug, Default)]
struct Jump {
    steps: u16,
    /// A bit for each direction in which to go on. There is none at an obstacle. At an intermediate
    /// jump point of a diagonal there is only that of the diagonal itself.
    onward: u8,
}

/// A map with the jump from each cell in each direction.
#[derive(Debug)]
pub struct JumpTable {
    map: Map,
    jumps: [Vec<Jump>; 8],
}

impl JumpTable {
    /// Finds the jumps in one pass over `map` for each direction.
    #[must_use]
    pub fn new(map: Map) -> Self {
        let exits = map.exits();
        let mut jumps: [Vec<Jump>; 8] = Default::default();
        for direction in [0, 2, 4, 6] {
            let [ahead, left, right] = [0, -2, 2].map(|turn| 1 << turned(direction, turn));
            jumps[direction] = sweep(&map, &exits, direction, |from, to| {
                // A side that has just opened is a forced neighbour, as is the diagonal towards it.
                let opened = exits[to] & !exits[from];
                let (left, right) = (opened & left, opened & right);
                let forced = left | left.rotate_left(1) | right | right.rotate_right(1);
                if forced == 0 { 0 } else { forced | ahead }
            });
        }
        for direction in [1, 3, 5, 7] {
            let [left, right] = [-1, 1].map(|turn| &jumps[turned(direction, turn)]);
            jumps[direction] = sweep(&map, &exits, direction, |_, to| {
                // A diagonal ends where a straight jump leads on from it.
                if left[to].onward | right[to].onward == 0 { 0 } else { 1 << direction }
            });
        }
        Self { map, jumps }
    }

    /// Calls `emit` with each jump point that follows `point`. The way to it is direct.
    #[inline]
    pub fn successors(&self, point: JumpPoint, mut emit: impl FnMut(JumpPoint)) {
        let mut jump_from = |cell: Cell, direction| {
            let Jump { steps, onward } = self.jump(cell, direction);
            if onward != 0 {
                emit(JumpPoint { cell: cell.moved(direction, steps), directions: onward });
            }
        };
        for direction in members(point.directions) {
            // The paper's intermediate jump points, which only join a diagonal to a straight jump,
            // are passed through at once. That keeps them out of the open list.
            let mut cell = point.cell;
            while direction % 2 == 1
                && let Jump { steps, onward } = self.jump(cell, direction)
                && onward == 1 << direction
            {
                cell = cell.moved(direction, steps);
                jump_from(cell, turned(direction, -1));
                jump_from(cell, turned(direction, 1));
            }
            jump_from(cell, direction);
        }
    }

    /// Whether the direct way to `goal`, diagonal steps first, is one that `point` can take.
    #[inline]
    #[must_use]
    pub fn leads_directly(&self, point: JumpPoint, goal: Cell) -> bool {
        let JumpPoint { mut cell, mut directions } = point;
        while let Some((direction, wanted)) = cell.leg_towards(goal) {
            if directions >> direction & 1 == 0 {
                return false;
            }
            let Jump { steps, onward } = self.jump(cell, direction);
            if steps < wanted && onward == 0 {
                return false;
            }
            (cell, directions) = (cell.moved(direction, steps.min(wanted)), ALL_DIRECTIONS);
        }
        true
    }

    #[inline]
    fn jump(&self, cell: Cell, direction: Direction) -> Jump {
        self.jumps[direction][self.map.place(cell)]
    }
}

/// Every jump in one direction. `onward` gives the directions after a step that ends a jump, or 0.
fn sweep(
    map: &Map,
    exits: &[u8],
    direction: Direction,
    onward: impl Fn(usize, usize) -> u8,
) -> Vec<Jump> {
    let (mut jumps, offset) = (vec![Jump::default(); exits.len()], map.offset(direction));
    for count in 0..exits.len() {
        // Going against the direction, each jump extends one that is already known.
        let from = if offset < 0 { count } else { exits.len() - 1 - count };
        if exits[from] >> direction & 1 != 0 {
            let to = from.wrapping_add_signed(offset);
            jumps[from] = match onward(from, to) {
                0 => Jump { steps: jumps[to].steps + 1, ..jumps[to] },
                onward => Jump { steps: 1, onward },
            };
        }
    }
    jumps
}

#[inline]
fn members(mut directions: u8) -> impl Iterator<Item = Direction> {
    iter::from_fn(move || {
        let first = (directions != 0).then_some(directions.trailing_zeros() as Direction)?;
        directions &= directions - 1;
        Some(first)
    })
}
