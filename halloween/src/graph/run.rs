//! A set of nodes with nearby numbers, as a bit mask.

/// As in the graph.
type Node = u32;

/// Bit n of the mask stands for node `first + n`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub first: Node,
    pub mask: u32,
}

impl Run {
    /// The `nodes` must be in rising order. `None` if they lie too far apart.
    pub fn of(nodes: &[Node]) -> Option<Self> {
        let first = *nodes.first()?;
        let mask = nodes.iter().map(|node| 1_u32.checked_shl(node - first)).sum::<Option<u32>>()?;
        Some(Self { first, mask })
    }

    #[inline(always)]
    pub fn nodes(self) -> impl Iterator<Item = Node> {
        let mut rest = self.mask;
        std::iter::from_fn(move || {
            let node = (rest != 0).then(|| self.first + rest.trailing_zeros())?;
            rest &= rest - 1;
            Some(node)
        })
    }

    /// The bit of `node`, or 0 if it is out of range.
    #[inline(always)]
    pub fn bit(self, node: Node) -> u32 {
        1_u32.unbounded_shl(node.wrapping_sub(self.first))
    }

    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        let shift = (other.first + u32::BITS).wrapping_sub(self.first);
        (u64::from(self.mask) << u32::BITS).unbounded_shr(shift) as u32 & other.mask != 0
    }
}
