//! How far each cell is from one cell, for a ghost that is alone.
//!
//! A crowd needs hundreds of these, and they are most of its time. With unit costs and the node as
//! its own index, this loop is several times faster than search-core's general distance table.

use search_core::{Budget, StopReason};

use super::cell_graph::{CellGraph, Node};

pub(crate) const UNREACHABLE: u32 = u32::MAX;

/// Stores distance + 1, and 0 for no way, in the narrowest type that the graph allows.
#[derive(Debug)]
pub(crate) enum Distances {
    Narrow(Vec<u16>),
    Wide(Vec<u32>),
}

impl Distances {
    pub fn bytes(graph: &CellGraph) -> usize {
        graph.len() * if is_narrow(graph) { size_of::<u16>() } else { size_of::<u32>() }
    }

    /// The caller has reserved the table's memory.
    pub fn to(budget: &Budget<'_>, graph: &CellGraph, target: Node) -> Result<Self, StopReason> {
        budget.check()?;
        let _queue = budget.reserve(graph.len() * size_of::<Node>())?;
        if is_narrow(graph) {
            bfs(budget, graph, target).map(Self::Narrow)
        } else {
            bfs(budget, graph, target).map(Self::Wide)
        }
    }

    /// The distance, or [`UNREACHABLE`].
    #[inline]
    pub fn from(&self, node: Node) -> u32 {
        match self {
            Self::Narrow(table) => u32::from(table[node as usize]),
            Self::Wide(table) => table[node as usize],
        }
        .wrapping_sub(1)
    }
}

fn is_narrow(graph: &CellGraph) -> bool {
    graph.len() < usize::from(u16::MAX)
}

fn bfs<T>(budget: &Budget<'_>, graph: &CellGraph, target: Node) -> Result<Vec<T>, StopReason>
where
    T: Copy + Eq + From<u8> + std::ops::Add<Output = T>,
{
    let (unseen, one) = (T::from(0), T::from(1));
    let mut table = vec![unseen; graph.len()];
    let mut queue = vec![0; graph.len()];
    (table[target as usize], queue[0]) = (one, target);
    let (mut done, mut len) = (0, 1);
    while done < len {
        let node = queue[done];
        done += 1;
        if done % (1 << 14) == 0 {
            budget.check()?;
        }
        let further = table[node as usize] + one;
        for next in graph.sides(node) {
            if table[next as usize] == unseen {
                (table[next as usize], queue[len]) = (further, next);
                len += 1;
            }
        }
    }
    Ok(table)
}
