//! Where the corridor cells lie on a board.

use fearless_simd::Simd;

use super::board::{Board, Rows, Spot};
use crate::floor::cell::Cell;
use crate::graph::cell_graph::{CellGraph, Node};

/// All that a step needs to know about a node.
#[derive(Clone, Copy)]
pub(super) struct Place<R> {
    pub alone: R,
    /// Its neighbours.
    pub around: R,
    pub spot: Spot,
    moves: [u16; 5],
    move_count: u8,
}

impl<R> Place<R> {
    #[inline(always)]
    pub fn moves(&self) -> &[u16] {
        &self.moves[..usize::from(self.move_count).min(5)]
    }
}

pub(super) struct Layout<R> {
    /// By node, and then one more that is on no board. With two ghosts, a dummy one waits there.
    pub places: Vec<Place<R>>,
    pub corridors: R,
    nodes: [[u16; 32]; 32],
}

impl<R: Rows> Layout<R> {
    /// `corner` becomes the board's top left.
    pub fn new(graph: &CellGraph, corner: Cell) -> Self {
        let dummy_node = graph.len() as u16;
        let nowhere = Place {
            alone: R::EMPTY,
            around: R::EMPTY,
            spot: Spot::default(),
            moves: [dummy_node; 5],
            move_count: 1,
        };
        let (mut places, mut corridors) = (vec![nowhere; graph.len() + 1], R::EMPTY);
        let spot = |cell: Cell| Spot((cell.x - corner.x) as u8, (cell.y - corner.y) as u8);
        let mut nodes = [[0; 32]; 32];
        for ((node, cell), place) in (0..).zip(graph.cells()).zip(&mut places) {
            let moves = graph.moves(node);
            place.moves.iter_mut().zip(moves).for_each(|(slot, &node)| *slot = node as u16);
            place.move_count = moves.len() as u8;
            place.spot = spot(*cell);
            place.alone.insert(place.spot);
            graph.neighbours(node).for_each(|it| place.around.insert(spot(graph.cell(it))));
            corridors.insert(place.spot);
            nodes[usize::from(place.spot.1)][usize::from(place.spot.0)] = node as u16;
        }
        Self { places, corridors, nodes }
    }

    #[inline(always)]
    pub fn node_at(&self, x: usize, y: usize) -> Node {
        self.nodes[y % 32][x % 32].into()
    }

    pub fn dummy_node(&self) -> Node {
        self.places.len() as Node - 1
    }

    #[inline(always)]
    pub fn rings<S: Simd, B: Board<S, Rows = R>>(&self, simd: S, node: Node) -> Rings<R> {
        let mut centre = R::EMPTY;
        centre.insert(self.places[node as usize].spot);
        let (mut rings, mut inner) =
            (Vec::with_capacity(self.places.len()), B::load(simd, &centre));
        loop {
            rings.push(inner.rows());
            let outer = inner.or(inner.spread().and(B::load(simd, &self.corridors)));
            if outer.without(inner).is_empty() {
                return Rings(rings);
            }
            inner = outer;
        }
    }
}

/// The cells within 0, 1, 2... moves of one. The last board is all that can be reached.
pub(super) struct Rings<R>(Vec<R>);

impl<R: Rows> Rings<R> {
    #[inline(always)]
    pub fn within(&self, moves: u32) -> R {
        self.0[(moves as usize).min(self.0.len() - 1)]
    }

    pub fn distance_to(&self, spot: Spot) -> usize {
        self.0.partition_point(|ring| !ring.contains(spot))
    }
}
