//! The store of a search whose paths are read later, without the problem.

use std::convert::identity;
use std::hash::Hash;
use std::iter;

use super::nodes::{Child, Nodes};
use super::open_list::OpenList;
use crate::context::{Context, check_overflow};
use crate::prelude::*;
use crate::tables::{Buffer, Edge, IdTable, NodeId, NodeTable, Successor, hash_of};

/// For each node, the last action on the way to it, and whether it is settled.
type Arrivals<A> = Buffer<(Option<A>, bool)>;

/// Nodes with their actions. Those that are *settled* have their final costs, and never change again.
pub(crate) struct PathTree<S, A, C> {
    nodes: Box<NodeTable<S, C>>,
    arrivals: Arrivals<A>,
    /// Cheapest first.
    settled: Buffer<NodeId>,
    /// Ranks need the problem. So after a dense search, this finds the first so many nodes by their hashes.
    index: Option<(IdTable, usize)>,
    /// One node's moves, listed first so that the look-ups of their ends overlap.
    moves: Buffer<Successor<S, (Edge<C>, A)>>,
    /// The ends of moves whose total did not fit the type.
    pub overflowed: Buffer<S>,
}

impl<S: Clone + Eq + Hash, A, C: Cost> PathTree<S, A, C> {
    /// It takes the tables of `nodes`, which has only roots.
    pub fn new<P: SearchProblem<State = S, Cost = C>>(
        context: &Context<P>,
        nodes: &mut Nodes<P>,
    ) -> Result<Self> {
        let mut index = context.settings.ranking.as_ref().map(|_| (IdTable::default(), 0));
        index.iter_mut().try_for_each(|(table, _)| table.reset(context.meter))?;
        let mut arrivals = context.buffer();
        (0..nodes.count()).try_for_each(|_| arrivals.push((None, false)))?;
        let nodes = std::mem::replace(&mut nodes.table, Box::new(NodeTable::new(context.meter)));
        let (settled, moves, overflowed) = (context.buffer(), context.buffer(), context.buffer());
        Ok(Self { nodes, arrivals, settled, index, moves, overflowed })
    }

    /// Moves the tree's nodes into `nodes` while the search runs. A second call moves them back.
    pub fn swap_nodes(&mut self, nodes: &mut Nodes<impl SearchProblem<State = S, Cost = C>>) {
        std::mem::swap(&mut self.nodes, &mut nodes.table);
    }

    /// Settles `node`, and queues its children. If it fails, it can be called again.
    #[inline(always)]
    pub fn expand<P: SearchProblem<State = S, Action = A, Cost = C>>(
        &mut self,
        context: &mut Context<P>,
        (nodes, open): (&mut Nodes<P>, &mut OpenList<P>),
        node: NodeId,
    ) -> Result<()> {
        nodes.table.registry.load(node as usize)?;
        if !self.arrivals[node as usize].1 {
            self.settled.push(node)?;
            self.arrivals[node as usize].1 = true;
            nodes.close(node);
        }
        let (from, needless) = ((node, nodes.g(node).value), nodes.needless_target(node));
        if nodes.looks_up_at_once() {
            let [state, needless] =
                [node as usize, needless].map(|id| nodes.table.registry.states()[id].clone());
            return context.list_moves::<Forward, true>(
                &state,
                #[inline(always)]
                |context, action, state, cost| {
                    if state != needless
                        && let Some(successor) = self.successor(context, from, state, cost)?
                    {
                        relax(context, (nodes, open, &mut self.arrivals), successor, action)?;
                    }
                    Ok(())
                },
            );
        }
        let needless = nodes.table.registry.plain_state(needless);
        self.moves.clear();
        context.list_moves::<Forward, false>(
            &*nodes.state(node)?,
            #[inline(always)]
            |context, action, state, cost| {
                if needless != Some(&state)
                    && let Some(Successor { state, key, edge }) =
                        self.successor(context, from, state, cost)?
                {
                    nodes.table.registry.prefetch(key);
                    self.moves.push_state(
                        context.problem,
                        Successor { state, key, edge: (edge, action) },
                    )?;
                }
                Ok(())
            },
        )?;
        self.moves.drain_with(|mut moves| {
            moves.try_for_each(|Successor { state, key, edge: (edge, action) }| {
                relax(
                    context,
                    (nodes, open, &mut self.arrivals),
                    Successor { state, key, edge },
                    action,
                )
            })
        })
    }

