//! A depth-first spanning tree of one component, with its bridges (Tarjan, 1974).

use search_core::{Budget, Reservation, StopReason};

use crate::graph::cell_graph::{CellGraph, Node};

pub(super) struct Tree {
    /// In preorder, so a subtree is a range. A vertex's index here is its *place*.
    pub vertices: Vec<Vertex>,
    _memory: Reservation,
}

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub node: Node,
    /// The root is its own parent.
    pub parent: u32,
    /// The place after its subtree.
    pub end: u32,
    /// The first place that its subtree reaches without the edge to its parent.
    low: u32,
    pub degree: u8,
    /// Its edges to earlier places, besides the one to its parent. Each closes one more cycle.
    pub back_edges: u8,
    pub is_on_cycle: bool,
}

impl Tree {
    /// Spans the `cells` nodes that `root` reaches, and turns their `marks` from 0 into their places plus 1.
    pub fn span(
        budget: &Budget<'_>,
        graph: &CellGraph,
        (root, cells): (Node, usize),
        marks: &mut [u32],
    ) -> Result<Self, StopReason> {
        // Two more words a cell are for the regions that are made of the tree.
        let memory = budget.reserve(cells * (size_of::<Vertex>() + 2 * size_of::<u32>()))?;
        let mut vertices: Vec<Vertex> = Vec::with_capacity(cells);
        let (mut at, mut unseen) = (0, Some(root));
        loop {
            let len = vertices.len() as u32;
            if let Some(node) = unseen {
                if len.is_multiple_of(1 << 14) {
                    budget.check()?;
                }
                marks[node as usize] = len + 1;
                let seen =
                    graph.neighbours(node).filter_map(|it| marks[it as usize].checked_sub(1));
                let ancestors = seen.filter(|&place| place != at);
                vertices.push(Vertex {
                    node,
                    parent: at,
                    end: cells as u32,
                    low: ancestors.clone().min().unwrap_or(len),
                    degree: graph.degree(node) as u8,
                    back_edges: ancestors.count() as u8,
                    is_on_cycle: false,
                });
                at = len;
            } else if at == 0 {
                return Ok(Self { vertices, _memory: memory });
            } else {
                let Vertex { parent, low, .. } = vertices[at as usize];
                vertices[at as usize].end = len;
                vertices[at as usize].is_on_cycle |= low < at;
                vertices[parent as usize].is_on_cycle |= low < at;
                vertices[parent as usize].low = low.min(vertices[parent as usize].low);
                at = parent;
            }
            unseen =
                graph.neighbours(vertices[at as usize].node).find(|&it| marks[it as usize] == 0);
        }
    }

    /// Whether the edge from `place` to its parent is on no cycle.
    pub fn is_below_bridge(&self, place: u32) -> bool {
        place > 0 && self.vertices[place as usize].low == place
    }
}
