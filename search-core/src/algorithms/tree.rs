//! A breadth-first tree that grows a batch at a time, in either direction.

use std::hash::Hash;
use std::ops::Range;

use super::run::Run;
use crate::contract::cost::{Cost, is_valid, lower};
use crate::contract::direction::Direction;
use crate::contract::problem::SearchProblem;
use crate::contract::stop_reason::StopReason;
use crate::contract::sum::Sum;
use crate::control::budget::bytes_of;
use crate::storage::parent_links::ParentLinks;
use crate::storage::space::Space;
use crate::storage::visited::Visited;

/// How many look-ups are in flight.
const AHEAD: usize = 40;

pub(crate) struct Tree<S, C> {
    pub visited: Visited<S>,
    /// `None` when no path will be asked for.
    pub parents: Option<ParentLinks>,
    pub pending: Vec<Candidate<S>>,
    pub roots: usize,
    /// The states of the current layer that are yet to be expanded.
    pub unexpanded: Range<usize>,
    /// The cheapest move out of the current layer so far.
    pub cheapest_move: Option<C>,
    /// The sum of each finished layer's cheapest move: a path out of them costs at least this.
    pub radius: Sum<C>,
    pub expanded: u64,
}

/// A generated state, waiting for its slot to reach the cache.
pub(crate) struct Candidate<S> {
    pub state: S,
    pub key: u64,
    pub parent: usize,
}

/// What expanding some states came to, besides their children.
pub(crate) struct Tally<C> {
    pub expanded: usize,
    pub generated: u64,
    pub cheapest_move: Option<C>,
}

/// Grows a tree: on this thread, or on several.
pub(crate) trait Grower<P: SearchProblem> {
    /// Expands at least one state of the current layer, which must have one left.
    fn grow(&self, tree: &mut TreeOf<P>, run: &mut Run<'_, P>) -> Result<(), StopReason>;
}

pub(crate) type TreeOf<P> = Tree<<P as SearchProblem>::State, <P as SearchProblem>::Cost>;

impl<S, C: Cost> Default for Tree<S, C> {
    fn default() -> Self {
        Self { parents: Some(ParentLinks::default()), ..Self::without_paths() }
    }
}

impl<S, C: Cost> Tree<S, C> {
    pub fn without_paths() -> Self {
        Self {
            visited: Visited::default(),
            parents: None,
            pending: Vec::new(),
            roots: 0,
            unexpanded: 0..0,
            cheapest_move: None,
            radius: Sum::zero(),
            expanded: 0,
        }
    }
}

impl<S: Clone + Eq + Hash, C: Cost> Tree<S, C> {
    /// Starts again from `roots`, in the memory of any earlier search, which was cleared.
    pub fn plant<P: SearchProblem<State = S, Cost = C>>(
        &mut self,
        run: &mut Run<'_, P>,
        roots: impl IntoIterator<Item = S>,
    ) -> Result<(), StopReason> {
        let space = run.space;
        let links = self.parents.as_ref().map_or(0, ParentLinks::bytes);
        let kept = self.visited.bytes() + links + bytes_of(&self.pending);
        if space.budget.charge(kept).is_err() {
            *self = Self::default();
        }
        self.visited.prepare(space.rank_count(), space.budget)?;
        self.parents.iter_mut().for_each(ParentLinks::clear);
        self.pending.clear();
        for root in roots {
            space.hold(&root)?;
            self.visited.insert(space, space.key(&root)?, root)?;
        }
        self.roots = self.visited.states.len();
        run.monitor.stored += self.roots as u64;
        (self.unexpanded, self.cheapest_move) = (0..self.roots, None);
        (self.radius, self.expanded) = (Sum::zero(), 0);
        Ok(())
    }

    /// Expands a batch of the current layer, and returns the ids of the states it added.
    pub fn advance<P: SearchProblem<State = S, Cost = C>>(
        &mut self,
        run: &mut Run<'_, P>,
        grower: &impl Grower<P>,
    ) -> Result<Range<usize>, StopReason> {
        let before = self.visited.states.len();
        let grown = grower.grow(self, run);
        run.monitor.stored += (self.visited.states.len() - before) as u64;
        grown.map(|()| before..self.visited.states.len())
    }

    /// Moves on from a finished layer to the next, which may be empty.
    pub fn next_layer(&mut self) {
        // An overflowed sum leaves the old radius, which is still a lower bound.
        let step = self.cheapest_move.take().unwrap_or_else(C::zero);
        self.radius = self.radius.plus(step).unwrap_or(self.radius);
        self.unexpanded = self.unexpanded.end..self.visited.states.len();
    }

