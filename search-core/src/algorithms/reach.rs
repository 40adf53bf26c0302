//! Dijkstra's algorithm with no goal: the tree of cheapest paths to every state within range.

use std::sync::{Arc, PoisonError};

use crate::context::check_overflow;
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
    tree: SharedTree<P::State, P::Action, P::Cost>,
    /// Between steps, the tree has the nodes.
    nodes: Nodes<P>,
    open: OpenList<P>,
    /// The node that is being expanded. If that was refused, it is tried again.
    current: Option<NodeId>,
    /// The ends of moves whose total did not fit the type.
    overflowed: Buffer<P::State>,
}

impl<P: SearchProblem> Algorithm<P> for Reach {
    type Tables = Reaching<P>;
    type Output = store::Reach<P::State, P::Action, P::Cost>;
    const CAN_RETRY_STEP: bool = true;

    fn supports(_: Setting) -> bool {
        true
    }

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        let (mut nodes, mut open) = (Nodes::new(context)?, OpenList::new(context));
        let mut tree = PathTree::new(context)?;
        nodes.add_roots(context, context.starts(), &mut blind, |root| {
            tree.reserve()
                .and_then(|()| open.push_by_f(root))
                .map(|()| tree.note_arrival(root.id, None))
        })?;
        tree.swap_nodes(&mut nodes);
        Ok(Reaching {
            tree: Arc::new(tree.into()),
            nodes,
            open,
            current: None,
            overflowed: context.buffer(),
        })
    }

    fn step(&mut self, search: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        let shared = Arc::clone(&search.tree);
        let mut tree = shared.write().unwrap_or_else(PoisonError::into_inner);
        tree.swap_nodes(&mut search.nodes);
        let step = search.grow(context, &mut tree);
        tree.swap_nodes(&mut search.nodes);
        step
    }

    fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
        let (stopped, stats) = (ending.stopped(), ending.context.stats());
        let tree = ending.tables.map(|it| Arc::clone(&it.tree));
        let len = tree.as_ref().map_or(0, |tree| {
            let mut tree = tree.write().unwrap_or_else(PoisonError::into_inner);
            if ending.paused_after.is_none() {
                tree.finish();
            }
            tree.settled()
        });
        store::Reach { tree, len, stopped, stats }
    }
}

impl<P: SearchProblem> Reaching<P> {
    fn grow(
        &mut self,
        context: &mut Context<P>,
        tree: &mut PathTree<P::State, P::Action, P::Cost>,
    ) -> Result<Step<P>> {
        let Self { nodes, open, current, overflowed, .. } = self;
        for _ in 0..EXPANSIONS_A_STEP {
            *current = current.or_else(|| Some(open.pop(nodes)?.0));
            let Some(node) = *current else {
                for state in &**overflowed {
                    nodes.find(context, state)?.ok_or(StopReason::CostOverflow)?;
                }
                return Ok(Step::Exhausted);
            };
            let (state, g) = (tree.settle(nodes, node)?, nodes.g(node).value);
            context.prove(g);
            context.expand(&state, |context, action, next, cost| {
                if g.checked_add(cost).is_none() {
                    // A total that overflows is past any cost limit.
                    overflowed.push_state_if(
                        context.settings.max_cost.is_none(),
                        context.problem(),
                        next,
                    )?;
                    return check_overflow::<P::Cost>();
                }
                let mut action = Some(action);
                let visit = |child: &mut Child<P>| {
                    // Rounding can make a later path look a little cheaper.
                    if tree.is_settled(child.id) {
                        child.reject();
                        return Ok(());
                    }
                    tree.reserve()?;
                    open.push_by_f(child).map(|()| tree.note_arrival(child.id, action.take()))
                };
                nodes.relax(context, (node, next, cost), &mut blind, visit).map(drop)
            })?;
            *current = None;
        }
        Ok(Step::Continue)
    }
}
