//! One side of a best-first search: its nodes, its queue, and the step that feeds both.

use std::hash::Hash;
use std::mem;

use prefetch_index::prefetch_index;

use super::arrivals::{Arrival, gather, list_moves, note_overflow};
use super::judge::{Assessment, Closest, Judge};
use super::run::Run;
use crate::contract::cost::Cost;
use crate::contract::direction::{Direction, Forward};
use crate::contract::estimate::Estimate;
use crate::contract::problem::SearchProblem;
use crate::contract::stop_reason::StopReason;
use crate::contract::sum::may_be_below;
use crate::control::budget::bytes_of;
use crate::storage::interner::View;
use crate::storage::nodes::{Link, Nodes};
use crate::storage::open_list::OpenList;
use crate::storage::queue_entry::Entry;
use crate::storage::space::Space;

const CACHED_NODES: usize = 4096;
/// So few are not worth a pass of prefetching.
const FEW_ARRIVALS: usize = 8;

pub(crate) struct Frontier<S, C> {
    pub nodes: Nodes<S, C>,
    open: OpenList<C>,
    pending: Vec<Arrival<S, C>>,
    pub closest: Closest<C>,
    /// Each node's h, if the order [asks for it](Order::KEEPS_ESTIMATES).
    estimates: Vec<C>,
    /// Closed nodes that have got a cheaper way since. One may be listed several times.
    deferred: Vec<u32>,
}

pub(crate) type FrontierOf<P> = Frontier<<P as SearchProblem>::State, <P as SearchProblem>::Cost>;

/// The order in which states are expanded: all that tells one best-first search from another.
pub(crate) trait Order<S, C> {
    /// Whether priorities are no lower bounds, so that one must be found from the nodes' f.
    const KEEPS_ESTIMATES: bool = false;
    /// Whether [`saw_move`](Self::saw_move) must be called. It needs the estimates kept.
    const SEES_MOVES: bool = false;

    /// The priority and tie key of a state, or `None` to drop it.
    fn place(&mut self, state: &S, assessment: Assessment<C>) -> Option<(C, u32)>;

    /// Whether a cheaper way to a known state puts it in the queue again. If not, a closed state
    /// is deferred.
    fn requeues(&self, _is_closed: bool) -> bool {
        true
    }

    /// Told of each move between two nodes: h before it, its cost, and h after it.
    fn saw_move(&mut self, _before: C, _step: C, _after: C) {}

    /// Told of each way to a state that is recorded.
    #[inline(always)]
    fn recorded(&mut self, _id: u32, _state: &S, _: Assessment<C>) -> Result<(), StopReason> {
        Ok(())
    }
}

impl<S, C: Cost> Default for Frontier<S, C> {
    fn default() -> Self {
        Self {
            nodes: Nodes::default(),
            open: OpenList::default(),
            pending: Vec::new(),
            closest: Closest::new(),
            estimates: Vec::new(),
            deferred: Vec::new(),
        }
    }
}

impl<S: Clone + Eq + Hash, C: Cost> Frontier<S, C> {
    /// Starts again from `roots`, in the memory of any earlier search.
    pub fn plant<P: SearchProblem<State = S, Cost = C>>(
        &mut self,
        run: &mut Run<'_, P>,
        roots: impl IntoIterator<Item = S>,
        judge: &mut Judge<impl FnMut(&S) -> Estimate<C>, C>,
        order: &mut impl Order<S, C>,
    ) -> Result<(), StopReason> {
        let space = run.space;
        self.nodes.clear();
        self.open.clear();
        self.pending.clear();
        self.closest = Closest::new();
        self.estimates.clear();
        self.deferred.clear();
        let lists = bytes_of(&self.pending) + bytes_of(&self.estimates) + bytes_of(&self.deferred);
        let kept = self.nodes.bytes() + self.open.bytes() + lists;
        if space.budget.charge(kept).is_err() {
            *self = Self::default();
        }
        self.nodes.ids.prepare(space.rank_count(), space.budget)?;
        for state in roots {
            self.relax(space, Arrival::at_root(space, state)?, judge, order)?;
        }
        run.monitor.stored += self.nodes.links.len() as u64;
        Ok(())
    }

