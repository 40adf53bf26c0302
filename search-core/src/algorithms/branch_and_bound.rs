//! Depth-first branch and bound (Zhang and Korf, 1995).
//!
//! It tries each path that repeats no state, the successor of least f first, and turns back where f
//! reaches the cost of the best path so far.

use std::borrow::Borrow;
use std::cmp::Reverse;

use crate::engine::*;
use crate::prelude::*;
use crate::store::{Branch, Stack};

algorithm! {
    struct BranchAndBound<H> for branch_and_bound;
    fn new<S, E>(heuristic: H) where H: FnMut(&S) -> E
}

pub struct Branching<P: SearchProblem> {
    stack: Stack<P>,
    /// The successors of one state, to be sorted.
    children: Buffer<Sibling<P::State, P::Cost>>,
    /// False at first, and after a step was refused memory. The search then goes through the tree from
    /// its starts, with the best path that it has.
    is_under_way: bool,
    /// The count of expansions at which the lower bound is next worked out.
    next_bound_at: u64,
}

struct Sibling<S, C>(S, Evaluation<C>);

impl<S, C> Borrow<S> for Sibling<S, C> {
    fn borrow(&self) -> &S {
        &self.0
    }
}

impl<P: SearchProblem, H: Heuristic<P>> Algorithm<P> for BranchAndBound<H> {
    type Tables = Branching<P>;
    type Output = ReportOf<P>;
    const CAN_RETRY_STEP: bool = true;

    fn supports(_: Setting) -> bool {
        true
    }

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        let (stack, children) = (Stack::new(context, 1), context.buffer());
        Ok(Branching { stack, children, is_under_way: false, next_bound_at: 0 })
    }

    fn step(&mut self, search: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        let step = search.step(context, &mut self.heuristic);
        search.is_under_way = !matches!(step, Err(StopReason::MemoryLimit));
        *context.stored() = search.stack.most_stored as u64;
        step
    }

    fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
        // The stack is whole only if the search was stopped between two expansions.
        if let (Some(search @ Branching { is_under_way: true, .. }), Err(reason)) =
            (&ending.tables, &ending.finding)
            && reason.is_pause()
            && ending.paused_after.is_none()
        {
            search.prove_bound(ending.context);
        }
        ending.report_closest(&mut self.heuristic, |search, context| {
            search.stack.closest.to_vec(context)
        })
    }
}

impl<P: SearchProblem> Branching<P> {
    fn step(
        &mut self,
        context: &mut Context<P>,
        heuristic: &mut impl Heuristic<P>,
    ) -> Result<Step<P>> {
        let problem = context.problem();
        if !self.is_under_way {
            self.stack.begin_pass(self.stack.pass + 1);
            self.children.clear();
            for start in context.starts() {
                let estimate = heuristic.estimate(&start);
                if let Some(costs) = context.evaluate(Some(Sum::zero()), estimate)? {
                    self.children.push_state(problem, Sibling(start, costs))?;
                }
            }
            self.push_children(problem, 0)?;
        }
        // A pass over the stack is paid for by as many expansions.
        if context.expanded() >= self.next_bound_at {
            self.prove_bound(context);
            self.next_bound_at = context.expanded() + 4 * self.stack.waiting.len() as u64;
        }
        let Some(branch) = self.stack.waiting.pop(problem) else {
            let Some((best, _)) = self.stack.best else {
                context.prove_least_dropped();
                return Ok(Step::Exhausted);
            };
            context.prove(best.value);
            return context.copy_states(&self.stack.closest.states).map(Step::Found);
        };
        let (stack, g, depth) = (&mut self.stack, branch.g, branch.depth);
        if stack.is_beaten(&branch) {
            return Ok(Step::Continue);
        } else if problem.is_goal(&branch.state) {
            stack.step_onto(problem, branch.state, depth)?;
            return stack.keep_as_best(context, g).map(|()| Step::Continue);
        } else if let Err(reason) = context.monitor.allow(1) {
            return stack.put_back(problem, branch).and(Err(reason));
        }
        if !stack.is_repeat(problem, &branch)
            && !stack.is_dominated(context, &branch)?
            && stack.enter(problem, branch)?
        {
            let (best, children) = (stack.best, &mut self.children);
            stack.expand::<false>(context, g, heuristic, |_, state, costs| {
                let may_be_better = best.is_none_or(|(best, _)| costs.f < best);
                children.push_state_if(may_be_better, problem, Sibling(state, costs))
            })?;
            self.push_children(problem, depth + 1)?;
        }
        Ok(Step::Continue)
    }

    /// Moves the children to the stack, with the best on top. Of those that tie, the first listed is.
    fn push_children(&mut self, problem: &P, depth: usize) -> Result<()> {
        self.children.reverse();
        self.children.sort_by_key(|Sibling(_, costs)| Reverse((Ordered(costs.f.value), costs.tie)));
        self.children.drain_with(|mut children| {
            children.try_for_each(|Sibling(state, Evaluation { g, h, .. })| {
                self.stack.waiting.push(problem, Branch { state, g, h, depth })
            })
        })
    }

    /// A path that is cheaper than the best must go through a waiting branch.
    fn prove_bound(&self, context: &mut Context<P>) {
        if let Some(least) = self.stack.waiting.totals().flatten().min() {
            context.prove(self.stack.best.map_or(least, |(best, _)| best.min(least)).value);
        }
    }
}
