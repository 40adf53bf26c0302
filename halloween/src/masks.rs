//! The puzzle's successors as bit masks, for [`Search::masked`](search_core::Search::masked).
//!
//! The first ghost has the low bits of a placement's rank, and its neighbours have nearby numbers. So for each pair
//! of moves by the other two, all of its moves are one mask.

use search_core::{Masked, Ranked, SearchProblem, Unranked};

use crate::graph::cell_graph::{Hop, Node};
use crate::graph::placement::Placement;
use crate::graph::rules::are_in_conflict;
use crate::problem::Puzzle;

impl Unranked for Puzzle {
    #[inline]
    fn unrank(&self, rank: usize) -> Placement {
        Placement(rank as u64)
    }

    fn is_undirected(&self) -> bool {
        true
    }
}

impl Puzzle {
    #[inline(always)]
    pub(crate) fn gains_from_masks(&self) -> bool {
        self.packing.ghosts == 3 && !self.graph.runs().is_empty()
    }
}

/// It gains for three ghosts on floors of the contest's width. Elsewhere each mask has one bit.
impl Masked for Puzzle {
    #[inline(always)]
    fn successor_masks(&self, placement: &Placement, mut emit: impl FnMut(usize, u32)) {
        let (graph, packing) = (&*self.graph, self.packing);
        if !self.gains_from_masks() {
            return self.successors(placement, |_, next, _| emit(self.rank(&next), 1));
        }
        let (runs, [a, b, c, ..]) = (graph.runs(), packing.unpack(*placement));
        let [of_a, of_b, of_c] = [a, b, c].map(|node| runs[node as usize]);
        let rank = |b: Node, c: Node| self.rank(&packing.pack([of_a.first, b, c].into_iter()));
        if !(of_a.overlaps(of_b) | of_a.overlaps(of_c) | of_b.overlaps(of_c)) {
            let of_b = graph.moves(b);
            for &c in graph.moves(c) {
                of_b.iter().for_each(|&b| emit(rank(b, c), of_a.mask));
            }
            return;
        }
        // Ghost a may not end where another does, nor swap with it.
        let barred = |Hop { from, to }| of_a.bit(to) | if to == a { of_a.bit(from) } else { 0 };
        for c in of_c.nodes().map(|to| Hop { from: c, to }) {
            for b in of_b.nodes().map(|to| Hop { from: b, to }).filter(|&b| !are_in_conflict(b, c))
            {
                emit(rank(b.to, c.to), of_a.mask & !barred(b) & !barred(c));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use search_core::Checker;

    use super::*;
    use crate::graph::samples::sample;

    #[test]
    fn the_masks_stand_for_the_joint_steps() {
        for seed in 0..60 {
            let (width, height) = [(4, 4), (16, 3), (2, 9), (22, 3), (40, 3)][seed % 5];
            let (graph, trips) = sample(seed as u64, width, height, [3, 3, 3, 1, 2, 4][seed % 6]);
            let checker = Checker::new(Puzzle::on(&graph, &trips).unwrap()).max_states(1500);
            assert_eq!(checker.masked().run().err(), None, "seed {seed}");
        }
    }
}
