//! A depth-first search of the paths whose f stays within a threshold.

use std::borrow::Borrow;
use std::hash::Hash;

use crate::depth_first::closest::ClosestPath;
use crate::engine::context::{Context, POLL};
use crate::engine::evaluator::{Evaluation, Evaluator, Heuristic};
use crate::problem::cost::{Cost, lower};
use crate::problem::direction::Forward;
use crate::problem::sum::{Sum, with_drift};
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::meter::Meter;
use crate::store::roundings::Roundings;
use crate::store::trail::Trail;
use crate::store::transpositions::Transpositions;

pub(crate) struct Dive<S, C> {
    /// The current path.
    pub(super) trail: Trail<S>,
    pub(super) stack: Stack<S, C>,
    pub(super) table: Transpositions<S, C>,
    pub(super) iteration: u64,
    /// The cost and the moves of the best path to a goal, which is then the closest path.
    pub(super) best: Option<(Sum<C>, usize)>,
    pub(super) closest: ClosestPath<S, C>,
    pub(super) most_stored: usize,
}

/// The states that wait their turn, and the test that they have passed. The last is next.
pub(super) struct Stack<S, C> {
    nodes: Buffer<Node<S, C>>,
    /// The rest of each node's g.
    roundings: Roundings<C>,
    pub evaluator: Evaluator<C>,
    pub threshold: C,
    /// The least f above the threshold.
    pub least_beyond: Option<C>,
}

pub(super) struct Node<S, C> {
    state: S,
    g: C,
    h: C,
    pub depth: usize,
}

impl<S, C> Borrow<S> for Node<S, C> {
    #[inline]
    fn borrow(&self) -> &S {
        &self.state
    }
}

pub(crate) enum Pause {
    /// The next node is a goal, and is cheaper than the best.
    AtGoal,
    Unfinished,
    Finished,
}

impl<S: Clone + Eq + Hash, C: Cost> Dive<S, C> {
    pub(super) fn new(meter: &Meter) -> Self {
        let stack = Stack {
            nodes: Buffer::new(meter),
            roundings: Roundings::new(meter),
            evaluator: Evaluator::new(None),
            threshold: C::zero(),
            least_beyond: None,
        };
        let (trail, closest) = (Trail::new(meter), ClosestPath::new(meter));
        let table = Transpositions::new(0, meter);
        Self { trail, stack, table, iteration: 0, best: None, closest, most_stored: 0 }
    }

    /// Empties the stack.
    pub(super) fn begin(&mut self, threshold: C, iteration: u64) {
        self.stack.nodes.clear();
        self.stack.roundings.truncate(0);
        (self.stack.threshold, self.stack.least_beyond, self.iteration) =
            (threshold, None, iteration);
    }

    /// Expands up to `count` nodes.
    #[inline]
    pub(super) fn run<P: SearchProblem<State = S, Cost = C>>(
        &mut self,
        context: &mut Context<'_, P>,
        heuristic: &mut impl Heuristic<S, C>,
        count: usize,
    ) -> Result<Pause, StopReason> {
        let mut slice = context.slice(count);
        // Most searches need none of the tests that this leaves out of the loop.
        let paused =
            match self.best.is_none() && !self.table.is_in_use() && context.max_cost.is_none() {
                true => self.run_slice::<P, true>(&mut slice, heuristic),
                false => self.run_slice::<P, false>(&mut slice, heuristic),
            };
        context.add_work(slice.work());
        match paused {
            Err(POLL) if slice.work().expanded > 0 => Ok(Pause::Unfinished),
            _ => paused,
        }
    }

    #[inline(never)]
    fn run_slice<P: SearchProblem<State = S, Cost = C>, const IS_PLAIN: bool>(
        &mut self,
        context: &mut Context<'_, P>,
        heuristic: &mut impl Heuristic<S, C>,
    ) -> Result<Pause, StopReason> {
        let problem = context.domain.problem;
        while let Some((node, g)) = self.stack.pop(problem) {
            // A float estimate may be a little low from rounding. Unless that is allowed for, every
            // path that ties with the best is tried, and there may be countless.
            if !IS_PLAIN
                && let Some((best, moves)) = self.best
                && g.plus(with_drift(node.h, moves)).is_none_or(|f| best.meets(f.value))
            {
                continue;
            }
            let is_goal = problem.is_goal(&node.state);
            if is_goal || context.batch_size(1).is_err() {
                return self.pause_at(problem, (node, g), is_goal);
            }
            let Node { state, h, depth, .. } = node;
            if !IS_PLAIN
                && self.table.is_in_use()
                && !self.table.visit(problem, &state, g, self.iteration)
            {
                continue;
            }
            if self.step_onto(problem, state, depth)? {
                if self.closest.is_beaten_by((h, g.value)) {
                    self.closest.copy(problem, &self.trail, (h, g.value))?;
                }
                self.expand::<P, IS_PLAIN>(context, (g, depth), heuristic)?;
            }
        }
        Ok(Pause::Finished)
    }

