//! The store of the depth-first searches that keep no table of all their states.

use std::borrow::Borrow;
use std::convert::identity;

use super::closest_path::ClosestPath;
use super::nodes::Nodes;
use crate::context::{Context, Evaluation};
use crate::prelude::*;
use crate::tables::{Buffer, PathStack, Roundings, Transpositions};

/// The path that a search is on, the branches that wait their turn, and the best path so far.
pub(crate) struct Stack<P: SearchProblem> {
    pub path: PathStack<P::State>,
    pub waiting: Waiting<P>,
    /// The cost and the moves of the best path to a goal, which is then the closest path.
    pub best: Option<(Sum<P::Cost>, usize)>,
    pub closest: ClosestPath<P::State, P::Cost>,
    /// How many times the search has begun from its starts.
    pub pass: u64,
    pub most_stored: usize,
    pub transpositions: Transpositions<P::State, P::Cost>,
    /// `None` unless dominated states are pruned.
    undominated: Option<Box<Nodes<P>>>,
}

/// The last is next.
pub(crate) struct Waiting<P: SearchProblem> {
    branches: Buffer<Branch<P::State, P::Cost, P::Cost>>,
    /// The rest of each branch's g. Keeping it apart keeps the branches small for integer costs.
    roundings: Roundings<P::Cost>,
}

/// A state that is one move past the first `depth` states of the path.
pub(crate) struct Branch<S, C, G = Sum<C>> {
    pub state: S,
    pub g: G,
    pub h: C,
    pub depth: usize,
}

pub(crate) type BranchOf<P> = Branch<<P as SearchProblem>::State, <P as SearchProblem>::Cost>;

impl<S, C, G> Borrow<S> for Branch<S, C, G> {
    fn borrow(&self) -> &S {
        &self.state
    }
}

impl<P: SearchProblem> Stack<P> {
    /// It is one of so many `stacks` that share the bytes for transpositions.
    pub fn new(context: &Context<P>, stacks: usize) -> Self {
        // The tables are only an aid, so they leave room for the rest.
        let (meter, wanted) = (context.meter, context.settings.transpositions);
        Self {
            path: PathStack::new(meter),
            waiting: Waiting { branches: Buffer::new(meter), roundings: Roundings::new(meter) },
            best: None,
            closest: ClosestPath::new(meter),
            pass: 0,
            most_stored: 0,
            transpositions: Transpositions::new(wanted.min(meter.room() / 4 * 3) / stacks, meter),
            undominated: None,
        }
    }

    /// Drops the waiting branches, to begin from the starts again.
    pub fn begin_pass(&mut self, pass: u64) {
        self.waiting.branches.clear();
        self.waiting.roundings.truncate(0);
        (self.pass, self.undominated) = (pass, None);
    }

    /// Whether there is no symmetry, and [`is_beaten`](Self::is_beaten) and [`is_repeat`](Self::is_repeat) are
    /// always false.
    pub fn is_plain(&self, context: &Context<P>) -> bool {
        !context.settings.is_symmetric() && self.best.is_none() && !self.transpositions.is_in_use()
    }

    /// Whether no path through `branch` can be cheaper than the best.
    #[inline(always)]
    pub fn is_beaten(&self, branch: &BranchOf<P>) -> bool {
        // A float estimate may be a little low from rounding. Unless that is allowed for, every path
        // that ties with the best is tried, and there may be countless.
        self.best.is_some_and(|(best, moves)| {
            branch.g.plus(with_drift(branch.h, moves)).is_none_or(|f| best.meets(f.value))
        })
    }

    /// Whether the transposition table knows a path that makes `branch` needless. If not, it learns it.
    #[inline(always)]
    pub fn is_repeat(&mut self, problem: &P, branch: &BranchOf<P>) -> bool {
        self.transpositions.has_paid_as_little(problem, &branch.state, branch.g, self.pass)
    }

    /// The same for dominance pruning, which remembers every state that it lets pass.
    pub fn is_dominated(&mut self, context: &mut Context<P>, branch: &BranchOf<P>) -> Result<bool> {
        let nodes = match &mut self.undominated {
            Some(nodes) => nodes,
            None if context.settings.pruning.is_none() => return Ok(false),
            None => self.undominated.insert(Box::new(Nodes::new(context)?)),
        };
        let mut is_dominated = true;
        nodes.add_path(context, branch.state.clone(), branch.g, &mut blind, &mut |_| {
            is_dominated = false;
            Ok(())
        })?;
        self.most_stored = self.most_stored.max(nodes.count() as usize);
        Ok(is_dominated)
    }

    /// Makes `branch` the end of the path. False if its state is on the path already.
    #[inline(always)]
    pub fn enter(
        &mut self,
        problem: &P,
        Branch { state, g, h, depth }: BranchOf<P>,
    ) -> Result<bool> {
        let is_new = self.step_onto(problem, state, depth)?;
        if is_new && self.closest.is_beaten_by((h, g.value)) {
            self.closest.copy(problem, &self.path, (h, g.value))?;
        }
        Ok(is_new)
    }

