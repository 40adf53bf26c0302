//! Iterative-deepening A* (Korf, 1985): depth-first searches under a rising threshold on f.

use std::borrow::Borrow;
use std::hash::Hash;

use super::closest::ClosestPath;
use crate::engine::context::Context;
use crate::engine::evaluator::{Evaluation, Evaluator, Heuristic};
use crate::engine::{Engine, PathSearch, Step};
use crate::problem::cost::{Cost, lower};
use crate::problem::direction::Forward;
use crate::problem::sum::{Rounding, Sum, rounds, with_drift};
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::meter::Meter;
use crate::store::trail::Trail;

pub(crate) struct IdaStar<S, C> {
    starts: Vec<S>,
    /// The current path.
    trail: Trail<S>,
    /// The cost of that path, while its last state is yet to be expanded.
    unexpanded: Option<Sum<C>>,
    frontier: Frontier<S, C>,
    /// The cost and depth of a goal that is within the threshold only by the error bound of float costs.
    near_goal: Option<(Sum<C>, usize)>,
    closest: ClosestPath<S, C>,
    most_stored: usize,
}

/// The states that wait their turn, and the test that they have passed.
struct Frontier<S, C> {
    nodes: Buffer<Node<S, C>>,
    /// The rest of each node's g. Empty unless costs are floats.
    roundings: Buffer<Rounding>,
    evaluator: Evaluator<C>,
    threshold: C,
    /// The least f above the threshold.
    next_threshold: Option<C>,
}

struct Node<S, C> {
    state: S,
    g: C,
    h: C,
    depth: usize,
}

impl<S, C> Borrow<S> for Node<S, C> {
    #[inline]
    fn borrow(&self) -> &S {
        &self.state
    }
}

impl<P, H> Engine<P, H> for IdaStar<P::State, P::Cost>
where
    P: SearchProblem,
    H: Heuristic<P::State, P::Cost>,
{
    /// The goal is the last state of the trail.
    type Goal = ();

    #[inline(always)]
    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        heuristic: &mut H,
    ) -> Result<Step<()>, StopReason> {
        let problem = context.domain.problem;
        if let Some(g) = self.unexpanded {
            self.expand(context, g, heuristic)?;
            self.unexpanded = None;
        }
        let Some((Node { state, h, depth, .. }, g)) = self.frontier.pop(problem) else {
            return self.deepen(context, heuristic);
        };
        // The paths that tie with that goal may be countless, so try only the cheaper ones.
        if rounds::<P::Cost>()
            && let Some((goal, moves)) = self.near_goal
            && g.plus(with_drift(h, moves)).is_some_and(|f| goal.meets(f.value))
        {
            return Ok(Step::Continue);
        }
        self.trail.truncate(problem, depth);
        self.closest.note_retreat(depth);
        if !self.trail.push(problem, state)? {
            return Ok(Step::Continue);
        }
        self.most_stored = self.most_stored.max(depth + 1 + self.frontier.nodes.len());
        if context.is_goal(self.trail.get(depth)) {
            if !rounds::<P::Cost>() {
                return Ok(Step::Goal(()));
            } else if g.meets(self.frontier.threshold) {
                context.prove(g.value);
                return Ok(Step::Goal(()));
            }
            self.near_goal = Some((g, depth));
            lower(&mut self.frontier.next_threshold, g.value);
            return Ok(Step::Continue);
        }
        if self.closest.is_beaten_by(h) {
            self.closest.copy(problem, &self.trail, h)?;
        }
        self.unexpanded = Some(g);
        Ok(Step::Continue)
    }

    fn stored(&self) -> usize {
        self.most_stored
    }
}

