//! Beam search (Lowerre, 1976): breadth-first, keeping only the most promising states of each layer.

use std::borrow::Borrow;
use std::cmp::Reverse;

use crate::engine::*;
use crate::prelude::*;

algorithm! {
    struct Beam<H> for beam;
    fn new<S, E>(width: usize, heuristic: H) where H: FnMut(&S) -> E
}

pub struct BeamTables<P: SearchProblem> {
    nodes: Nodes<P>,
    /// The nodes from this one on are the rest of the current layer.
    unexpanded: NodeId,
    /// The new states that compete for the next layer.
    candidates: Buffer<Candidate<P::State, P::Cost>>,
    /// Whether the next layer is being chosen. The candidates are then sorted, with the best last.
    is_choosing: bool,
    /// The least f among cheaper paths to known states. Those are not followed.
    least_ignored: Option<P::Cost>,
}

struct Candidate<S, C> {
    state: S,
    /// The parent and the cost of the move, or `None` for a start.
    edge: Option<(NodeId, C)>,
    h: C,
    /// f, the tie key, and its place in the order of generation.
    order: (Ordered<C>, u32, usize),
}

impl<S, C> Borrow<S> for Candidate<S, C> {
    fn borrow(&self) -> &S {
        &self.state
    }
}

impl<P: SearchProblem, H: Heuristic<P>> Algorithm<P> for Beam<H> {
    type Tables = BeamTables<P>;
    type Output = ReportOf<P>;
    const CAN_RETRY_STEP: bool = true;

    fn supports(setting: Setting) -> bool {
        setting != Setting::PruneDominated
    }

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        let mut beam = BeamTables {
            nodes: Nodes::new(context)?,
            unexpanded: 0,
            candidates: context.buffer(),
            is_choosing: false,
            least_ignored: None,
        };
        for start in context.starts() {
            beam.enter(context, start, None, &mut self.heuristic)?;
        }
        Ok(beam)
    }

    fn step(&mut self, beam: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        let (node, len) = (beam.unexpanded, beam.candidates.len());
        if node < beam.nodes.count() && !beam.is_choosing {
            let state = beam.nodes.state(node)?.into_owned();
            let listed = context.expand(&state, |context, _, next, cost| {
                beam.enter(context, next, Some((node, cost)), &mut self.heuristic)
            });
            listed.inspect_err(|_| beam.candidates.truncate_states(context.problem(), len))?;
            beam.unexpanded += 1;
            return Ok(Step::Continue);
        }
        beam.choose(context, self.width)?;
        for node in node..beam.nodes.count() {
            if beam.nodes.is_goal(context, node)? {
                return beam.nodes.path_to(context, node).map(Step::Found);
            }
        }
        beam.is_choosing = false;
        Ok(if node == beam.nodes.count() { Step::Exhausted } else { Step::Continue })
    }

    fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
        ending.report_with(&mut self.heuristic, |beam| &beam.nodes)
    }

    fn recycle(beam: Self::Tables, context: &mut Context<P>) {
        beam.nodes.recycle(context);
    }
}

impl<P: SearchProblem> BeamTables<P> {
    /// Makes a candidate of `state` if it is new.
    fn enter(
        &mut self,
        context: &mut Context<P>,
        state: P::State,
        edge: Option<(NodeId, P::Cost)>,
        heuristic: &mut impl Heuristic<P>,
    ) -> Result<()> {
        let g = edge.map_or(Some(Sum::zero()), |(parent, cost)| self.nodes.g(parent).plus(cost));
        let known = self.nodes.find(context, &state)?;
        let Some(g) = g else { return context.evaluator.note_overflow(known.is_some()) };
        if known.is_none_or(|node| g < self.nodes.g(node))
            && let Some(Evaluation { h, f, tie, .. }) =
                context.evaluate(Some(g), heuristic.estimate(&state))?
        {
            if known.is_none() {
                let order = (Ordered(f.value), tie, self.candidates.len());
                let candidate = Candidate { state: self.candidates.shrunk(state), edge, h, order };
                return self.candidates.push_state(context.problem(), candidate);
            }
            lower(&mut self.least_ignored, f.value);
        }
        Ok(())
    }

    /// Makes nodes of the `width` best distinct candidates, and drops the rest.
    fn choose(&mut self, context: &mut Context<P>, width: usize) -> Result<()> {
        if !std::mem::replace(&mut self.is_choosing, true) {
            self.candidates.sort_unstable_by_key(|it| Reverse(it.order));
            let best = self.candidates.last().map(|best| best.order.0.0);
            let bounds = [best, self.least_ignored, context.evaluator.least_dropped];
            bounds.into_iter().flatten().reduce(smaller).inspect(|&bound| context.prove(bound));
        }
        // A candidate leaves the list last, so that it is not lost if memory is refused.
        while let Some(&Candidate { ref state, edge, h, order }) = self.candidates.last() {
            let (nodes, estimate) = (&mut self.nodes, &mut |_: &_| h);
            match edge {
                _ if nodes.find(context, state)?.is_some() => {}
                _ if (nodes.count() - self.unexpanded) as usize >= width => {
                    context.evaluator.note_drop(StopReason::BeamExhausted, order.0.0);
                }
                Some((parent, cost)) => {
                    _ = nodes.relax(context, (parent, state.clone(), cost), estimate, |_| Ok(()))?
                }
                None => nodes.add_roots(context, [state.clone()], estimate, |_| Ok(()))?,
            }
            self.candidates.pop_state(context.problem());
        }
        Ok(())
    }
}
