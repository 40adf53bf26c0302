//! Who is on each cell when, for ghosts whose routes do not collide.

use crate::space::cell_graph::Node;

pub(super) const FOREVER: u32 = u32::MAX - 1;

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
    room: usize,
}

impl Timetable {
    pub fn new(cells: usize) -> Self {
        Self { numbers: vec![0; cells], lists: vec![Vec::new()], room: 0 }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.numbers[..])
            + self.lists.capacity() * size_of::<Vec<Visit>>()
            + self.room * size_of::<Visit>()
    }

    #[inline(always)]
    pub fn visits(&self, node: Node) -> &[Visit] {
        &self.lists[self.numbers[node as usize] as usize]
    }

    /// `route` must collide with no other.
    pub fn add(&mut self, ghost: usize, route: &[Node]) {
        for (node, visit) in visits_along(ghost, route) {
            if self.numbers[node as usize] == 0 {
                self.numbers[node as usize] = self.lists.len() as u32;
                self.lists.push(Vec::new());
            }
            let list = &mut self.lists[self.numbers[node as usize] as usize];
            self.room -= list.capacity();
            list.insert(list.partition_point(|other| other.first < visit.first), visit);
            self.room += list.capacity();
        }
    }

    pub fn remove(&mut self, ghost: usize, route: &[Node]) {
        for (node, visit) in visits_along(ghost, route) {
            let list = &mut self.lists[self.numbers[node as usize] as usize];
            list.remove(list.partition_point(|other| other.first < visit.first));
        }
    }

    /// The ghosts that `route` collides with, each once.
    pub fn crossed_by(&self, route: &[Node]) -> Vec<usize> {
        let (mut crossed, mut stops) = (Vec::new(), visits_along(0, route).peekable());
        while let Some((node, own)) = stops.next() {
            let next = stops.peek().map(|&(next, _)| next);
            let visits = self.visits(node);
            let later = &visits[visits.partition_point(|other| other.last < own.first)..];
            for other in later.iter().take_while(|other| other.first <= own.last + 1) {
                if other.first <= own.last || Some(other.came_from) == next {
                    crossed.push(other.ghost as usize);
                }
            }
        }
        crossed.sort_unstable();
        crossed.dedup();
        crossed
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