impl<S: Clone + Eq + Hash, C: Cost> IdaStar<S, C> {
    #[inline(always)]
    fn expand<P: SearchProblem<State = S, Cost = C>>(
        &mut self,
        context: &mut Context<'_, P>,
        g: Sum<C>,
        heuristic: &mut impl Heuristic<S, C>,
    ) -> Result<(), StopReason> {
        let (problem, depth) = (context.domain.problem, self.trail.len());
        let came_from = self.trail.get(depth.saturating_sub(2));
        context.expand_or_discard::<Forward>(
            self.trail.get(depth - 1),
            #[inline(always)]
            |_, state, cost| match g.plus(cost) {
                _ if state == *came_from => Ok(()),
                Some(g) => self.frontier.push(problem, state, g, depth, heuristic),
                None => self.frontier.evaluator.note_overflow(false),
            },
        )
    }

    /// Begins the next iteration. No path repeats a state, so in a finite space they run out.
    #[cold]
    fn deepen<P: SearchProblem<State = S, Cost = C>>(
        &mut self,
        context: &mut Context<'_, P>,
        heuristic: &mut impl Heuristic<S, C>,
    ) -> Result<Step<()>, StopReason> {
        let frontier = &mut self.frontier;
        let Some(threshold) = frontier.next_threshold.take() else {
            return frontier.evaluator.end(context);
        };
        (frontier.threshold, self.near_goal) = (threshold, None);
        context.prove(threshold);
        for state in self.starts.iter().rev().cloned() {
            frontier.push(context.domain.problem, state, Sum::zero(), 0, heuristic)?;
        }
        Ok(Step::Continue)
    }
}

impl<S, C: Cost> Frontier<S, C> {
    /// Adds `state` if it is within the threshold.
    #[inline(always)]
    fn push<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        state: S,
        g: Sum<C>,
        depth: usize,
        heuristic: &mut impl Heuristic<S, C>,
    ) -> Result<(), StopReason> {
        let Some(Evaluation { h, f, .. }) = self.evaluator.evaluate(g, heuristic(&state))? else {
            return Ok(());
        };
        if f.exceeds(self.threshold) {
            lower(&mut self.next_threshold, f.value);
            return Ok(());
        }
        if rounds::<C>() {
            self.roundings.push(g.rounding)?;
        }
        self.nodes.push_state(problem, Node { state, g: g.value, h, depth })
    }

    #[inline]
    fn pop<P: SearchProblem<State = S>>(&mut self, problem: &P) -> Option<(Node<S, C>, Sum<C>)> {
        let rounding = if rounds::<C>() { self.roundings.pop()? } else { Rounding::default() };
        let node = self.nodes.pop_state(problem)?;
        let g = Sum { value: node.g, rounding };
        Some((node, g))
    }
}

impl<P, H> PathSearch<P, H> for IdaStar<P::State, P::Cost>
where
    P: SearchProblem,
    H: Heuristic<P::State, P::Cost>,
{
    fn new(meter: &Meter) -> Self {
        let frontier = Frontier {
            nodes: Buffer::new(meter),
            roundings: Buffer::new(meter),
            evaluator: Evaluator::new(None),
            threshold: P::Cost::zero(),
            next_threshold: Some(P::Cost::zero()),
        };
        Self {
            starts: Vec::new(),
            trail: Trail::new(meter),
            unexpanded: None,
            frontier,
            near_goal: None,
            closest: ClosestPath::new(meter),
            most_stored: 0,
        }
    }

    fn start(&mut self, context: &mut Context<'_, P>, _: &mut H) -> Result<(), StopReason> {
        debug_assert_eq!(self.most_stored, 0, "IDA* is kept in no workspace");
        self.starts = context.starts().collect();
        self.frontier.evaluator = Evaluator::new(context.max_cost);
        Ok(())
    }

    fn path(&self, _: &Context<'_, P>, (): ()) -> Result<Vec<P::State>, StopReason> {
        Ok(self.trail.states_from(0).cloned().collect())
    }

    fn closest(&self, context: &Context<'_, P>) -> Option<Vec<P::State>> {
        self.closest.to_vec(context)
    }
}
