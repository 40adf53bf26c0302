//! Additive pattern databases for the fifteen-puzzle (Korf and Felner, 2002).

use anyhow::Result;
use search_core::{Ranked, Reversible, Search, SearchProblem};

use crate::permutation::item;
use crate::tiles::{Board, Tiles};

/// The left and right halves below the top row, and the top row.
const GROUPS: [&[u8]; 3] = [&[4, 5, 8, 9, 12, 13], &[6, 7, 10, 11, 14, 15], &[1, 2, 3]];
/// The bits that a group's cells take in a word that has all three.
const GROUP_BITS: usize = 24;

/// Four bits a cell: lowest the blank's, then those of a group's tiles. The blank moves freely
/// among the other tiles, so it is put on the first cell that it can reach.
type Cells = u32;
/// A bit for each cell.
type Region = u16;

/// The puzzle with only some of its tiles. A real move moves a tile of one group alone, so the
/// groups' distances add up to a lower bound.
#[derive(Debug)]
struct Pattern {
    puzzle: Tiles,
    tiles: &'static [u8],
}

impl Pattern {
    #[inline]
    fn taken(&self, cells: Cells) -> Region {
        (0..self.tiles.len()).fold(0, |taken, index| taken | 1 << item(cells.into(), index + 1))
    }

    /// The fewest moves for each placing of the tiles, wherever the blank is.
    fn tabulate(&self) -> Result<Vec<u8>> {
        let table = Search::new(self).dense().distances()?;
        let fewest = |cells: Cells| {
            let is_placing = self.taken(cells).count_ones() as usize == self.tiles.len();
            let blanks = if is_placing { 0..16 } else { 0..0 };
            blanks.filter_map(|blank| table.get(&(cells | blank))).min().unwrap_or(0)
        };
        Ok((0..1 << (4 * self.tiles.len())).map(|placing| fewest(placing << 4)).collect())
    }
}

/// The cells that the blank can reach from `cell`.
#[inline]
fn reach(cell: usize, taken: Region) -> Region {
    let mut region: Region = 1 << cell;
    loop {
        let sideways = (region & 0x7777) << 1 | (region & 0xeeee) >> 1;
        let wider = (region | sideways | region << 4 | region >> 4) & !taken;
        if wider == region {
            return region;
        }
        region = wider;
    }
}

impl SearchProblem for Pattern {
    type State = Cells;
    type Action = ();
    type Cost = u8;

    fn start(&self) -> Cells {
        self.tiles.iter().rev().fold(0, |cells, &home| (cells | Cells::from(home)) << 4)
    }

    fn is_goal(&self, &cells: &Cells) -> bool {
        cells == self.start()
    }

    #[inline]
    fn successors(&self, &cells: &Cells, mut emit: impl FnMut((), Cells, u8)) {
        let taken = self.taken(cells);
        let open = reach(item(cells.into(), 0), taken);
        for index in 1..self.tiles.len() + 1 {
            let from = item(cells.into(), index);
            for to in self.puzzle.beside(from, !open) {
                let blank = reach(from, taken ^ 1 << from ^ 1 << to).trailing_zeros();
                emit((), (cells & !15 ^ ((from ^ to) as Cells) << (4 * index)) | blank, 1);
            }
        }
    }
}

impl Reversible for Pattern {
    fn goals(&self) -> impl IntoIterator<Item = Cells> {
        [self.start()]
    }

    #[inline]
    fn predecessors(&self, cells: &Cells, mut emit: impl FnMut(Cells, u8)) {
        self.successors(cells, |(), before, cost| emit(before, cost));
    }
}

impl Ranked for Pattern {
    fn rank_count(&self) -> usize {
        16 << (4 * self.tiles.len())
    }

    #[inline]
    fn rank(&self, &cells: &Cells) -> usize {
        cells as usize
    }
}

/// An admissible heuristic for the fifteen-puzzle. It holds 32 MiB, and takes 256 more to build.
#[derive(Debug)]
pub struct PatternDatabases {
    tables: [Vec<u8>; 3],
    /// What each byte of a board adds to the groups' cells: as it stands, and mirrored.
    cells_of_byte: Vec<[[u64; 2]; 256]>,
}

impl PatternDatabases {
    /// Builds the tables.
    ///
    /// # Errors
    ///
    /// If memory runs out.
    pub fn build() -> Result<Self> {
        let puzzle = Tiles::new(4, 4)?;
        let table = |tiles| Pattern { puzzle: puzzle.clone(), tiles }.tabulate();
        let cells_of = |pair: usize, byte: usize| {
            let tiles = [(2 * pair, byte % 16), (2 * pair + 1, byte / 16)];
            let mirrored = tiles.map(|(cell, tile)| (mirror(cell), mirror(tile)));
            [tiles, mirrored].map(|[first, second]| placed(first) | placed(second))
        };
        Ok(Self {
            tables: [table(GROUPS[0])?, table(GROUPS[1])?, table(GROUPS[2])?],
            cells_of_byte: (0..8)
                .map(|at| std::array::from_fn(|byte| cells_of(at, byte)))
                .collect(),
        })
    }

    /// At least how many moves `board` needs. Its mirror image needs as many, so both are asked.
    #[inline]
    #[must_use]
    pub fn estimate(&self, board: Board) -> u32 {
        let bytes = board.to_le_bytes().into_iter().zip(&self.cells_of_byte[..8]);
        let parts = bytes.map(|(byte, cells)| cells[usize::from(byte)]);
        let [plain, mirrored] =
            parts.fold([0, 0], |all, part| [all[0] | part[0], all[1] | part[1]]);
        self.total(plain).max(self.total(mirrored))
    }

    #[inline]
    fn total(&self, all: u64) -> u32 {
        let placing = |group: usize| (all >> (GROUP_BITS * group)) as usize % (1 << GROUP_BITS);
        let [left, right, top] = &self.tables;
        u32::from(left[placing(0)] + right[placing(1)] + top[placing(2)])
    }
}

/// Swaps row and column, which leaves the goal as it is.
fn mirror(cell: usize) -> usize {
    cell % 4 * 4 + cell / 4
}

/// `cell`, shifted to where its group keeps `tile`. The blank is in no group.
fn placed((cell, tile): (usize, usize)) -> u64 {
    let index = GROUPS.concat().iter().position(|&member| usize::from(member) == tile);
    index.map_or(0, |index| (cell as u64) << (4 * index))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_keep_the_contract() {
        for tiles in GROUPS {
            let pattern = Pattern { puzzle: Tiles::new(4, 4).unwrap(), tiles };
            search_core::Checker::new(pattern)
                .max_states(4000)
                .reversible()
                .ranked()
                .run()
                .unwrap();
        }
    }
}
