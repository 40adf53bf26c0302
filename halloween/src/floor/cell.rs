//! Places on a floor, and the moves between them.

use std::fmt;

/// A place on a floor. Both coordinates count from 0 at the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// The column.
    pub x: u32,
    /// The row.
    pub y: u32,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    #[must_use]
    pub const fn new(x: u32, y: u32) -> Self {
        Self { x, y }
    }

    /// The moves to `other`, if no wall were in the way.
    #[inline(always)]
    pub(crate) fn manhattan_to(self, other: Self) -> u32 {
        self.x.abs_diff(other.x) + self.y.abs_diff(other.y)
    }

    /// The four cells that share a side with this one, in reading order. Past an edge of the floor,
    /// a coordinate wraps to one that no floor has.
    pub(crate) fn sides(self) -> [Self; 4] {
        let Self { x, y } = self;
        [
            Self::new(x, y.wrapping_sub(1)),
            Self::new(x.wrapping_sub(1), y),
            Self::new(x.wrapping_add(1), y),
            Self::new(x, y.wrapping_add(1)),
        ]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "({},{})", self.x, self.y)
    }
}

/// What one ghost does in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Keeps its cell.
    Stay,
    /// To the row above.
    Up,
    /// To the row below.
    Down,
    /// To the column on the left.
    Left,
    /// To the column on the right.
    Right,
}

impl Move {
    /// The move from one cell to itself or to a neighbour.
    #[inline]
    pub(crate) fn between(from: Cell, to: Cell) -> Self {
        use std::cmp::Ordering::{Equal, Greater, Less};
        match (to.y.cmp(&from.y), to.x.cmp(&from.x)) {
            (Less, _) => Self::Up,
            (Greater, _) => Self::Down,
            (Equal, Less) => Self::Left,
            (Equal, Greater) => Self::Right,
            (Equal, Equal) => Self::Stay,
        }
    }
}
