//! The store of an incremental search: for each state, the two distances of Lifelong Planning A* (Koenig,
//! Likhachev and Furcy, 2004).
//!
//! A node's *g* is its distance to a goal as last worked out. Its *rhs* looks one move ahead: it is the least,
//! over the node's moves, of the cost plus the g at the other end. A node is *consistent* if the two agree.

use std::mem::replace;

use crate::context::{Context, Settings, check_overflow};
use crate::prelude::*;
use crate::tables::{Buffer, NodeId, Registry, Roundings, Stored};

/// A cost, and how many free moves come before the first that is paid for. With that count every move makes a
/// distance greater. Without it, the states on a free cycle would vouch for each other once cut off from the goal.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Distance<T> {
    cost: T,
    /// `INFINITE` if there is no way.
    free_moves: u32,
}

const INFINITE: u32 = u32::MAX;

impl<C: Cost> Distance<Sum<C>> {
    pub fn zero() -> Self {
        Self { cost: Sum::zero(), free_moves: 0 }
    }

    pub fn infinite() -> Self {
        Self { cost: Sum::zero(), free_moves: INFINITE }
    }

    /// `None` if it is infinite.
    #[inline(always)]
    pub fn cost(self) -> Option<Sum<C>> {
        (self.free_moves != INFINITE).then_some(self.cost)
    }

    #[inline(always)]
    pub fn is_below(self, other: Self) -> bool {
        self.free_moves != INFINITE
            && (other.free_moves == INFINITE
                || self.cost < other.cost
                || (self.cost == other.cost && self.free_moves < other.free_moves))
    }

    /// The distance of a state that has a move of this `cost` to here. It is infinite if it does not fit the type.
    #[inline(always)]
    pub fn before(self, cost: C, has_overflowed: &mut bool) -> Result<Self> {
        match self.cost().map(|rest| rest.plus(cost)) {
            Some(Some(cost)) if self.cost < cost => Ok(Self { cost, free_moves: 0 }),
            Some(Some(_)) => Ok(Self { free_moves: self.free_moves + 1, ..self }),
            Some(None) => {
                *has_overflowed = true;
                check_overflow::<C>().map(|()| Self::infinite())
            }
            None => Ok(self),
        }
    }
}

pub(crate) struct LifelongNodes<P: SearchProblem> {
    registry: Registry<P::State>,
    nodes: Buffer<Node<P::Cost>>,
    /// The rest of each node's g, and then of its rhs.
    roundings: Roundings<P::Cost>,
    /// Every inconsistent node, and some that no longer are.
    pub inconsistent: Buffer<NodeId>,
    /// The nodes whose rhs must be worked out again.
    stale: Buffer<NodeId>,
}

const G: usize = 0;
const RHS: usize = 1;

pub(crate) struct Node<C> {
    distances: [Distance<C>; 2],
    /// The end and the cost of the move that gives its rhs. For a goal, or if rhs is infinite, the end is the
    /// node itself.
    pub next: (NodeId, C),
    /// The key with which it was last queued, and its f then.
    pub key: C,
    pub f: C,
    pub need: Need,
    /// Whether a change may have made it a wall. On a grid whose `predecessors` are its `successors`, a wall lists
    /// its open neighbours, though they have no move into it. So each of them is asked for its own moves.
    pub may_be_wall: bool,
    is_listed: bool,
    is_stale: bool,
}

/// What must happen to a node's g for it to become consistent.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Need {
    Nothing,
    Lowering,
    Raising,
}

impl<P: SearchProblem> LifelongNodes<P> {
    pub fn new(context: &Context<P>) -> Result<Self> {
        let mut registry = Registry::new(context.meter);
        registry.reset(context.settings.rank_count(), context.settings.packing)?;
        let (nodes, roundings) = (context.buffer(), Roundings::new(context.meter));
        Ok(Self {
            registry,
            nodes,
            roundings,
            inconsistent: context.buffer(),
            stale: context.buffer(),
        })
    }

    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    #[inline(always)]
    pub fn find(&self, context: &Context<P>, state: &P::State) -> Result<Option<NodeId>> {
        Ok(self.registry.find(context.key(state)?, state).ok())
    }

