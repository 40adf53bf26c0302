//! Depth-first search: some path. Each state belongs to the first path that generates it.
//!
//! The children of a node are stored one after another, so the search needs no stack: after a node with
//! no children comes its next sibling, or else that of its nearest ancestor that has one.

use crate::engine::*;
use crate::prelude::*;

algorithm! {
    struct Dfs for dfs;
    fn new()
}

pub struct Descent<P: SearchProblem> {
    nodes: Nodes<P>,
    /// The node to expand next, and the id that its first child gets.
    next: Option<NodeId>,
    first_child: NodeId,
}

impl<P: SearchProblem> Algorithm<P> for Dfs {
    type Tables = Descent<P>;
    type Output = ReportOf<P>;
    const CAN_RETRY_STEP: bool = true;

    fn supports(setting: Setting) -> bool {
        setting != Setting::PruneDominated
    }

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        let mut nodes = Nodes::new(context)?;
        nodes.add_roots(context, context.starts(), &mut blind, |_| Ok(()))?;
        Ok(Descent { next: (nodes.count() > 0).then_some(0), first_child: nodes.count(), nodes })
    }

    fn step(&mut self, descent: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        let Descent { nodes, next, first_child } = descent;
        let Some(node) = *next else { return Ok(Step::Exhausted) };
        if nodes.is_goal(context, node)? {
            return nodes.path_to(context, node).map(Step::Found);
        }
        nodes.add_new_children(context, node)?;
        let has_sibling =
            |&it: &NodeId| it + 1 < nodes.count() && nodes.parent(it + 1) == nodes.parent(it);
        *next = Some(*first_child).filter(|&child| child < nodes.count()).or_else(|| {
            Some(std::iter::successors(Some(node), |&it| nodes.parent(it)).find(has_sibling)? + 1)
        });
        *first_child = nodes.count();
        Ok(Step::Continue)
    }

    fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
        ending.report()
    }

    fn recycle(descent: Self::Tables, context: &mut Context<P>) {
        descent.nodes.recycle(context);
    }
}
