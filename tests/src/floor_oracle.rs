//! The puzzle's rules, written as plainly as possible, and random floors to try them on.

use std::collections::{BTreeSet, HashMap, HashSet};

use fastrand::Rng;
use halloween::{Cell, Floor, Ghost, Plan};

/// Whether the ghosts may go from `from` to `to` in one step.
pub fn is_legal_step(floor: &Floor, from: &[Cell], to: &[Cell]) -> bool {
    (0..to.len()).all(|i| {
        floor.is_corridor(to[i])
            && from[i].x.abs_diff(to[i].x) + from[i].y.abs_diff(to[i].y) <= 1
            && (0..i).all(|j| to[i] != to[j] && !(to[i] == from[j] && to[j] == from[i]))
    })
}

fn steps_from(floor: &Floor, from: &[Cell]) -> Vec<Vec<Cell>> {
    from.iter().fold(vec![Vec::new()], |partial_steps, cell| {
        let moves = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)].map(|(dx, dy)| {
            Cell::new(cell.x.wrapping_add_signed(dx), cell.y.wrapping_add_signed(dy))
        });
        let longer =
            partial_steps.iter().flat_map(|step| moves.map(|to| [&step[..], &[to]].concat()));
        longer.filter(|to| is_legal_step(floor, from, to)).collect()
    })
}

fn ends(floor: &Floor) -> (Vec<Cell>, Vec<Cell>) {
    floor.ghosts().iter().map(|ghost| (ghost.start, ghost.goal)).unzip()
}

/// The answer, by breadth-first search over all the ghosts at once.
pub fn fewest_steps(floor: &Floor) -> Option<usize> {
    let (starts, goals) = ends(floor);
    let (mut seen, mut layer) = (HashSet::from([starts.clone()]), vec![starts]);
    for steps in 0.. {
        if layer.is_empty() || layer.contains(&goals) {
            return (!layer.is_empty()).then_some(steps);
        }
        let next = layer.iter().flat_map(|from| steps_from(floor, from));
        layer = next.filter(|to| seen.insert(to.clone())).collect();
    }
    None
}

/// The least sum of costs of a floor that has a plan. It tries every list of arrivals, by rising sum.
pub fn least_sum_of_costs(floor: &Floor) -> u64 {
    let (starts, goals) = ends(floor);
    let mut known_steps = HashMap::new();
    let mut is_possible = |arrivals: &Vec<u64>| {
        let mut layer = HashSet::from([starts.clone()]);
        for step in 0..=arrivals.iter().copied().max().unwrap_or(0) {
            layer.retain(|at| (0..at.len()).all(|it| step < arrivals[it] || at[it] == goals[it]));
            let mut next = HashSet::new();
            for from in layer {
                let steps = known_steps.entry(from).or_insert_with_key(|it| steps_from(floor, it));
                next.extend(steps.iter().cloned());
            }
            layer = next;
        }
        !layer.is_empty()
    };
    let alone = |&ghost: &Ghost| fewest_steps(&floor.clone().with_ghosts([ghost]).ok()?);
    let earliest = floor.ghosts().iter().map(|it| alone(it).expect("it has a plan") as u64);
    let mut lists = BTreeSet::from([Vec::from_iter(earliest)]);
    loop {
        if let Some(arrivals) = lists.iter().find(|&it| is_possible(it)) {
            return arrivals.iter().sum();
        }
        let later = |arrivals: &Vec<u64>, ghost: usize| {
            let mut later = arrivals.clone();
            later[ghost] += 1;
            later
        };
        lists = lists.iter().flat_map(|list| (0..list.len()).map(|it| later(list, it))).collect();
    }
}

/// Every way for the ghosts to stand that they can get to.
pub fn reachable(floor: &Floor) -> BTreeSet<Vec<Cell>> {
    let (starts, _) = ends(floor);
    let (mut seen, mut layer) = (BTreeSet::from([starts.clone()]), vec![starts]);
    while !layer.is_empty() {
        let next = layer.iter().flat_map(|from| steps_from(floor, from));
        layer = next.filter(|to| seen.insert(to.clone())).collect();
    }
    seen
}

/// Whether `plan` takes the ghosts from their starts to their goals by the rules.
pub fn is_legal(floor: &Floor, plan: &Plan) -> bool {
    let frame =
        |step| -> Vec<Cell> { (0..plan.ghost_count()).map(|it| plan.cell(it, step)).collect() };
    (frame(0), frame(plan.steps())) == ends(floor)
        && (0..plan.steps()).all(|step| is_legal_step(floor, &frame(step), &frame(step + 1)))
}

/// A floor with about `walls` cells in 100 walled, and ghosts anywhere. It may have no solution.
pub fn random_floor(
    rng: &mut Rng,
    (width, height): (u32, u32),
    walls: u32,
    ghosts: usize,
) -> Floor {
    loop {
        let floor =
            Floor::new(width, height, |_| rng.u32(..100) >= walls).expect("the size is valid");
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| Cell::new(x, y)));
        let mut starts: Vec<Cell> = cells.filter(|&cell| floor.is_corridor(cell)).collect();
        let mut goals = starts.clone();
        rng.shuffle(&mut starts);
        rng.shuffle(&mut goals);
        if starts.len() >= ghosts {
            let ghosts = (0..ghosts).map(|it| Ghost { start: starts[it], goal: goals[it] });
            return floor.with_ghosts(ghosts).expect("the cells are distinct corridors");
        }
    }
}

/// A floor from rows split by `/`, with `@` for a wall, and a start and a goal for each ghost.
pub fn drawn(rows: &str, trips: &[[(u32, u32); 2]]) -> Floor {
    let rows: Vec<&[u8]> = rows.split('/').map(str::as_bytes).collect();
    let is_corridor = |cell: Cell| rows[cell.y as usize][cell.x as usize] != b'@';
    let ghosts = trips.iter().map(|trip| {
        let [start, goal] = trip.map(|(x, y)| Cell::new(x, y));
        Ghost { start, goal }
    });
    let floor = Floor::new(rows[0].len() as u32, rows.len() as u32, is_corridor);
    floor.and_then(|floor| floor.with_ghosts(ghosts)).expect("the drawing is well formed")
}
