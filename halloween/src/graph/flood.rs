//! A breadth-first flood fill of the graph.
//!
//! A crowd needs hundreds of these, and they are most of its time. With unit costs and the node as
//! its own index, this loop is about nine times as fast as search-core's general distance table.

use search_core::{Budget, StopReason};

use super::cell_graph::{CellGraph, Node};

/// Marks `origin` with `first` and each layer with `next` of the last, and returns the nodes marked.
/// It enters only nodes whose mark is 0. `queue` must have room for every node.
pub(crate) fn flood<'q, T: Copy + Eq + From<u8>>(
    budget: &Budget<'_>,
    graph: &CellGraph,
    (origin, first): (Node, T),
    next: impl Fn(T) -> T,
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
        let further = next(marks[node as usize]);
        for side in graph.sides(node) {
            if marks[side as usize] == T::from(0) {
                (marks[side as usize], queue[len]) = (further, side);
                len += 1;
            }
        }
    }
    Ok(&queue[..len])
}
