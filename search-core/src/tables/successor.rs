//! A state that has been generated, but not yet looked up.

use std::borrow::Borrow;

use crate::prelude::*;

/// The number of a stored state. The first to be stored is 0, the next is 1, and so on.
pub type NodeId = u32;

/// `E` is what the search keeps of the edge that led here, such as the parent's id.
#[derive(Clone)]
pub(crate) struct Successor<S, E> {
    pub state: S,
    /// Its hash or its rank.
    pub key: u64,
    pub edge: E,
}

impl<S, E> Borrow<S> for Successor<S, E> {
    fn borrow(&self) -> &S {
        &self.state
    }
}

/// Above every id.
pub(super) const NO_PARENT: u32 = (1 << 31) - 1;

/// The last move of a path.
#[derive(Clone, Copy)]
pub(crate) struct Edge<C> {
    pub(super) parent: u32,
    /// The cost of the whole path as a plain sum, which for floats is only near the exact one.
    pub rough_g: C,
    pub cost: C,
}

impl<C: Cost> Edge<C> {
    /// The edge into a root.
    pub fn none() -> Self {
        Self { parent: NO_PARENT, rough_g: C::zero(), cost: C::zero() }
    }

    /// A move from `parent`, which was reached for `g`. `None` if the sum overflows.
    pub fn new(parent: u32, g: C, cost: C) -> Option<Self> {
        Some(Self { parent, rough_g: g.checked_add(cost)?, cost })
    }

    pub fn parent(self) -> Option<u32> {
        Some(self.parent).filter(|&parent| parent != NO_PARENT)
    }
}
