//! The plugin: a floor as a [`SearchProblem`].
//!
//! A state says where each ghost stands in the [`CellGraph`], the petgraph graph of the corridors.
//! A move is one joint step of all the ghosts, held in a `SmallVec`, and costs 1. No two
//! ghosts may end on one cell, and no two may swap: [`joint_steps`] lists the steps that are left.

use std::ops::Deref;
use std::sync::Arc;

use search_core::{Ranked, Reversible, SearchProblem};
use smallvec::SmallVec;

use crate::floor::Floor;
use crate::floor::cell::{Cell, Move};
use crate::graph::cell_graph::{CellGraph, Hop, Trip};
use crate::graph::placement::{Packing, Placement};
use crate::graph::rules::{MAX_PACKED_GHOSTS, joint_steps};

/// A floor as a problem for [`search_core`]. Each move is one step of all the ghosts, and costs 1.
///
/// [`Solver`](crate::Solver) is the fast way to an answer. This is for running searches of your own.
///
/// ```
/// use halloween::{Floor, Puzzle};
/// use search_core::Search;
///
/// let floor: Floor = "5 2 2\nBa.bA\n##.##".parse()?;
/// let puzzle = Puzzle::new(&floor).unwrap();
/// let report = Search::new(&puzzle).dense().bidirectional_bfs();
/// let path = report.path().unwrap();
/// assert_eq!(path.cost(), 5);
/// assert!(puzzle.cells(&path.states()[5]).eq(floor.ghosts().iter().map(|ghost| ghost.goal)));
/// # Ok::<(), halloween::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(crate) graph: Arc<CellGraph>,
    pub(crate) packing: Packing,
    start: Placement,
    pub(crate) goal: Placement,
}

impl SearchProblem for Puzzle {
    type State = Placement;
    type Action = JointMove;
    type Cost = u32;

    fn start(&self) -> Placement {
        self.start
    }

    #[inline]
    fn is_goal(&self, placement: &Placement) -> bool {
        *placement == self.goal
    }

    // Inlined into a search that ignores actions, this builds no `JointMove`.
    #[inline(always)]
    fn successors(&self, &placement: &Placement, mut emit: impl FnMut(JointMove, Placement, u32)) {
        let (packing, nodes) = (self.packing, self.packing.unpack(placement));
        joint_steps(
            &self.graph,
            &nodes[..packing.ghosts],
            #[inline(always)]
            |hops| {
                let next = packing.pack(hops.iter().map(|hop| hop.to));
                emit(self.joint_move(hops), next, 1);
            },
        );
    }
}

impl Reversible for Puzzle {
    fn goals(&self) -> impl IntoIterator<Item = Placement> {
        [self.goal]
    }

    /// A legal step played backwards is a legal step.
    #[inline]
    fn predecessors(&self, placement: &Placement, mut emit: impl FnMut(Placement, u32)) {
        self.successors(
            placement,
            #[inline(always)]
            |_, previous, cost| emit(previous, cost),
        );
    }
}

/// A placement is its own rank. With more ranks than a `usize` can count, `rank_count` is
/// `usize::MAX`, and a dense search stops at once.
impl Ranked for Puzzle {
    fn rank_count(&self) -> usize {
        self.packing.count()
    }

    #[inline]
    fn rank(&self, placement: &Placement) -> usize {
        placement.0 as usize
    }
}

impl Puzzle {
    /// The puzzle of `floor`, or `None` if its joint steps are too large to list whole.
    ///
    /// Two ghosts always fit, three on up to 2<sup>21</sup> corridor cells, four on 65,536, and eight
    /// on 256.
    #[must_use]
    pub fn new(floor: &Floor) -> Option<Self> {
        let graph = Arc::new(CellGraph::of(floor));
        Self::on(&graph, &graph.trips(floor))
    }

    pub(crate) fn on(graph: &Arc<CellGraph>, trips: &[Trip]) -> Option<Self> {
        let packing = Packing::new(graph, trips.len())?;
        let start = packing.pack(trips.iter().map(|trip| trip.start));
        let goal = packing.pack(trips.iter().map(|trip| trip.goal));
        Some(Self { graph: Arc::clone(graph), packing, start, goal })
    }

    pub(crate) fn trips(&self) -> Vec<Trip> {
        let ends = self.packing.nodes(self.start).zip(self.packing.nodes(self.goal));
        ends.map(|(start, goal)| Trip { start, goal }).collect()
    }

    /// The cell of each ghost in `placement`.
    pub fn cells(&self, placement: &Placement) -> impl ExactSizeIterator<Item = Cell> + use<'_> {
        self.packing.nodes(*placement).map(|node| self.graph.cell(node))
    }

    /// Nothing here can panic or allocate, so the compiler can drop it when the action is unused.
    #[inline(always)]
    fn joint_move(&self, hops: &[Hop]) -> JointMove {
        let mut moves = [Move::Stay; MAX_PACKED_GHOSTS];
        for (direction, hop) in moves.iter_mut().zip(hops) {
            *direction = self.graph.direction(hop.from, hop.to);
        }
        JointMove(SmallVec::from_buf_and_len(moves, hops.len().min(MAX_PACKED_GHOSTS)))
    }
}

/// One step of all the ghosts: a slice with a [`Move`] for each.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct JointMove(SmallVec<[Move; MAX_PACKED_GHOSTS]>);

impl Deref for JointMove {
    type Target = [Move];

    fn deref(&self) -> &[Move] {
        &self.0
    }
}
