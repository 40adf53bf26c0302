//! The storage of a pattern database: how many steps two or three ghosts need if they are alone.

use super::cell_graph::Node;
use super::distances::UNREACHABLE;

/// Stores steps + 1, and 0 for no way. Steps past the type are capped, which leaves a lower bound.
pub(crate) struct PatternDatabase {
    cells: usize,
    entries: Vec<u16>,
}

impl PatternDatabase {
    pub fn bytes(cells: usize, ghosts: usize) -> usize {
        cells.saturating_pow(ghosts as u32).saturating_mul(size_of::<u16>())
    }

    pub fn new(cells: usize, ghosts: usize) -> Self {
        Self { cells, entries: vec![0; cells.pow(ghosts as u32)] }
    }

    #[inline]
    pub fn set(&mut self, nodes: &[Node], steps: u32) {
        let index = self.index(nodes);
        self.entries[index] = u16::try_from(steps + 1).unwrap_or(u16::MAX);
    }

    /// The steps, or [`UNREACHABLE`].
    #[inline]
    pub fn from(&self, nodes: &[Node]) -> u32 {
        u32::from(self.entries[self.index(nodes)]).wrapping_add(UNREACHABLE)
    }

    #[inline]
    fn index(&self, nodes: &[Node]) -> usize {
        nodes.iter().fold(0, |index, &node| index * self.cells + node as usize)
    }
}
