//! What a heuristic says about a state.

use super::cost::Cost;
use super::traits::SearchProblem;

/// A function from a state of problem `P` to a cost, an `Option` of one, or an [`Estimate`].
///
/// Every such closure has this trait. It is the bound to use in an
/// [algorithm of your own](crate::engine).
pub trait Heuristic<P: SearchProblem> {
    /// Calls the function.
    fn estimate(&mut self, state: &P::State) -> Estimate<P::Cost>;
}

impl<P: SearchProblem, E: IntoEstimate<P::Cost>, F: FnMut(&P::State) -> E> Heuristic<P> for F {
    #[inline(always)]
    fn estimate(&mut self, state: &P::State) -> Estimate<P::Cost> {
        self(state).into()
    }
}

/// What a heuristic may return: a cost `C`, an `Option` of one, or an [`Estimate`].
///
/// It means the same as `Into<Estimate<C>>`, and is a trait of its own so that another type gets a clear error.
#[diagnostic::on_unimplemented(
    message = "an estimate must have the problem's cost type, `{C}`: convert this `{Self}` with `as {C}`",
    label = "it must give `{C}`, `Option<{C}>` or `Estimate<{C}>`"
)]
pub trait IntoEstimate<C>: Into<Estimate<C>> {}

#[diagnostic::do_not_recommend]
impl<C, E: Into<Estimate<C>>> IntoEstimate<C> for E {}

/// The heuristic that is always zero, for a search that has no other.
pub fn blind<S, C: Cost>(_: &S) -> Estimate<C> {
    Estimate::new(C::zero())
}

/// A heuristic's view of a state: the cost still to pay, or that no goal can be reached.
///
/// A heuristic may return a plain cost, an `Option` of one (`None` is a dead end), or this type,
/// to break ties its own way.
///
/// ```
/// use search_core::{Estimate, Search, from_fn};
///
/// let count = from_fn(0_u32, |&n| [(n + 1, 1_u32), (n + 3, 1)], |&n| n == 10);
/// let report = Search::new(&count).astar(|&n| match 10_u32.checked_sub(n) {
///     Some(left) => Estimate::new(left.div_ceil(3)).tie_break(left),
///     None => Estimate::dead_end(),
/// });
/// assert_eq!(report.path().unwrap().cost(), 4);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Estimate<C> {
    pub(crate) remaining: Option<C>,
    pub(crate) tie: Option<u32>,
}

impl<C: Cost> Estimate<C> {
    /// A goal is at least `remaining` away.
    ///
    /// A negative value suggests that a move of negative cost lies ahead. So before a search that has seen
    /// one reports a bound, it runs a second search for such a move, which continues past goals. If it
    /// finds one, it stops with [`InvalidCost`](crate::StopReason::InvalidCost). If the second search
    /// reaches a limit, or is unfinished after about a million states, a path is still returned but is not
    /// proved cheapest, and a search for several paths fails. The second search stores its states, even
    /// after IDA*. To avoid all this, pass zero in place of a negative value.
    ///
    /// Infinity, or the largest integer, does not mean that there is no path: the search drops the state
    /// as an [overflow](crate::StopReason::CostOverflow). Use [`dead_end`](Self::dead_end) for that.
    pub fn new(remaining: C) -> Self {
        Some(remaining).into()
    }

    /// No goal can be reached from the state. Searches take this as proved, and drop the state.
    pub fn dead_end() -> Self {
        None.into()
    }

    /// Among states of equal priority, the smaller `key` goes first. Without a key, integer costs
    /// prefer the smaller estimate. Other costs prefer the newer state.
    pub fn tie_break(mut self, key: u32) -> Self {
        self.tie = Some(key);
        self
    }
}

impl<C: Cost> From<C> for Estimate<C> {
    fn from(remaining: C) -> Self {
        Self::new(remaining)
    }
}

impl<C: Cost> From<Option<C>> for Estimate<C> {
    fn from(remaining: Option<C>) -> Self {
        Self { remaining, tie: None }
    }
}
