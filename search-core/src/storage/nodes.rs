//! The states that a best-first search has reached, each with the cheapest known way to it.

use std::hash::Hash;

use super::id_table::Vacancy;
use super::interner::Interner;
use crate::contract::cost::Cost;
use crate::contract::stop_reason::StopReason;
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
}

impl<S, C> Default for Nodes<S, C> {
    fn default() -> Self {
        Self { ids: Interner::default(), links: Vec::new() }
    }
}

impl<S: Clone + Eq + Hash, C: Cost> Nodes<S, C> {
    pub fn clear(&mut self) {
        self.ids.clear();
        self.links.clear();
    }

    pub fn bytes(&self) -> usize {
        self.ids.bytes() + bytes_of(&self.links)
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
    pub fn add(
        &mut self,
        vacancy: Vacancy,
        key: u64,
        state: S,
        link: Link<C>,
        budget: &Budget,
    ) -> Result<u32, StopReason> {
        let id = self.ids.add(vacancy, key, state, budget)?;
        budget.push(&mut self.links, link)?;
        Ok(id)
    }

    /// The states from a root to `id`.
    pub fn trail(&self, id: u32) -> Vec<S> {
        let ancestry = || std::iter::successors(Some(id), |&id| self.links[id as usize].parent());
        let mut trail = Vec::with_capacity(ancestry().count());
        trail.extend(ancestry().map(|id| self.state(id).clone()));
        trail.reverse();
        trail
    }
}