    /// The node of `state`. If it has none, it gets one that is infinitely far from a goal. After a
    /// failure the nodes are of no more use.
    #[inline(always)]
    pub fn intern(
        &mut self,
        problem: &P,
        settings: &Settings<P>,
        state: &P::State,
    ) -> Result<NodeId> {
        let key = settings.key(problem, state)?;
        self.registry.find(key, state).or_else(|_| self.add(problem, key, state))
    }

    #[inline(never)]
    fn add(&mut self, problem: &P, key: u64, state: &P::State) -> Result<NodeId> {
        let (id, zero) = (self.registry.intern(problem, key, state)?, P::Cost::zero());
        for _ in [G, RHS] {
            self.roundings.reserve()?;
            self.roundings.push_reserved(Sum::zero());
        }
        self.nodes.push(Node {
            distances: [Distance { cost: zero, free_moves: INFINITE }; 2],
            next: (id, zero),
            key: zero,
            f: zero,
            need: Need::Nothing,
            may_be_wall: false,
            is_listed: false,
            is_stale: false,
        })?;
        Ok(id)
    }

    #[inline(always)]
    pub fn state(&self, id: NodeId) -> Stored<'_, P::State> {
        self.registry.state(id as usize)
    }

    #[inline(always)]
    pub fn node(&mut self, id: NodeId) -> &mut Node<P::Cost> {
        &mut self.nodes[id as usize]
    }

    #[inline(always)]
    pub fn g(&self, id: NodeId) -> Distance<Sum<P::Cost>> {
        self.get(id, G)
    }

    #[inline(always)]
    pub fn rhs(&self, id: NodeId) -> Distance<Sum<P::Cost>> {
        self.get(id, RHS)
    }

    #[inline(always)]
    pub fn set_g(&mut self, id: NodeId, g: Distance<Sum<P::Cost>>) -> Result<()> {
        self.set(id, G, g)
    }

    #[inline(always)]
    pub fn set_rhs(
        &mut self,
        id: NodeId,
        rhs: Distance<Sum<P::Cost>>,
        next: (NodeId, P::Cost),
    ) -> Result<()> {
        self.node(id).next = next;
        self.set(id, RHS, rhs)
    }

    /// The moves from `id` towards a goal, each as its end and its cost, for as long as rhs falls.
    pub fn way_from(&self, mut id: NodeId) -> impl Iterator<Item = (NodeId, P::Cost)> {
        std::iter::from_fn(move || {
            let (next, cost) = self.nodes[id as usize].next;
            self.rhs(next).is_below(self.rhs(replace(&mut id, next))).then_some((next, cost))
        })
    }

    /// Takes the nodes that have become consistent off the list of the inconsistent ones.
    pub fn unlist_consistent(&mut self) {
        self.inconsistent.retain(|&id| {
            let node = &mut self.nodes[id as usize];
            node.is_listed = node.need != Need::Nothing;
            node.is_listed
        });
    }

    #[inline(always)]
    pub fn mark_stale(&mut self, id: NodeId) -> Result<()> {
        if replace(&mut self.node(id).is_stale, true) { Ok(()) } else { self.stale.push(id) }
    }

    pub fn has_stale(&self) -> bool {
        !self.stale.is_empty()
    }

    pub fn pop_stale(&mut self) -> Option<NodeId> {
        self.stale.pop().inspect(|&id| self.node(id).is_stale = false)
    }

    #[inline(always)]
    fn get(&self, id: NodeId, which: usize) -> Distance<Sum<P::Cost>> {
        let Distance { cost, free_moves } = self.nodes[id as usize].distances[which];
        Distance { cost: self.roundings.get(2 * id as usize + which, cost), free_moves }
    }

    #[inline(always)]
    fn set(
        &mut self,
        id: NodeId,
        which: usize,
        Distance { cost, free_moves }: Distance<Sum<P::Cost>>,
    ) -> Result<()> {
        self.node(id).distances[which] = Distance { cost: cost.value, free_moves };
        self.roundings.set(2 * id as usize + which, cost);
        let (g, rhs, node) = (self.g(id), self.rhs(id), self.node(id));
        node.need = match g.is_below(rhs) {
            true => Need::Raising,
            false if g == rhs => Need::Nothing,
            false => Need::Lowering,
        };
        if replace(&mut node.is_listed, true) { Ok(()) } else { self.inconsistent.push(id) }
    }
}
