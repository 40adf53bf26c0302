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
    /// Each node's f, if the order [asks for it](Order::KEEPS_TOTALS).
    pub totals: Vec<C>,
}

pub(crate) type FrontierOf<P> = Frontier<<P as SearchProblem>::State, <P as SearchProblem>::Cost>;

/// The order in which states are expanded: all that tells one best-first search from another.
pub(crate) trait Order<S, C> {
    /// Whether priorities are no lower bounds, so that one must be found from the nodes' f.
    const KEEPS_TOTALS: bool = false;

    /// The priority and tie key of a state, or `None` to drop it.
    fn place(&mut self, state: &S, assessment: Assessment<C>) -> Option<(C, u32)>;

    /// Whether a cheaper way to a known state puts it in the queue again.
    fn requeues(&self) -> bool {
        true
    }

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
            totals: Vec::new(),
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
        self.totals.clear();
        let lists = bytes_of(&self.pending) + bytes_of(&self.totals);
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

    /// Follows each move as it is listed, with no prefetching.
    #[inline(always)]
    pub fn expand_directly<P: SearchProblem<State = S, Cost = C>>(
        &mut self,
        run: &mut Run<'_, P>,
        id: u32,
        judge: &mut Judge<impl FnMut(&S) -> Estimate<C>, C>,
        order: &mut impl Order<S, C>,
    ) -> Result<(), StopReason> {
        let (space, before) = (run.space, self.nodes.links.len());
        let link = self.nodes.links[id as usize];
        let [state, came_from] = [id, link.parent().unwrap_or(id)].map(|id| self.nodes.state(id));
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
            let arrival = Arrival { state, key, link: Link::new(Some(id), cost) };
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
        self.close::<P, D, _>(run, id, judge)?;
        self.settle(run, judge, order)
    }

    /// The first half of an expansion: lists the moves from node `id`.
    #[inline(always)]
    pub fn close<P: SearchProblem<State = S, Cost = C>, D: Direction<P>, H>(
        &mut self,
        run: &mut Run<'_, P>,
        id: u32,
        judge: &mut Judge<H, C>,
    ) -> Result<(), StopReason> {
        gather::<P, D, _>(run, &self.nodes, id, judge, &mut self.pending)?;
        self.nodes.links[id as usize].close();
        Ok(())
    }

    /// The second half of one or more expansions: follows the moves that were listed.
    #[inline(always)]
    pub fn settle<P: SearchProblem<State = S, Cost = C>>(
        &mut self,
        run: &mut Run<'_, P>,
        judge: &mut Judge<impl FnMut(&S) -> Estimate<C>, C>,
        order: &mut impl Order<S, C>,
    ) -> Result<(), StopReason> {
        let (space, before) = (run.space, self.nodes.links.len());
        let mut pending = mem::take(&mut self.pending);
        self.sift(space, &mut pending);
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
                    let is_useful = (id > last) | cost.is_clearly_below(links[id.min(last)].cost);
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

    /// Records and queues an arrival if it is the first or clearly the cheapest at its state.
    #[inline(always)]
    fn relax<P: SearchProblem<State = S>, O: Order<S, C>>(
        &mut self,
        space: Space<'_, P>,
        Arrival { state, key, link }: Arrival<S, C>,
        judge: &mut Judge<impl FnMut(&S) -> Estimate<C>, C>,
        order: &mut O,
    ) -> Result<(), StopReason> {
        let cost = link.cost;
        let known = self.nodes.ids.find(key, &state);
        let placed = match known {
            Ok(id) if !cost.is_clearly_below(self.nodes.cost(id)) => None,
            _ => judge.assess(&state, cost)?.and_then(|it| Some((it, order.place(&state, it)?))),
        };
        let Some((assessment, (priority, tie))) = placed else {
            space.let_go(&state);
            return Ok(());
        };
        let id = match known {
            Ok(id) => {
                space.let_go(&state);
                self.nodes.links[id as usize] = link;
                id
            }
            Err(vacancy) => self.nodes.add(vacancy, key, state, link, space.budget)?,
        };
        if O::KEEPS_TOTALS {
            match self.totals.get_mut(id as usize) {
                Some(total) => *total = assessment.total,
                None => space.budget.push(&mut self.totals, assessment.total)?,
            }
        }
        self.closest.offer(id, assessment.remaining);
        order.recorded(id, self.nodes.state(id), assessment)?;
        if known.is_err() || order.requeues() {
            self.open.push(Entry { priority, tie, id }, space.budget)?;
        }
        Ok(())
    }
}
