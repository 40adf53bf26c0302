//! The nodes of a few ghosts, packed into one word.

use super::cell_graph::{CellGraph, Node};
use super::rules::MAX_PACKED_GHOSTS;

/// Where all the ghosts of a [`Puzzle`](crate::Puzzle) stand. [`Puzzle::cells`](crate::Puzzle::cells)
/// reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placement(pub(crate) u64);

/// A placement has a field of `bits` for each ghost, with the first ghost's lowest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packing {
    pub ghosts: usize,
    bits: u32,
    /// 2 to the power of `bits`. Multiplying by it is faster than a shift by a variable.
    radix: u64,
}

impl Packing {
    /// `None` if so many ghosts do not fit.
    pub fn new(graph: &CellGraph, ghosts: usize) -> Option<Self> {
        let bits = graph.len().next_power_of_two().ilog2();
        (ghosts <= MAX_PACKED_GHOSTS && ghosts as u32 * bits <= u64::BITS).then_some(Self {
            ghosts,
            bits,
            radix: 1 << bits,
        })
    }

    /// A number above that of every placement, or else `usize::MAX`.
    pub fn count(self) -> usize {
        1_usize.checked_shl(self.ghosts as u32 * self.bits).unwrap_or(usize::MAX)
    }

    #[inline]
    pub fn pack(self, nodes: impl DoubleEndedIterator<Item = Node>) -> Placement {
        Placement(nodes.rfold(0, |packed, node| packed * self.radix + u64::from(node)))
    }

    #[inline]
    pub fn nodes(self, mut placement: Placement) -> impl ExactSizeIterator<Item = Node> {
        (0..self.ghosts).map(move |_| self.take_node(&mut placement))
    }

    /// The nodes, and zeros after them.
    #[inline]
    pub fn unpack(self, mut placement: Placement) -> [Node; MAX_PACKED_GHOSTS] {
        std::array::from_fn(|_| self.take_node(&mut placement))
    }

    #[inline]
    fn take_node(self, Placement(rest): &mut Placement) -> Node {
        let node = *rest & (self.radix - 1);
        *rest >>= self.bits;
        node as Node
    }

    /// Each ghost's nodes along a path.
    pub fn routes(self, path: &[Placement]) -> Vec<Vec<Node>> {
        let route = |ghost| path.iter().map(|&placement| self.unpack(placement)[ghost]).collect();
        (0..self.ghosts).map(route).collect()
    }
}
