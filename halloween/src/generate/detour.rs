//! A hard floor: the ghosts must change order in a dead end whose only junction is far away.

use super::dice::Dice;
use super::maze::Maze;
use crate::floor::cell::Cell;
use crate::floor::{Floor, Ghost};

/// About how many cells to dig while looking for the longest dead end.
const DIGGING_BUDGET: usize = 1 << 13;

/// A corridor with a one-cell siding off `cells[junction]`.
///
/// With room past the junction for all the ghosts but one, which waits in the siding, any ghost
/// can be put back anywhere in the line. So every order can be reached.
struct Spine {
    cells: Vec<Cell>,
    junction: usize,
    siding: Cell,
}

pub(super) fn attempt(
    (width, height): (u32, u32),
    count: usize,
    dice: &mut Dice,
) -> Option<(Floor, Vec<Ghost>)> {
    let tries = DIGGING_BUDGET.div_ceil(width as usize * height as usize);
    let spines = (0..tries).filter_map(|_| find_spine(Maze::solid(width, height), count, dice));
    let Spine { cells, junction, siding } = spines.max_by_key(|spine| spine.junction)?;
    let mut maze = Maze::solid(width, height);
    cells.iter().for_each(|&cell| maze.open(cell));
    maze.dig([&cells[junction..], &[siding]].concat(), 20, dice);

    let mut places: Vec<usize> = (0..(junction / 5).clamp(2 * count, 4 * count)).collect();
    let (starts, goals) = dice.draw(&mut places, 2 * count).split_at_mut(count);
    // Whoever starts deepest must not end deepest, or some could keep their order and stay.
    let deepest = |places: &[usize]| (0..count).min_by_key(|&ghost| places[ghost]).unwrap_or(0);
    if deepest(starts) == deepest(goals) {
        goals.rotate_left(1);
    }
    let ghost = |ghost: usize| Ghost { start: cells[starts[ghost]], goal: cells[goals[ghost]] };
    Some((maze.floor(), (0..count).map(ghost).collect()))
}

fn find_spine(mut maze: Maze, count: usize, dice: &mut Dice) -> Option<Spine> {
    let origin = maze.random_inner_cell(dice);
    maze.dig(vec![origin], 0, dice);
    let cells = furthest_way(&maze, furthest_way(&maze, origin)[0]);
    (3 * count..=cells.len().checked_sub(count)?).rev().find_map(|junction| {
        let is_siding = |side: &Cell| {
            maze.is_corridor(*side) && !cells[junction - 1..=junction + 1].contains(side)
        };
        let siding = cells[junction].sides().into_iter().find(is_siding)?;
        Some(Spine { cells: cells.clone(), junction, siding })
    })
}

/// The way to `origin` from the cell that is furthest from it, in a tree of corridors.
fn furthest_way(maze: &Maze, origin: Cell) -> Vec<Cell> {
    let mut reached = Vec::new();
    maze.flood(maze.place(origin), &[], &mut reached);
    let mut way: Vec<Cell> = Vec::new();
    // In a tree, the only neighbour that was reached before a cell is the one that led to it.
    for cell in reached.into_iter().rev().map(|place| maze.cell(place)) {
        if way.last().is_none_or(|last| last.sides().contains(&cell)) {
            way.push(cell);
        }
    }
    way
}
