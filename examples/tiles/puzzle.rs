//! Sliding-tile puzzles of up to 16 cells. The goal is 0 1 2 … by rows, where 0 is the blank.

mod reader;

use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};
use search_core::{Ranked, Reversible, SearchProblem, Unranked};

use crate::permutation::{self, MAX_ITEMS};

pub use reader::{Puzzle, PuzzleReader};

/// The tile on each cell, four bits a cell, with the top left one lowest.
pub type Board = u64;

/// A board to be put in order. An action is the tile that slides.
#[derive(Clone, Debug, Hash)]
pub struct Tiles {
    width: usize,
    cells: usize,
    start: Board,
    goal: Board,
    /// For each cell, a bit for each cell beside it.
    neighbours: [u16; MAX_ITEMS],
}

impl Tiles {
    /// A puzzle that starts at its goal.
    ///
    /// # Errors
    ///
    /// If it would not have 1 to 16 cells.
    pub fn new(width: usize, height: usize) -> Result<Self> {
        let cells = width.saturating_mul(height);
        ensure!(
            (1..=MAX_ITEMS).contains(&cells),
            "a board has 1 to 16 cells, not {width}x{height}"
        );
        let goal = permutation::identity(cells);
        let mut tiles = Self { width, cells, start: goal, goal, neighbours: [0; MAX_ITEMS] };
        for cell in 0..cells {
            let beside = (0..cells).filter(|&other| tiles.steps(cell, other) == 1);
            tiles.neighbours[cell] = beside.map(|other| 1 << other).sum();
        }
        Ok(tiles)
    }

    /// The same puzzle from another board.
    #[must_use]
    pub fn starting_at(&self, start: Board) -> Self {
        Self { start, ..*self }
    }

    /// Packs tiles that are listed by rows.
    ///
    /// # Errors
    ///
    /// Unless each tile is there once.
    pub fn board(&self, tiles: &[u8]) -> Result<Board> {
        ensure!(tiles.len() == self.cells, "expected {} tiles, found {}", self.cells, tiles.len());
        if let Some(missing) = (0..self.cells as u8).find(|tile| !tiles.contains(tile)) {
            bail!("tile {missing} is missing");
        }
        Ok(tiles.iter().rev().fold(0, |board, &tile| board << 4 | u64::from(tile)))
    }

    /// The board after `moves` random moves from the start, none undoing the one before.
    #[must_use]
    pub fn scrambled(&self, rng: &mut fastrand::Rng, moves: usize) -> Board {
        let step = |(before, board), _| {
            let onward = self.slides(board).map(|(_, next)| next).filter(|&next| next != before);
            (board, rng.choice(onward.collect::<Vec<_>>()).unwrap_or(before))
        };
        (0..moves).fold((self.start, self.start), step).1
    }

    /// Whether the goal can be reached from `board`, if both sides are at least 2.
    #[must_use]
    pub fn is_solvable(&self, board: Board) -> bool {
        // Each move is one swap, and takes the blank one step.
        let tile = |cell| permutation::item(board, cell);
        let inversions = |cell| (0..cell).filter(|&earlier| tile(earlier) > tile(cell)).count();
        let swaps: usize = (0..self.cells).map(inversions).sum();
        swaps % 2 == self.steps(0, blank_cell(board)) % 2
    }

    /// The Manhattan distance, a consistent heuristic.
    pub fn manhattan(&self) -> impl Fn(&Board) -> u32 + use<> {
        let steps_home = |cell, tile| if tile == 0 { 0 } else { self.steps(cell, tile) as u8 };
        // One look-up serves the two cells in a byte.
        let pairs: [[u8; 256]; 8] = std::array::from_fn(|pair| {
            std::array::from_fn(|byte| {
                steps_home(2 * pair, byte % 16) + steps_home(2 * pair + 1, byte / 16)
            })
        });
        move |board| {
            let bytes = board.to_le_bytes().into_iter().zip(&pairs);
            bytes.map(|(byte, steps)| u32::from(steps[usize::from(byte)])).sum()
        }
    }

    /// The cells beside `cell`, but for those with a bit in `taken`.
    #[inline]
    pub fn beside(&self, cell: usize, taken: u16) -> impl Iterator<Item = usize> + use<> {
        let mut left = self.neighbours[cell % MAX_ITEMS] & !taken;
        std::iter::from_fn(move || {
            let next = (left != 0).then(|| left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(next)
        })
    }

    /// Each tile that can slide, and the board after it has.
    #[inline]
    pub fn slides(&self, board: Board) -> impl Iterator<Item = (u8, Board)> + use<> {
        let blank = blank_cell(board);
        self.beside(blank, 0).map(move |cell| {
            let tile = permutation::item(board, cell) as u64;
            (tile as u8, board ^ tile << (4 * cell) ^ tile << (4 * blank))
        })
    }

    fn steps(&self, from: usize, to: usize) -> usize {
        (from % self.width).abs_diff(to % self.width)
            + (from / self.width).abs_diff(to / self.width)
    }
}

/// Subtracting one from every cell first borrows at the lowest zero.
#[inline]
fn blank_cell(board: Board) -> usize {
    const ONES: u64 = u64::MAX / 15;
    (board.wrapping_sub(ONES) & !board & ONES << 3).trailing_zeros() as usize / 4
}

/// Reads a size such as `4x3`.
impl FromStr for Tiles {
    type Err = Error;

    fn from_str(size: &str) -> Result<Self> {
        let sides = size.split_once(['x', 'X']);
        let sides = sides.and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
        let (width, height) = sides.context("expected a size such as 4x3")?;
        Self::new(width, height)
    }
}

impl SearchProblem for Tiles {
    type State = Board;
    type Action = u8;
    type Cost = u32;

    fn start(&self) -> Board {
        self.start
    }

    #[inline]
    fn is_goal(&self, &board: &Board) -> bool {
        board == self.goal
    }

    #[inline]
    fn successors(&self, &board: &Board, mut emit: impl FnMut(u8, Board, u32)) {
        for (tile, next) in self.slides(board) {
            emit(tile, next, 1);
        }
    }
}

impl Reversible for Tiles {
    fn goals(&self) -> impl IntoIterator<Item = Board> {
        [self.goal]
    }

    #[inline]
    fn predecessors(&self, &board: &Board, mut emit: impl FnMut(Board, u32)) {
        for (_, before) in self.slides(board) {
            emit(before, 1);
        }
    }
}

impl Ranked for Tiles {
    fn rank_count(&self) -> usize {
        permutation::count(self.cells)
    }

    #[inline]
    fn rank(&self, &board: &Board) -> usize {
        permutation::rank(board, self.cells)
    }
}

impl Unranked for Tiles {
    #[inline]
    fn unrank(&self, rank: usize) -> Board {
        permutation::unrank(rank, self.cells)
    }

    fn uses_every_rank(&self) -> bool {
        true
    }

    fn is_undirected(&self) -> bool {
        true
    }
}
