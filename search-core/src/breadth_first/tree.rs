//! A breadth-first search tree. Ids count states in the order of discovery, so the registry is also
//! the queue, and each layer is a range of ids.

use std::hash::Hash;
use std::ops::Range;

use crate::engine::context::Context;
use crate::problem::cost::Cost;
use crate::problem::sum::Sum;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::bitmap::Bitmap;
use crate::store::buffer::Buffer;
use crate::store::domain::Domain;
use crate::store::meter::Meter;
use crate::store::parent_links::ParentLinks;
use crate::store::records::Records;
use crate::store::registry::{Registry, Stored};
use crate::store::successor::Successor;

/// How many look-ups are in flight.
const AHEAD: usize = 40;

pub(crate) struct Tree<S, C> {
    pub registry: Registry<S, Bitmap>,
    /// `None` when no path will be asked for.
    pub(super) parents: Option<ParentLinks>,
    /// The ids below this have no parent.
    pub(super) roots: usize,
    /// The states of the current layer that are yet to be expanded.
    pub unexpanded: Range<usize>,
    /// In a search for a goal, the states below this id are known to be none.
    pub(super) goal_free: Option<usize>,
    /// The id at which the current batch ends.
    pub(super) batch_end: usize,
    /// How many states [`forget_finished`](Self::forget_finished) has freed.
    forgotten: usize,
    /// The cheapest move out of the current layer so far.
    pub(super) cheapest_move: Option<C>,
    /// The sum of each finished layer's cheapest move: a path out of them costs at least this.
    pub radius: Sum<C>,
    /// Each with the id of its parent.
    pub(super) successors: Buffer<Successor<S, usize>>,
    /// Takes the place of `successors` if states are packed.
    pub(super) packed: Option<Box<PackedSuccessors>>,
}

pub(super) struct PackedSuccessors {
    pub records: Records,
    /// The hash and the parent of each.
    pub edges: Buffer<(u64, usize)>,
}

pub(crate) type TreeOf<P> = Tree<<P as SearchProblem>::State, <P as SearchProblem>::Cost>;

/// Expands the states of a tree: on this thread, or on several.
pub(crate) trait Expander<P: SearchProblem> {
    /// Expands the next few states of the current layer, which must have one left, and adds those
    /// of their successors that are new.
    fn expand_batch(
        &mut self,
        tree: &mut TreeOf<P>,
        context: &mut Context<'_, P>,
    ) -> Result<(), StopReason>;
}

impl<S: Clone + Eq + Hash, C: Cost> Tree<S, C> {
    #[inline]
    pub fn new(meter: &Meter, keeps_paths: bool) -> Self {
        Self {
            registry: Registry::new(meter),
            parents: keeps_paths.then(|| ParentLinks::new(meter)),
            roots: 0,
            unexpanded: 0..0,
            goal_free: None,
            batch_end: 0,
            forgotten: 0,
            cheapest_move: None,
            radius: Sum::zero(),
            successors: Buffer::new(meter),
            packed: None,
        }
    }

    /// Starts again from `roots`, which the [next layer](Self::next_layer) consists of.
    pub fn start<P: SearchProblem<State = S>>(
        &mut self,
        context: &Context<'_, P>,
        roots: impl IntoIterator<Item = S>,
    ) -> Result<(), StopReason> {
        self.registry.reset(context.domain)?;
        self.parents.iter_mut().for_each(ParentLinks::clear);
        self.successors.clear();
        for root in roots {
            let key = context.domain.key(&root)?;
            self.registry.add(context.domain, key, root)?;
        }
        self.roots = self.registry.len();
        (self.unexpanded, self.batch_end, self.forgotten) = (0..0, 0, 0);
        (self.cheapest_move, self.radius) = (None, Sum::zero());
        Ok(())
    }

