//! Where each corridor ends, found on first need. Without this, the swap rule would walk all of a
//! corridor for each ghost in it, at each step.

use crate::graph::cell_graph::{CellGraph, Hop, Node};

pub(super) struct Corridors<'g> {
    graph: &'g CellGraph,
    /// For each of the two ways through a node: the corridor's last hop, and how many hops on that is.
    /// Zeros until it is known.
    ends: Vec<[[u32; 3]; 2]>,
}

impl<'g> Corridors<'g> {
    pub const BYTES_PER_NODE: usize = size_of::<[[u32; 3]; 2]>();

    pub fn new(graph: &'g CellGraph) -> Self {
        Self { graph, ends: vec![[[0; 3]; 2]; graph.len()] }
    }

    /// The hop from `first` on that ends on a junction or a dead end. On a ring it is always the same.
    pub fn last_hop(&mut self, first: Hop) -> Hop {
        self.end(first).0
    }

    /// As [`last_hop`](Self::last_hop), but it ends on `stop` if that comes sooner.
    pub fn hop_onto(&mut self, first: Hop, stop: Node) -> Hop {
        let (graph, (last, hops)) = (self.graph, self.end(first));
        let mut entries = graph.neighbours(stop).map(|from| Hop { from, to: stop });
        let is_on_the_way = |(end, left): (Hop, u32)| end == last && left <= hops;
        entries.find(|&entry| is_on_the_way(self.end(entry))).unwrap_or(last)
    }

    fn end(&mut self, first: Hop) -> (Hop, u32) {
        let slot = |hop: Hop, next: Hop| (hop.to as usize, usize::from(hop.from < next.to));
        let (mut last, mut unknown, mut known) = (first, 0, 0);
        while let Some(next) = self.graph.along_corridor(last) {
            let (node, side) = slot(last, next);
            if let [from, to, hops @ (1..)] = self.ends[node][side] {
                (last, known) = (Hop { from, to }, hops);
                break;
            }
            (last, unknown) = (next, unknown + 1);
            if last == first {
                break;
            }
        }
        let mut hop = first;
        for left in (1..=unknown).rev() {
            let next = self.graph.along_corridor(hop).expect("this hop was made above");
            let (node, side) = slot(hop, next);
            (self.ends[node][side], hop) = ([last.from, last.to, left + known], next);
        }
        (last, unknown + known)
    }
}

#[cfg(test)]
mod tests {
    use std::iter;

    use super::*;
    use crate::graph::samples::sample;

    #[test]
    fn a_shortcut_ends_where_a_walk_does() {
        for seed in 0..60 {
            let (graph, _) = sample(seed, 4, 4, 1);
            let (mut corridors, nodes) = (Corridors::new(&graph), 0..graph.len() as Node);
            for (from, stop) in
                nodes.clone().flat_map(|from| nodes.clone().map(move |it| (from, it)))
            {
                for first in graph.neighbours(from).map(|to| Hop { from, to }) {
                    let walk = iter::successors(Some(first), |&hop| graph.along_corridor(hop));
                    let walk = Vec::from_iter(walk.take(99));
                    let onto = walk.iter().find(|hop| hop.to == stop).or(walk.last());
                    let is_ring = walk.len() == 99;
                    assert!(is_ring || Some(&corridors.hop_onto(first, stop)) == onto);
                    assert!(!is_ring || corridors.last_hop(first) == corridors.last_hop(walk[1]));
                }
            }
        }
    }
}
