//! Replays paths against the rules. It uses only the floor, and nothing of the move generator, so
//! that a fault there cannot hide itself.

use std::collections::HashMap;

use crate::floor::Floor;
use crate::floor::cell::Cell;
use crate::floor::claim::Point;

/// The steps of a legal plan, or its first fault.
pub(super) fn replay(
    floor: &Floor,
    paths: &[Vec<Point>],
    stated_steps: Option<usize>,
) -> Result<usize, String> {
    let ghosts = floor.ghosts();
    if paths.len() != ghosts.len() {
        return Err(format!(
            "wrong number of paths: {} for {} ghost(s)",
            paths.len(),
            ghosts.len()
        ));
    }
    let longest = paths.iter().map(Vec::len).max().unwrap_or(0);
    let steps = stated_steps.unwrap_or(longest.saturating_sub(1));
    if let Some(ghost) = paths.iter().position(|path| path.len().checked_sub(1) != Some(steps)) {
        return Err(format!(
            "wrong length: {steps} step(s) take {} cell(s), but ghost {} has {}",
            steps as u128 + 1,
            floor.name_of(ghost),
            paths[ghost].len()
        ));
    }
    let misplaced = |step: usize, end: &str, wanted: fn(&Floor, usize) -> Cell| {
        let is_away = |&ghost: &usize| cell_at(paths[ghost][step]) != Some(wanted(floor, ghost));
        (0..ghosts.len()).find(is_away).map_or(Ok(()), |ghost| {
            let (name, found) = (floor.name_of(ghost), shown(paths[ghost][step]));
            let wanted = wanted(floor, ghost);
            Err(format!("step {step}: wrong {end}: ghost {name} is on {found}, not {wanted}"))
        })
    };
    misplaced(0, "start", |floor, ghost| floor.ghosts()[ghost].start)?;
    for step in 1..=if paths.is_empty() { 0 } else { steps } {
        replay_step(floor, paths, step).map_err(|fault| format!("step {step}: {fault}"))?;
    }
    misplaced(steps, "end", |floor, ghost| floor.ghosts()[ghost].goal)?;
    Ok(steps)
}

fn replay_step(floor: &Floor, paths: &[Vec<Point>], step: usize) -> Result<(), String> {
    let name = |ghost| floor.name_of(ghost);
    let mut arrivals = HashMap::with_capacity(paths.len());
    for (ghost, path) in paths.iter().enumerate() {
        let (from, to) = (path[step - 1], path[step]);
        if from[0].abs_diff(to[0]).saturating_add(from[1].abs_diff(to[1])) > 1 {
            return Err(format!(
                "ghost {} jumps from {} to {}",
                name(ghost),
                shown(from),
                shown(to)
            ));
        }
        match cell_at(to).filter(|&cell| floor.contains(cell)) {
            None => {
                return Err(format!("ghost {} leaves the floor for {}", name(ghost), shown(to)));
            }
            Some(cell) if !floor.is_corridor(cell) => {
                return Err(format!("ghost {} walks into the wall at {cell}", name(ghost)));
            }
            Some(_) => {}
        }
        if let Some(other) = arrivals.insert(to, ghost) {
            let (first, second) = (name(other), name(ghost));
            return Err(format!("ghosts {first} and {second} share the cell {}", shown(to)));
        }
        if let Some(&other) = arrivals.get(&from).filter(|_| from != to)
            && paths[other][step - 1] == to
        {
            let (first, second) = (name(other), name(ghost));
            return Err(format!(
                "ghosts {first} and {second} swap {} and {}",
                shown(to),
                shown(from)
            ));
        }
    }
    Ok(())
}

fn cell_at([x, y]: Point) -> Option<Cell> {
    Some(Cell::new(x.try_into().ok()?, y.try_into().ok()?))
}

fn shown([x, y]: Point) -> String {
    format!("({x},{y})")
}
