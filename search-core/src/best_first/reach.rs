//! Dijkstra's algorithm with no goal: the tree of cheapest paths to every state within range.

use std::convert::Infallible;
use std::hash::Hash;
use std::{fmt, iter};

use super::astar::BestFirst;
use super::order::Order;
use crate::engine::context::Context;
use crate::engine::driver::Driver;
use crate::engine::evaluator::{blind, pass_overflow};
use crate::engine::{Engine, Step};
use crate::problem::cost::Cost;
use crate::problem::direction::Forward;
use crate::problem::traits::SearchProblem;
use crate::report::path::Path;
use crate::report::stats::Stats;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::hash::hash_of;
use crate::store::id_table::IdTable;
use crate::store::meter::Charge;
use crate::store::search_space::SearchSpace;
use crate::store::successor::{Edge, Successor};

/// The states within reach, each with a cheapest path to it. Made by
/// [`Search::reach`](crate::Search::reach).
///
/// It does not borrow the problem, so it can be kept while the map changes.
#[must_use]
pub struct Reach<S, A, C> {
    nodes: SearchSpace<S, C>,
    /// The last action on the way to each node. `None` for a start.
    actions: Buffer<Option<A>>,
    /// The closed nodes, cheapest first. The costs of the others are not final.
    settled: Buffer<u32>,
    stopped: Option<StopReason>,
    pub(crate) stats: Stats,
}

impl<S: Clone + Eq + Hash, A, C: Cost> Reach<S, A, C> {
    /// The least cost from a start to `state`, or `None` if it was not reached.
    #[must_use]
    pub fn cost_to(&self, state: &S) -> Option<C> {
        self.id(state).map(|id| self.nodes.g(id).value)
    }

    /// A cheapest path from a start to `state`, or `None` if it was not reached.
    #[must_use]
    pub fn path_to(&self, state: &S) -> Option<Path<S, A, C>>
    where
        A: Clone,
    {
        let end = self.id(state)?;
        let ids: Vec<u32> = iter::successors(Some(end), |&id| self.nodes.parent(id)).collect();
        let states = ids.iter().rev().map(|&id| self.state(id)).collect();
        let actions =
            ids.iter().rev().filter_map(|&id| self.actions[id as usize].clone()).collect();
        Some(Path::new(states, actions, self.nodes.g(end).value))
    }

    /// Each state that was reached and its least cost, cheapest first. The starts are among them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (S, C)> + DoubleEndedIterator {
        self.settled.iter().map(|&id| (self.state(id), self.nodes.g(id).value))
    }

    /// Why states within the cost limit may be missing; `None` if none is. The costs and paths of
    /// the others are exact either way.
    #[must_use]
    pub fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }

    /// The work that the search took.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.stats
    }

    fn id(&self, state: &S) -> Option<u32> {
        let id = self.nodes.registry.find(None, hash_of(state), state).ok()?;
        self.nodes.is_closed(id).then_some(id)
    }

    fn state(&self, id: u32) -> S {
        self.nodes.state(id).expect("a node is closed only once it has been unpacked").into_owned()
    }
}

impl<S, A, C> fmt::Debug for Reach<S, A, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Reach");
        fields.field("stopped", &self.stopped).field("stats", &self.stats).finish_non_exhaustive()
    }
}

/// The statistics are left for the caller to fill in.
pub(crate) fn find<P: SearchProblem>(
    driver: &mut Driver<'_, '_, P>,
) -> Reach<P::State, P::Action, P::Cost> {
    let meter = driver.context.meter;
    let mut tree = PathTree {
        search: BestFirst::empty(meter),
        actions: Buffer::new(meter),
        settled: Buffer::new(meter),
        moves: Buffer::new(meter),
        overflowed: Buffer::new(meter),
        index_room: Charge::new(meter),
    };
    let ended = tree.start(&driver.context).and_then(|()| driver.run(&mut tree, &mut ()));
    let PathTree { search: BestFirst { mut nodes, .. }, actions, mut settled, .. } = tree;
    // Ranks need the problem, so the result looks states up by their hashes.
    drop(tree.index_room);
    let indexed = nodes.registry.freeze_hashed().inspect_err(|_| settled.clear());
    Reach { nodes, actions, settled, stopped: ended.and(indexed).err(), stats: Stats::default() }
}