    /// The best entry whose state has not been expanded at its present cost.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Entry<C>> {
        loop {
            let entry = self.open.pop()?;
            self.prefetch_upcoming();
            if !self.nodes.links[entry.id as usize].is_closed() {
                return Some(entry);
            }
        }
    }

    /// An open state with the priority and tie key of `last`, if one is at hand.
    #[inline(always)]
    pub fn pop_equal(&mut self, last: Entry<C>) -> Option<u32> {
        loop {
            let id = self.open.pop_equal(last)?;
            self.prefetch_upcoming();
            if !self.nodes.links[id as usize].is_closed() {
                return Some(id);
            }
        }
    }

    #[inline(always)]
    fn prefetch_upcoming(&self) {
        if let Some(soon) = self.open.upcoming(4) {
            prefetch_index(&self.nodes.links, soon as usize);
            prefetch_index(self.nodes.ids.states(), soon as usize);
        }
    }

    /// Whether states are plain, and so few that [`expand_directly`](Self::expand_directly) wins.
    #[inline(always)]
    pub fn is_cached(&self) -> bool {
        !mem::needs_drop::<S>() && self.nodes.links.len() < CACHED_NODES
    }

    /// Node `id` and the one to which its moves need not be followed, since none can be cheaper.
    #[inline(always)]
    fn with_origin<O: Order<S, C>>(&self, id: u32) -> [u32; 2] {
        [id, self.nodes.links[id as usize].parent().filter(|_| !O::SEES_MOVES).unwrap_or(id)]
    }

    /// Follows each move as it is listed, with no prefetching.
    #[inline(always)]
    pub fn expand_directly<P: SearchProblem<State = S, Cost = C>, O: Order<S, C>>(
        &mut self,
        run: &mut Run<'_, P>,
        id: u32,
        judge: &mut Judge<impl FnMut(&S) -> Estimate<C>, C>,
        order: &mut O,
    ) -> Result<(), StopReason> {
        let (space, before) = (run.space, self.nodes.links.len());
        let link = self.nodes.links[id as usize];
        let [state, came_from] = self.with_origin::<O>(id).map(|id| self.nodes.state(id));
        let (state, came_from) = (state.clone(), came_from.clone());
        let mut followed = Ok(());
        list_moves::<P, Forward>(run, &state, &came_from, |state, key, step| {
            // A fault may leave a node half made.
            followed?;
            let Some(cost) = link.cost.checked_add(step) else {
                note_overflow(&self.nodes, key, &state, judge);
                return Ok(());
            };
            space.hold(&state)?;
            let arrival = Arrival { state, key, link: Link::new(Some(id), cost), step };
            followed = self.relax(space, arrival, judge, order);
            followed
        })?;
        // Closed last: a state whose expansion was cut short still counts in the lower bound.
        self.nodes.links[id as usize].close();
        run.monitor.stored += (self.nodes.links.len() - before) as u64;
        Ok(())
    }

    #[inline(always)]
    pub fn expand<P: SearchProblem<State = S, Cost = C>, D: Direction<P>>(
        &mut self,
        run: &mut Run<'_, P>,
        id: u32,
        judge: &mut Judge<impl FnMut(&S) -> Estimate<C>, C>,
        order: &mut impl Order<S, C>,
    ) -> Result<(), StopReason> {
        self.close::<P, D, _, _>(run, id, judge, order)?;
        self.settle(run, judge, order)
    }

    /// The first half of an expansion: lists the moves from node `id`.
    #[inline(always)]
    pub fn close<P: SearchProblem<State = S, Cost = C>, D: Direction<P>, H, O: Order<S, C>>(
        &mut self,
        run: &mut Run<'_, P>,
        id: u32,
        judge: &mut Judge<H, C>,
        _: &O,
    ) -> Result<(), StopReason> {
        gather::<P, D, _>(run, &self.nodes, self.with_origin::<O>(id), judge, &mut self.pending)?;
        self.nodes.links[id as usize].close();
        Ok(())
    }

    /// The second half of one or more expansions: follows the moves that were listed.
    #[inline(always)]
    pub fn settle<P: SearchProblem<State = S, Cost = C>, O: Order<S, C>>(
        &mut self,
        run: &mut Run<'_, P>,
        judge: &mut Judge<impl FnMut(&S) -> Estimate<C>, C>,
        order: &mut O,
    ) -> Result<(), StopReason> {
        let (space, before) = (run.space, self.nodes.links.len());
        let mut pending = mem::take(&mut self.pending);
        if !O::SEES_MOVES {
            self.sift(space, &mut pending);
        }
        for arrival in pending.drain(..) {
            self.relax(space, arrival, judge, order)?;
        }
        self.pending = pending;
        run.monitor.stored += (self.nodes.links.len() - before) as u64;
        Ok(())
    }

    /// A pass without branches, so that its reads of memory overlap. It drops the useless arrivals
    /// if storage is dense, and else fetches what they will be compared with.
    #[inline(always)]
    fn sift<P: SearchProblem<State = S>>(
        &self,
        space: Space<'_, P>,
        arrivals: &mut Vec<Arrival<S, C>>,
    ) {
        let links = &self.nodes.links[..];
        match (self.nodes.ids.view(), links.len().checked_sub(1)) {
            (View::Dense(id_at), Some(last)) if !mem::needs_drop::<S>() => {
                let (all, mut kept) = (&mut arrivals[..], 0);
                for next in 0..all.len() {
                    let (id, cost) = (id_at(all[next].key), all[next].link.cost);
                    let is_useful = (id > last) | may_be_below(cost, links[id.min(last)].cost);
                    if !is_useful {
                        space.let_go(&all[next].state);
                    }
                    all[kept] = all[next].clone();
                    kept += usize::from(is_useful);
                }
                arrivals.truncate(kept);
            }
            (View::Hashed(table), _)
                if arrivals.len() > FEW_ARRIVALS && links.len() >= CACHED_NODES =>
            {
                for twin in arrivals.iter().map(|arrival| table.guess(arrival.key)) {
                    prefetch_index(self.nodes.ids.states(), twin);
                    prefetch_index(links, twin);
                }
            }
            _ => {}
        }
    }

    /// Records and queues an arrival if it is the first or the cheapest at its state.
    #[inline(always)]
    fn relax<P: SearchProblem<State = S>, O: Order<S, C>>(
        &mut self,
        space: Space<'_, P>,
        Arrival { state, key, link, step }: Arrival<S, C>,
        judge: &mut Judge<impl FnMut(&S) -> Estimate<C>, C>,
        order: &mut O,
    ) -> Result<(), StopReason> {
        let known = self.nodes.ids.find(key, &state);
        let way = match known {
            Ok(id) => self.nodes.improvement(id, link, step),
            Err(_) => Some(self.nodes.sum_along(link, step)),
        };
        let placed = match way {
            Some(way) => {
                judge.assess(&state, way)?.and_then(|it| Some((it, order.place(&state, it)?)))
            }
            None => None,
        };
        if O::SEES_MOVES
            && let Some(parent) = link.parent()
            && let Some(after) = (placed.map(|(it, _)| it.remaining))
                .or_else(|| known.ok().map(|id| self.estimates[id as usize]))
        {
            order.saw_move(self.estimates[parent as usize], step, after);
        }
        let Some((assessment, (priority, tie))) = placed else {
            space.let_go(&state);
            return Ok(());
        };
        let way = (link.parent(), assessment.cost);
        let (id, is_queued) = match known {
            Ok(id) => {
                space.let_go(&state);
                let is_closed = self.nodes.links[id as usize].is_closed();
                self.nodes.replace(id, way);
                if is_closed && !order.requeues(is_closed) {
                    self.nodes.links[id as usize].close();
                    space.budget.push(&mut self.deferred, id)?;
                }
                (id, order.requeues(is_closed))
            }
            Err(vacancy) => (self.nodes.add(vacancy, (key, state), way, space.budget)?, true),
        };
        if O::KEEPS_ESTIMATES {
            match self.estimates.get_mut(id as usize) {
                Some(estimate) => *estimate = assessment.remaining,
                None => space.budget.push(&mut self.estimates, assessment.remaining)?,
            }
        }
        self.closest.offer(id, assessment.remaining);
        order.recorded(id, self.nodes.state(id), assessment)?;
        if is_queued {
            self.open.push(Entry { priority, tie, id }, space.budget)?;
        }
        Ok(())
    }

    /// The f of node `id`, if its estimate was kept.
    fn total(&self, id: u32) -> Option<C> {
        let estimate = *self.estimates.get(id as usize)?;
        self.nodes.sum(id).plus(estimate).map(|total| total.value)
    }

    /// The f of each node that has not been expanded at its present cost.
    pub fn open_totals(&self) -> impl Iterator<Item = C> {
        let open = (0..).zip(&self.nodes.links).filter(|(_, link)| !link.is_closed());
        open.map(|(id, _)| id).chain(self.deferred.iter().copied()).filter_map(|id| self.total(id))
    }

    /// Queues the deferred nodes whose f `is_due`, and returns whether there were any.
    pub fn reopen_deferred<P: SearchProblem>(
        &mut self,
        run: &Run<'_, P>,
        is_due: impl Fn(C) -> bool,
        judge: &mut Judge<impl FnMut(&S) -> Estimate<C>, C>,
        order: &mut impl Order<S, C>,
    ) -> Result<bool, StopReason> {
        let count = self.deferred.len();
        for index in 0..count {
            let id = self.deferred[index];
            if self.nodes.links[id as usize].is_closed() && self.total(id).is_some_and(&is_due) {
                self.reopen(run, id, judge, order)?;
            }
        }
        self.deferred.retain(|&id| self.nodes.links[id as usize].is_closed());
        Ok(self.deferred.len() < count)
    }

    /// Puts back a node that has left the queue.
    pub fn reopen<P: SearchProblem>(
        &mut self,
        run: &Run<'_, P>,
        id: u32,
        judge: &mut Judge<impl FnMut(&S) -> Estimate<C>, C>,
        order: &mut impl Order<S, C>,
    ) -> Result<(), StopReason> {
        self.nodes.links[id as usize].reopen();
        let state = self.nodes.state(id);
        match judge.assess(state, self.nodes.sum(id))?.and_then(|it| order.place(state, it)) {
            Some((priority, tie)) => self.open.push(Entry { priority, tie, id }, run.space.budget),
            None => Ok(()),
        }
    }
}
