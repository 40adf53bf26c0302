//! The eight corners of Rubik's cube. A move turns one face by a quarter or a half.

use std::array;

use search_core::{Ranked, Reversible, SearchProblem, Unranked};

use crate::permutation;

const CORNERS: usize = 8;
const MOVES: usize = 18;
const ORDERS: usize = 40_320;
/// The last corner's twist follows from the others'.
const TWISTS: usize = 3_usize.pow(7);

/// For each face, the places that a quarter turn cycles, and how it twists the corner that arrives at each.
/// Places 0 to 3 go round the top, and 4 to 7 are below them.
const FACES: [([usize; 4], [usize; 4]); 6] = [
    ([0, 1, 2, 3], [0; 4]),
    ([7, 6, 5, 4], [0; 4]),
    ([1, 0, 4, 5], [1, 2, 1, 2]),
    ([2, 1, 5, 6], [1, 2, 1, 2]),
    ([3, 2, 6, 7], [1, 2, 1, 2]),
    ([0, 3, 7, 4], [1, 2, 1, 2]),
];

/// The number of the corners' order, and that of their twists. Both are 0 when solved.
pub type Corners = (u16, u16);

/// The puzzle, from its solved state. An action is three times the face, plus the quarter turns less one.
///
/// Orders and twists change independently, so each has a small table of moves.
#[derive(Debug, Hash)]
pub struct CubeCorners {
    orders: Vec<[u16; MOVES]>,
    twists: Vec<[u16; MOVES]>,
}

impl CubeCorners {
    /// Builds the tables of moves.
    #[must_use]
    pub fn new() -> Self {
        let order_moves = |order| {
            let packed = permutation::unrank(order, CORNERS);
            turns(array::from_fn(|place| permutation::item(packed, place)), |it, _| it).map(|it| {
                let packed = it.iter().rev().fold(0, |packed, &corner| packed << 4 | corner as u64);
                permutation::rank(packed, CORNERS) as u16
            })
        };
        let twist_moves = |number: usize| {
            let mut twists = array::from_fn(|place| number / 3_usize.pow(place as u32) % 3);
            twists[CORNERS - 1] = 2 * twists.iter().sum::<usize>() % 3;
            turns(twists, |twist, more| (twist + more) % 3).map(|it| {
                it[..CORNERS - 1].iter().rev().fold(0, |all, &twist| 3 * all + twist as u16)
            })
        };
        Self {
            orders: (0..ORDERS).map(order_moves).collect(),
            twists: (0..TWISTS).map(twist_moves).collect(),
        }
    }
}

/// What is at each place after each move. `arrive` applies a twist.
fn turns(
    start: [usize; CORNERS],
    arrive: impl Fn(usize, usize) -> usize,
) -> [[usize; CORNERS]; MOVES] {
    array::from_fn(|turn| {
        let (places, twists) = FACES[turn / 3];
        (0..=turn % 3).fold(start, |before, _| {
            let mut after = before;
            for at in 0..4 {
                after[places[at]] = arrive(before[places[(at + 3) % 4]], twists[at]);
            }
            after
        })
    })
}

impl Default for CubeCorners {
    fn default() -> Self {
        Self::new()
    }
}

impl SearchProblem for CubeCorners {
    type State = Corners;
    type Action = u8;
    type Cost = u32;

    fn start(&self) -> Corners {
        (0, 0)
    }

    fn is_goal(&self, &corners: &Corners) -> bool {
        corners == (0, 0)
    }

    #[inline]
    fn successors(&self, &(order, twists): &Corners, mut emit: impl FnMut(u8, Corners, u32)) {
        let (orders, twists) =
            (&self.orders[usize::from(order)], &self.twists[usize::from(twists)]);
        for turn in 0..MOVES {
            emit(turn as u8, (orders[turn], twists[turn]), 1);
        }
    }
}

impl Reversible for CubeCorners {
    fn goals(&self) -> impl IntoIterator<Item = Corners> {
        [(0, 0)]
    }

    #[inline]
    fn predecessors(&self, corners: &Corners, mut emit: impl FnMut(Corners, u32)) {
        // Another turn of the same face undoes each.
        self.successors(corners, |_, before, cost| emit(before, cost));
    }
}

impl Ranked for CubeCorners {
    fn rank_count(&self) -> usize {
        ORDERS * TWISTS
    }

    #[inline]
    fn rank(&self, &(order, twists): &Corners) -> usize {
        usize::from(order) * TWISTS + usize::from(twists)
    }
}

impl Unranked for CubeCorners {
    #[inline]
    fn unrank(&self, rank: usize) -> Corners {
        ((rank / TWISTS) as u16, (rank % TWISTS) as u16)
    }

    fn uses_every_rank(&self) -> bool {
        true
    }

    fn is_undirected(&self) -> bool {
        true
    }
}