/// A search that keeps its actions, since the problem will not be there to list them again.
struct PathTree<S, A, C> {
    search: BestFirst<S, C>,
    actions: Buffer<Option<A>>,
    settled: Buffer<u32>,
    /// One node's moves, listed first so that the look-ups of their ends overlap.
    moves: Buffer<Successor<S, (Edge<C>, A)>>,
    /// The ends of moves whose total did not fit the type.
    overflowed: Buffer<Successor<S, ()>>,
    /// Memory that a dense search sets aside for the hash table of its result.
    index_room: Charge,
}

impl<S: Clone + Eq + Hash, A, C: Cost> PathTree<S, A, C> {
    fn start<P: SearchProblem<State = S, Cost = C>>(
        &mut self,
        context: &Context<'_, P>,
    ) -> Result<(), StopReason> {
        self.search.start_from(context, context.starts(), &mut blind, &mut LeastG(None))?;
        (0..self.search.nodes.len()).try_for_each(|_| self.actions.push(None))?;
        self.make_room(context)
    }

    /// For the nodes that the listed moves may add.
    #[inline]
    fn make_room<P: SearchProblem>(&mut self, context: &Context<'_, P>) -> Result<(), StopReason> {
        if context.domain.ranking.is_some() {
            let bytes = IdTable::frozen_bytes(self.actions.len() + self.moves.len());
            self.index_room.add(bytes.saturating_sub(self.index_room.bytes()))?;
        }
        self.actions.reserve(self.moves.len())
    }
}

impl<P: SearchProblem> Engine<P, ()> for PathTree<P::State, P::Action, P::Cost> {
    type Goal = Infallible;

    #[inline(always)]
    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        (): &mut (),
    ) -> Result<Step<Infallible>, StopReason> {
        let (search, domain) = (&mut self.search, context.domain);
        let Some((id, g)) = search.best_open::<LeastG>() else {
            let is_lost = |it: &Successor<_, _>| {
                search.nodes.registry.find(domain.packing, it.key, &it.state).is_err()
            };
            let has_lost = self.overflowed.iter().any(is_lost);
            return if has_lost { Err(StopReason::CostOverflow) } else { Ok(Step::Exhausted) };
        };
        let nodes = &mut search.nodes;
        nodes.registry.focus(domain.packing, id as usize)?;
        if !nodes.is_closed(id) {
            self.settled.push(id)?;
            nodes.close(id);
            context.prove(g);
        }
        // A total that overflows is past any cost limit.
        let is_limited = context.max_cost.is_some();
        context.expand_or_discard::<Forward>(
            &*nodes.state(id)?,
            #[inline(always)]
            |action, state, cost| {
                let key = domain.key(&state)?;
                let Some(edge) = Edge::new(id, g, cost) else {
                    if !is_limited {
                        self.overflowed
                            .push_state(domain.problem, Successor { state, key, edge: () })?;
                    }
                    return pass_overflow::<P::Cost>();
                };
                nodes.registry.prefetch(key);
                self.moves
                    .push_state(domain.problem, Successor { state, key, edge: (edge, action) })
            },
        )?;
        search.batch.finish();
        self.make_room(context)?;
        let mut moves = self.moves.take();
        for Successor { state, key, edge: (edge, action) } in moves.drain(..) {
            let (successor, mut order) = (Successor { state, key, edge }, LeastG(None));
            self.search.relax(domain, successor, &mut blind, &mut order)?;
            match order.0.map(|id| self.actions.get_mut(id as usize)) {
                Some(Some(known)) => *known = Some(action),
                Some(None) => self.actions.push_reserved(Some(action)),
                None => {}
            }
        }
        self.moves.give_back(moves);
        Ok(Step::Continue)
    }

    fn stored(&self) -> usize {
        self.search.nodes.registry.len()
    }
}

/// Dijkstra's order, which remembers the node that last got a path.
struct LeastG(Option<u32>);

impl<S, C> Order<S, C> for LeastG {
    #[inline]
    fn requeues(&mut self, _: u32, is_closed: bool) -> Result<bool, StopReason> {
        Ok(!is_closed)
    }

    #[inline]
    fn on_record(&mut self, _: &mut SearchSpace<S, C>, id: u32, _: u64) -> Result<(), StopReason> {
        self.0 = Some(id);
        Ok(())
    }
}
