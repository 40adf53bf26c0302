//! The reservation table (Silver, 2005): who is on each cell when, for routes that do not conflict.

use search_core::{Budget, Reservation, StopReason};

use crate::graph::cell_graph::Node;
use crate::solve::bounds::Routes;

pub(super) const FOREVER: u32 = u32::MAX - 1;
const FIRST_VISITS: usize = 4;
/// What an allocator adds to a block.
const HEADER_BYTES: usize = 16;
/// The size of a `Vec` on a 64-bit target. Every target counts it so, to run out of memory alike.
const LIST_BYTES: usize = 24;

/// A ghost's time on one cell, both ends included.
#[derive(Clone, Copy)]
pub(in crate::solve::many) struct Visit {
    pub first: u32,
    pub last: u32,
    pub ghost: u32,
    pub came_from: Node,
}

pub(in crate::solve::many) struct ReservationTable {
    /// Empty for a ghost that has none.
    routes: Routes,
    /// Each node's list. List 0 stays empty, so that cells nobody visits cost four bytes.
    numbers: Vec<u32>,
    /// In order of time.
    lists: Vec<Vec<Visit>>,
    /// What the routes and the lists take on the heap.
    heap_bytes: usize,
    memory: Reservation,
}

impl ReservationTable {
    pub fn new(budget: &Budget<'_>, cells: usize, ghosts: usize) -> Result<Self, StopReason> {
        let memory = budget.reserve(cells * size_of::<u32>())?;
        let (routes, numbers) = (vec![Vec::new(); ghosts], vec![0; cells]);
        Ok(Self { routes, numbers, lists: vec![Vec::new()], heap_bytes: 0, memory })
    }

    pub fn routes(&self) -> &Routes {
        &self.routes
    }

    #[inline(always)]
    pub fn visits(&self, node: Node) -> &[Visit] {
        &self.lists[self.numbers[node as usize] as usize]
    }

    /// The time from which nobody visits `node`.
    pub fn free_from(&self, node: Node) -> u32 {
        self.visits(node).last().map_or(0, |visit| visit.last + 1)
    }

    /// `ghost` must have no route, and `route` must conflict with no other. An error leaves the
    /// table unfit for use.
    pub fn insert(&mut self, ghost: usize, route: Vec<Node>) -> Result<(), StopReason> {
        debug_assert!(self.routes[ghost].is_empty() && self.crossed_by(&route).is_empty());
        self.reserve(bytes_of(&route))?;
        for (node, visit) in visits_along(ghost, &route) {
            if self.numbers[node as usize] == 0 {
                if self.lists.len() == self.lists.capacity() {
                    self.reserve(self.lists.len() * LIST_BYTES)?;
                    self.lists.reserve_exact(self.lists.len());
                }
                self.numbers[node as usize] = self.lists.len() as u32;
                self.lists.push(Vec::new());
            }
            let number = self.numbers[node as usize] as usize;
            let len = self.lists[number].len();
            if len == self.lists[number].capacity() {
                // The block that a list outgrows is counted on, since the allocator may find no use for it.
                self.reserve((2 * len).max(FIRST_VISITS) * size_of::<Visit>() + HEADER_BYTES)?;
                self.lists[number].reserve_exact(len.max(FIRST_VISITS));
            }
            let list = &mut self.lists[number];
            list.insert(list.partition_point(|other| other.first < visit.first), visit);
        }
        self.routes[ghost] = route;
        Ok(())
    }

    /// Takes out the route of `ghost`, which may be empty.
    pub fn remove(&mut self, ghost: usize) -> Vec<Node> {
        let route = std::mem::take(&mut self.routes[ghost]);
        for (node, visit) in visits_along(ghost, &route) {
            let list = &mut self.lists[self.numbers[node as usize] as usize];
            list.remove(list.partition_point(|other| other.first < visit.first));
        }
        self.heap_bytes -= bytes_of(&route);
        route
    }

    fn reserve(&mut self, more: usize) -> Result<(), StopReason> {
        self.heap_bytes += more;
        self.memory.resize(size_of_val(&self.numbers[..]) + self.heap_bytes)
    }

    /// The ghosts that `route` collides with, each once, in order of their first collision.
    pub fn crossed_by(&self, route: &[Node]) -> Vec<usize> {
        let (mut crossed, mut stops) = (Vec::new(), visits_along(0, route).peekable());
        while let Some((node, own)) = stops.next() {
            let next = stops.peek().map(|&(next, _)| next);
            let visits = self.visits(node);
            let later = &visits[visits.partition_point(|other| other.last < own.first)..];
            for other in later.iter().take_while(|other| other.first <= own.last + 1) {
                let is_crossed = other.first <= own.last || Some(other.came_from) == next;
                if is_crossed && !crossed.contains(&(other.ghost as usize)) {
                    crossed.push(other.ghost as usize);
                }
            }
        }
        crossed
    }
}

/// A route counts three times: for the copy that is handed out, and for the last such copy.
fn bytes_of(route: &[Node]) -> usize {
    3 * size_of_val(route)
}

fn visits_along(ghost: usize, route: &[Node]) -> impl Iterator<Item = (Node, Visit)> {
    let mut first = 0;
    route.chunk_by(PartialEq::eq).map(move |stay| {
        let end = first + stay.len();
        let visit = Visit {
            first: first as u32,
            last: if end == route.len() { FOREVER } else { end as u32 - 1 },
            ghost: ghost as u32,
            came_from: route[first.saturating_sub(1)],
        };
        first = end;
        (stay[0], visit)
    })
}
