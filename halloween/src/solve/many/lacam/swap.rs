//! The swap rule for PIBT (Okumura, 2023).
//!
//! Two ghosts that must change order in a corridor would push each other to and fro for ever.
//! Instead one backs away to a junction, with the other following, and there they pass.

use super::pibt::Occupants;
use crate::graph::cell_graph::{Hop, Node};
use crate::solve::many::instance::Instance;

pub(super) struct Swaps<'j> {
    instance: &'j Instance<'j>,
    /// For each way into a corridor's cell, the last hop before the next junction, dead end or goal.
    /// Zeros until it is needed. Without this, each step in a corridor would walk all of it.
    shortcuts: Vec<[[Node; 2]; 2]>,
    is_goal: Vec<bool>,
}

/// What a ghost finds after a hop.
enum Ahead {
    DeadEnd,
    Corridor(Hop),
    Junction,
}

impl<'j> Swaps<'j> {
    pub const BYTES_PER_NODE: usize = size_of::<[[Node; 2]; 2]>() + size_of::<bool>();

    pub fn new(instance: &'j Instance<'j>) -> Self {
        let mut is_goal = vec![false; instance.graph.len()];
        instance.trips.iter().for_each(|trip| is_goal[trip.goal as usize] = true);
        Self { instance, shortcuts: vec![[[0; 2]; 2]; is_goal.len()], is_goal }
    }

    /// The ghost that `ghost` should swap with rather than make its `best` move: the one `ahead` of
    /// it, or one behind that would have to get by it further on.
    pub fn partner(
        &mut self,
        occupants: &Occupants,
        ghost: usize,
        best: Hop,
        ahead: Option<usize>,
    ) -> Option<usize> {
        if best.to == best.from || matches!(self.look(occupants, best), Ahead::Junction) {
            return None;
        }
        let behind = self.instance.graph.neighbours(best.from).filter(|&node| node != best.to);
        let partner =
            ahead.filter(|&it| self.is_required(occupants, ghost, it, best)).or_else(|| {
                behind
                    .filter_map(|node| occupants.of(node))
                    .find(|&it| self.is_required(occupants, it, ghost, best))
            })?;
        self.is_possible(occupants, Hop { from: best.to, to: best.from }).then_some(partner)
    }

    /// Whether pushing along `hop` ends with the two still in each other's way.
    fn is_required(
        &mut self,
        occupants: &Occupants,
        pusher: usize,
        pushed: usize,
        mut hop: Hop,
    ) -> bool {
        let instance = self.instance;
        while instance.is_closer(pusher, hop.from, hop.to) {
            hop = self.end_of_corridor(hop);
            match self.look(occupants, hop) {
                Ahead::DeadEnd => return instance.is_closer(pushed, hop.to, hop.from),
                Ahead::Corridor(next) => hop = next,
                Ahead::Junction => return false,
            }
        }
        hop.from == instance.trips[pusher].goal && instance.is_closer(pushed, hop.to, hop.from)
    }

    /// Whether backing away along `hop` leads to a junction.
    fn is_possible(&mut self, occupants: &Occupants, hop: Hop) -> bool {
        let first = self.end_of_corridor(hop);
        let mut hop = first;
        loop {
            match self.look(occupants, hop) {
                Ahead::DeadEnd => return false,
                Ahead::Corridor(next) => hop = self.end_of_corridor(next),
                Ahead::Junction => return true,
            }
            // The corridor is a ring.
            if hop.to == first.to {
                return false;
            }
        }
    }

    /// A niche of one cell is no way on if its ghost is at home in it.
    #[inline]
    fn look(&self, occupants: &Occupants, hop: Hop) -> Ahead {
        let Instance { graph, trips, .. } = self.instance;
        let is_filled = |node: Node| {
            graph.degree(node) == 1 && occupants.of(node).is_some_and(|it| trips[it].goal == node)
        };
        let mut ways = graph.neighbours(hop.to).filter(|&it| it != hop.from && !is_filled(it));
        match (ways.next(), ways.next()) {
            (None, _) => Ahead::DeadEnd,
            (Some(to), None) => Ahead::Corridor(Hop { from: hop.to, to }),
            _ => Ahead::Junction,
        }
    }

    /// The hop from `first` on that ends on a junction, a dead end or a goal.
    fn end_of_corridor(&mut self, first: Hop) -> Hop {
        let graph = self.instance.graph;
        let slot = |hop: Hop, next: Hop| (hop.to as usize, usize::from(hop.from < next.to));
        let onward =
            |hop: Hop| graph.along_corridor(hop).filter(|_| !self.is_goal[hop.to as usize]);
        let (mut last, mut unknown) = (first, 0);
        while let Some(next) = onward(last) {
            let (node, side) = slot(last, next);
            match self.shortcuts[node][side] {
                [0, 0] => (last, unknown) = (next, unknown + 1),
                [from, to] => last = Hop { from, to },
            }
        }
        let mut hop = first;
        for _ in 0..unknown {
            let next = onward(hop).expect("this hop was made above");
            let (node, side) = slot(hop, next);
            (self.shortcuts[node][side], hop) = ([last.from, last.to], next);
        }
        last
    }
}
