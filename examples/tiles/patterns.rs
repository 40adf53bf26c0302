//! Additive pattern databases for the fifteen-puzzle (Korf and Felner, 2002).

use std::io::{Read, Write};

use anyhow::Result;
use search_core::{DistanceTable, Search};

use crate::pattern::Pattern;
use crate::tiles::{Board, Tiles};

/// The tiles near the blank's corner, those on the right, and the bottom row. On random boards this takes
/// half the nodes of a split into two rectangles and a row.
const GROUPS: [&[u8]; 3] = [&[1, 2, 4, 5, 8, 9], &[3, 6, 7, 10, 11, 15], &[12, 13, 14]];
/// The bits that a group's cells take in a word that has all three.
const GROUP_BITS: usize = 24;

/// An admissible heuristic for the fifteen-puzzle. It holds 32 MiB, and takes about 100 more to build.
#[derive(Debug)]
pub struct PatternDatabases {
    tables: [Vec<u8>; 3],
    /// What each byte of a board adds to the groups' cells: as it stands, and mirrored.
    cells_of_byte: Vec<[[u64; 2]; 256]>,
    /// Whether the tables had to be worked out. After [`load`](Self::load), the file then has no key.
    pub was_built: bool,
}

impl PatternDatabases {
    /// Builds the tables, and writes them to `file`.
    ///
    /// # Errors
    ///
    /// If memory runs out, or writing fails.
    pub fn build(mut file: impl Write) -> Result<Self> {
        Self::from_tables(|pattern| {
            let table = search(pattern).dense().distances()?;
            table.save(&mut file)?;
            Ok(table)
        })
    }

    /// Reads the tables that [`build`](Self::build) wrote.
    ///
    /// # Errors
    ///
    /// If reading fails, or the file is not those tables, whole.
    pub fn load(mut file: impl Read) -> Result<Self> {
        Self::from_tables(|pattern| Ok(search(pattern).load_distances(&mut file)?))
    }

    fn from_tables(mut get: impl FnMut(Pattern) -> Result<DistanceTable<Pattern>>) -> Result<Self> {
        let puzzle = Tiles::new(4, 4)?;
        let mut was_built = false;
        let mut table = |tiles| -> Result<Vec<u8>> {
            let pattern = Pattern { puzzle: puzzle.clone(), tiles };
            let table = get(pattern.clone())?;
            was_built |= table.stats().expanded > 0;
            Ok(pattern.least_by_placing(&table))
        };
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
            was_built,
        })
    }

    /// At least how many moves `board` needs. Its mirror image needs as many, so both are asked.
    #[inline(always)]
    #[must_use]
    pub fn estimate(&self, board: Board) -> u32 {
        let bytes = board.to_le_bytes().into_iter().zip(&self.cells_of_byte[..8]);
        let parts = bytes.map(|(byte, cells)| cells[usize::from(byte)]);
        let [plain, mirrored] =
            parts.fold([0, 0], |all, part| [all[0] | part[0], all[1] | part[1]]);
        self.total(plain).max(self.total(mirrored))
    }

    #[inline(always)]
    fn total(&self, all: u64) -> u32 {
        let placing = |group: usize| (all >> (GROUP_BITS * group)) as usize % (1 << GROUP_BITS);
        let [near, right, bottom] = &self.tables;
        u32::from(near[placing(0)] + right[placing(1)] + bottom[placing(2)])
    }
}

/// A change to [`Pattern`]'s moves or ranks needs a new name here, or old files would be trusted.
fn search(pattern: Pattern) -> Search<'static, Pattern> {
    let key = ("fifteen-puzzle pattern", pattern.tiles);
    Search::new(pattern).identified_by(key)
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
