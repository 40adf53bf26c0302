//! A breadth-first flood fill of the graph.
//!
//! A crowd needs hundreds of these, and they are most of its time. With unit costs and the node as
//! its own index, this loop is about nine times as fast as search-core's general distance table.

use std::ops::Add;

use search_core::{Budget, StopReason};

use super::cell_graph::{CellGraph, Node};

/// Marks each node that `origin` reaches with `first` plus its distance, and returns those nodes.
/// A mark of 0 means unseen. `queue` must have room for every node.
pub(crate) fn flood<'q, T: Copy + Eq + From<u8> + Add<Output = T>>(
    budget: &Budget<'_>,
    graph: &CellGraph,
    (origin, first): (Node, T),
    marks: &mut [T],
    queue: &'q mut [Node],
) -> Result<&'q [Node], StopReason> {
    (marks[origin as usize], queue[0]) = (first, origin);
    let (mut done, mut len) = (0, 1);
    while done < len {
        let node = queue[done];
        done += 1;
        if done % (1 << 14) == 0 {
            budget.check()?;
        }
        let further = marks[node as usize] + T::from(1);
        for next in graph.sides(node) {
            if marks[next as usize] == T::from(0) {
                (marks[next as usize], queue[len]) = (further, next);
                len += 1;
            }
        }
    }
    Ok(&queue[..len])
}
