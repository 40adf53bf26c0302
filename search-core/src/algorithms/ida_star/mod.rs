//! Iterative-deepening A* (Korf, 1985): a depth-first [`iteration`] under each of some rising
//! [`thresholds`] on f.
//!
//! A threshold may be above the proved bound. A goal then need not be the cheapest, and the iteration
//! goes on as branch and bound.

mod iteration;
#[cfg(feature = "parallel")]
pub(super) mod parallel;
mod thresholds;

use self::iteration::{Iteration, Pause};
use self::thresholds::Thresholds;
use crate::engine::*;
use crate::prelude::*;

/// How many states are expanded between two looks at the iteration's budget.
const EXPANSIONS_A_STEP: usize = 512;

algorithm! {
    struct IdaStar<H> for ida_star;
    fn new<S, E>(heuristic: H) where H: FnMut(&S) -> E
}

pub struct Deepening<P: SearchProblem> {
    iteration: Iteration<P>,
    thresholds: Thresholds<P::Cost>,
    /// The threshold of an iteration that is yet to begin. One that was refused memory begins again.
    next_threshold: Option<P::Cost>,
}

impl<P: SearchProblem, H: Heuristic<P>> Algorithm<P> for IdaStar<H> {
    type Tables = Deepening<P>;
    type Output = ReportOf<P>;
    const CAN_RETRY_STEP: bool = true;

    fn supports(setting: Setting) -> bool {
        setting != Setting::PruneDominated
    }

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        Ok(Deepening::new(context, 1))
    }

    fn step(&mut self, search: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        search.step(context, &mut self.heuristic, Iteration::advance)
    }

    fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
        ending.report_closest(&mut self.heuristic, |it, context| {
            it.iteration.stack.closest.to_vec(context)
        })
    }
}

impl<P: SearchProblem> Deepening<P> {
    fn new(context: &Context<P>, threads: usize) -> Self {
        let iteration = Iteration::new(context, threads);
        Self { iteration, thresholds: Thresholds::new(), next_threshold: Some(P::Cost::zero()) }
    }

    /// `advance` expands so many states of the iteration, or more if threads help.
    fn step<H: Heuristic<P>>(
        &mut self,
        context: &mut Context<P>,
        heuristic: &mut H,
        advance: impl FnOnce(&mut Iteration<P>, &mut Context<P>, &mut H, usize) -> Result<Pause>,
    ) -> Result<Step<P>> {
        let threshold = self.next_threshold.take();
        let begun = threshold.map_or(Ok(()), |it| self.iteration.begin(context, it, heuristic));
        // A step ends at the budget, so that the work done does not depend on when the clock is read.
        let count = self.thresholds.budget_left(context.expanded()).min(EXPANSIONS_A_STEP as u64);
        let step = begun
            .and_then(|()| advance(&mut self.iteration, context, heuristic, count as usize))
            .and_then(|pause| self.decide(context, pause));
        if let Err(StopReason::MemoryLimit) = step {
            self.next_threshold = Some(self.iteration.threshold);
        }
        *context.stored() = self.iteration.stack.most_stored as u64;
        step
    }

    fn decide(&mut self, context: &mut Context<P>, pause: Pause) -> Result<Step<P>> {
        let (problem, expanded) = (context.problem(), context.expanded());
        let Iteration { stack, least_beyond, .. } = &mut self.iteration;
        match (pause, stack.best, *least_beyond) {
            (Pause::AtGoal, ..) => {
                let goal = stack.waiting.pop(problem).expect("the iteration is at a goal");
                stack.step_onto(problem, goal.state, goal.depth)?;
                if goal.g.meets(context.lower_bound()) {
                    context.prove(goal.g.value);
                    return Ok(Step::Found(stack.path.states_from(0).cloned().collect()));
                }
                stack.keep_as_best(context, goal.g)?;
            }
            (Pause::Unfinished, ..) if self.thresholds.budget_left(expanded) == 0 => {
                self.next_threshold = Some(self.thresholds.after_giving_up(expanded));
            }
            (Pause::Unfinished, ..) => {}
            (Pause::Finished, Some((cost, _)), bound) if bound.is_none_or(|it| cost.meets(it)) => {
                context.prove(cost.value);
                return context.copy_states(&stack.closest.states).map(Step::Found);
            }
            (Pause::Finished, _, Some(bound)) => {
                context.prove(bound);
                let max_cost = context.settings.max_cost;
                self.next_threshold =
                    Some(self.thresholds.after_finishing(expanded, bound, max_cost));
            }
            // No path repeats a state, so in a finite space they run out.
            (Pause::Finished, _, None) => {
                context.prove_least_dropped();
                return Ok(Step::Exhausted);
            }
        }
        Ok(Step::Continue)
    }
}
