//! Advances the frontiers until they meet, first under a bound on the makespan, and walks back to a plan.

use fearless_simd::{Level, Simd, dispatch, u16x16};
use search_core::{Budget, Stats, StopReason};

use super::board::{Board, Halves, Rows};
use super::frontiers::{Frontiers, Trio, bytes_for};
use super::layout::Layout;
use super::roles::{Role, assign};
use super::table;
use crate::floor::cell::Cell;
use crate::graph::cell_graph::{CellGraph, Trip};
use crate::graph::pattern_database::PatternDatabase;
use crate::graph::rules::joint_steps;
use crate::solve::bounds::Routes;
use crate::solve::job::{Answer, Job};

/// The first pass allows a makespan of the lower bound plus this. That leaves the ghost with the
/// longest path little choice, and so prunes most states.
const SLACK: u32 = 2;

/// Two or three ghosts, on a graph whose corridors fit on a board.
pub(in crate::solve) struct BitParallelBfs<'a> {
    graph: &'a CellGraph,
    trips: &'a [Trip],
    corner: Cell,
    side: usize,
}

impl<'a> BitParallelBfs<'a> {
    pub fn fitting(graph: &'a CellGraph, trips: &'a [Trip]) -> Option<Self> {
        let is_small = matches!(trips.len(), 2 | 3) && graph.len() <= 32 * 32;
        let cells = is_small.then(|| graph.cells())?;
        let corner = Cell::new(cells.iter().map(|cell| cell.x).min()?, cells.first()?.y);
        let reach = cells.iter().map(|cell| (cell.x - corner.x).max(cell.y - corner.y)).max()?;
        let side = [16, 32].into_iter().find(|&side| (reach as usize) < side)?;
        Some(Self { graph, trips, corner, side })
    }

    /// The most memory that it may take.
    pub fn bytes(&self) -> usize {
        bytes_for((self.graph.len() + 2).pow(self.trips.len() as u32 - 1), self.side.pow(2) / 8)
    }

    pub fn solve(&self, job: &Job<'_>) -> Answer {
        self.solve_at(Level::new(), job, &[job.bounds.lower_bound() + SLACK, u32::MAX])
    }

    /// The first pass of [`solve`](Self::solve) alone. If it finds no routes, it raises the bound.
    pub fn solve_near_bound(&self, job: &Job<'_>) -> Result<Option<Routes>, StopReason> {
        self.solve_at(Level::new(), job, &[job.bounds.lower_bound() + SLACK])
    }

    /// The steps to the goals from every placement. The caller has reserved the table's memory.
    pub fn table(&self, budget: &Budget<'_>) -> Result<PatternDatabase, StopReason> {
        let (_memory, trips) = (budget.reserve(self.bytes())?, self.trips);
        if self.side == 16 {
            let layout = Layout::new(self.graph, self.corner);
            dispatch!(Level::new(), simd => table::build::<_, u16x16<_>>(simd, budget, &layout, trips))
        } else {
            let layout = Layout::new(self.graph, self.corner);
            dispatch!(Level::new(), simd => table::build::<_, Halves<_>>(simd, budget, &layout, trips))
        }
    }

    /// Each of the `passes` is the longest makespan to allow.
    fn solve_at(&self, level: Level, job: &Job<'_>, passes: &[u32]) -> Answer {
        if self.trips.iter().all(|trip| trip.start == trip.goal) {
            return Ok(Some(self.trips.iter().map(|trip| vec![trip.goal]).collect()));
        }
        let _memory = job.budget.reserve(self.bytes())?;
        if self.side == 16 {
            dispatch!(level, simd => self.search::<_, u16x16<_>>(simd, job, passes))
        } else {
            dispatch!(level, simd => self.search::<_, Halves<_>>(simd, job, passes))
        }
    }

    #[inline(always)]
    fn search<S: Simd, B: Board<S>>(&self, simd: S, job: &Job<'_>, passes: &[u32]) -> Answer {
        let layout = Layout::<B::Rows>::new(self.graph, self.corner);
        let mut roles = Vec::new();
        for ghost in 0..3 {
            let ends =
                self.trips.get(ghost).map_or([layout.dummy_node(); 2], |it| [it.start, it.goal]);
            let rings = [layout.rings::<S, B>(simd, ends[0]), layout.rings::<S, B>(simd, ends[1])];
            roles.push(Role { ghost, ends, rings });
        }
        let mut frontiers = Frontiers::new(&layout.places, self.trips.len())?;
        for &max_makespan in passes {
            assign(&mut roles, &layout, max_makespan < u32::MAX);
            frontiers.start_from(&[0, 1].map(|side| [0, 1, 2].map(|role| roles[role].ends[side])));
            let meeting = meet::<S, B>(simd, job, &mut frontiers, &roles, max_makespan);
            let mut stats = Stats::default();
            stats.stored = frontiers.count::<S, B>(simd);
            stats.expanded = stats.stored;
            job.budget.count(stats);
            if let Some(meeting) = meeting? {
                return Ok(Some(self.routes(&frontiers, &roles, meeting)));
            }
            job.bounds.prove(max_makespan.checked_add(1).unwrap_or(0));
        }
        Ok(None)
    }

