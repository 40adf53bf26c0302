//! Dijkstra's algorithm with no goal: the tree of cheapest paths to every state within range.

use std::sync::Arc;

use crate::engine::*;
use crate::prelude::*;
use crate::store::{self, PathTree, SharedTree};

/// So many states are expanded for each time that the tree is locked.
const EXPANSIONS_A_STEP: usize = 256;

algorithm! {
    struct Reach for reach;
    fn new()
}

pub struct Reaching<P: SearchProblem> {
    tree: Arc<SharedTree<P::State, P::Action, P::Cost>>,
    /// Between steps, the tree has the nodes.
    nodes: Nodes<P>,
    open: OpenList<P>,
    /// The node that is being expanded. If that was refused, it is tried again.
    current: Option<NodeId>,
}

impl<P: SearchProblem> Algorithm<P> for Reach {
    type Tables = Reaching<P>;
    type Output = store::Reach<P::State, P::Action, P::Cost>;
    const CAN_RETRY_STEP: bool = true;

    /// Symmetric states are not equally far from the start.
    fn supports(setting: Setting) -> bool {
        setting != Setting::Symmetric
    }

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        let (mut nodes, mut open) = (Nodes::new(context)?, OpenList::new(context));
        nodes.add_roots(context, context.starts(), &mut blind, |root| open.push_by_f(root))?;
        let tree = SharedTree::new(PathTree::new(context, &mut nodes)?);
        Ok(Reaching { tree, nodes, open, current: None })
    }

    fn step(&mut self, search: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        let step = Arc::clone(&search.tree).write(|tree| {
            tree.swap_nodes(&mut search.nodes);
            let step = search.grow(context, tree);
            tree.swap_nodes(&mut search.nodes);
            step
        });
        step.unwrap_or(Ok(Step::Done))
    }

    fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
        let (stopped, is_over) = (ending.stopped(), ending.paused_after.is_none());
        let tree = ending.tables.map(|it| Arc::clone(&it.tree));
        let (len, published) = tree.as_ref().map_or((0, Ok(())), |it| it.publish(is_over));
        let stats = ending.context.stats();
        store::Reach { tree, len, stopped: stopped.or(published.err()), stats }
    }
}

impl<P: SearchProblem> Reaching<P> {
    fn grow(
        &mut self,
        context: &mut Context<P>,
        tree: &mut PathTree<P::State, P::Action, P::Cost>,
    ) -> Result<Step<P>> {
        let Self { nodes, open, current, .. } = self;
        for _ in 0..EXPANSIONS_A_STEP {
            *current = current.or_else(|| Some(open.pop(nodes)?.0));
            let Some(node) = *current else {
                for state in &*tree.overflowed {
                    nodes.find(context, state)?.ok_or(StopReason::CostOverflow)?;
                }
                return Ok(Step::Done);
            };
            context.prove(nodes.g(node).value);
            tree.expand(context, (nodes, open), node)?;
            *current = None;
        }
        Ok(Step::Continue)
    }
}
