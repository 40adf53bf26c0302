//! What is known of a floor's answer so far: lower bounds, and the best plan.

use std::cell::{Cell, RefCell};

use crate::floor::plan::drop_final_waits;
use crate::graph::cell_graph::Node;

/// For each ghost, its node at each step. A ghost stays on its last node.
pub(super) type Routes = Vec<Vec<Node>>;

#[derive(Default)]
pub(super) struct Bounds {
    /// On the steps.
    lower_bound: Cell<u32>,
    sum_bound: Cell<u64>,
    /// The best legal routes so far.
    pub incumbent: RefCell<Option<Routes>>,
    /// The method that is working on them.
    pub method: Cell<&'static str>,
}

impl Bounds {
    pub fn lower_bound(&self) -> u32 {
        self.lower_bound.get()
    }

    pub fn upper_bound(&self) -> Option<u32> {
        self.incumbent.borrow().as_ref().map(makespan_of)
    }

    pub fn prove(&self, lower_bound: u32) {
        self.lower_bound.set(self.lower_bound().max(lower_bound));
    }

    pub fn sum_bound(&self) -> u64 {
        self.sum_bound.get()
    }

    pub fn sum_of_costs(&self) -> Option<u64> {
        let arrivals = |routes: &Routes| routes.iter().map(|route| route.len() as u64 - 1).sum();
        self.incumbent.borrow().as_ref().map(arrivals)
    }

    pub fn prove_sum(&self, bound: u64) {
        self.sum_bound.set(self.sum_bound().max(bound));
    }

    /// Keeps `routes` if they are the shortest so far.
    pub fn offer(&self, mut routes: Routes) {
        routes.iter_mut().for_each(drop_final_waits);
        if self.upper_bound().is_none_or(|steps| makespan_of(&routes) < steps) {
            self.incumbent.replace(Some(routes));
        }
    }
}

pub(super) fn bytes_of(routes: &Routes) -> usize {
    routes.iter().map(|route| size_of_val(&route[..])).sum()
}

pub(super) fn makespan_of(routes: &Routes) -> u32 {
    routes.iter().map(|route| route.len() as u32 - 1).max().unwrap_or(0)
}