    fn routes<R: Rows>(
        &self,
        frontiers: &Frontiers<'_, R>,
        roles: &[Role<R>],
        meeting: Trio,
    ) -> Routes {
        let [mut path, rest] = [0, 1].map(|side| self.walk_back(frontiers, side, meeting));
        path.reverse();
        path.extend(&rest[1..]);
        let mut routes = vec![Vec::new(); 3];
        for (index, role) in roles.iter().enumerate() {
            routes[role.ghost] = path.iter().map(|trio| trio[index]).collect();
        }
        routes.truncate(self.trips.len());
        routes
    }

    /// The placements from one in a side's newest layer back to its origin.
    fn walk_back<R: Rows>(
        &self,
        frontiers: &Frontiers<'_, R>,
        side: usize,
        mut at: Trio,
    ) -> Vec<Trio> {
        let dummy = 3 - self.trips.len();
        let mut path = vec![at];
        for depth in (0..frontiers.depths[side]).rev() {
            let (here, mut fewest_moves) = (at, usize::MAX);
            joint_steps(
                self.graph,
                &here[dummy..],
                #[inline(always)]
                |hops| {
                    let previous = match *hops {
                        [a, b, c] => [a.to, b.to, c.to],
                        _ => [here[0], hops[0].to, hops[1].to],
                    };
                    // Ghosts with time to spare wait, instead of pacing about.
                    let moves = hops.iter().filter(|hop| hop.from != hop.to).count();
                    if moves < fewest_moves && frontiers.has(side, depth, previous) {
                        (at, fewest_moves) = (previous, moves);
                    }
                },
            );
            path.push(at);
        }
        path
    }
}

/// The middle of a shortest plan, if one meets `max_makespan`.
#[inline(always)]
fn meet<S: Simd, B: Board<S>>(
    simd: S,
    job: &Job<'_>,
    frontiers: &mut Frontiers<'_, B::Rows>,
    roles: &[Role<B::Rows>],
    max_makespan: u32,
) -> Result<Option<Trio>, StopReason> {
    for steps in 1..=max_makespan {
        let [forward, backward] = frontiers.fronts.each_ref().map(|front| front.len);
        if forward == 0 || backward == 0 {
            break;
        }
        job.bounds.prove(steps);
        job.budget.check()?;
        let side = usize::from(backward < forward);
        let left = max_makespan - frontiers.depths[side] - 1;
        let allowed = |role: usize| roles[role].rings[1 - side].within(left);
        if let Some(meeting) =
            frontiers.advance::<S, B>(simd, side, &[allowed(0), allowed(1), allowed(2)])
        {
            return Ok(Some(meeting));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use search_core::Search;

    use super::*;
    use crate::graph::samples::sample;
    use crate::problem::Puzzle;
    use crate::solve::bounds::{Bounds, makespan_of};

    fn levels() -> Vec<Level> {
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        let lower = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
        #[cfg(not(target_arch = "x86_64"))]
        let lower = [None];
        [best, Level::baseline()].into_iter().chain(lower.into_iter().flatten()).collect()
    }

    #[test]
    fn every_instruction_set_and_board_agrees_with_a_plain_search() {
        let budget = Budget::new();
        let mut unsolvable = 0;
        for seed in 0..96 {
            let (ghosts, long) = [(2, 32), (3, 17)][seed / 6 % 2];
            let (width, height) =
                [(4, 4), (16, 2), (2, 16), (long, 2), (2, long), (5, 3)][seed % 6];
            let (graph, trips) = sample(seed as u64, width, height, ghosts);
            let puzzle = Puzzle::on(&graph, &trips).unwrap();
            let distances = Search::new(&puzzle).distances().unwrap();
            let starts: Vec<_> = trips.iter().map(|trip| trip.start).collect();
            let expected = distances.get(&puzzle.packing.pack(starts.into_iter()));
            unsolvable += usize::from(expected.is_none());
            let search = BitParallelBfs::fitting(&graph, &trips).unwrap();
            for level in levels() {
                let routes = search
                    .solve_at(level, &Job::unlimited(&budget, &Bounds::default()), &[5, u32::MAX])
                    .unwrap();
                assert_eq!(routes.as_ref().map(makespan_of), expected, "seed {seed}, {level:?}");
            }
            let table = search.table(&budget).unwrap();
            let _ = Search::new(&puzzle).explore(|placement, _| {
                let nodes: Vec<_> = puzzle.packing.nodes(*placement).collect();
                assert_eq!(table.from(&nodes), distances.get(placement).unwrap_or(u32::MAX));
            });
        }
        assert!((8..88).contains(&unsolvable), "{unsolvable}");
    }
}
