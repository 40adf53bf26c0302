//! Dijkstra's algorithm on grids, beside Dial's bucket queue written by hand. Both sides call the same
//! `successors` and `rank`. The hand-written one knows the dearest move, checks nothing, and keeps no paths.

use anyhow::Result;
use fastrand::Rng;
use search_core::{Ranked, Reversible, Search, SearchProblem};

use crate::Job;
use crate::side::{Side::ByHand, *};
use crate::terrain::Terrain;

/// More than any move costs.
const BUCKETS: usize = 128;

/// Gives each rank its least cost from `start` by `moves`, until it comes to a state that `is_end`. Returns the
/// costs, and that of the end.
fn dial<P: Ranked<State: Copy>>(
    problem: &P,
    start: P::State,
    moves: impl Fn(P::State, &mut Dial<P>),
    is_end: impl Fn(&P::State) -> bool,
) -> (Vec<u32>, Option<u32>) {
    let (costs, buckets) = (vec![u32::MAX; problem.rank_count()], [const { Vec::new() }; BUCKETS]);
    let mut dial = Dial { problem, costs, buckets, now: 0, last: 0 };
    dial.relax(start, 0);
    while dial.now <= dial.last {
        while let Some(state) = dial.buckets[dial.now as usize % BUCKETS].pop() {
            if dial.costs[problem.rank(&state)] < dial.now {
                continue;
            } else if is_end(&state) {
                return (dial.costs, Some(dial.now));
            }
            moves(state, &mut dial);
        }
        dial.now += 1;
    }
    (dial.costs, None)
}

struct Dial<'a, P: SearchProblem> {
    problem: &'a P,
    costs: Vec<u32>,
    buckets: [Vec<P::State>; BUCKETS],
    /// The cost of the bucket that is being emptied, and the greatest in any.
    now: u32,
    last: u32,
}

impl<P: Ranked> Dial<'_, P> {
    #[inline(always)]
    fn relax(&mut self, state: P::State, cost: u32) {
        let (known, total) = (&mut self.costs[self.problem.rank(&state)], self.now + cost);
        if total < *known {
            (*known, self.last) = (total, self.last.max(total));
            self.buckets[total as usize % BUCKETS].push(state);
        }
    }
}

/// A cart goes 4 to 10 cells in a line, and must then turn. It pays for each cell that it enters.
struct Cart {
    costs: Vec<u8>,
}

const SIDE: u16 = 705;

/// A column, a row, and whether the next move is along the row.
type Pose = (u16, u16, bool);

impl SearchProblem for Cart {
    type State = Pose;
    type Action = ();
    type Cost = u32;

    fn start(&self) -> Pose {
        (0, 0, true)
    }

    fn is_goal(&self, &(x, y, _): &Pose) -> bool {
        (x, y) == (SIDE - 1, SIDE - 1)
    }

    #[inline(always)]
    fn successors(&self, &(x, y, is_level): &Pose, mut emit: impl FnMut((), Pose, u32)) {
        for sign in [1, -1] {
            let ((dx, dy), mut paid) = (if is_level { (sign, 0) } else { (0, sign) }, 0);
            for cells in 1..=10 {
                let (x, y) = (x.wrapping_add_signed(dx * cells), y.wrapping_add_signed(dy * cells));
                if x >= SIDE || y >= SIDE {
                    break;
                }
                paid += u32::from(self.costs[usize::from(y) * usize::from(SIDE) + usize::from(x)]);
                if cells >= 4 {
                    emit((), (x, y, !is_level), paid);
                }
            }
        }
    }
}

impl Ranked for Cart {
    fn rank_count(&self) -> usize {
        2 * self.costs.len()
    }

    #[inline]
    fn rank(&self, &(x, y, is_level): &Pose) -> usize {
        2 * (usize::from(y) * usize::from(SIDE) + usize::from(x)) + usize::from(is_level)
    }
}

pub fn cart(side: Side) -> Result<Job> {
    let mut rng = Rng::with_seed(1);
    let cart = Cart { costs: (0..u32::from(SIDE).pow(2)).map(|_| rng.u8(1..=9)).collect() };
    Ok(Box::new(move || {
        if side != ByHand {
            return vec![ours(&Search::new(&cart).dense().dijkstra())];
        }
        let moves =
            |at, dial: &mut Dial<_>| cart.successors(&at, |(), to, cost| dial.relax(to, cost));
        vec![dial(&cart, cart.start(), moves, |at| cart.is_goal(at)).1.map_or(NO_PATH, u64::from)]
    }))
}

/// Twenty tables. The answers are one distance from each.
pub fn distances(side: Side) -> Result<Job> {
    let (terrain, mut rng) = (Terrain::random(512), Rng::with_seed(1));
    Ok(Box::new(move || {
        let look_up = |_| {
            let trek = terrain.random_trek(&mut rng);
            if side != ByHand {
                let table = Search::new(&trek).dense().distances();
                return table.ok().and_then(|it| it.get(&trek.start)).map_or(NO_PATH, u64::from);
            }
            let moves = |at, dial: &mut Dial<_>| {
                trek.predecessors(&at, |from, cost| dial.relax(from, cost))
            };
            dial(&trek, trek.goal, moves, |_| false).0[trek.start as usize].into()
        };
        (0..20).map(look_up).collect()
    }))
}
