//! The ghost on each node, if any.

use crate::graph::cell_graph::Node;

pub(super) struct Occupants(Vec<u16>);

impl Occupants {
    pub fn none(cells: usize) -> Self {
        Self(vec![0; cells])
    }

    #[inline]
    pub fn of(&self, node: Node) -> Option<usize> {
        usize::from(self.0[node as usize]).checked_sub(1)
    }

    #[inline]
    pub fn set(&mut self, node: Node, ghost: Option<usize>) {
        self.0[node as usize] = ghost.map_or(0, |ghost| ghost as u16 + 1);
    }
}
