//! The plugin: a floor as a [`SearchProblem`] whose moves are whole joint steps.

use std::convert::Infallible;
use std::ops::Deref;
use std::sync::Arc;

use search_core::{Ranked, Reversible, SearchProblem};
use smallvec::SmallVec;

use super::cell_graph::{CellGraph, Node, Trip};
use super::rules::{Hop, MOST_AT_ONCE, joint_steps};
use crate::model::cell::{Cell, Move};
use crate::model::floor::Floor;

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
    graph: Arc<CellGraph>,
    ghosts: usize,
    /// The width of one ghost's field in a placement.
    bits: u32,
    start: Placement,
    goal: Placement,
}

/// Where all the ghosts of a [`Puzzle`] stand. [`Puzzle::cells`] reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placement(u64);

/// One step of all the ghosts: a slice with a [`Move`] for each.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct JointMove(SmallVec<[Move; MOST_AT_ONCE]>);

impl Deref for JointMove {
    type Target = [Move];

    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl Puzzle {
    /// The puzzle of `floor`, or `None` if its joint steps are too large to list whole.
    ///
    /// Two ghosts always fit, three on up to 2<sup>21</sup> corridor cells, four on 65,536, and eight
    /// on 256.
    #[must_use]
    pub fn new(floor: &Floor) -> Option<Self> {
        let Ok(graph) = CellGraph::build(floor, || Ok::<(), Infallible>(()));
        let trips = graph.trips(floor);
        Self::on(&Arc::new(graph), &trips)
    }

    /// The cell of each ghost in `placement`.
    pub fn cells(&self, placement: &Placement) -> impl ExactSizeIterator<Item = Cell> + use<'_> {
        self.nodes(*placement).map(|node| self.graph.cell(node))
    }

    pub(crate) fn on(graph: &Arc<CellGraph>, trips: &[Trip]) -> Option<Self> {
        let bits = graph.len().next_power_of_two().ilog2();
        let fits = trips.len() <= MOST_AT_ONCE && trips.len() as u32 * bits <= u64::BITS;
        fits.then(|| Self {
            graph: Arc::clone(graph),
            ghosts: trips.len(),
            bits,
            start: pack(bits, trips.iter().map(|trip| trip.start)),
            goal: pack(bits, trips.iter().map(|trip| trip.goal)),
        })
    }

    #[inline(always)]
    pub(crate) fn placement(&self, nodes: &[Node]) -> Placement {
        pack(self.bits, nodes.iter().copied())
    }

    #[inline(always)]
    pub(crate) fn nodes(
        &self,
        placement: Placement,
    ) -> impl ExactSizeIterator<Item = Node> + use<> {
        let (mut rest, bits) = (placement.0, self.bits);
        (0..self.ghosts).map(move |_| {
            let node = rest as Node & ((1 << bits) - 1);
            rest >>= bits;
            node
        })
    }

    /// The nodes, and zeros after them.
    #[inline(always)]
    pub(crate) fn unpack(&self, placement: Placement) -> [Node; MOST_AT_ONCE] {
        let mut places = [0; MOST_AT_ONCE];
        places.iter_mut().zip(self.nodes(placement)).for_each(|(place, node)| *place = node);
        places
    }

    /// Each ghost's nodes along a path.
    pub(crate) fn routes(&self, path: &[Placement]) -> Vec<Vec<Node>> {
        let route = |ghost| path.iter().map(|&placement| self.unpack(placement)[ghost]).collect();
        (0..self.ghosts).map(route).collect()
    }

    #[inline(always)]
    fn joint_move(&self, hops: &[Hop]) -> JointMove {
        let mut moves = [Move::Stay; MOST_AT_ONCE];
        for (direction, hop) in moves.iter_mut().zip(hops) {
            *direction = self.graph.direction(hop.from, hop.to);
        }
        JointMove(SmallVec::from_buf_and_len(moves, hops.len().min(MOST_AT_ONCE)))
    }
}

#[inline(always)]
fn pack(bits: u32, nodes: impl DoubleEndedIterator<Item = Node>) -> Placement {
    Placement(nodes.rfold(0, |packed, node| packed << bits | u64::from(node)))
}

impl SearchProblem for Puzzle {
    type State = Placement;
    type Action = JointMove;
    type Cost = u32;

    fn start(&self) -> Placement {
        self.start
    }

    #[inline(always)]
    fn is_goal(&self, placement: &Placement) -> bool {
        *placement == self.goal
    }

    #[inline(always)]
    fn successors(&self, &placement: &Placement, mut emit: impl FnMut(JointMove, Placement, u32)) {
        let bits = self.bits;
        joint_steps(
            &self.graph,
            &self.unpack(placement)[..self.ghosts],
            #[inline(always)]
            |hops| emit(self.joint_move(hops), pack(bits, hops.iter().map(|hop| hop.to)), 1),
        );
    }
}

impl Reversible for Puzzle {
    fn goals(&self) -> impl IntoIterator<Item = Placement> {
        [self.goal]
    }

    /// A legal step played backwards is a legal step.
    #[inline(always)]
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
        1_usize.checked_shl(self.ghosts as u32 * self.bits).unwrap_or(usize::MAX)
    }

    #[inline(always)]
    fn rank(&self, placement: &Placement) -> usize {
        placement.0 as usize
    }
}
