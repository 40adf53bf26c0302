//! A start for a game or a fleet of robots: many units on one map. Each has a movement range, and
//! finds its path a slice each frame, so that no frame takes long.
//!
//! `cargo run --release --example tactics`

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Result, bail};
use search_core::{Outcome, Ranked, Reach, Search, SearchProblem, StopReason, Workspace};
use search_examples::shell;

/// `.` is a road, `%` is forest, `~` is marsh and `#` is a wall.
const MAP: [&str; 12] = [
    "........%%%%......#.........~~~~........",
    ".......%%%%%%%.....#.......~~~~~~.......",
    "..###...%%%%%%......#.......~~~~...####.",
    "..#......%%%%........#.............#..#.",
    "..#...................#.....%%%%...####.",
    "......~~~.....####.........%%%%%%.......",
    ".....~~~~~.......#....#.....%%%%%.......",
    "......~~~~~......#....#......%%%...#....",
    "%%......~~.......#....######.......#....",
    "%%%%..........####.................#....",
    "%%%%%%.................~~~~....#####....",
    "%%%%%%%%..............~~~~~~............",
];
const WIDTH: usize = MAP[0].len();

/// What a unit may spend on moves in one turn.
const MOVE_POINTS: u32 = 4;
/// How many cells a unit may expand in one frame. A time limit would do too, but differs by machine.
const THOUGHT: u64 = 40;

type Cell = (usize, usize);

/// What it costs to enter a cell, if it can be entered.
fn toll((x, y): Cell) -> Option<u32> {
    match MAP.get(y)?.as_bytes().get(x)? {
        b'.' => Some(1),
        b'%' => Some(2),
        b'~' => Some(4),
        _ => None,
    }
}

/// One unit's errand. Units do not block each other; `halloween` plans for those that do.
#[derive(Clone, Copy)]
struct Trip {
    from: Cell,
    to: Cell,
}

impl SearchProblem for Trip {
    type State = Cell;
    type Action = ();
    type Cost = u32;

    fn start(&self) -> Cell {
        self.from
    }

    fn is_goal(&self, &cell: &Cell) -> bool {
        cell == self.to
    }

    fn successors(&self, &(x, y): &Cell, mut emit: impl FnMut((), Cell, u32)) {
        for next in [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))] {
            toll(next).into_iter().for_each(|cost| emit((), next, cost));
        }
    }
}

impl Ranked for Trip {
    fn rank_count(&self) -> usize {
        WIDTH * MAP.len()
    }

    fn rank(&self, &(x, y): &Cell) -> usize {
        y * WIDTH + x
    }
}

impl Trip {
    fn steps_left(&self, &(x, y): &Cell) -> u32 {
        (x.abs_diff(self.to.0) + y.abs_diff(self.to.1)) as u32
    }
}

struct Unit {
    trip: Trip,
    /// Its paused search. Clear this if the map or the target changes.
    search: Workspace<Cell, u32>,
    orders: Orders,
}

#[derive(Debug, PartialEq)]
enum Orders {
    Thinking,
    /// The cells from where it stands to its target.
    March(Vec<Cell>),
    CutOff,
}

impl Unit {
    fn new(from: Cell, to: Cell) -> Self {
        Self { trip: Trip { from, to }, search: Workspace::new(), orders: Orders::Thinking }
    }

    /// Where it can go this turn.
    fn range(&self) -> Reach<Cell, (), u32> {
        Search::new(self.trip).max_cost(MOVE_POINTS).reach()
    }

    /// Searches for one frame. The unit stands still meanwhile, since a new start is a new search.
    fn think(&mut self) -> Result<()> {
        let slice = Search::new(self.trip).dense().resume(&mut self.search).max_expansions(THOUGHT);
        self.orders = match slice.astar(|cell| self.trip.steps_left(cell)).outcome {
            Outcome::Solved(path) => Orders::March(path.into_parts().0),
            Outcome::Unsolvable => Orders::CutOff,
            Outcome::Stopped(stop) if stop.reason() == StopReason::ExpansionLimit => {
                Orders::Thinking
            }
            Outcome::Stopped(stop) => bail!(stop.reason()),
        };
        Ok(())
    }

    /// Plays one frame, and returns any news.
    fn update(&mut self) -> Result<Option<String>> {
        let range = self.range();
        match &mut self.orders {
            Orders::Thinking => {
                self.think()?;
                Ok(match &self.orders {
                    Orders::Thinking => None,
                    Orders::March(cells) => Some(format!("sets out on {} steps", cells.len() - 1)),
                    Orders::CutOff => Some("is cut off".into()),
                })
            }
            Orders::March(cells) if cells.len() > 1 => {
                let within = cells.iter().take_while(|cell| range.cost_to(cell).is_some()).count();
                cells.drain(..within - 1);
                self.trip.from = cells[0];
                Ok((cells.len() == 1).then(|| "arrives".into()))
            }
            Orders::March(_) | Orders::CutOff => Ok(None),
        }
    }

    fn is_done(&self) -> bool {
        self.orders == Orders::CutOff || self.trip.from == self.trip.to
    }
}

fn army() -> Vec<Unit> {
    let starts = [(0, 0), (4, 3), (1, 6), (13, 7), (10, 11), (20, 6), (25, 1), (30, 9)];
    let targets = [(39, 11), (36, 8), (39, 0), (24, 2), (36, 3), (0, 11), (3, 3), (15, 0)];
    starts.into_iter().zip(targets).map(|(from, to)| Unit::new(from, to)).collect()
}

/// Units are capital letters, and `+` marks the cells that some unit can reach this turn.
fn draw(units: &[Unit], out: &mut dyn Write) -> Result<()> {
    let mut rows = MAP.map(|row| row.chars().collect::<Vec<_>>());
    for unit in units {
        unit.range().iter().for_each(|((x, y), _)| rows[y][x] = '+');
    }
    for (unit, name) in units.iter().zip('A'..) {
        rows[unit.trip.from.1][unit.trip.from.0] = name;
    }
    Ok(rows.iter().try_for_each(|row| writeln!(out, "{}", String::from_iter(row)))?)
}

fn play(out: &mut dyn Write) -> Result<()> {
    let (mut units, mut frame) = (army(), 0);
    draw(&units, out)?;
    while !units.iter().all(Unit::is_done) {
        frame += 1;
        for (unit, name) in units.iter_mut().zip('A'..) {
            if let Some(news) = unit.update()? {
                writeln!(out, "frame {frame}: {name} {news}")?;
            }
        }
    }
    draw(&units, out)
}

fn main() -> ExitCode {
    shell::main(play)
}

#[test]
fn slices_find_the_cheapest_paths() {
    let mut slices = 0;
    for mut unit in army() {
        let trip = unit.trip;
        let checker = search_core::Checker::new(trip).ranked().consistent(|at| trip.steps_left(at));
        assert!(checker.run().unwrap().is_complete);
        while unit.orders == Orders::Thinking {
            unit.think().unwrap();
            slices += 1;
        }
        let cost = match unit.orders {
            Orders::March(cells) => cells[1..].iter().map(|&cell| toll(cell)).sum(),
            _ => None,
        };
        assert_eq!(cost, Search::new(trip).reach().cost_to(&trip.to));
    }
    assert!(slices > 2 * army().len());
}

#[test]
fn all_arrive_but_the_one_whose_target_is_walled_in() {
    assert!(MAP.iter().all(|row| row.len() == WIDTH));
    let story = shell::output(play).unwrap();
    assert_eq!((story.matches("arrives").count(), story.matches("E is cut off").count()), (7, 1));
}
