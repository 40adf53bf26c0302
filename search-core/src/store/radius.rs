//! The lower bound that a search by layers proves.

use crate::prelude::*;

/// The sum of the cheapest move out of each finished layer. Every path that leaves those layers costs
/// at least this much.
pub(crate) struct Radius<C> {
    pub sum: Sum<C>,
    /// The cheapest move out of the current layer so far.
    pub cheapest_move: Option<C>,
}

impl<C: Cost> Radius<C> {
    pub fn new() -> Self {
        Self { sum: Sum::zero(), cheapest_move: None }
    }

    pub fn note_move(&mut self, cost: Option<C>) {
        cost.inspect(|&cost| lower(&mut self.cheapest_move, cost));
    }

    pub fn finish_layer(&mut self) {
        // If the sum overflows, the old one is still a lower bound.
        self.sum = self.cheapest_move.take().and_then(|it| self.sum.plus(it)).unwrap_or(self.sum);
    }
}
