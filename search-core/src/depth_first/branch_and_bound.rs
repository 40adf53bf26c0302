//! Depth-first branch and bound (Zhang and Korf, 1995).
//!
//! It tries each path that repeats no state, the successor of least f first, and turns back where f
//! reaches the cost of the best path so far.

use std::borrow::Borrow;
use std::cmp::Reverse;
use std::hash::Hash;

use super::closest::ClosestPath;
use crate::engine::context::Context;
use crate::engine::evaluator::{Evaluation, Evaluator, Heuristic, NegativeEstimates};
use crate::engine::{Engine, PathSearch, Step};
use crate::problem::cost::{Cost, Ordered, smaller};
use crate::problem::direction::Forward;
use crate::problem::sum::{Sum, with_drift};
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::meter::Meter;
use crate::store::trail::Trail;

pub(crate) struct BranchAndBound<S, C> {
    /// The current path.
    trail: Trail<S>,
    stack: Stack<S, C>,
    /// The cost and the moves of the best path to a goal, which is then the closest path.
    best: Option<(Sum<C>, usize)>,
    closest: ClosestPath<S, C>,
    most_stored: usize,
}

/// The states that wait their turn. The last is next.
struct Stack<S, C> {
    nodes: Buffer<Node<S, C>>,
    evaluator: Evaluator<C>,
}

struct Node<S, C> {
    state: S,
    evaluation: Evaluation<C>,
    depth: usize,
    /// The least f of this node and all before it on the stack.
    least_f: C,
}

impl<S, C> Borrow<S> for Node<S, C> {
    fn borrow(&self) -> &S {
        &self.state
    }
}

impl<P, H> Engine<P, H> for BranchAndBound<P::State, P::Cost>
where
    P: SearchProblem,
    H: Heuristic<P::State, P::Cost>,
{
    /// The path is the best one.
    type Goal = ();

    /// A node leaves the stack last, so that a refused step can be tried again.
    #[inline]
    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        heuristic: &mut H,
    ) -> Result<Step<()>, StopReason> {
        let problem = context.domain.problem;
        let Some(&Node { ref state, evaluation, depth, least_f }) = self.stack.nodes.last() else {
            return self.finish(context);
        };
        let Evaluation { g, h, .. } = evaluation;
        context.prove(self.best.map_or(least_f, |(best, _)| smaller(best.value, least_f)));
        self.trail.truncate(problem, depth);
        self.closest.note_retreat(depth);
        // A float estimate may be a little low from rounding. Unless that is allowed for, every path
        // that ties with the best is tried, and there may be countless.
        let is_cut = self.best.is_some_and(|(best, moves)| {
            g.plus(with_drift(h, moves)).is_none_or(|f| best.meets(f.value))
        });
        if is_cut || !self.trail.push(problem, state.clone())? {
            self.stack.nodes.pop_state(problem);
        } else if context.is_goal(state) {
            self.closest.copy_goal(problem, &self.trail)?;
            (self.best, context.best_cost) = (Some((g, depth)), Some(g.value));
            self.stack.nodes.pop_state(problem);
        } else {
            if self.closest.is_beaten_by((h, g.value)) {
                self.closest.copy(problem, &self.trail, (h, g.value))?;
            }
            self.expand(context, g, heuristic)?;
        }
        self.most_stored = self.most_stored.max(self.trail.len() + self.stack.nodes.len());
        Ok(Step::Continue)
    }

    fn stored(&self) -> usize {
        self.most_stored
    }
}

