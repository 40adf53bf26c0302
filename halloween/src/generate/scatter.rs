//! An ordinary floor: random starts, and goals that the ghosts have walked to.

use super::dice::Dice;
use super::maze::Maze;
use crate::model::cell::Cell;
use crate::model::floor::{Floor, Ghost};

/// About how many cells the walks may visit. Large floors have so much room that few walks mix.
const WALKING_BUDGET: usize = 1 << 19;

pub(super) fn attempt(
    mut maze: Maze,
    count: usize,
    dice: &mut Dice,
) -> Option<(Floor, Vec<Ghost>)> {
    let (origin, branching) = (maze.random_inner_cell(dice), 5 + dice.below(45));
    maze.dig(vec![origin], branching, dice);
    let floor = maze.floor();
    let mut corridors: Vec<Cell> = floor.cells().filter(|&cell| floor.is_corridor(cell)).collect();
    if corridors.len() < 2 * count {
        return None;
    }
    let rounds = (WALKING_BUDGET / corridors.len() / count).clamp(2, 40);
    let starts = dice.draw(&mut corridors, count);
    let mut places = starts.to_vec();
    // A file has one letter in a cell, so later rounds only walk ghosts off the starts.
    for round in 0..rounds + count {
        for ghost in 0..count {
            if round < rounds || starts.contains(&places[ghost]) {
                let mut taken = vec![false; floor.area()];
                places.iter().for_each(|&place| taken[floor.index(place)] = true);
                let mut room =
                    floor.flood(places[ghost], &mut taken, |cell| floor.is_corridor(cell));
                room.retain(|cell| round < rounds || !starts.contains(cell));
                if !room.is_empty() {
                    places[ghost] = room[dice.below(room.len())];
                }
            }
        }
    }
    let ghosts = starts.iter().zip(&places).map(|(&start, &goal)| Ghost { start, goal }).collect();
    places.iter().all(|place| !starts.contains(place)).then_some((floor, ghosts))
}
