//! The store of the breadth-first searches: its interface. [`expand`] has the inner loops.

mod expand;

use std::ops::Range;
use std::{fmt, iter};

use super::radius::Radius;
use crate::context::Context;
use crate::prelude::*;
use crate::tables::{Stored, TreeTable};

/// The states that a breadth-first search has reached, in the order of discovery, each with its parent.
///
/// It is also the search's queue: each layer is a range of ids. It keeps no costs, so it takes less
/// time and memory than [`Nodes`](crate::engine::Nodes).
pub struct Layers<P: SearchProblem> {
    pub(crate) table: Box<TreeTable<P::State>>,
    /// The states of the current layer that are yet to be expanded.
    pub(crate) unexpanded: Range<usize>,
    pub(crate) radius: Radius<P::Cost>,
    /// The ids below this have no parent.
    roots: usize,
    /// The states below this id have been passed to a test, and whether that was the goal test.
    tested: usize,
    seeks_goal: bool,
    /// The id at which the current batch ends.
    batch_end: usize,
    /// How many states of finished layers have been freed.
    forgotten: usize,
}

impl<P: SearchProblem> Layers<P> {
    /// The `roots` become the current layer at the first call of [`next_layer`](Self::next_layer).
    #[inline]
    pub fn new(
        context: &mut Context<P>,
        roots: impl IntoIterator<Item = P::State>,
    ) -> Result<Self> {
        let spare = context.workspace.as_mut().and_then(|workspace| workspace.trees.pop());
        let mut table = spare.unwrap_or_else(|| Box::new(TreeTable::new(context.meter)));
        table.reset(context.settings.rank_count(), context.settings.packing)?;
        for root in roots {
            let is_new = table.registry.add(context.problem, context.key(&root)?, root)?;
            *context.stored() += u64::from(is_new);
        }
        Ok(Self {
            roots: table.registry.len(),
            table,
            unexpanded: 0..0,
            radius: Radius::new(),
            tested: 0,
            seeks_goal: false,
            batch_end: 0,
            forgotten: 0,
        })
    }

    /// How many states of the current layer are yet to be expanded.
    #[must_use]
    pub fn unexpanded(&self) -> usize {
        self.unexpanded.len()
    }

    /// Moves on to the next layer, which may be empty. Does nothing until the current one is finished.
    pub fn next_layer(&mut self) {
        if self.unexpanded.is_empty() {
            self.radius.finish_layer();
            self.unexpanded = self.unexpanded.end..self.table.registry.len();
        }
    }

    /// No path from a root to the current layer, or past it, costs less than this. Pass it to
    /// [`Context::prove_within_limit`] for each layer, or a cost limit will not end the search.
    #[must_use]
    pub fn radius(&self) -> Sum<P::Cost> {
        self.radius.sum
    }

    /// Expands the next few states of the current layer, and adds their new successors to the next
    /// layer. If it fails, it can be called again.
    pub fn expand(&mut self, context: &mut Context<P>) -> Result<()> {
        self.expand_in::<Forward>(context)
    }

    /// Puts the states that have not been tested yet to `test`, and returns the id of the first that passes.
    /// That one still counts as untested.
    pub(crate) fn find_new(
        &mut self,
        mut test: impl FnMut(&P::State) -> Result<bool>,
    ) -> Result<Option<usize>> {
        let (registry, first) = (&mut self.table.registry, self.tested);
        for id in first..registry.len() {
            if test(registry.load(id)?)? {
                self.tested = id;
                return Ok(Some(id));
            }
        }
        self.tested = registry.len();
        Ok(None)
    }

    /// The id of the first goal among the states so far. Each state is tested only once.
    pub fn find_goal(&mut self, context: &Context<P>) -> Result<Option<usize>> {
        self.seeks_goal = true;
        self.find_new(|state| Ok(context.problem.is_goal(state)))
    }

    /// The states from a root to state `id`.
    pub fn path_to(&self, context: &Context<P>, id: usize) -> Result<Vec<P::State>> {
        context.copy_path(&mut self.ancestry(id), &mut iter::empty())
    }

    /// Gives the memory back to the search's workspace, if it has one.
    #[inline]
    pub fn recycle(mut self, context: &mut Context<P>) {
        self.table.registry.unmark(|state| context.key(state));
        if let Some(workspace) = &mut context.workspace {
            workspace.trees.push(self.table);
        }
    }

    pub(crate) fn expanded(&self) -> usize {
        self.forgotten + self.unexpanded.start
    }

    pub(crate) fn contains(&self, context: &Context<P>, state: &P::State) -> Result<bool> {
        Ok(self.table.registry.vacancy(context.key(state)?, state).is_none())
    }

    /// The states from a root to state `id`, and on from the same state in `other` to a root of that.
    pub(crate) fn path_through(
        &self,
        context: &Context<P>,
        id: usize,
        other: &mut Self,
    ) -> Result<Vec<P::State>> {
        // A bitmap keeps no ids, so the state is looked for. It is in one of the newest layers.
        let state = self.table.registry.state(id)?;
        for other_id in (0..other.table.registry.len()).rev() {
            if *other.table.registry.load(other_id)? == *state {
                return context
                    .copy_path(&mut self.ancestry(id), &mut other.ancestry(other_id).skip(1));
            }
        }
        Err(StopReason::MissingMove)
    }

    /// Frees the states of the finished layers, which a bitmap still knows. No path can be given then.
    pub(super) fn forget_finished(&mut self, problem: &P) {
        let finished = self.unexpanded.start;
        self.table.registry.forget(problem, finished);
        (self.forgotten, self.tested) = (self.forgotten + finished, self.tested - finished);
        (self.unexpanded, self.batch_end) = (0..self.unexpanded.len(), 0);
    }

    /// The parent of `id`, or else `id` itself. Ids should be asked for in rising order.
    fn parent_or_self(&mut self, id: usize) -> usize {
        let links = self.table.parents.as_mut().zip(id.checked_sub(self.roots));
        links.map_or(id, |(links, child)| links.parent_of(child))
    }

    /// The states from `id` back to its root.
    fn ancestry(&self, id: usize) -> impl Iterator<Item = Stored<'_, P::State>> {
        let links = self.table.parents.as_ref().expect("only a sweep keeps no parents");
        links.ancestry(id, self.roots).map(|id| self.table.registry.state(id))
    }
}

impl<P: SearchProblem> fmt::Debug for Layers<P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unexpanded = self.unexpanded();
        formatter.debug_struct("Layers").field("unexpanded", &unexpanded).finish_non_exhaustive()
    }
}