impl<S: Clone + Eq + Hash, C: Cost> BranchAndBound<S, C> {
    /// Replaces the last node of the stack by its successors.
    #[inline]
    fn expand<P: SearchProblem<State = S, Cost = C>>(
        &mut self,
        context: &mut Context<'_, P>,
        g: Sum<C>,
        heuristic: &mut impl Heuristic<S, C>,
    ) -> Result<(), StopReason> {
        let (problem, depth, stack) = (context.domain.problem, self.trail.len(), &mut self.stack);
        let (came_from, len) = (self.trail.get(depth.saturating_sub(2)), stack.nodes.len());
        let last = self.trail.get(depth - 1);
        let listed = context.expand::<Forward>(last, |_, state, cost| match g.plus(cost) {
            _ if state == *came_from => Ok(()),
            Some(g) => stack.push(problem, state, (g, depth), self.best, heuristic),
            None => stack.evaluator.note_overflow(false),
        });
        listed.inspect_err(|_| stack.nodes.truncate_states(problem, len))?;
        // Reversing puts the node on top, to be popped, and its first successor next.
        stack.nodes[len - 1..].reverse();
        stack.nodes.pop_state(problem);
        stack.sort_from(len - 1);
        Ok(())
    }

    #[cold]
    fn finish<P: SearchProblem<Cost = C>>(
        &self,
        context: &mut Context<'_, P>,
    ) -> Result<Step<()>, StopReason> {
        if let Some((best, _)) = self.best {
            context.prove(best.value);
            return Ok(Step::Goal(()));
        }
        self.stack.evaluator.end(context)
    }
}

impl<S: Clone, C: Cost> Stack<S, C> {
    /// Adds `state` if its f is below the `best` cost.
    #[inline]
    fn push<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        state: S,
        (g, depth): (Sum<C>, usize),
        best: Option<(Sum<C>, usize)>,
        heuristic: &mut impl Heuristic<S, C>,
    ) -> Result<(), StopReason> {
        let evaluation = self.evaluator.evaluate(g, heuristic(&state))?;
        let Some(evaluation) = evaluation.filter(|it| best.is_none_or(|(best, _)| it.f < best))
        else {
            return Ok(());
        };
        let state = self.nodes.shrunk(state);
        self.nodes
            .push_state(problem, Node { state, evaluation, depth, least_f: evaluation.f.value })
    }

    /// Puts the best of the nodes from `first` on last. Those that tie keep their order.
    #[inline]
    fn sort_from(&mut self, first: usize) {
        let (older, newer) = self.nodes.split_at_mut(first);
        newer.sort_by_key(|it| Reverse((Ordered(it.evaluation.f.value), it.evaluation.tie)));
        if let Some(older) = older.last() {
            newer.iter_mut().for_each(|it| it.least_f = smaller(it.least_f, older.least_f));
        }
    }
}

impl<P, H> PathSearch<P, H> for BranchAndBound<P::State, P::Cost>
where
    P: SearchProblem,
    H: Heuristic<P::State, P::Cost>,
{
    fn new(meter: &Meter) -> Self {
        let stack = Stack { nodes: Buffer::new(meter), evaluator: Evaluator::new(None) };
        let (trail, closest) = (Trail::new(meter), ClosestPath::new(meter));
        Self { trail, stack, best: None, closest, most_stored: 0 }
    }

    fn start(&mut self, context: &mut Context<'_, P>, heuristic: &mut H) -> Result<(), StopReason> {
        let (problem, stack) = (context.domain.problem, &mut self.stack);
        self.trail.clear();
        self.closest.clear();
        stack.nodes.clear();
        (stack.evaluator, self.best, self.most_stored) =
            (Evaluator::new(context.max_cost), None, 0);
        let mut starts = context.starts();
        starts.try_for_each(|it| stack.push(problem, it, (Sum::zero(), 0), None, heuristic))?;
        stack.nodes.reverse();
        stack.sort_from(0);
        Ok(())
    }

    fn path(&self, context: &Context<'_, P>, (): ()) -> Result<Vec<P::State>, StopReason> {
        context.copy_states(&self.closest.states)
    }

    fn negative_estimates<'g>(
        &self,
        heuristic: &'g mut H,
    ) -> Option<NegativeEstimates<'g, P::State, P::Cost>> {
        self.stack.evaluator.negative_estimates(heuristic)
    }

    fn closest(&self, context: &Context<'_, P>) -> Option<Vec<P::State>> {
        self.closest.to_vec(context)
    }
}
