//! The corridors as a graph, with the walls left out.

use std::convert::Infallible;
use std::sync::OnceLock;

use petgraph::csr::Csr;
use search_core::{Budget, Reservation, StopReason};

use super::run::Run;
use crate::floor::Floor;
use crate::floor::cell::{Cell, Move};

/// A corridor cell's number, in reading order.
pub(crate) type Node = u32;

/// Where a ghost begins and ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trip {
    pub start: Node,
    pub goal: Node,
}

/// One ghost's move in one step.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Hop {
    pub from: Node,
    pub to: Node,
}

/// Every node has an edge to itself, so its row of the graph is exactly its list of moves.
#[derive(Debug)]
pub(crate) struct CellGraph {
    edges: Csr<(), (), petgraph::Directed, Node>,
    cells: Vec<Cell>,
    /// The edges again, in a seventh of the room, so that a flood of a large map stays in the cache.
    /// Each half is twice the gap to the node above or below, plus 1 for one to the left or right.
    gaps: Vec<[u16; 2]>,
    runs: OnceLock<Vec<Run>>,
}

/// The start of a node's row counts as 64 bits on every target, since the memory that is left
/// chooses the methods, and so the plan.
const NODE_BYTES: usize = size_of::<u64>() + size_of::<Cell>() + size_of::<[u16; 2]>();

impl CellGraph {
    /// The most memory that building the graph of `floor` takes.
    fn bytes_to_build(floor: &Floor) -> usize {
        // The list of edges, and the graph's copy, whose buffer may have just doubled.
        const EDGE_BYTES: usize = size_of::<(Node, Node)>() + 2 * size_of::<Node>();
        floor.corridor_count() * (5 * EDGE_BYTES + NODE_BYTES)
    }

    pub fn of(floor: &Floor) -> Self {
        let Ok(graph) = Self::build(floor, || Ok::<(), Infallible>(()));
        graph
    }

    /// Builds it under the limits of `budget`, which counts its memory while the reservation lives.
    pub fn within(budget: &Budget<'_>, floor: &Floor) -> Result<(Self, Reservation), StopReason> {
        let mut memory = budget.reserve(Self::bytes_to_build(floor))?;
        let graph = Self::build(floor, || budget.check())?;
        memory.resize(graph.bytes())?;
        Ok((graph, memory))
    }

    /// `check` is asked before each row, and may end the building with its error.
    fn build<E>(floor: &Floor, mut check: impl FnMut() -> Result<(), E>) -> Result<Self, E> {
        let mut cells = Vec::with_capacity(floor.corridor_count());
        for y in 0..floor.height() {
            check()?;
            cells.extend(
                (0..floor.width()).map(|x| Cell::new(x, y)).filter(|&cell| floor.is_corridor(cell)),
            );
        }
        let mut edges: Vec<(Node, Node)> = Vec::with_capacity(5 * cells.len());
        let mut gaps = Vec::with_capacity(cells.len());
        // Cells are in reading order, so the cells above and below them are too.
        let (mut above, mut below) = (0, 0);
        let seek = |cursor: &mut Node, cell: Cell| {
            while cells[*cursor as usize] != cell {
                *cursor += 1;
            }
            *cursor
        };
        for (node, cell) in (0..).zip(&cells) {
            if node % 4096 == 0 {
                check()?;
            }
            let [up, left, right, down] = cell.sides();
            let targets = [
                floor.is_corridor(up).then(|| seek(&mut above, up)),
                floor.is_corridor(left).then(|| node - 1),
                Some(node),
                floor.is_corridor(right).then(|| node + 1),
                floor.is_corridor(down).then(|| seek(&mut below, down)),
            ];
            let gap = |side: usize| targets[side].map_or(0, |target| target.abs_diff(node) as u16);
            gaps.push([2 * gap(0) + gap(1), 2 * gap(4) + gap(3)]);
            targets.into_iter().flatten().for_each(|target| edges.push((node, target)));
        }
        let edges = Csr::from_sorted_edges(&edges).expect("edges are listed in reading order");
        Ok(Self { edges, cells, gaps, runs: OnceLock::new() })
    }

    pub fn bytes(&self) -> usize {
        // petgraph grew its list of edges by doubling.
        self.edges.edge_count().next_power_of_two() * size_of::<Node>() + self.len() * NODE_BYTES
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// Where a ghost on `node` may be after one step, `node` included.
    #[inline]
    pub fn moves(&self, node: Node) -> &[Node] {
        self.edges.neighbors_slice(node)
    }

    /// The [`moves`](Self::moves) of each node. Empty if those of some node lie too far apart.
    #[inline]
    pub fn runs(&self) -> &[Run] {
        self.runs.get_or_init(|| {
            let runs = (0..self.len()).map(|node| Run::of(self.moves(node as Node)));
            runs.collect::<Option<_>>().unwrap_or_default()
        })
    }

    #[inline]
    pub fn neighbours(&self, node: Node) -> impl Iterator<Item = Node> + Clone {
        self.moves(node).iter().copied().filter(move |&next| next != node)
    }

    #[inline]
    pub fn degree(&self, node: Node) -> usize {
        self.moves(node).len() - 1
    }

    /// The hop after `hop`, if it ends on a cell that has just one other neighbour.
    #[inline]
    pub fn along_corridor(&self, Hop { from, to }: Hop) -> Option<Hop> {
        let &[a, b, c] = self.moves(to) else { return None };
        Some(Hop { from: to, to: a ^ b ^ c ^ from ^ to })
    }

    /// The nodes on the four sides, with `node` itself for a wall.
    #[inline]
    pub fn sides(&self, node: Node) -> [Node; 4] {
        let [before, after] = self.gaps[node as usize].map(Node::from);
        [node - before / 2, node - before % 2, node + after % 2, node + after / 2]
    }

    /// It cannot panic, which lets the compiler drop the call when a search ignores actions.
    #[inline]
    pub fn cell(&self, node: Node) -> Cell {
        self.cells.get(node as usize).copied().unwrap_or_default()
    }

    #[inline]
    pub fn direction(&self, from: Node, to: Node) -> Move {
        Move::between(self.cell(from), self.cell(to))
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The trips of the ghosts of `floor`, which this must be the graph of.
    pub fn trips(&self, floor: &Floor) -> Vec<Trip> {
        let node = |cell: Cell| {
            self.cells.partition_point(|other| (other.y, other.x) < (cell.y, cell.x)) as Node
        };
        floor
            .ghosts()
            .iter()
            .map(|ghost| Trip { start: node(ghost.start), goal: node(ghost.goal) })
            .collect()
    }
}
