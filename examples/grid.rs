//! Shortest paths on Moving AI maps: `f64` costs, dense storage, one workspace for many queries,
//! and a heuristic from distance tables.
//!
//! `cargo run --release --example grid -- MAP SCEN`

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::Parser;
use halloween::{Ghost, ScenarioReader, read_map};
use search_core::{Outcome, Ranked, Reversible, Search, SearchProblem, Workspace};
use search_examples::octile::{Cell, Map};
use search_examples::shell;

const LANDMARKS: usize = 16;

/// Prints the length of each eight-direction path that a scenario asks for, or -1 if there is none.
#[derive(Parser)]
struct Args {
    /// A Moving AI .map file
    map: PathBuf,
    /// A Moving AI .scen file
    scen: PathBuf,
}

struct Trip<'a> {
    map: &'a Map,
    start: Cell,
    goal: Cell,
}

impl SearchProblem for Trip<'_> {
    type State = Cell;
    type Action = ();
    type Cost = f64;

    fn start(&self) -> Cell {
        self.start
    }
    fn is_goal(&self, &cell: &Cell) -> bool {
        cell == self.goal
    }
    fn successors(&self, &cell: &Cell, mut emit: impl FnMut((), Cell, f64)) {
        self.map.steps(cell, |next, length| emit((), next, length));
    }
}

impl Reversible for Trip<'_> {
    fn goals(&self) -> impl IntoIterator<Item = Cell> {
        [self.goal]
    }
    fn predecessors(&self, &cell: &Cell, emit: impl FnMut(Cell, f64)) {
        self.map.steps(cell, emit);
    }
}

impl Ranked for Trip<'_> {
    fn rank_count(&self) -> usize {
        self.map.area()
    }
    fn rank(&self, &cell: &Cell) -> usize {
        cell as usize
    }
}

/// Each cell's distances to a few far-flung ones. Two cells are at least as far apart as their
/// distances to any of those differ, which in a maze says much more than a straight line.
struct Landmarks(Vec<[f64; LANDMARKS]>);

impl Landmarks {
    fn around(map: &Map, mut goal: Cell) -> Result<Self> {
        let mut distances = vec![[0.0; LANDMARKS]; map.area()];
        for landmark in 0..LANDMARKS {
            let table = Search::new(Trip { map, start: goal, goal }).dense().distances()?;
            // The next one is the cell farthest from all so far.
            let mut farthest = 0.0;
            for (cell, row) in (0..).zip(&mut distances) {
                row[landmark] = table.get(&cell).unwrap_or(0.0);
                let nearest = row[..=landmark].iter().copied().fold(f64::MAX, f64::min);
                if nearest > farthest {
                    (farthest, goal) = (nearest, cell);
                }
            }
        }
        Ok(Self(distances))
    }

    fn estimate(&self, trip: &Trip, cell: Cell) -> f64 {
        // Plain comparisons in several lanes, which the compiler turns into vector code.
        let larger = |a: f64, b: f64| if a > b { a } else { b };
        let (here, there) = (&self.0[cell as usize], &self.0[trip.goal as usize]);
        let mut gaps = [0.0; 4];
        for landmark in 0..LANDMARKS {
            gaps[landmark % 4] =
                larger(gaps[landmark % 4], (here[landmark] - there[landmark]).abs());
        }
        // Rounding in a difference of long distances could make a short one too long.
        gaps.map(|gap| gap - 1e-7).into_iter().fold(trip.map.octile(cell, trip.goal), larger)
    }
}

fn main() -> ExitCode {
    shell::main(|out| {
        let Args { map, scen } = Args::parse();
        let (map_name, scen_name) = (map.display().to_string(), scen.display().to_string());
        let floor =
            read_map(File::open(map).context(map_name.clone())?).context(map_name.clone())?;
        let rows = ScenarioReader::new(File::open(scen).context(scen_name.clone())?, &floor);
        travel(&Map::new(&floor)?, rows.map_name(&map_name), out).context(scen_name)
    })
}