    /// Whether to look for a goal now. A poll of the clock may cut a batch anywhere, and looking
    /// then would make the work done, and any fault met, depend on timing.
    #[inline]
    pub fn is_test_due<P: SearchProblem>(&self, context: &Context<'_, P>) -> bool {
        self.unexpanded.start >= self.batch_end || context.is_spent()
    }

    pub fn stored(&self) -> usize {
        self.forgotten + self.registry.len()
    }

    pub fn expanded(&self) -> usize {
        self.forgotten + self.unexpanded.start
    }

    /// Moves on from a finished layer to the next, which may be empty.
    #[inline]
    pub fn next_layer(&mut self) {
        debug_assert!(self.unexpanded.is_empty());
        // An overflowed sum leaves the old radius, which is still a lower bound.
        let step = self.cheapest_move.take().unwrap_or_else(C::zero);
        self.radius = self.radius.plus(step).unwrap_or(self.radius);
        self.unexpanded = self.unexpanded.end..self.registry.len();
    }

    /// Frees the finished layers' states. Only for dense storage, in a tree without paths.
    pub fn forget_finished<P: SearchProblem<State = S>>(&mut self, problem: &P) {
        debug_assert!(self.parents.is_none());
        self.registry.forget(problem, self.unexpanded.start);
        self.forgotten += self.unexpanded.start;
        (self.unexpanded, self.batch_end) = (0..self.unexpanded.len(), 0);
    }

    /// The states from `id` back to its root.
    pub fn ancestry(&self, id: usize) -> impl Iterator<Item = Stored<'_, S>> {
        let ids = self.parents.iter().flat_map(move |parents| parents.ancestry(id, self.roots));
        ids.map(|id| self.registry.state(id))
    }

    /// The parent of `id`, or else `id` itself. Ids should be asked for in rising order.
    #[inline]
    pub(super) fn came_from(&mut self, id: usize) -> usize {
        let links = self.parents.as_mut().zip(id.checked_sub(self.roots));
        links.map_or(id, |(links, child)| links.parent_of(child))
    }
}

/// Adds a successor to a tree, unless its state is known. Parents must come in rising order.
#[inline(always)]
pub(super) fn add_if_new<P: SearchProblem>(
    domain: Domain<'_, P>,
    registry: &mut Registry<P::State, Bitmap>,
    parents: &mut Option<ParentLinks>,
    Successor { state, key, edge: parent }: Successor<P::State, usize>,
) -> Result<(), StopReason> {
    if let Some(vacancy) = registry.vacancy(domain.packing, key, &state) {
        let state = registry.shrunk(state);
        let vacancy = registry.reserve(domain, vacancy, (key, &state))?;
        if let Some(parents) = parents {
            parents
                .reserve(parent, 1)
                .inspect_err(|_| registry.unreserve(domain.problem, &state))?;
            parents.push(parent);
        }
        registry.insert(vacancy, key, state);
    }
    Ok(())
}

/// Empties `successors` into a tree. If memory is refused, also returns the first parent that has
/// not had all its successors added.
#[inline]
pub(super) fn add_all<P: SearchProblem>(
    domain: Domain<'_, P>,
    registry: &mut Registry<P::State, Bitmap>,
    parents: &mut Option<ParentLinks>,
    successors: &mut Buffer<Successor<P::State, usize>>,
) -> Result<(), (usize, StopReason)> {
    // Processors drop prefetches that come in a burst, so most are spread over the loop.
    successors.iter().take(AHEAD).for_each(|first| registry.prefetch(first.key));
    successors.drain_with(|mut successors| {
        while let Some(successor) = successors.next() {
            if let Some(later) = successors.as_slice().get(..AHEAD) {
                registry.prefetch(later[AHEAD - 1].key);
                registry.prefetch_match(later[AHEAD / 4].key);
            }
            let parent = successor.edge;
            add_if_new(domain, registry, parents, successor).map_err(|reason| (parent, reason))?;
        }
        Ok(())
    })
}
