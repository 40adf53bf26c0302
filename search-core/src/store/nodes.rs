//! The store of the searches that follow costs: its interface. [`relax`](super::relax) has the inner loops.

use std::{fmt, iter};

use super::closest_path::Nearness;
use crate::context::{Context, Evaluation};
use crate::prelude::*;
use crate::tables::{Edge, Fronts, NodeId, NodeTable, NodeTableOf, Stored, Successor};

/// The states that a search has reached, each with the cheapest known path to it.
///
/// A node is *open* until it is expanded, and then *closed* until it gets a cheaper path. The nodes
/// are hashed, dense or packed, and pruned, as the search's settings say.
pub struct Nodes<P: SearchProblem> {
    pub(crate) table: Box<NodeTableOf<P>>,
    /// `None` unless dominated states are pruned.
    pub(crate) fronts: Option<Box<Fronts>>,
    /// The node with the least estimate, and among those the least cost.
    pub(super) closest: Option<(Nearness<P::Cost>, NodeId)>,
    /// Whether states are kept as the problem gives them: neither packed nor in canonical form.
    pub(super) are_states_plain: bool,
    /// Whether to keep a [`Note`] for each node.
    pub(super) keeps_notes: bool,
    /// Whether there are notes or fronts to keep up.
    pub(super) has_extras: bool,
    /// Whether the heuristic has been consistent on every edge so far. Always false unless it is tested.
    pub(crate) is_consistent: bool,
}

/// A path that is the first to its state, or cheaper than the known one. It is recorded once the
/// callback that was shown it has returned `Ok`.
#[expect(missing_debug_implementations, reason = "a state need not have one")]
pub struct Child<'s, P: SearchProblem> {
    /// The node at the end of the path.
    pub id: NodeId,
    /// Its state.
    pub state: &'s P::State,
    /// The path's g, h and f.
    pub costs: Evaluation<P::Cost>,
    /// Whether the state had no node yet.
    pub is_new: bool,
    /// As in the node's [`Note`]. False if no notes are kept.
    pub(crate) was_expanded: bool,
    pub(super) key: u64,
    pub(super) fate: Fate,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Kept,
    Pruned,
    Dropped,
}

impl<P: SearchProblem> Child<'_, P> {
    /// Leaves this path unrecorded, though it might lead to a solution. A search that then runs out of
    /// states ends in [`BeamExhausted`](StopReason::BeamExhausted). The child must not be queued.
    pub fn discard(&mut self) {
        self.fate = Fate::Dropped;
    }

    /// The same for a path that you have proved needless, so the search may still end in `Unsolvable`.
    pub fn prune(&mut self) {
        self.fate = Fate::Pruned;
    }
}

impl<P: SearchProblem> Nodes<P> {
    /// No nodes yet.
    #[inline]
    pub fn new(context: &mut Context<P>) -> Result<Self> {
        let (settings, meter) = (context.settings, context.meter);
        let spare = context.workspace.as_mut().and_then(|workspace| workspace.nodes.pop());
        let mut table = spare.unwrap_or_else(|| Box::new(NodeTable::new(meter)));
        table.reset(settings.rank_count(), settings.packing)?;
        let mut fronts = None;
        if settings.pruning.is_some() {
            let spare = context.workspace.as_mut().and_then(|workspace| workspace.fronts.take());
            fronts.insert(spare.unwrap_or_else(|| Box::new(Fronts::new(meter)))).reset()?;
        }
        let has_extras = fronts.is_some();
        Ok(Self {
            are_states_plain: table.registry.packed().is_none() && !settings.is_symmetric(),
            table,
            fronts,
            closest: None,
            keeps_notes: false,
            has_extras,
            is_consistent: false,
        })
    }

    /// Adds each of `roots` at no cost, and shows it to `visit` as [`expand`](Self::expand) would.
    /// They are usually the [starts](Context::starts).
    pub fn add_roots(
        &mut self,
        context: &mut Context<P>,
        roots: impl IntoIterator<Item = P::State>,
        heuristic: &mut impl Heuristic<P>,
        mut visit: impl FnMut(&mut Child<P>) -> Result<()>,
    ) -> Result<()> {
        for state in roots {
            let root = Successor { key: context.key(&state)?, state, edge: Edge::none() };
            self.table.waiting.push_state(context.problem, root)?;
            self.look_up_waiting(context, heuristic, &mut visit)?;
        }
        Ok(())
    }