fn travel(map: &Map, mut rows: ScenarioReader<impl Read>, out: &mut dyn Write) -> Result<()> {
    let (mut workspace, mut landmarks, mut expanded) = (Workspace::new(), None, 0);
    while let Some(Ghost { start, goal }) = rows.next().transpose()? {
        rows.take_notes().iter().try_for_each(|note| writeln!(io::stderr(), "{note}"))?;
        let trip = Trip { map, start: map.cell(start), goal: map.cell(goal) };
        // Landmarks are built once the searches have done as much work as that takes.
        if landmarks.is_none() && expanded > (LANDMARKS * map.area()) as u64 {
            landmarks = Some(Landmarks::around(map, trip.goal)?);
        }
        let search = Search::new(&trip).dense().reuse(&mut workspace);
        let report = search.astar(|&cell| match &landmarks {
            Some(landmarks) => landmarks.estimate(&trip, cell),
            None => map.octile(cell, trip.goal),
        });
        expanded += report.stats.expanded;
        match report.outcome {
            Outcome::Solved(path) => writeln!(out, "{:.5}", path.cost())?,
            Outcome::Unsolvable => writeln!(out, "-1")?,
            Outcome::Stopped(stop) => bail!(stop.reason()),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAP: &str = "type octile\nheight 3\nwidth 5\nmap\n.@.T.\n.@.@@\n....G\n";

    fn lengths(map: &str, scenario: &str) -> Result<String> {
        let floor = read_map(map.as_bytes())?;
        let rows = ScenarioReader::new(scenario.as_bytes(), &floor);
        shell::output(|out| travel(&Map::new(&floor)?, rows, out))
    }

    #[test]
    fn cuts_no_corner_with_or_without_landmarks() {
        let rows = "0 a map 5 3 0 0 2 0 6\n0\tm\t0\t0\t0\t0\t4\t0\t0\n0 m 5 3 4 2 4 2 0\n";
        assert_eq!(lengths(MAP, &rows.repeat(50)).unwrap(), "6.00000\n-1\n0.00000\n".repeat(50));
        let open = "height 2\nwidth 3\nmap\n...\n...";
        assert_eq!(lengths(open, "version 1\n0 m 3 2 0 0 2 1 0").unwrap(), "2.41421\n");
    }

    #[test]
    fn bad_input_is_named() {
        let wide = format!("height 1\nwidth 2049\nmap\n{}", ".".repeat(2049));
        for (map, scenario, message) in [
            (MAP, "\n0 m 5 3 1 0 2 0 6", "line 2: row 1: the start (1,0) is on a wall"),
            (&wide, "", "a side may be at most 2048"),
        ] {
            let error = lengths(map, scenario).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }

    #[test]
    fn the_plugin_keeps_the_contract() {
        let map = &Map::new(&read_map(MAP.replace(".@.@@", "...@@").as_bytes()).unwrap()).unwrap();
        let (trip, landmarks) =
            (Trip { map, start: 0, goal: 14 }, Landmarks::around(map, 2).unwrap());
        let checker = search_core::Checker::new(&trip).reversible().ranked();
        checker.consistent(|&cell| landmarks.estimate(&trip, cell)).run().unwrap();
    }

    #[test]
    #[ignore = "needs SEARCH_DATA"]
    fn matches_the_published_lengths() {
        let check = |name, parity: usize| {
            let read = |end| {
                std::fs::read_to_string(shell::published(&format!("octile/{name}{end}"))).unwrap()
            };
            let scenario = read(".scen");
            let rows: Vec<_> = scenario.lines().skip(1 + parity).step_by(2).collect();
            let found = lengths(&read(""), &rows.join("\n")).unwrap();
            assert!(found.lines().count() == rows.len() && !rows.is_empty());
            for (found, row) in found.lines().zip(rows) {
                let published: f64 = row.split_whitespace().last().unwrap().parse().unwrap();
                // Some files give six digits in all.
                assert!((found.parse::<f64>().unwrap() - published).abs() < 1e-4, "{found}: {row}");
            }
        };
        for name in ["arena.map", "maze512-32-9.map"] {
            std::thread::scope(|scope| {
                scope.spawn(|| check(name, 0));
                check(name, 1);
            });
        }
    }
}
