//! A state that has been generated, but not yet looked up.

use std::borrow::Borrow;

/// `E` is what the search keeps of the edge that led here, such as the parent's id.
#[derive(Clone)]
pub(crate) struct Successor<S, E> {
    pub state: S,
    /// Its hash or its rank.
    pub key: u64,
    pub edge: E,
}

impl<S, E> Borrow<S> for Successor<S, E> {
    #[inline]
    fn borrow(&self) -> &S {
        &self.state
    }
}