    /// Follows each move out of `node`, which is closed afterwards.
    ///
    /// Each path that is the first to its state, or cheaper than the known one, is estimated by
    /// `heuristic` and shown to `visit`. Its node is then open. Dead ends, dominated states and paths
    /// past the cost limit are left out.
    ///
    /// If it fails, `node` stays open, and must be the next to be expanded. That shows the children that
    /// are left.
    #[inline(always)]
    pub fn expand(
        &mut self,
        context: &mut Context<P>,
        node: NodeId,
        heuristic: &mut impl Heuristic<P>,
        mut visit: impl FnMut(&mut Child<P>) -> Result<()>,
    ) -> Result<()> {
        // An algorithm that went on to another node has lost the rest of this one's children.
        if context.evaluator.interrupted.replace(node).is_some_and(|it| it != node) {
            return Err(StopReason::FaultyAlgorithm);
        } else if self.looks_up_at_once() {
            self.expand_at_once::<Forward>(context, node, heuristic, &mut visit)?;
        } else {
            self.list::<Forward>(context, node)?;
            self.look_up_waiting(context, heuristic, &mut visit)
                .inspect_err(|_| self.reopen(node))?;
        }
        context.evaluator.interrupted = None;
        Ok(())
    }

    /// The node of `state`, if it has one.
    pub fn find(&self, context: &Context<P>, state: &P::State) -> Result<Option<NodeId>> {
        Ok(self.table.registry.find(context.key(state)?, state).ok())
    }

    /// The state of `node`. It is borrowed, unless it had to be unpacked, which may fail.
    pub fn state(&self, node: NodeId) -> Stored<'_, P::State> {
        self.table.state(node)
    }

    /// Whether the state of `node` is a goal.
    #[inline(always)]
    pub fn is_goal(&mut self, context: &Context<P>, node: NodeId) -> Result<bool> {
        Ok(context.problem.is_goal(self.table.registry.load(node as usize)?))
    }

    /// The cost of the cheapest known path to `node`.
    #[must_use]
    pub fn g(&self, node: NodeId) -> Sum<P::Cost> {
        self.table.g(node)
    }

    /// The node before `node` on that path. `None` for a root.
    #[must_use]
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.table.parent(node)
    }

    /// Whether `node` needs no expanding: it was expanded at its present cost, or it is dominated.
    #[must_use]
    pub fn is_closed(&self, node: NodeId) -> bool {
        self.table.is_closed(node)
    }

    /// Marks `node` as needing no expansion, so that an [`OpenList`](super::OpenList) skips it.
    pub fn close(&mut self, node: NodeId) {
        self.table.close(node);
    }

    /// Undoes [`close`](Self::close), for a node that is to be queued and expanded again.
    pub fn reopen(&mut self, node: NodeId) {
        self.table.reopen(node);
    }

    /// How many nodes there are. Their ids are the numbers below this.
    #[must_use]
    pub fn count(&self) -> NodeId {
        self.table.len()
    }

    /// The states from a root to `node`.
    pub fn path_to(&self, context: &Context<P>, node: NodeId) -> Result<Vec<P::State>> {
        context.copy_path(&mut self.table.ancestry(node), &mut iter::empty())
    }

    /// Gives the memory back to the search's workspace, if it has one.
    #[inline]
    pub fn recycle(self, context: &mut Context<P>) {
        if let Some(workspace) = &mut context.workspace {
            workspace.nodes.push(self.table);
            workspace.fronts = self.fronts;
        }
    }

    /// Keeps a [`Note`] for each node from now on, and if so asked, tests the heuristic on every edge.
    pub(crate) fn keep_notes(&mut self, tests_consistency: bool) {
        (self.keeps_notes, self.has_extras, self.is_consistent) = (true, true, tests_consistency);
    }

    /// The node with the least estimate. Among those, it is the cheapest.
    pub(crate) fn closest(&self) -> Option<NodeId> {
        self.closest.map(|(_, node)| node)
    }

    pub(crate) fn closest_path(&self, context: &Context<P>) -> Option<Vec<P::State>> {
        self.path_to(context, self.closest()?).ok()
    }

    /// The node here of a state that another search, with the same settings, has just reached.
    pub(crate) fn twin_of(&self, child: &Child<P>) -> Option<NodeId> {
        self.table.registry.find(child.key, child.state).ok()
    }

    /// The states from a root through `node`, and on from `other_node` to a root of `other`.
    pub(crate) fn path_through(
        &self,
        context: &Context<P>,
        other: &Self,
        [node, other_node]: [NodeId; 2],
    ) -> Result<Vec<P::State>> {
        let mut onward = other.table.ancestry(other_node).skip(1);
        context.copy_path(&mut self.table.ancestry(node), &mut onward)
    }

    /// Lists the moves of `from` again, if it is closed and no goal. Passes `visit` the action, the
    /// node and the cost of each. The node is `None` if the move's end has none.
    pub(crate) fn for_each_edge(
        &self,
        context: &mut Context<P>,
        from: NodeId,
        mut visit: impl FnMut(P::Action, Option<NodeId>, P::Cost) -> Result<()>,
    ) -> Result<()> {
        let state = self.state(from)?;
        if !self.is_closed(from) || context.problem.is_goal(&state) {
            return Ok(());
        }
        context.expand(&state, |context, action, next, cost| {
            visit(action, self.find(context, &next)?, cost)
        })
    }
}

impl<P: SearchProblem> fmt::Debug for Nodes<P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Nodes").field("count", &self.count()).finish_non_exhaustive()
    }
}
