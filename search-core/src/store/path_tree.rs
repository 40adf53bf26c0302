//! The store of a search whose paths are read later, without the problem.

use std::hash::Hash;
use std::iter;

use super::nodes::Nodes;
use crate::context::Context;
use crate::prelude::*;
use crate::tables::{Buffer, IdTable, NodeId, NodeTable, hash_of};

/// Nodes with their actions. Those that are *settled* have their final costs, and never change again.
pub(crate) struct PathTree<S, A, C> {
    nodes: NodeTable<S, C>,
    /// For each node, the last action on the way to it, and its place among the settled.
    arrivals: Buffer<(Option<A>, u32)>,
    /// Cheapest first.
    settled: Buffer<NodeId>,
    /// Ranks need the problem. So after a dense search, this finds a settled state's place by its hash.
    places: Option<IdTable>,
}

const UNSETTLED: u32 = u32::MAX;

impl<S: Clone + Eq + Hash, A, C: Cost> PathTree<S, A, C> {
    pub fn new(context: &Context<impl SearchProblem>) -> Result<Self> {
        let mut places = context.settings.ranking.as_ref().map(|_| IdTable::default());
        places.iter_mut().try_for_each(|places| places.reset(context.meter))?;
        let nodes = NodeTable::new(context.meter);
        Ok(Self { nodes, arrivals: context.buffer(), settled: context.buffer(), places })
    }

    /// Moves the tree's nodes into `nodes` while the search runs. A second call moves them back.
    pub fn swap_nodes(&mut self, nodes: &mut Nodes<impl SearchProblem<State = S, Cost = C>>) {
        std::mem::swap(&mut self.nodes, &mut nodes.table);
    }

    /// Makes room to [note](Self::note_arrival) one new node.
    pub fn reserve(&mut self) -> Result<()> {
        self.arrivals.reserve(1)
    }

    pub fn note_arrival(&mut self, node: NodeId, action: Option<A>) {
        match self.arrivals.get_mut(node as usize) {
            Some(known) => known.0 = action,
            None => self.arrivals.push_reserved((action, UNSETTLED)),
        }
    }

    pub fn is_settled(&self, node: NodeId) -> bool {
        self.arrivals.get(node as usize).is_some_and(|&(_, place)| place != UNSETTLED)
    }

    /// Settles `node` if it is not yet, and returns a copy of its state.
    pub fn settle(
        &mut self,
        nodes: &mut Nodes<impl SearchProblem<State = S>>,
        node: NodeId,
    ) -> Result<S> {
        let state = nodes.state(node)?.into_owned();
        if !self.is_settled(node) {
            self.settled.reserve(1)?;
            if let Some(places) = &mut self.places {
                let hash_at =
                    |at: usize| hash_of(&nodes.table.registry.states()[self.settled[at] as usize]);
                places.append(hash_of(&state), self.settled.len(), hash_at)?;
            }
            self.arrivals[node as usize].1 = self.settled.len() as u32;
            self.settled.push_reserved(node);
            nodes.table.close(node);
        }
        Ok(state)
    }

    /// Frees what only the search needs.
    pub fn finish(&mut self) {
        self.nodes.registry.free_ranks();
    }

    pub fn settled(&self) -> usize {
        self.settled.len()
    }

    /// The place of `state` among the settled, or a larger number if it has none.
    pub fn place_of(&self, state: &S) -> usize {
        let (hash, registry) = (hash_of(state), &self.nodes.registry);
        let place = match &self.places {
            Some(places) => {
                places.find(hash, |at| registry.states()[self.settled[at] as usize] == *state)
            }
            None => registry.find(hash, state).map(|node| self.arrivals[node as usize].1),
        };
        place.unwrap_or(UNSETTLED) as usize
    }

    pub fn state_at(&self, place: usize) -> S {
        self.state(self.settled[place])
    }

    pub fn cost_at(&self, place: usize) -> C {
        self.nodes.g(self.settled[place]).value
    }

    pub fn path_at(&self, place: usize) -> Path<S, A, C>
    where
        A: Clone,
    {
        let nodes: Vec<_> =
            iter::successors(Some(self.settled[place]), |&it| self.nodes.parent(it)).collect();
        let states = nodes.iter().rev().map(|&node| self.state(node));
        let actions = nodes.iter().rev().filter_map(|&node| self.arrivals[node as usize].0.clone());
        Path::new(states.collect(), actions.collect(), self.cost_at(place))
    }

    fn state(&self, node: NodeId) -> S {
        self.nodes
            .state(node)
            .expect("a node is settled only once it has been unpacked")
            .into_owned()
    }
}