    /// Puts back a branch that may not be expanded now. The search may be about to stop, so the branch
    /// counts for the closest path.
    #[inline(never)]
    pub fn put_back(&mut self, problem: &P, branch: BranchOf<P>) -> Result<()> {
        if self.closest.is_beaten_by((branch.h, branch.g.value)) {
            self.enter(problem, Branch { state: branch.state.clone(), ..branch })?;
        }
        self.waiting.push(problem, branch)
    }

    /// [`enter`](Self::enter) for a state that cannot be the closest.
    #[inline(always)]
    pub fn step_onto(&mut self, problem: &P, state: P::State, depth: usize) -> Result<bool> {
        self.path.truncate(problem, depth);
        self.closest.note_retreat(depth);
        self.most_stored = self.most_stored.max(depth + 1 + self.waiting.len());
        self.path.push(problem, state)
    }

    /// Expands the end of the path, which costs `g`. Each successor that `heuristic` and the cost limit
    /// leave is passed to `visit`, with its costs. `IS_PLAIN` promises that the search is not symmetric.
    #[inline(always)]
    pub fn expand<const IS_PLAIN: bool>(
        &mut self,
        context: &mut Context<P>,
        g: Sum<P::Cost>,
        heuristic: &mut impl Heuristic<P>,
        mut visit: impl FnMut(&mut Waiting<P>, P::State, Evaluation<P::Cost>) -> Result<()>,
    ) -> Result<()> {
        let Self { path, waiting, transpositions, pass, .. } = self;
        // A closure takes an attribute only as an argument, hence `identity`.
        let mut consider = identity(
            #[inline(always)]
            |context: &mut Context<P>, (state, g): (P::State, Sum<P::Cost>)| {
                // A look at the table is usually cheaper than an estimate.
                if !IS_PLAIN && transpositions.knows_as_cheap(&state, g, *pass) {
                    return Ok(());
                }
                match context.evaluator.evaluate(g, heuristic.estimate(&state))? {
                    Some(costs) => visit(waiting, state, costs),
                    None => Ok(()),
                }
            },
        );
        let (parent, mut last) = (path.get(path.len().saturating_sub(2)), None);
        context.list_moves::<Forward, false>(
            path.get(path.len() - 1),
            #[inline(always)]
            |context, _, state, cost| {
                let state = if IS_PLAIN {
                    state
                } else {
                    context.settings.canonical(context.problem, state)
                };
                if state == *parent {
                    return Ok(());
                }
                let Some(g) = g.plus(cost) else { return context.evaluator.note_overflow(false) };
                if IS_PLAIN {
                    return consider(context, (state, g));
                }
                // Its place in the table is fetched while the successor before it is estimated.
                transpositions.prefetch(&state);
                last.replace((state, g)).map_or(Ok(()), |it| consider(context, it))
            },
        )?;
        last.map_or(Ok(()), |it| consider(context, it))
    }

    /// Keeps the path, which ends at a goal and costs `g`, as the best. Only a cheaper one replaces it.
    pub fn keep_as_best(&mut self, context: &mut Context<P>, g: Sum<P::Cost>) -> Result<()> {
        self.closest.copy(context.problem, &self.path, (P::Cost::zero(), P::Cost::zero()))?;
        self.best = Some((g, self.path.len() - 1));
        context.monitor.progress.best_cost = Some(g.value);
        Ok(())
    }
}

impl<P: SearchProblem> Waiting<P> {
    pub fn len(&self) -> usize {
        self.branches.len()
    }

    #[inline(always)]
    pub fn push(&mut self, problem: &P, Branch { state, g, h, depth }: BranchOf<P>) -> Result<()> {
        self.roundings.reserve()?;
        let state = self.branches.shrunk(state);
        self.branches.push_state(problem, Branch { state, g: g.value, h, depth })?;
        self.roundings.push_reserved(g);
        Ok(())
    }

    #[inline(always)]
    pub fn pop(&mut self, problem: &P) -> Option<BranchOf<P>> {
        let Branch { state, g, h, depth } = self.branches.pop_state(problem)?;
        let g = self.roundings.get(self.len(), g);
        self.roundings.truncate(self.len());
        Some(Branch { state, g, h, depth })
    }

    /// Puts the first of the starts on top. They cost nothing, so their roundings are all alike.
    pub fn reverse_starts(&mut self) {
        self.branches.reverse();
    }

    /// The g + h of each branch, which is `None` if it does not fit the type.
    pub fn totals(&self) -> impl Iterator<Item = Option<Sum<P::Cost>>> {
        self.branches.iter().enumerate().map(|(at, it)| self.roundings.get(at, it.g).plus(it.h))
    }
}