    /// The end of a move out of a node that has cost `g`. `None` if the total does not fit the type.
    #[inline(always)]
    fn successor<P: SearchProblem<State = S, Cost = C>>(
        &mut self,
        context: &Context<P>,
        (node, g): (NodeId, C),
        state: S,
        cost: C,
    ) -> Result<Option<Successor<S, Edge<C>>>> {
        let Some(edge) = Edge::new(node, g, cost) else {
            // A total that overflows is past any cost limit.
            let is_missed = context.settings.max_cost.is_none();
            self.overflowed.push_state_if(is_missed, context.problem, state)?;
            return check_overflow::<C>().map(|()| None);
        };
        Ok(Some(Successor { key: context.key(&state)?, state, edge }))
    }

    /// Readies the tree to be read. Returns how many settled states can be found, and an error if that is
    /// not all of them.
    pub fn publish(&mut self, is_over: bool) -> (usize, Result<()>) {
        let Some((table, indexed)) = &mut self.index else { return (self.settled.len(), Ok(())) };
        if is_over {
            self.nodes.registry.free_ranks();
        }
        let states = self.nodes.registry.states();
        let hash_at = &|node: usize| hash_of(&states[node]);
        if states.len() > table.capacity && table.rebuild(states.len(), hash_at).is_ok() {
            *indexed = states.len();
        }
        let appended = (*indexed..states.len())
            .try_for_each(|it| table.append(hash_at(it), it, hash_at).map(|()| *indexed += 1));
        let is_lost = |&node: &NodeId| node as usize >= *indexed;
        let first_lost = appended.err().and_then(|_| self.settled.iter().position(is_lost));
        first_lost.map_or((self.settled.len(), Ok(())), |len| (len, appended))
    }

    /// The node of `state`, if it is among the first `len` that were settled.
    pub fn find(&self, state: &S, len: usize) -> Option<NodeId> {
        let (hash, registry) = (hash_of(state), &self.nodes.registry);
        let found = match &self.index {
            Some((table, _)) => table.find_in(registry.states(), hash, state),
            None => registry.find(hash, state),
        };
        let node = found.ok().filter(|&it| self.arrivals[it as usize].1)?;
        // Those that were settled later cost no less, so only a tie needs a look at the list.
        let cost = self.cost(node);
        let later = self.settled[len..].iter().take_while(|&&it| self.cost(it) <= cost);
        let is_dearer = self.settled.get(len).is_some_and(|&next| self.cost(next) < cost);
        (!is_dearer && later.copied().all(|it| it != node)).then_some(node)
    }

    pub fn settled_count(&self) -> usize {
        self.settled.len()
    }

    pub fn settled(&self, place: usize) -> NodeId {
        self.settled[place]
    }

    pub fn cost(&self, node: NodeId) -> C {
        self.nodes.g(node).value
    }

    pub fn state(&self, node: NodeId) -> S {
        let state = self.nodes.state(node);
        state.expect("a node is settled only once it has been unpacked").into_owned()
    }

    pub fn path(&self, end: NodeId) -> Path<S, A, C>
    where
        A: Clone,
    {
        let nodes = Vec::from_iter(iter::successors(Some(end), |&it| self.nodes.parent(it)));
        let states = nodes.iter().rev().map(|&node| self.state(node));
        let actions = nodes.iter().rev().filter_map(|&node| self.arrivals[node as usize].0.clone());
        Path::new(states.collect(), actions.collect(), self.cost(end))
    }
}

/// Records a move and its `action`, if that gives a better path.
#[inline(always)]
fn relax<P: SearchProblem>(
    context: &mut Context<P>,
    (nodes, open, arrivals): (&mut Nodes<P>, &mut OpenList<P>, &mut Arrivals<P::Action>),
    successor: Successor<P::State, Edge<P::Cost>>,
    action: P::Action,
) -> Result<()> {
    let mut action = Some(action);
    let visit = &mut identity(
        #[inline(always)]
        |child: &mut Child<P>| {
            if child.is_new {
                arrivals.reserve(1)?;
                open.push_by_f(child)?;
                arrivals.push_reserved((action.take(), false));
            } else if let (known, false) = &mut arrivals[child.id as usize] {
                open.push_by_f(child)?;
                *known = action.take();
            } else {
                // Rounding can make a later path to a settled node look a little cheaper.
                child.prune();
            }
            Ok(())
        },
    );
    nodes.look_up(context, successor, &mut blind, visit).map(drop)
}
