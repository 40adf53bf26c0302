//! An ordinary floor: random starts, and goals that the ghosts have walked to.

use super::dice::Dice;
use super::maze::Maze;
use crate::floor::{Floor, Ghost};

/// About how many cells the walks may visit. Large floors have so much room that few walks mix.
const WALKING_BUDGET: usize = 1 << 19;

pub(super) fn attempt(
    mut maze: Maze,
    count: usize,
    dice: &mut Dice,
) -> Option<(Floor, Vec<Ghost>)> {
    let (origin, branching) = (maze.random_inner_cell(dice), 5 + dice.below(45));
    maze.dig(vec![origin], branching, dice);
    let mut corridors = maze.corridors();
    if corridors.len() < 2 * count {
        return None;
    }
    let rounds = (WALKING_BUDGET / corridors.len() / count).clamp(2, 40);
    let starts = dice.draw(&mut corridors, count);
    let (mut places, mut room) = (starts.to_vec(), Vec::new());
    // A file has one letter in a cell, so later rounds only walk ghosts off the starts.
    for round in 0..rounds + count {
        for ghost in 0..count {
            if round < rounds || starts.contains(&places[ghost]) {
                maze.flood(places[ghost], &places, &mut room);
                if round >= rounds {
                    room.retain(|place| !starts.contains(place));
                }
                if !room.is_empty() {
                    places[ghost] = room[dice.below(room.len())];
                }
            }
        }
    }
    let ghost = |(&start, &goal)| Ghost { start: maze.cell(start), goal: maze.cell(goal) };
    let ghosts = starts.iter().zip(&places).map(ghost).collect();
    places.iter().all(|place| !starts.contains(place)).then(|| (maze.floor(), ghosts))
}
