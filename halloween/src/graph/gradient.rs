//! Distances to one cell, kept modulo 4.
//!
//! A move changes the distance by at most one, so two bits a cell tell whether it leads closer.
//! That lets ten thousand ghosts have a table each.

use std::iter;

use search_core::{Budget, StopReason};

use super::cell_graph::{CellGraph, Node};
use super::flood::flood;

pub(crate) struct Gradient(Vec<u8>);

impl Gradient {
    pub fn bytes(graph: &CellGraph) -> usize {
        graph.len().div_ceil(4)
    }

    /// The caller has reserved the table's memory.
    pub fn to(budget: &Budget<'_>, graph: &CellGraph, target: Node) -> Result<Self, StopReason> {
        budget.check()?;
        let _scratch = budget.reserve(graph.len() * (size_of::<Node>() + 1))?;
        let (mut marks, mut queue) = (vec![0_u8; 4 * Self::bytes(graph)], vec![0; graph.len()]);
        // A mark is twice the distance plus one, so it never wraps round to 0.
        flood(budget, graph, (target, 1), |mark| mark.wrapping_add(2), &mut marks, &mut queue)?;
        let pack = |four: &[u8; 4]| {
            let pairs = u32::from_le_bytes(*four) >> 1 & 0x0303_0303;
            (pairs | pairs >> 6 | pairs >> 12 | pairs >> 18) as u8
        };
        Ok(Self(marks.as_chunks().0.iter().map(pack).collect()))
    }

    /// What a move or a wait adds to the distance: -1, 0 or 1.
    #[inline(always)]
    pub fn change(&self, from: Node, to: Node) -> i32 {
        let residue = |node: Node| i32::from(self.0[node as usize / 4]) >> (node % 4 * 2);
        ((residue(to) - residue(from) + 1) & 3) - 1
    }

    /// The nodes of a shortest path from `start`, which must be able to reach the target.
    pub fn descent(&self, graph: &CellGraph, start: Node) -> impl Iterator<Item = Node> {
        iter::successors(Some(start), |&node| {
            graph.sides(node).into_iter().find(|&next| self.change(node, next) < 0)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::distances::{Distances, UNREACHABLE};
    use crate::graph::samples::sample;

    #[test]
    fn a_descent_is_as_long_as_the_distance() {
        let (budget, (graph, trips)) = (Budget::new(), sample(1, 400, 7, 1));
        let gradient = Gradient::to(&budget, &graph, trips[0].goal).unwrap();
        let distances = Distances::to(&budget, &graph, trips[0].goal).unwrap();
        let reached = (0..graph.len() as Node).filter(|&it| distances.from(it) != UNREACHABLE);
        assert!(reached.clone().any(|node| distances.from(node) > 128));
        for node in reached {
            assert_eq!(gradient.descent(&graph, node).count() as u32, distances.from(node) + 1);
        }
    }
}
