//! Units that walk through a town while walls fall on their paths: the replanner, beside a new A* each time.

use anyhow::Result;
use fastrand::Rng;
use search_core::{Ranked, Reversible, Search, SearchProblem, Workspace};

use crate::Job;
use crate::side::Side::{self, Dense, Hashed};
use crate::side::{hashed_or_dense, ours};

const SIDE: u32 = 512;
const UNITS: usize = 8;
/// How far a unit walks between two walls.
const STRIDE: usize = 3;

/// A square of cells, with a wall all round. A cell is its row times `SIDE`, plus its column.
#[derive(Clone)]
struct Town {
    is_open: Vec<bool>,
    goal: u32,
}

impl Town {
    /// Long walls of a few cells' width, strewn at random.
    fn random(rng: &mut Rng) -> Self {
        let is_inside =
            |cell: u32| [cell % SIDE, cell / SIDE].iter().all(|at| (1..SIDE - 1).contains(at));
        let mut is_open: Vec<bool> = (0..SIDE * SIDE).map(is_inside).collect();
        for _ in 0..350 {
            let (long, short) = (rng.u32(10..80), rng.u32(2..6));
            let (width, height) = if rng.bool() { (long, short) } else { (short, long) };
            let (x, y) = (rng.u32(..SIDE - width), rng.u32(..SIDE - height));
            for row in y..y + height {
                is_open[(row * SIDE + x) as usize..][..width as usize].fill(false);
            }
        }
        Self { is_open, goal: 0 }
    }

    #[inline]
    fn beside(&self, cell: u32) -> impl Iterator<Item = u32> {
        [cell - 1, cell + 1, cell - SIDE, cell + SIDE]
            .into_iter()
            .filter(|&it| self.is_open[it as usize])
    }
}

fn manhattan(a: &u32, b: &u32) -> u32 {
    (a % SIDE).abs_diff(b % SIDE) + (a / SIDE).abs_diff(b / SIDE)
}

impl SearchProblem for Town {
    type State = u32;
    type Action = ();
    type Cost = u32;

    fn start(&self) -> u32 {
        self.goal
    }
    fn is_goal(&self, &cell: &u32) -> bool {
        cell == self.goal
    }
    #[inline]
    fn successors(&self, &cell: &u32, mut emit: impl FnMut((), u32, u32)) {
        self.beside(cell).for_each(|next| emit((), next, 1));
    }
}

impl Reversible for Town {
    fn goals(&self) -> impl IntoIterator<Item = u32> {
        [self.goal]
    }
    #[inline]
    fn predecessors(&self, &cell: &u32, mut emit: impl FnMut(u32, u32)) {
        self.beside(cell).for_each(|before| emit(before, 1));
    }
}

impl Ranked for Town {
    fn rank_count(&self) -> usize {
        self.is_open.len()
    }
    fn rank(&self, &cell: &u32) -> usize {
        cell as usize
    }
}

/// One unit's story. For each plan: where it stands, and the wall that falls afterwards.
struct Walk {
    town: Town,
    plans: Vec<(u32, u32)>,
}

/// A walk between two random cells. Each wall falls anywhere on the path that the replanner itself gave.
fn rehearse(town: &Town, rng: &mut Rng) -> Walk {
    let mut cells =
        std::iter::repeat_with(|| rng.u32(..SIDE * SIDE)).filter(|&it| town.is_open[it as usize]);
    let [mut at, goal] = [(); 2].map(|()| cells.next().expect("they never end"));
    let mut walk = Walk { town: Town { goal, ..town.clone() }, plans: Vec::new() };
    let mut planner = Search::new(walk.town.clone()).dense().replanner(manhattan);
    while let Some(path) = planner.path_from(&at).into_path()
        && let Some([_, between @ .., _]) = path.states().get(STRIDE..)
        && let Some(&wall) = rng.choice(between)
    {
        walk.plans.push((at, wall));
        at = path.states()[STRIDE];
        planner.change([wall], |town| town.is_open[wall as usize] = false);
    }
    walk
}

fn replay(Walk { mut town, plans }: Walk, side: Side) -> Vec<u64> {
    let mut costs = Vec::new();
    if let Dense | Hashed = side {
        let mut planner = hashed_or_dense(town, side).replanner(manhattan);
        for (at, wall) in plans {
            costs.push(ours(&planner.path_from(&at)));
            planner.change([wall], |town| town.is_open[wall as usize] = false);
        }
        return costs;
    }
    let mut workspace = Workspace::new();
    for (at, wall) in plans {
        let search = hashed_or_dense(&town, side).starts([at]).reuse(&mut workspace);
        costs.push(ours(&search.astar(|cell| manhattan(cell, &town.goal))));
        town.is_open[wall as usize] = false;
    }
    costs
}

pub fn walks(side: Side) -> Result<Job> {
    let mut rng = Rng::with_seed(1);
    let town = Town::random(&mut rng);
    let walks = [(); UNITS].map(|()| rehearse(&town, &mut rng));
    Ok(Box::new(move || walks.into_iter().flat_map(|walk| replay(walk, side)).collect()))
}
