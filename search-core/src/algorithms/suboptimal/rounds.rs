//! Best-first search by a [`Priority`] that is no lower bound, in rounds.
//!
//! Such a search often reaches a state by a costly path first, so reopening at once would repeat much of
//! its work. As in ARA* (Likhachev, Gordon and Thrun, 2003), a round expands each node once at most. One
//! that gets a cheaper path afterwards is *inconsistent*: it is open, but waits for the next round.

use super::priorities::Priority;
use crate::engine::*;
use crate::prelude::*;

/// So many nodes are queued again between two looks at the limits.
const NODES_A_POLL: NodeId = 1024;

pub(super) struct Rounds<P: SearchProblem> {
    pub nodes: Nodes<P>,
    pub open: OpenList<P>,
    /// Whether this round goes in A*'s order, and so reopens at once. It is then the last.
    pub is_astar: bool,
    /// Whether every priority so far was exact.
    is_exact: bool,
    /// At the start of a round, how many nodes have been considered for its open list.
    requeued: Option<NodeId>,
    /// How many nodes there were when the lower bound was last worked out.
    nodes_at_last_bound: NodeId,
}

impl<P: SearchProblem> Rounds<P> {
    pub fn new<Y: Priority<P>>(
        context: &mut Context<P>,
        heuristic: &mut impl Heuristic<P>,
        priority: &mut Y,
    ) -> Result<Self> {
        let (mut nodes, mut open) = (Nodes::new(context)?, OpenList::new(context));
        let (is_astar, mut is_exact) = (priority.is_f(), true);
        // The proof of the promise does not hold among pruned paths.
        nodes.keep_notes(Y::NEEDS_CONSISTENCY && !is_astar && context.settings.pruning.is_none());
        let push = pusher(priority, is_astar, &mut is_exact);
        open.add_roots(context, (&mut nodes, context.starts()), heuristic, push)?;
        Ok(Self { nodes, open, is_astar, is_exact, requeued: None, nodes_at_last_bound: 0 })
    }

    /// The next node of this round, and its priority.
    #[inline(always)]
    pub fn peek(&mut self, context: &mut Context<P>) -> Option<(NodeId, P::Cost)> {
        loop {
            let (node, priority) = self.open.peek(&self.nodes)?;
            if !self.nodes.table.notes[node as usize].was_expanded {
                if self.is_astar {
                    context.prove(priority);
                }
                return Some((node, priority));
            }
            self.open.pop(&self.nodes);
        }
    }

    /// Expands the node that [`peek`](Self::peek) has just given.
    #[inline(always)]
    pub fn expand<Y: Priority<P>>(
        &mut self,
        context: &mut Context<P>,
        node: NodeId,
        heuristic: &mut impl Heuristic<P>,
        priority: &mut Y,
    ) -> Result<Step<P>> {
        let push = pusher(priority, self.is_astar, &mut self.is_exact);
        self.open.expand_best(context, &mut self.nodes, heuristic, push)?;
        self.nodes.table.notes[node as usize].was_expanded = !Y::REOPENS && !self.is_astar;
        Ok(Step::Continue)
    }

    /// For a round that has run out of nodes and found no goal. By a cheaper path, what was dropped or
    /// pruned may be of use after all. A*'s order settles that with the fewest repeats.
    pub fn run_out(&mut self, context: &mut Context<P>) -> Step<P> {
        let has_lost_paths =
            context.evaluator.dropped.is_some() || context.settings.pruning.is_some();
        if !has_lost_paths || self.least_inconsistent_f().is_none() {
            return Step::Exhausted;
        }
        self.prove_least_f(context);
        self.begin_round(true);
        Step::Continue
    }

    /// [`requeue`](Self::requeue) must be called before the round's first node is taken.
    pub fn begin_round(&mut self, is_astar: bool) {
        self.open.clear();
        (self.is_astar, self.requeued) = (is_astar, Some(0));
    }

