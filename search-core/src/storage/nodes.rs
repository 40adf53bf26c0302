//! The states that a best-first search has reached, each with the cheapest known way to it.

use std::hash::Hash;
use std::iter;

use super::id_table::Vacancy;
use super::interner::Interner;
use super::space::Space;
use crate::contract::cost::Cost;
use crate::contract::problem::SearchProblem;
use crate::contract::stop_reason::StopReason;
use crate::contract::sum::{Rounding, Sum, may_be_below, rounds};
use crate::control::budget::{Budget, bytes_of};

const CLOSED: u32 = 1 << 31;
const NO_PARENT: u32 = CLOSED - 1;

/// The last move of a way to a state, and the cost of the whole way.
#[derive(Clone, Copy)]
pub(crate) struct Link<C> {
    /// The parent's id, and in the top bit whether the state was expanded at this cost.
    parent: u32,
    pub cost: C,
}

impl<C> Link<C> {
    #[inline(always)]
    pub fn new(parent: Option<u32>, cost: C) -> Self {
        Self { parent: parent.unwrap_or(NO_PARENT), cost }
    }

    #[inline(always)]
    pub fn parent(&self) -> Option<u32> {
        Some(self.parent & !CLOSED).filter(|&parent| parent != NO_PARENT)
    }

    #[inline(always)]
    pub fn is_closed(&self) -> bool {
        self.parent & CLOSED != 0
    }

    #[inline(always)]
    pub fn close(&mut self) {
        self.parent |= CLOSED;
    }

    pub fn reopen(&mut self) {
        self.parent &= !CLOSED;
    }
}

pub(crate) struct Nodes<S, C> {
    pub ids: Interner<S>,
    pub links: Vec<Link<C>>,
    /// The rest of each link's cost. Empty unless costs are floats.
    roundings: Vec<Rounding>,
}

impl<S, C> Default for Nodes<S, C> {
    fn default() -> Self {
        Self { ids: Interner::default(), links: Vec::new(), roundings: Vec::new() }
    }
}

impl<S: Clone + Eq + Hash, C: Cost> Nodes<S, C> {
    pub fn clear(&mut self) {
        self.ids.clear();
        self.links.clear();
        self.roundings.clear();
    }

    pub fn bytes(&self) -> usize {
        self.ids.bytes() + bytes_of(&self.links) + bytes_of(&self.roundings)
    }

    #[inline(always)]
    pub fn state(&self, id: u32) -> &S {
        &self.ids.states()[id as usize]
    }

    #[inline(always)]
    pub fn cost(&self, id: u32) -> C {
        self.links[id as usize].cost
    }

    #[inline(always)]
    pub fn sum(&self, id: u32) -> Sum<C> {
        let rounding =
            if rounds::<C>() { self.roundings[id as usize] } else { Rounding::default() };
        Sum { value: self.cost(id), rounding }
    }

    /// The exact cost of the way whose last move is `link` and costs `step`.
    #[inline(always)]
    pub fn sum_along(&self, link: Link<C>, step: C) -> Sum<C> {
        let before = link.parent().filter(|_| rounds::<C>());
        before.and_then(|parent| self.sum(parent).plus(step)).unwrap_or(Sum::exact(link.cost))
    }

    /// The exact cost of a second way to node `id`, if it should replace the first. Any gain is
    /// free to take while the node is open, but one within rounding is not worth reopening it.
    #[inline(always)]
    pub fn improvement(&self, id: u32, link: Link<C>, step: C) -> Option<Sum<C>> {
        if !may_be_below(link.cost, self.cost(id)) {
            return None;
        }
        let way = self.sum_along(link, step);
        let is_open = !self.links[id as usize].is_closed();
        (way < self.sum(id) && (is_open || !self.ties_with(id, way, link.parent()))).then_some(way)
    }

    /// Whether rounding explains any difference between node `id`'s cost and that of `way`, whose
    /// last node is `via`. The moves that both ways share explain nothing, so it walks back along
    /// both until it has found enough doubt, or they meet.
    pub fn ties_with(&self, id: u32, way: Sum<C>, via: Option<u32>) -> bool {
        let known = self.sum(id);
        let Some(gap) = way.gap_to(known).map(f64::abs) else {
            return !way.value.is_clearly_below(known.value)
                && !known.value.is_clearly_below(way.value);
        };
        if gap > way.rounding.doubt + known.rounding.doubt {
            return false;
        }
        let mut ends = [via, Some(id)];
        loop {
            let sums = ends.map(|end| end.map_or(Sum::zero(), |id| self.sum(id)));
            let passed = (way.rounding.doubt - sums[0].rounding.doubt)
                + (known.rounding.doubt - sums[1].rounding.doubt);
            if passed >= gap || ends[0] == ends[1] {
                return passed >= gap;
            }
            let later = usize::from((sums[0], ends[0]) < (sums[1], ends[1]));
            ends[later] = ends[later].and_then(|id| self.links[id as usize].parent());
        }
    }

    #[inline(always)]
    pub fn add(
        &mut self,
        vacancy: Vacancy,
        (key, state): (u64, S),
        (parent, way): (Option<u32>, Sum<C>),
        budget: &Budget,
    ) -> Result<u32, StopReason> {
        let id = self.ids.add(vacancy, key, state, budget)?;
        if rounds::<C>() {
            budget.push(&mut self.roundings, way.rounding)?;
        }
        budget.push(&mut self.links, Link::new(parent, way.value))?;
        Ok(id)
    }

    /// Gives node `id` a new way, which opens it.
    #[inline(always)]
    pub fn replace(&mut self, id: u32, (parent, way): (Option<u32>, Sum<C>)) {
        self.links[id as usize] = Link::new(parent, way.value);
        if rounds::<C>() {
            self.roundings[id as usize] = way.rounding;
        }
    }

    /// The states from `id` back to its root.
    pub fn ancestry(&self, id: u32) -> impl Iterator<Item = &S> {
        iter::successors(Some(id), |&id| self.links[id as usize].parent()).map(|id| self.state(id))
    }

    /// The states from a root to `id`.
    pub fn trail<P: SearchProblem<State = S>>(
        &self,
        space: Space<'_, P>,
        id: u32,
    ) -> Result<Vec<S>, StopReason> {
        space.path(self.ancestry(id), iter::empty())
    }
}
