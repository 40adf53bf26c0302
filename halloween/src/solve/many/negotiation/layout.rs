//! The floor as one row of spots, in which a move is a fixed offset, so that vectors can make it.

use crate::floor::cell::Cell;
use crate::graph::cell_graph::{CellGraph, Node};

/// A place in the row.
pub(super) type Spot = u32;

/// How many spots one vector holds.
pub(super) const LANES: usize = 16;

/// The rows of the corridors' bounding box, end to end, with a wall between each two.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    corner: Cell,
    pub stride: usize,
    /// A whole number of vectors.
    pub len: usize,
}

impl Layout {
    pub fn of(graph: &CellGraph) -> Self {
        let (cells, last) = (graph.cells(), graph.cell(graph.len() as Node - 1));
        let (left, right) =
            cells.iter().fold((u32::MAX, 0), |(left, right), it| (it.x.min(left), it.x.max(right)));
        let (corner, stride) = (Cell::new(left, graph.cell(0).y), (right - left + 2) as usize);
        let len = (stride * (last.y - corner.y + 1) as usize).next_multiple_of(LANES);
        Self { corner, stride, len }
    }

    #[inline]
    pub fn spot(&self, graph: &CellGraph, node: Node) -> Spot {
        let cell = graph.cell(node);
        (cell.y - self.corner.y) * self.stride as u32 + (cell.x - self.corner.x)
    }
}
