//! The floor cut into tiles of 8x8 cells, so that a set of a tile's cells is one word.

use crate::floor::cell::Cell;
use crate::graph::cell_graph::{CellGraph, Node};

/// A tile's number, in reading order. There is a margin of empty tiles all round the floor.
pub(super) type Tile = usize;

const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;
const RIGHT_COLUMN: u64 = LEFT_COLUMN << 7;

pub(super) struct Tiles {
    /// For each node, 64 times its tile, plus its bit.
    spots: Vec<u32>,
    stride: usize,
    pub len: usize,
}

impl Tiles {
    pub fn of(graph: &CellGraph) -> Self {
        let columns = graph.cells().iter().map(|cell| cell.x).max().unwrap_or(0) / 8 + 2;
        let rows = graph.cells().last().map_or(0, |cell| cell.y) / 8 + 3;
        let spot = |&Cell { x, y }: &Cell| ((y / 8 + 1) * columns + x / 8) * 64 + y % 8 * 8 + x % 8;
        let spots = graph.cells().iter().map(spot).collect();
        Self { spots, stride: columns as usize, len: (columns * rows) as usize }
    }

    /// The tile of `node`, and a word with just its bit.
    #[inline(always)]
    pub fn locate(&self, node: Node) -> (Tile, u64) {
        let spot = self.spots[node as usize];
        (spot as usize / 64, 1 << (spot % 64))
    }

    /// Where the cells of `tile` that go up, left, right and down come to: the cells of that tile,
    /// and those of the four beside it.
    #[inline(always)]
    pub fn shift(&self, tile: Tile, [up, left, right, down]: [u64; 4]) -> (u64, [(Tile, u64); 4]) {
        let inside =
            up >> 8 | (left & !LEFT_COLUMN) >> 1 | (right & !RIGHT_COLUMN) << 1 | down << 8;
        let beside = [
            (tile - self.stride, up << 56),
            (tile - 1, (left & LEFT_COLUMN) << 7),
            (tile + 1, (right & RIGHT_COLUMN) >> 7),
            (tile + self.stride, down >> 56),
        ];
        (inside, beside)
    }
}
