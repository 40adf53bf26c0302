//! The order of the open list, and the hooks by which other searches build on A*.

use crate::engine::evaluator::Evaluation;
use crate::problem::sum::Sum;
use crate::report::stop_reason::StopReason;
use crate::store::search_space::SearchSpace;
use crate::store::successor::Edge;

/// By default, the least f goes first.
pub(super) trait Order<S, C> {
    /// Whether the least priority in the open list is a lower bound on the cost of a path.
    const IS_LOWER_BOUND: bool = false;
    /// Whether [`on_edge`](Self::on_edge) must see every edge. If not, useless ones are skipped.
    const SEES_ALL_EDGES: bool = false;

    /// Whether a first or cheaper path to `state` is worth an estimate. If not, nothing is lost.
    #[inline]
    fn admits(
        &mut self,
        _: &SearchSpace<S, C>,
        _state: &S,
        _g: Sum<C>,
    ) -> Result<bool, StopReason> {
        Ok(true)
    }

    /// The priority and the tie key of a path to node `id`, or `None` to drop that path.
    #[inline]
    fn priority(
        &mut self,
        _id: u32,
        _state: &S,
        it: Evaluation<C>,
    ) -> Result<Option<(C, u32)>, StopReason> {
        Ok(Some((it.f.value, it.tie)))
    }

    /// Whether a known node goes into the open list again when it gets a cheaper path.
    #[inline]
    fn requeues(&mut self, _id: u32, _is_closed: bool) -> Result<bool, StopReason> {
        Ok(true)
    }

    /// Told of each edge that ends at a node, old or new.
    #[inline]
    fn on_edge(&mut self, _: Edge<C>, _id: u32) {}

    /// Told of each path that is recorded.
    #[inline]
    fn on_record(
        &mut self,
        _: &mut SearchSpace<S, C>,
        _id: u32,
        _key: u64,
    ) -> Result<(), StopReason> {
        Ok(())
    }
}

/// A*'s order: the least f first.
pub(super) struct LeastF;

impl<S, C> Order<S, C> for LeastF {
    const IS_LOWER_BOUND: bool = true;
}