    /// Frees the finished layers' states. Only for dense storage, in a tree without paths.
    pub fn forget_finished<P: SearchProblem<State = S>>(&mut self, space: Space<'_, P>) {
        let finished = self.visited.states.drain(..self.unexpanded.start);
        finished.for_each(|state| space.let_go(&state));
        self.unexpanded = 0..self.unexpanded.len();
    }

    /// The states from `id` back to its root.
    pub fn ancestry(&self, id: usize) -> impl Iterator<Item = &S> {
        let ids = self.parents.iter().flat_map(move |parents| parents.ancestry(id, self.roots));
        ids.map(|id| &self.visited.states[id])
    }

    /// Adds a candidate unless its state is known. Parents must come in rising order.
    #[inline(always)]
    pub fn adopt<P: SearchProblem<State = S>>(
        &mut self,
        space: Space<'_, P>,
        Candidate { state, key, parent }: Candidate<S>,
    ) -> Result<(), StopReason> {
        if self.visited.insert(space, key, state)?
            && let Some(parents) = &mut self.parents
        {
            parents.push(parent, space.budget)?;
        }
        Ok(())
    }

    /// Adopts and removes all `children`. Processors drop prefetches that come in a burst, so
    /// they are spread out.
    #[inline(always)]
    pub fn adopt_all<P: SearchProblem<State = S>>(
        &mut self,
        space: Space<'_, P>,
        children: &mut Vec<Candidate<S>>,
    ) -> Result<(), StopReason> {
        children.iter().take(AHEAD).for_each(|child| self.visited.prefetch(child.key));
        let mut children = children.drain(..);
        while let Some(child) = children.next() {
            if let Some(later) = children.as_slice().get(..AHEAD) {
                self.visited.prefetch(later[AHEAD - 1].key);
                self.visited.prefetch_twin(later[AHEAD / 4].key);
            }
            self.adopt(space, child)?;
        }
        Ok(())
    }

    pub fn record<P: SearchProblem<Cost = C>>(&mut self, run: &mut Run<'_, P>, tally: &Tally<C>) {
        self.unexpanded.start += tally.expanded;
        self.expanded += tally.expanded as u64;
        run.monitor.expanded += tally.expanded as u64;
        run.monitor.generated += tally.generated;
        if let Some(cost) = tally.cheapest_move {
            lower(&mut self.cheapest_move, cost);
        }
    }
}

impl<C: Cost> Tally<C> {
    pub fn new() -> Self {
        Self { expanded: 0, generated: 0, cheapest_move: None }
    }

    /// Checks each move from `state`, and passes it on as a candidate that is already held.
    #[inline(always)]
    pub fn expand<P: SearchProblem<Cost = C>, D: Direction<P>>(
        &mut self,
        space: Space<'_, P>,
        (parent, state): (usize, &P::State),
        mut accept: impl FnMut(Candidate<P::State>) -> Result<(), StopReason>,
    ) -> Result<(), StopReason> {
        self.list::<P, D>(
            space,
            state,
            #[inline(always)]
            |state| {
                let key = space.key(&state)?;
                space.hold(&state)?;
                accept(Candidate { state, key, parent })
            },
        )
    }

    /// Checks each move from `state`, and passes on where it leads.
    #[inline(always)]
    pub fn list<P: SearchProblem<Cost = C>, D: Direction<P>>(
        &mut self,
        space: Space<'_, P>,
        state: &P::State,
        mut accept: impl FnMut(P::State) -> Result<(), StopReason>,
    ) -> Result<(), StopReason> {
        let mut fault = None;
        // Where all moves cost the same, a test against a fixed value leaves the plugin's loop.
        let (mut generated, known) = (0, self.cheapest_move);
        D::moves(
            space.problem,
            state,
            #[inline(always)]
            |state, cost| {
                generated += 1;
                if !known.is_some_and(|least| cost >= least) {
                    if !is_valid(cost) {
                        return fault = Some(StopReason::InvalidCost);
                    }
                    lower(&mut self.cheapest_move, cost);
                }
                if let Err(reason) = accept(state) {
                    fault = Some(reason);
                }
            },
        );
        self.expanded += 1;
        self.generated += generated;
        space.after_expansion(fault)
    }
}

/// Records a lower bound, and stops the search once that passes the cost limit.
pub(crate) fn prove_radius<P: SearchProblem>(
    run: &mut Run<'_, P>,
    radius: Sum<P::Cost>,
) -> Result<(), StopReason> {
    run.monitor.prove(radius.value);
    if run.monitor.is_too_dear(radius) { Err(StopReason::CostLimit) } else { Ok(()) }
}