    /// Puts back a node that is a goal, or that may not be expanded now.
    #[inline(never)]
    fn pause_at<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        (node, g): (Node<S, C>, Sum<C>),
        is_goal: bool,
    ) -> Result<Pause, StopReason> {
        // The search may be about to stop, and this is as far as it has got.
        if !is_goal
            && self.closest.is_beaten_by((node.h, node.g))
            && self.step_onto(problem, node.state.clone(), node.depth)?
        {
            self.closest.copy(problem, &self.trail, (node.h, node.g))?;
        }
        self.stack.push(problem, (node, g))?;
        if is_goal { Ok(Pause::AtGoal) } else { Err(POLL) }
    }

    /// After [`Pause::AtGoal`]. Returns the cost of the path.
    pub(super) fn step_onto_goal<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
    ) -> Result<Sum<C>, StopReason> {
        let (goal, g) = self.stack.pop(problem).expect("the dive is at a goal");
        self.step_onto(problem, goal.state, goal.depth).map(|_| g)
    }

    /// False if `state` is on the path already.
    #[inline(always)]
    pub(super) fn step_onto<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        state: S,
        depth: usize,
    ) -> Result<bool, StopReason> {
        self.trail.truncate(problem, depth);
        self.closest.note_retreat(depth);
        self.most_stored = self.most_stored.max(depth + 1 + self.stack.nodes.len());
        self.trail.push(problem, state)
    }

    #[inline(always)]
    fn expand<P: SearchProblem<State = S, Cost = C>, const IS_PLAIN: bool>(
        &mut self,
        context: &mut Context<'_, P>,
        (g, depth): (Sum<C>, usize),
        heuristic: &mut impl Heuristic<S, C>,
    ) -> Result<(), StopReason> {
        let problem = context.domain.problem;
        let came_from = self.trail.get(depth.saturating_sub(1));
        context.expand_or_discard::<Forward>(
            self.trail.get(depth),
            #[inline(always)]
            |_, state, cost| {
                if state == *came_from {
                    return Ok(());
                }
                match g.plus(cost) {
                    Some(g) => {
                        self.stack.offer::<P, IS_PLAIN>(problem, state, (g, depth + 1), heuristic)
                    }
                    None => self.stack.evaluator.note_overflow(false),
                }
            },
        )
    }
}

impl<S: Clone, C: Cost> Stack<S, C> {
    /// Adds `state` if it is within the threshold.
    #[inline(always)]
    pub fn offer<P: SearchProblem<State = S>, const IS_PLAIN: bool>(
        &mut self,
        problem: &P,
        state: S,
        (g, depth): (Sum<C>, usize),
        heuristic: &mut impl Heuristic<S, C>,
    ) -> Result<(), StopReason> {
        let evaluation = match IS_PLAIN {
            true => self.evaluator.evaluate_unlimited(g, heuristic(&state))?,
            false => self.evaluator.evaluate(g, heuristic(&state))?,
        };
        let Some(Evaluation { h, f, .. }) = evaluation else { return Ok(()) };
        if f.exceeds(self.threshold) {
            lower(&mut self.least_beyond, f.value);
            return Ok(());
        }
        self.push(problem, (Node { state: self.nodes.shrunk(state), g: g.value, h, depth }, g))
    }

    #[inline(always)]
    pub fn push<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        (node, g): (Node<S, C>, Sum<C>),
    ) -> Result<(), StopReason> {
        self.roundings.reserve()?;
        self.nodes.push_state(problem, node)?;
        self.roundings.push_reserved(g);
        Ok(())
    }

    /// The depth of the next node.
    #[cfg(feature = "parallel")]
    pub fn depth(&self) -> Option<usize> {
        self.nodes.last().map(|node| node.depth)
    }

    #[inline(always)]
    pub fn pop<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
    ) -> Option<(Node<S, C>, Sum<C>)> {
        let node = self.nodes.pop_state(problem)?;
        let g = self.roundings.get(self.nodes.len(), node.g);
        self.roundings.truncate(self.nodes.len());
        Some((node, g))
    }
}
