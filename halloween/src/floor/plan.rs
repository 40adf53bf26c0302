//! The puzzle's output.

use super::cell::{Cell, Move};

/// Where every ghost is at every step, from the starts to the goals.
///
/// ```
/// use halloween::{Cell, Move};
///
/// let solution = halloween::solve(&"3 2 1\na#A\n...".parse()?);
/// let plan = solution.plan().unwrap();
/// assert_eq!(plan.steps(), 4);
/// assert_eq!(plan.cell(0, 1), Cell::new(0, 1));
/// assert!(plan.moves(0).eq([Move::Down, Move::Right, Move::Right, Move::Up]));
/// # Ok::<(), halloween::ReadError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Plan {
    /// Each path ends where its ghost stops for good, so short trips in a long plan take little room.
    paths: Vec<Vec<PackedCell>>,
    steps: usize,
}

/// A cell in the size of a node, so that a route can become a path in its own memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PackedCell(u32);

impl From<Cell> for PackedCell {
    fn from(Cell { x, y }: Cell) -> Self {
        Self(y << 16 | x)
    }
}

impl Plan {
    /// No path may be empty.
    pub(crate) fn new(mut paths: Vec<Vec<PackedCell>>) -> Self {
        paths.iter_mut().for_each(drop_final_waits);
        Self { steps: paths.iter().map(|path| path.len() - 1).max().unwrap_or(0), paths }
    }

    /// How many steps the plan takes.
    #[must_use]
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// The step at which each ghost arrives on its goal for the last time, added up.
    #[must_use]
    pub fn sum_of_costs(&self) -> u64 {
        (0..self.ghost_count()).map(|ghost| self.arrival(ghost) as u64).sum()
    }

    /// The step after which `ghost` never moves.
    pub(crate) fn arrival(&self, ghost: usize) -> usize {
        self.paths[ghost].len() - 1
    }

    /// How many ghosts it moves.
    #[must_use]
    pub fn ghost_count(&self) -> usize {
        self.paths.len()
    }

    /// Where `ghost` is after `step` steps. Past the end of the plan, that is its goal.
    ///
    /// # Panics
    ///
    /// If there is no such ghost.
    #[must_use]
    pub fn cell(&self, ghost: usize, step: usize) -> Cell {
        let path = &self.paths[ghost];
        let PackedCell(packed) = path[step.min(path.len() - 1)];
        Cell::new(packed & 0xffff, packed >> 16)
    }

    /// The `steps() + 1` cells of `ghost`, from its start to its goal.
    ///
    /// # Panics
    ///
    /// The iterator panics if there is no such ghost.
    pub fn path(
        &self,
        ghost: usize,
    ) -> impl ExactSizeIterator<Item = Cell> + DoubleEndedIterator + Clone {
        (0..self.steps + 1).map(move |step| self.cell(ghost, step))
    }

    /// The `steps()` moves of `ghost`.
    ///
    /// # Panics
    ///
    /// The iterator panics if there is no such ghost.
    pub fn moves(
        &self,
        ghost: usize,
    ) -> impl ExactSizeIterator<Item = Move> + DoubleEndedIterator + Clone {
        (0..self.steps)
            .map(move |step| Move::between(self.cell(ghost, step), self.cell(ghost, step + 1)))
    }
}

/// Ends `path` where its ghost stops for good.
pub(crate) fn drop_final_waits<T: PartialEq>(path: &mut Vec<T>) {
    while let [.., before, last] = &path[..]
        && before == last
    {
        path.pop();
    }
}
