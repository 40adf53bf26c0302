//! A start for a game or a fleet of robots: many units on one map. Each has a movement range, and
//! finds its path a slice each frame, so that no frame takes long. Meanwhile targets move and doors
//! shut, and each unit repairs its search.
//!
//! `cargo run --release --example tactics`

use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use search_core::{
    Outcome, Ranked, Reach, Replanner, Reversible, Search, SearchProblem, StopReason,
};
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

/// Something that makes plans out of date.
#[derive(Clone, Copy)]
enum Event {
    /// The target of the unit with this index moves.
    Target(usize, Cell),
    /// A cell gets another kind of ground.
    Ground(Cell, u8),
}

/// A gap between two walls, through which several units plan to go.
const DOOR: Cell = (22, 5);

/// What happens, and in which frame. The early events meet units that are still searching.
const SCRIPT: [(u32, Event); 6] = [
    (3, Event::Target(0, (0, 11))),
    (5, Event::Ground((10, 4), b'#')),
    (9, Event::Ground(DOOR, b'#')),
    (12, Event::Target(0, (39, 6))),
    (20, Event::Ground((35, 3), b'.')),
    (22, Event::Target(6, (38, 10))),
];

#[derive(Clone)]
struct Map([Vec<u8>; MAP.len()]);

impl Map {
    /// What it costs to enter a cell, if it can be entered.
    fn toll(&self, (x, y): Cell) -> Option<u32> {
        match self.0.get(y)?.get(x)? {
            b'.' => Some(1),
            b'%' => Some(2),
            b'~' => Some(4),
            _ => None,
        }
    }

    /// The cells next to this one that can be entered, each with its toll.
    fn beside(&self, (x, y): Cell) -> impl Iterator<Item = (Cell, u32)> {
        let cells = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
        cells.into_iter().filter_map(|cell| Some((cell, self.toll(cell)?)))
    }
}

/// One unit's errand. Units do not block each other; `halloween` plans for those that do.
#[derive(Clone)]
struct Trip {
    /// A replanner owns its trip. With an `Arc`, it need neither copy the map nor borrow the game.
    map: Arc<Map>,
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

    fn successors(&self, &cell: &Cell, mut emit: impl FnMut((), Cell, u32)) {
        self.map.beside(cell).for_each(|(next, toll)| emit((), next, toll));
    }
}

impl Reversible for Trip {
    fn goals(&self) -> impl IntoIterator<Item = Cell> {
        [self.to]
    }

