//! The fifteen-puzzle with only some of its tiles: the problem behind a pattern database.

use search_core::{DistanceTable, Ranked, Reversible, SearchProblem};

use crate::permutation::{self, item};
use crate::tiles::Tiles;

/// Four bits a cell: lowest the blank's, then those of a group's tiles. The blank moves freely
/// among the other tiles, so it is put on the first cell that it can reach.
type Cells = u32;
/// A bit for each cell.
type Region = u16;

/// The puzzle with only some of its tiles. A real move moves a tile of one group alone, so the
/// groups' distances add up to a lower bound.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub puzzle: Tiles,
    pub tiles: &'static [u8],
}

impl Pattern {
    #[inline]
    fn taken(&self, cells: Cells) -> Region {
        (0..self.tiles.len()).fold(0, |taken, index| taken | 1 << item(cells.into(), index + 1))
    }

    /// The fewest moves for each placing of the tiles, wherever the blank is.
    pub fn least_by_placing(&self, table: &DistanceTable<Self>) -> Vec<u8> {
        let mut least = vec![0; 1 << (4 * self.tiles.len())];
        self.each_placing(self.tiles.len(), (0, 0), &mut |cells, taken| {
            let (mut unasked, mut fewest) = (!taken, u8::MAX);
            while unasked != 0 {
                let blank = unasked.trailing_zeros();
                fewest = fewest.min(table.get(&(cells | blank)).unwrap_or(u8::MAX));
                unasked &= !reach(blank as usize, taken);
            }
            least[cells as usize >> 4] = fewest;
        });
        least
    }

    /// Places the first `count` tiles in every way, in the order of the ranks.
    fn each_placing(
        &self,
        count: usize,
        (cells, taken): (Cells, Region),
        visit: &mut impl FnMut(Cells, Region),
    ) {
        if count == 0 {
            return visit(cells, taken);
        }
        for cell in (0..16).filter(|cell| taken >> cell & 1 == 0) {
            self.each_placing(count - 1, (cells | cell << (4 * count), taken | 1 << cell), visit);
        }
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
        (16 - self.tiles.len()..=16).product()
    }

    #[inline]
    fn rank(&self, &cells: &Cells) -> usize {
        let len = self.tiles.len() + 1;
        permutation::rank_among_sixteen(permutation::reversed(cells.into(), len), len)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_keep_the_contract() {
        for tiles in [&[4, 5, 8, 9, 12, 13][..], &[1, 2, 3]] {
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
