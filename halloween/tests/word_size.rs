//! Crowds get the same plans on 32-bit and 64-bit targets.
//!
//! On the host this prints a line for each floor, with its work and a checksum of its plan.
//! `.ci/portable` then builds it for WebAssembly with those lines in `HOST_PLANS`, and there it must
//! come to the same lines.

use fastrand::Rng;
use halloween::{Cell, Floor, Ghost, Objective, Plan, Solver};

#[cfg(target_family = "wasm")]
const HOST_PLANS: Option<&str> = Some(env!("HOST_PLANS"));
#[cfg(not(target_family = "wasm"))]
const HOST_PLANS: Option<&str> = None;

/// A square with a wall on about half of the cells whose coordinates are both odd, so it is connected.
fn crowd(seed: u64, side: u32, ghosts: usize) -> Floor {
    let mut rng = Rng::with_seed(seed);
    let is_corridor =
        |cell: Cell| cell.x.is_multiple_of(2) || cell.y.is_multiple_of(2) || rng.bool();
    let floor = Floor::new(side, side, is_corridor).unwrap();
    let [starts, goals] = [(); 2].map(|()| {
        let cells = (0..side * side).map(|at| Cell::new(at % side, at / side));
        let mut cells = Vec::from_iter(cells.filter(|&cell| floor.is_corridor(cell)));
        cells.sort_by_cached_key(|_| rng.u64(..));
        cells
    });
    let ghosts = starts.into_iter().zip(goals).take(ghosts);
    floor.with_ghosts(ghosts.map(|(start, goal)| Ghost { start, goal })).unwrap()
}

fn checksum(plan: &Plan) -> u64 {
    let cells = (0..plan.ghost_count()).flat_map(|ghost| plan.path(ghost));
    cells.fold(0, |sum, cell| Rng::with_seed(sum ^ u64::from(cell.x << 16 | cell.y)).u64(..))
}

/// Some of the floors must be settled by `method`, or that method would go untested.
fn compare(method: &str, solver: Solver<'_>, side: u32, ghosts: usize) {
    let mut is_method_used = false;
    for seed in 0..12 {
        let solution = solver.solve(&crowd(seed, side, ghosts));
        is_method_used |= solution.method() == method;
        let (sum, work) = (solution.plan().map_or(0, checksum), solution.stats().expanded);
        let line = format!("plan: {side} {ghosts} {seed} {} {work} {sum:016x}", solution.method());
        println!("{line}");
        assert!(HOST_PLANS.is_none_or(|plans| plans.contains(&line)), "{line}");
    }
    assert!(is_method_used, "no floor was settled by {method}");
}

#[test]
fn lacam() {
    compare("LaCAM", Solver::new().first(true), 21, 200);
}

#[test]
fn repair() {
    compare("repair", Solver::new(), 31, 300);
}

#[test]
fn negotiation() {
    compare("negotiation", Solver::new().gap(20.0), 15, 110);
}

#[test]
fn lns() {
    compare("LNS", Solver::new().objective(Objective::SumOfCosts), 9, 14);
}

#[test]
fn searches_of_groups() {
    compare("searches of groups", Solver::new(), 5, 8);
}