    /// If a round has just begun, queues each open node that may lead to a path below the `best` cost.
    #[inline(always)]
    pub fn requeue(
        &mut self,
        context: &mut Context<P>,
        best: Option<Sum<P::Cost>>,
        heuristic: &mut dyn Heuristic<P>,
        priority: &mut impl Priority<P>,
    ) -> Result<()> {
        while let Some(node) = self.requeued {
            self.nodes.table.notes[node as usize].was_expanded = false;
            if !self.nodes.is_closed(node)
                && self.f(node).is_some_and(|f| best.is_none_or(|best| !best.meets(f)))
                && let state = self.nodes.state(node)?
                && let Some(costs) =
                    context.evaluate(Some(self.nodes.g(node)), heuristic.estimate(&state))?
                && let Some((priority, tie)) =
                    place(priority, self.is_astar, &mut self.is_exact, &state, costs)
            {
                self.open.push(node, priority, tie)?;
            }
            self.requeued = Some(node + 1).filter(|&next| next < self.nodes.count());
            if (node + 1).is_multiple_of(NODES_A_POLL) {
                context.poll()?;
            }
        }
        Ok(())
    }

    /// Whether the promise of `priority` holds for a path of `cost` with no reopening. If so, it proves
    /// the bound that follows. No queued node may have a priority below that cost.
    pub fn prove_promise(
        &self,
        context: &mut Context<P>,
        cost: P::Cost,
        priority: &impl Priority<P>,
    ) -> bool {
        let has_kept_all = context.evaluator.dropped.is_none() && !context.evaluator.has_overflowed;
        let holds = self.nodes.is_consistent && self.is_exact && has_kept_all;
        priority.bound_from(cost).filter(|_| holds).inspect(|&bound| context.prove(bound));
        holds
    }

    pub fn least_inconsistent_f(&self) -> Option<P::Cost> {
        self.least_open_f(|node| self.nodes.table.notes[node as usize].was_expanded)
    }

    /// Some state of a cheapest path is open or dropped at its true cost.
    pub fn prove_least_f(&mut self, context: &mut Context<P>) {
        let bounds = [self.least_open_f(|_| true), context.evaluator.least_dropped];
        bounds.into_iter().flatten().reduce(smaller).inspect(|&least| context.prove(least));
        self.nodes_at_last_bound = self.nodes.count();
    }

    /// [`prove_least_f`](Self::prove_least_f) for a report. A pass over all nodes at every pause would
    /// make many short slices take quadratic time, so a pause waits until there are an eighth more.
    pub fn prove_at_end(&mut self, context: &mut Context<P>, is_paused: bool) {
        let before = self.nodes_at_last_bound;
        if !is_paused || self.nodes.count() > before + before / 8 {
            self.prove_least_f(context);
        }
    }

    pub fn recycle(self, context: &mut Context<P>) {
        self.nodes.recycle(context);
        self.open.recycle(context);
    }

    fn least_open_f(&self, counts: impl Fn(NodeId) -> bool) -> Option<P::Cost> {
        let open =
            (0..self.nodes.count()).filter(|&node| !self.nodes.is_closed(node) && counts(node));
        open.filter_map(|node| self.f(node)).reduce(smaller)
    }

    fn f(&self, node: NodeId) -> Option<P::Cost> {
        Some(self.nodes.g(node).plus(self.nodes.table.notes[node as usize].h)?.value)
    }
}

/// The priority and the tie key of a path in this round, or `None` to drop it.
#[inline(always)]
fn place<P: SearchProblem>(
    priority: &mut impl Priority<P>,
    is_astar: bool,
    is_exact: &mut bool,
    state: &P::State,
    costs: Evaluation<P::Cost>,
) -> Option<(P::Cost, u32)> {
    *is_exact &= priority.is_exact(costs);
    if is_astar { Some((costs.f.value, costs.tie)) } else { priority.of(state, costs) }
}

/// Queues each child that this round has not expanded yet.
#[inline(always)]
fn pusher<P: SearchProblem>(
    priority: &mut impl Priority<P>,
    is_astar: bool,
    is_exact: &mut bool,
) -> impl FnMut(&mut OpenList<P>, &mut Child<P>) -> Result<()> {
    move |open, child| {
        match place(priority, is_astar, is_exact, child.state, child.costs) {
            Some((priority, tie)) if !child.was_expanded => open.push(child.id, priority, tie)?,
            Some(_) => {}
            None => child.prune(),
        }
        Ok(())
    }
}
