//! Depth-first search: some path. Each state belongs to the first path that generates it.

use std::hash::Hash;
use std::iter;
use std::ops::Range;

use crate::engine::context::Context;
use crate::engine::evaluator::{Evaluator, blind};
use crate::engine::{Engine, PathSearch, Step};
use crate::problem::cost::Cost;
use crate::problem::direction::Forward;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::domain::Domain;
use crate::store::meter::Meter;
use crate::store::search_space::SearchSpace;
use crate::store::successor::{Edge, Successor};

pub(crate) struct Dfs<S, C> {
    nodes: SearchSpace<S, C>,
    /// For each node on the current path, its children that are yet to be expanded.
    stack: Buffer<Range<u32>>,
    /// The nodes from this one on are not on the stack yet. They may be from a step that was refused.
    stacked: u32,
    evaluator: Evaluator<C>,
}

impl<P: SearchProblem> Engine<P, ()> for Dfs<P::State, P::Cost> {
    type Goal = u32;

    fn step(&mut self, context: &mut Context<'_, P>, (): &mut ()) -> Result<Step<u32>, StopReason> {
        let Some(siblings) = self.stack.last() else { return self.evaluator.exhausted() };
        let Some(id) = siblings.clone().next() else {
            self.stack.pop();
            return Ok(Step::Continue);
        };
        let (domain, g) = (context.domain, self.nodes.g(id));
        let state = self.nodes.registry.lend(domain.packing, id as usize)?;
        if context.is_goal(&state) {
            return Ok(Step::Goal(id));
        }
        context.expand::<Forward>(&state, |_, next, cost| {
            self.visit(domain, next, Edge::new(id, g.value, cost))
        })?;
        self.nodes.registry.give_back(id as usize, state);
        // The node leaves the stack last, so that a refused step can be tried again.
        let depth = self.stack.len() - 1;
        self.push_new_nodes()?;
        self.stack[depth].start += 1;
        Ok(Step::Continue)
    }

    fn stored(&self) -> usize {
        self.nodes.registry.len()
    }
}

impl<S: Clone + Eq + Hash, C: Cost> Dfs<S, C> {
    /// Makes a node of `state` if it is new. `edge` is `None` if the path's cost overflowed.
    fn visit<P: SearchProblem<State = S>>(
        &mut self,
        domain: Domain<'_, P>,
        state: S,
        edge: Option<Edge<C>>,
    ) -> Result<(), StopReason> {
        let key = domain.key(&state)?;
        let Err(vacancy) = self.nodes.registry.find(domain.packing, key, &state) else {
            return Ok(());
        };
        let Some(edge) = edge else {
            return self.evaluator.note_overflow(false);
        };
        if self.evaluator.evaluate(self.nodes.g_along(edge), blind(&state))?.is_some() {
            self.nodes.add(domain, vacancy, Successor { state, key, edge })?;
        }
        Ok(())
    }

    fn push_new_nodes(&mut self) -> Result<(), StopReason> {
        self.stack.push(self.stacked..self.nodes.len())?;
        self.stacked = self.nodes.len();
        Ok(())
    }
}

impl<P: SearchProblem> PathSearch<P, ()> for Dfs<P::State, P::Cost> {
    fn new(meter: &Meter) -> Self {
        let (nodes, stack) = (SearchSpace::new(meter), Buffer::new(meter));
        Self { nodes, stack, stacked: 0, evaluator: Evaluator::new(None) }
    }

    fn start(&mut self, context: &mut Context<'_, P>, (): &mut ()) -> Result<(), StopReason> {
        self.nodes.reset(context.domain)?;
        self.stack.clear();
        (self.stacked, self.evaluator) = (0, Evaluator::new(context.max_cost));
        context.starts().try_for_each(|it| self.visit(context.domain, it, Some(Edge::none())))?;
        self.push_new_nodes()
    }

    fn path(&self, context: &Context<'_, P>, goal: u32) -> Result<Vec<P::State>, StopReason> {
        context.copy_path(self.nodes.ancestry(goal), iter::empty())
    }
}
