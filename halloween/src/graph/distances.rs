//! The true-distance heuristic: how far each cell is from one cell, for a ghost that is alone.

use search_core::{Budget, StopReason};

use super::cell_graph::{CellGraph, Node};
use super::flood::flood;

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
        let queue = &mut vec![0; graph.len()];
        Ok(if is_narrow(graph) {
            let mut table = vec![0; graph.len()];
            flood(budget, graph, (target, 1), |it| it + 1, &mut table, queue)?;
            Self::Narrow(table)
        } else {
            let mut table = vec![0; graph.len()];
            flood(budget, graph, (target, 1), |it| it + 1, &mut table, queue)?;
            Self::Wide(table)
        })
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
