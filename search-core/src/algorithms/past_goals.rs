//! A* that goes on past its goals, for the searches that want more than one path.

use crate::engine::*;
use crate::prelude::*;

pub(super) struct PastGoals<P: SearchProblem> {
    pub nodes: Nodes<P>,
    pub open: OpenList<P>,
    /// The nodes below this one are the starts.
    pub starts: NodeId,
    /// In the order in which they were met. One may be listed several times.
    pub goals: Buffer<NodeId>,
}

impl<P: SearchProblem> PastGoals<P> {
    pub fn new(context: &mut Context<P>, heuristic: &mut impl Heuristic<P>) -> Result<Self> {
        let (mut nodes, mut open) = (Nodes::new(context)?, OpenList::new(context));
        open.add_roots(context, (&mut nodes, context.starts()), heuristic, OpenList::by_f())?;
        Ok(Self { starts: nodes.count(), nodes, open, goals: context.buffer() })
    }

    /// The least f of an open node.
    pub fn least_f(&mut self) -> Option<P::Cost> {
        Some(self.open.peek(&self.nodes)?.1)
    }

    /// Expands the best open node. A path ends at its first goal, so a goal is only closed and listed.
    pub fn step(
        &mut self,
        context: &mut Context<P>,
        heuristic: &mut impl Heuristic<P>,
    ) -> Result<Step<P>> {
        let Some((node, f)) = self.open.peek(&self.nodes) else { return Ok(Step::Exhausted) };
        if self.goals.is_empty() {
            context.prove(f);
        }
        if self.nodes.is_goal(context, node)? {
            self.open.pop(&self.nodes);
            self.nodes.close(node);
            self.goals.push(node)?;
        } else {
            self.open.expand_best(context, &mut self.nodes, heuristic, OpenList::by_f())?;
        }
        Ok(Step::Continue)
    }

    /// For a search that has run out of nodes with no goal. Fails unless that proves that there is none.
    pub fn confirm_no_goal(
        context: &mut Context<P>,
        heuristic: &mut impl Heuristic<P>,
    ) -> Result<()> {
        if context.evaluator.dropped == Some(StopReason::CostLimit) {
            let claim = Claim { below: P::Cost::zero(), within: context.settings.max_cost };
            confirm(context, heuristic, claim)?;
        }
        context.evaluator.dropped.map_or(Ok(()), Err)
    }
}
