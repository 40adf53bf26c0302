//! What runs every algorithm.
//!
//! An algorithm is an [`Engine`]: a value that takes one [`Step`] at a time. It reaches the problem
//! through a [`Context`], which lists and counts moves. The [`driver`] calls the steps, and between
//! them applies the [`limits`].

pub(crate) mod budget;
mod clock;
pub(crate) mod context;
pub(crate) mod deadline;
pub(crate) mod driver;
pub(crate) mod evaluator;
pub(crate) mod limits;
#[cfg(feature = "parallel")]
pub(crate) mod threads;

use self::context::Context;
use self::evaluator::NegativeEstimates;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::meter::Meter;

/// The states from a start to a goal, `None` for a proof that there are none, or why neither.
pub(crate) type Finding<S> = Result<Option<Vec<S>>, StopReason>;

pub(crate) enum Step<Goal> {
    Continue,
    Goal(Goal),
    /// Nothing is left to search, and nothing was dropped that might have led to a goal.
    Exhausted,
}

/// A search in progress. It owns its tables and borrows nothing, so it can wait in a `Workspace`.
///
/// What it needs to borrow, such as a heuristic, is its guide `G`, which each step is handed.
pub(crate) trait Engine<P: SearchProblem, G> {
    /// Where in its tables a goal is.
    type Goal;

    /// Does a little work: one expansion, or a batch of them.
    ///
    /// The context may refuse any expansion, and a container may refuse to grow. The step must then
    /// pass on the error and leave its state unexpanded, so that the next step tries it again.
    /// An engine that is never kept in a workspace need not survive a refusal of memory.
    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        guide: &mut G,
    ) -> Result<Step<Self::Goal>, StopReason>;

    /// How many states it has recorded.
    fn stored(&self) -> usize;
}

/// An engine that looks for one path. The builder makes a report of what it finds.
pub(crate) trait PathSearch<P: SearchProblem, G>: Engine<P, G> {
    fn new(meter: &Meter) -> Self;

    /// Begins at the context's starts, in the memory of any earlier search.
    fn start(&mut self, context: &mut Context<'_, P>, guide: &mut G) -> Result<(), StopReason>;

    /// The states from a start to `goal`.
    fn path(&self, context: &Context<'_, P>, goal: Self::Goal)
    -> Result<Vec<P::State>, StopReason>;

    /// The states of [`Stop::closest`](crate::Stop::closest).
    fn closest(&self, _: &Context<'_, P>) -> Option<Vec<P::State>> {
        None
    }

    /// What its evaluator has seen of negative estimates. A search with a heuristic must pass that on.
    fn negative_estimates<'g>(
        &self,
        _: &'g mut G,
    ) -> Option<NegativeEstimates<'g, P::State, P::Cost>> {
        None
    }

    /// Proves a lower bound that would take too long to keep up at every step.
    fn prove_bound(&mut self, _: &mut Context<'_, P>, _is_paused: bool) {}

    /// Called when a search in a workspace is over, to do any clearing that needs this problem.
    fn clear_marks(&mut self, _: &Context<'_, P>) {}
}
