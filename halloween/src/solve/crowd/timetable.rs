//! Who is on each cell when, for ghosts whose routes do not conflict.

use std::collections::BTreeSet;

use crate::graph::cell_graph::Node;

pub(super) const FOREVER: u32 = u32::MAX - 1;
const FIRST_VISITS: usize = 4;
/// What an allocator adds to a block.
const HEADER_BYTES: usize = 16;

/// A ghost's time on one cell, both ends included.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub first: u32,
    pub last: u32,
    pub ghost: u32,
    pub came_from: Node,
}

pub(super) struct Timetable {
    /// Each node's list. List 0 stays empty, so that cells nobody visits cost four bytes.
    numbers: Vec<u32>,
    /// In order of time.
    lists: Vec<Vec<Visit>>,
    /// What the lists take on the heap.
    list_bytes: usize,
}

impl Timetable {
    pub fn new(cells: usize) -> Self {
        Self { numbers: vec![0; cells], lists: vec![Vec::new()], list_bytes: 0 }
    }

    pub fn bytes_when_new(cells: usize) -> usize {
        cells * size_of::<u32>()
    }

    pub fn bytes(&self) -> usize {
        Self::bytes_when_new(self.numbers.len())
            + self.lists.capacity() * size_of::<Vec<Visit>>()
            + self.list_bytes
    }

    #[inline(always)]
    pub fn visits(&self, node: Node) -> &[Visit] {
        &self.lists[self.numbers[node as usize] as usize]
    }

    /// `route` must conflict with no other. `hold` is asked for the new total before anything grows,
    /// and its error leaves the timetable unfit for use.
    pub fn add<E>(
        &mut self,
        ghost: usize,
        route: &[Node],
        mut hold: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<(), E> {
        for (node, visit) in visits_along(ghost, route) {
            if self.numbers[node as usize] == 0 {
                if self.lists.len() == self.lists.capacity() {
                    hold(self.bytes() + size_of_val(&self.lists[..]))?;
                    self.lists.reserve_exact(self.lists.len());
                }
                self.numbers[node as usize] = self.lists.len() as u32;
                self.lists.push(Vec::new());
            }
            let number = self.numbers[node as usize] as usize;
            let len = self.lists[number].len();
            if len == self.lists[number].capacity() {
                // The block that a list outgrows is counted on, since the allocator may find no use for it.
                self.list_bytes += (2 * len).max(FIRST_VISITS) * size_of::<Visit>() + HEADER_BYTES;
                hold(self.bytes())?;
                self.lists[number].reserve_exact(len.max(FIRST_VISITS));
            }
            let list = &mut self.lists[number];
            list.insert(list.partition_point(|other| other.first < visit.first), visit);
        }
        Ok(())
    }

    pub fn remove(&mut self, ghost: usize, route: &[Node]) {
        for (node, visit) in visits_along(ghost, route) {
            let list = &mut self.lists[self.numbers[node as usize] as usize];
            list.remove(list.partition_point(|other| other.first < visit.first));
        }
    }

    /// The ghosts that `route` collides with, each once.
    pub fn crossed_by(&self, route: &[Node]) -> Vec<usize> {
        let (mut crossed, mut stops) = (BTreeSet::new(), visits_along(0, route).peekable());
        while let Some((node, own)) = stops.next() {
            let next = stops.peek().map(|&(next, _)| next);
            let visits = self.visits(node);
            let later = &visits[visits.partition_point(|other| other.last < own.first)..];
            for other in later.iter().take_while(|other| other.first <= own.last + 1) {
                if other.first <= own.last || Some(other.came_from) == next {
                    crossed.insert(other.ghost as usize);
                }
            }
        }
        crossed.into_iter().collect()
    }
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