    fn predecessors(&self, &cell: &Cell, mut emit: impl FnMut(Cell, u32)) {
        if let Some(toll) = self.map.toll(cell) {
            self.map.beside(cell).for_each(|(before, _)| emit(before, toll));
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

fn steps_between(a: &Cell, b: &Cell) -> u32 {
    (a.0.abs_diff(b.0) + a.1.abs_diff(b.1)) as u32
}

/// A function pointer has a type that can be named, which a closure has not.
type Estimate = fn(&Cell, &Cell) -> u32;

enum Orders {
    Think,
    /// The cells from where it stands to its target.
    March(Vec<Cell>),
    CutOff,
}

struct Unit {
    at: Cell,
    planner: Replanner<'static, Trip, Estimate>,
    orders: Orders,
}

impl Unit {
    fn new(trip: Trip) -> Self {
        let (at, search) = (trip.from, Search::new(trip).dense().max_expansions(THOUGHT));
        Self { at, planner: search.replanner(steps_between), orders: Orders::Think }
    }

    /// Changes its trip. `touched` has any cell whose ground is different afterwards.
    fn learn(&mut self, touched: Option<Cell>, edit: impl FnOnce(&mut Trip)) {
        self.planner.change(touched, edit);
        if !self.has_arrived() {
            self.orders = Orders::Think;
        }
    }

    /// Where it can go this turn.
    fn range(&self) -> Reach<Cell, (), u32> {
        Search::new(self.planner.problem()).starts([self.at]).max_cost(MOVE_POINTS).reach()
    }

    /// Plays one frame, and returns any news. A unit stands still while it searches.
    fn update(&mut self) -> Result<Option<String>> {
        let range = self.range();
        match &mut self.orders {
            Orders::Think => match self.planner.path_from(&self.at).outcome {
                Outcome::Solved(path) => {
                    let news = format!("sets out on {} steps", path.actions().len());
                    self.orders = Orders::March(path.into_parts().0);
                    Ok(Some(news))
                }
                Outcome::Unsolvable => {
                    self.orders = Orders::CutOff;
                    Ok(Some("is cut off".into()))
                }
                // The next call goes on with the search.
                Outcome::Stopped(stop) if stop.reason() == StopReason::ExpansionLimit => Ok(None),
                Outcome::Stopped(stop) => Err(stop.into()),
            },
            Orders::March(cells) if cells.len() > 1 => {
                let within = cells.iter().take_while(|cell| range.cost_to(cell).is_some()).count();
                cells.drain(..within - 1);
                self.at = cells[0];
                Ok((cells.len() == 1).then(|| "arrives".into()))
            }
            Orders::March(_) | Orders::CutOff => Ok(None),
        }
    }

    fn has_arrived(&self) -> bool {
        self.at == self.planner.problem().to
    }
}

struct Game {
    map: Arc<Map>,
    units: Vec<Unit>,
    frame: u32,
}

impl Game {
    fn new() -> Self {
        let map = Arc::new(Map(MAP.map(Vec::from)));
        let starts = [(0, 0), (4, 3), (1, 6), (13, 7), (10, 11), (20, 6), (25, 1), (30, 9)];
        let targets = [(39, 11), (36, 8), (39, 0), (24, 2), (36, 3), (0, 11), (3, 3), (15, 0)];
        let unit = |(from, to)| Unit::new(Trip { map: Arc::clone(&map), from, to });
        let units = starts.into_iter().zip(targets).map(unit).collect();
        Self { map, units, frame: 0 }
    }

    /// Makes the change, and tells each unit that it concerns. Returns the news.
    fn apply(&mut self, event: Event) -> String {
        match event {
            Event::Target(index, to) => {
                self.units[index].learn(None, |trip| trip.to = to);
                format!("the target of {} moves to {to:?}", name(index))
            }
            Event::Ground((x, y), ground) => {
                // This copies the map, since the units still hold the old one.
                Arc::make_mut(&mut self.map).0[y][x] = ground;
                for unit in &mut self.units {
                    unit.learn(Some((x, y)), |trip| trip.map = Arc::clone(&self.map));
                }
                format!("the ground at {:?} becomes {}", (x, y), char::from(ground))
            }
        }
    }

    /// Plays one frame, and returns its news.
    fn update(&mut self) -> Result<Vec<String>> {
        self.frame += 1;
        let mut news = Vec::new();
        for (frame, event) in SCRIPT {
            if frame == self.frame {
                news.push(self.apply(event));
            }
        }
        for (index, unit) in self.units.iter_mut().enumerate() {
            news.extend(unit.update()?.map(|news| format!("{} {news}", name(index))));
        }
        Ok(news)
    }

    fn is_over(&self) -> bool {
        let is_done = |unit: &Unit| unit.has_arrived() || matches!(unit.orders, Orders::CutOff);
        SCRIPT.iter().all(|&(frame, _)| frame <= self.frame) && self.units.iter().all(is_done)
    }

    /// Units are capital letters, and `+` marks the cells that some unit can reach this turn.
    fn draw(&self, out: &mut dyn Write) -> Result<()> {
        let mut rows = self.map.0.clone();
        for unit in &self.units {
            unit.range().iter().for_each(|((x, y), _)| rows[y][x] = b'+');
        }
        for (index, unit) in self.units.iter().enumerate() {
            rows[unit.at.1][unit.at.0] = name(index) as u8;
        }
        Ok(rows.iter().try_for_each(|row| writeln!(out, "{}", row.escape_ascii()))?)
    }
}

fn name(index: usize) -> char {
    char::from(b'A' + index as u8)
}

fn play(out: &mut dyn Write) -> Result<()> {
    let mut game = Game::new();
    game.draw(out)?;
    while !game.is_over() {
        for news in game.update()? {
            writeln!(out, "frame {}: {news}", game.frame)?;
        }
    }
    game.draw(out)
}

fn main() -> ExitCode {
    shell::main(play)
}

#[test]
fn the_plugin_keeps_the_contract() {
    assert!(MAP.iter().all(|row| row.len() == WIDTH));
    for unit in &Game::new().units {
        let trip = unit.planner.problem();
        let checker = search_core::Checker::new(trip).ranked().reversible();
        assert!(checker.consistent(|at| steps_between(at, &trip.to)).run().unwrap().is_complete);
    }
}

#[test]
fn every_plan_is_cheapest_for_the_map_and_the_target_of_its_frame() {
    let (mut game, mut interrupted, mut shut_out) = (Game::new(), 0, 0);
    while !game.is_over() {
        if let Some((_, event)) = SCRIPT.iter().find(|&&(frame, _)| frame == game.frame + 1) {
            for unit in &game.units {
                match (&unit.orders, event) {
                    (Orders::Think, _) => interrupted += 1,
                    (Orders::March(cells), Event::Ground(DOOR, _)) if cells.contains(&DOOR) => {
                        shut_out += 1
                    }
                    _ => {}
                }
            }
        }
        game.update().unwrap();
        for Unit { at, planner, orders } in &game.units {
            let now = Trip { map: Arc::clone(&game.map), from: *at, to: planner.problem().to };
            let cost = match orders {
                Orders::Think => continue,
                Orders::March(cells) => {
                    assert_eq!((cells[0], cells[cells.len() - 1]), (now.from, now.to));
                    Some(cells[1..].iter().map(|&cell| game.map.toll(cell).unwrap()).sum())
                }
                Orders::CutOff => None,
            };
            assert_eq!(cost, Search::new(&now).reach().cost_to(&now.to), "frame {}", game.frame);
        }
    }
    assert!(interrupted > game.units.len() && shut_out > 0, "{interrupted}, {shut_out}");
}

#[test]
fn all_arrive_once_the_walled_in_target_has_a_door() {
    let story = shell::output(play).unwrap();
    let (before, after) = story.split_once("(35, 3) becomes .").unwrap();
    assert!(before.contains("E is cut off") && after.contains("E arrives"));
    assert!(('A'..='H').all(|name| story.contains(&format!("{name} arrives"))));
}
