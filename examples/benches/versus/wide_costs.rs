//! Races whose costs are not small whole numbers.

use std::f64::consts::SQRT_2;

use anyhow::Result;
use fastrand::Rng;
use ordered_float::OrderedFloat;
use pathfinding::prelude as peer;
use search_core::{Ranked, Search, SearchProblem, Workspace};

use crate::Job;
use crate::side::{NO_PATH, Side, hashed_or_dense};
use crate::terrain::Terrain;

const SIDE: u32 = 512;

/// A search among `cells` numbered cells.
struct Trip<M> {
    moves: M,
    cells: usize,
    ends: [u32; 2],
}

impl<M, I, C> SearchProblem for Trip<M>
where
    M: Fn(u32) -> I,
    I: Iterator<Item = (u32, C)>,
    C: search_core::Cost,
{
    type State = u32;
    type Action = ();
    type Cost = C;

    fn start(&self) -> u32 {
        self.ends[0]
    }
    fn is_goal(&self, &cell: &u32) -> bool {
        cell == self.ends[1]
    }
    #[inline]
    fn successors(&self, &cell: &u32, mut emit: impl FnMut((), u32, C)) {
        (self.moves)(cell).for_each(|(next, cost)| emit((), next, cost));
    }
}

impl<M> Ranked for Trip<M>
where
    Self: SearchProblem<State = u32>,
{
    fn rank_count(&self) -> usize {
        self.cells
    }
    fn rank(&self, &cell: &u32) -> usize {
        cell as usize
    }
}

/// A map strewn with straight walls, and walled all round. True is open.
fn walled_map(rng: &mut Rng) -> Vec<bool> {
    let is_inside = |cell| [cell % SIDE, cell / SIDE].iter().all(|at| (1..SIDE - 1).contains(at));
    let mut map: Vec<bool> = (0..SIDE * SIDE).map(is_inside).collect();
    for _ in 0..150 {
        let (first, stride) = (rng.usize(..map.len()), if rng.bool() { 1 } else { SIDE as usize });
        map[first..].iter_mut().step_by(stride).take(80).for_each(|open| *open = false);
    }
    map
}

/// Steps in eight directions that cut no corner.
#[inline]
fn octile_steps(map: &[bool], cell: u32) -> impl Iterator<Item = (u32, f64)> {
    const ROW: i32 = SIDE as i32;
    const STEPS: [(i32, i32); 8] =
        [(1, 0), (-1, 0), (0, ROW), (0, -ROW), (1, ROW), (-1, ROW), (1, -ROW), (-1, -ROW)];
    let is_open = move |offset| map[cell.wrapping_add_signed(offset) as usize];
    STEPS
        .into_iter()
        .filter(move |&(x, y)| is_open(x) & is_open(y) & is_open(x + y))
        .map(move |(x, y)| (cell.wrapping_add_signed(x + y), if x * y == 0 { 1.0 } else { SQRT_2 }))
}

/// The answers are lengths in thousandths.
pub fn octile(side: Side) -> Result<Job> {
    let (mut rng, mut workspace) = (Rng::with_seed(1), Workspace::new());
    let map = walled_map(&mut rng);
    let open: Vec<u32> = (0..SIDE * SIDE).filter(|&cell| map[cell as usize]).collect();
    Ok(Box::new(move || {
        let travel = |_| {
            let ends @ [start, goal] = [(); 2].map(|()| open[rng.usize(..open.len())]);
            let estimate = |&cell: &u32| {
                let x = (cell % SIDE).abs_diff(goal % SIDE);
                let y = (cell / SIDE).abs_diff(goal / SIDE);
                f64::from(x.max(y)) + f64::from(x.min(y)) * (SQRT_2 - 1.0)
            };
            let length = if side == Side::Pathfinding {
                let moves =
                    |&at: &u32| octile_steps(&map, at).map(|(to, it)| (to, OrderedFloat(it)));
                let estimate = |cell: &u32| OrderedFloat(estimate(cell));
                peer::astar(&start, moves, estimate, |&at| at == goal).map(|found| found.1.0)
            } else {
                let search = Search::new(Trip {
                    moves: |at| octile_steps(&map, at),
                    cells: map.len(),
                    ends,
                });
                let search = if side == Side::Hashed {
                    search
                } else {
                    search.dense().reuse(&mut workspace)
                };
                search.astar(estimate).path().map(|path| path.cost())
            };
            length.map_or(NO_PATH, |length| (length * 1e3).round() as u64)
        };
        (0..150).map(travel).collect()
    }))
}

/// A 1500x1500 grid whose cells cost up to 10<sup>9</sup> to enter.
pub fn large(side: Side) -> Result<Job> {
    let (terrain, mut rng) = (Terrain::random(1500), Rng::with_seed(1));
    let cells = terrain.crossing().rank_count();
    let costs: Vec<u32> = (0..cells).map(|_| rng.u32(1..=1_000_000_000)).collect();
    Ok(Box::new(move || {
        let ends @ [start, goal] = [terrain.crossing().start, terrain.crossing().goal];
        let moves = |at| terrain.steps(at).map(|(next, _)| (next, u64::from(costs[next as usize])));
        let cost = if side == Side::Pathfinding {
            peer::dijkstra(&start, |&at| moves(at), |&at| at == goal).map(|found| found.1)
        } else {
            let search = hashed_or_dense(Trip { moves, cells, ends }, side);
            search.dijkstra().path().map(|path| path.cost())
        };
        vec![cost.unwrap_or(NO_PATH)]
    }))
}
