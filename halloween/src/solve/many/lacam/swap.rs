//! The swap rule for PIBT (Okumura, 2023).
//!
//! Two ghosts that must change order in a corridor would push each other to and fro for ever.
//! Instead one backs away to a junction, with the other following, and there they pass.

use super::corridors::Corridors;
use super::occupants::Occupants;
use crate::graph::cell_graph::{Hop, Node};
use crate::solve::many::instance::Instance;

pub(super) struct Swaps<'j> {
    instance: &'j Instance<'j>,
    corridors: Corridors<'j>,
}

/// What a ghost finds after a hop.
enum Ahead {
    DeadEnd,
    Corridor(Hop),
    Junction,
}

impl<'j> Swaps<'j> {
    pub fn new(instance: &'j Instance<'j>) -> Self {
        Self { instance, corridors: Corridors::new(instance.graph) }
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
        let behind = behind.filter_map(|node| occupants.of(node));
        let back = Hop { from: best.to, to: best.from };
        if (ahead.is_none() && behind.clone().count() == 0) || !self.is_possible(occupants, back) {
            return None;
        }
        let partner = ahead.filter(|&it| self.is_required(occupants, ghost, it, best));
        partner
            .or_else(|| behind.into_iter().find(|&it| self.is_required(occupants, it, ghost, best)))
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
            hop = self.corridors.hop_onto(hop, instance.trips[pusher].goal);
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
        let first = self.corridors.last_hop(hop);
        let mut hop = first;
        loop {
            match self.look(occupants, hop) {
                Ahead::DeadEnd => return false,
                Ahead::Corridor(next) => hop = self.corridors.last_hop(next),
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
}
