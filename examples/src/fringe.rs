//! Fringe search (Björnsson, Enzenberger, Holte and Schaeffer, 2005), on search-core's open engine.
//!
//! Like IDA*, it goes depth first under a threshold on f = g + h. But it keeps the nodes that exceed
//! the threshold, so the next pass starts from them. Unlike A*, it needs no priority queue.

use search_core::engine::{
    Algorithm, Buffer, Context, Ending, Heuristic, NodeId, Nodes, Step, Sum,
};
use search_core::{Report, SearchProblem, Setting, StopReason};

/// Finds a cheapest path. The heuristic must be admissible, but need not be consistent.
#[derive(Clone, Copy, Debug)]
pub struct Fringe<H> {
    heuristic: H,
}

impl<H> Fringe<H> {
    /// A search for `Search::run` or `Search::begin`.
    pub fn new<S, E>(heuristic: H) -> Self
    where
        H: FnMut(&S) -> E,
    {
        Self { heuristic }
    }
}

/// Nodes with their f. A node is listed again when it gets a cheaper path.
type List<C> = Buffer<(NodeId, Sum<C>)>;

impl<P: SearchProblem, H: Heuristic<P>> Algorithm<P> for Fringe<H> {
    /// The nodes, the stack of those to visit now, and the list of those to visit in a later pass.
    type Tables = (Nodes<P>, List<P::Cost>, List<P::Cost>);
    type Output = Report<P::State, P::Action, P::Cost>;

    // Dominance pruning is sound too, because a node that gets a cheaper path is expanded again.
    fn supports(_: Setting) -> bool {
        true
    }

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables, StopReason> {
        let (mut nodes, mut later) = (Nodes::new(context)?, context.buffer());
        nodes.add_roots(context, context.starts(), &mut self.heuristic, |root| {
            later.push((root.id, root.costs.f))
        })?;
        Ok((nodes, context.buffer(), later))
    }

    fn step(
        &mut self,
        (nodes, now, later): &mut Self::Tables,
        context: &mut Context<P>,
    ) -> Result<Step<P>, StopReason> {
        let Some((node, f)) = now.pop() else {
            // The pass is over. A cheapest path leads through an open node, so their least f is a
            // lower bound. That bound is the next threshold.
            later.retain(|&(node, _)| !nodes.is_closed(node));
            let Some(least) = later.iter().map(|&(_, f)| f).min() else {
                context.prove_least_dropped();
                return Ok(Step::Exhausted);
            };
            context.prove(least.value);
            later.reverse();
            std::mem::swap(now, later);
            return Ok(Step::Continue);
        };
        // Unlike `>`, `exceeds` allows for float rounding. A goal must pass `meets`, which is strict
        // enough for a proof, or else wait for the next pass.
        let threshold = context.lower_bound();
        if nodes.is_closed(node) {
            // It was listed twice, and has been expanded by its cheaper path.
        } else if f.meets(threshold) && nodes.is_goal(context, node)? {
            return nodes.path_to(context, node).map(Step::Found);
        } else if f.exceeds(threshold) || nodes.is_goal(context, node)? {
            later.push((node, f))?;
        } else {
            nodes.expand(context, node, &mut self.heuristic, |child| {
                now.push((child.id, child.costs.f))
            })?;
        }
        Ok(Step::Continue)
    }

    fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
        ending.report_with(&mut self.heuristic, |(nodes, ..)| nodes)
    }

    fn recycle((nodes, ..): Self::Tables, context: &mut Context<P>) {
        nodes.recycle(context);
    }
}
