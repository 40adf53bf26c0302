//! Shortest paths on Moving AI maps by JPS+: a plugin whose moves are jumps over many cells, and
//! one workspace for many queries.
//!
//! `cargo run --release --example grid -- MAP SCEN [--fringe]`

use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::Parser;
use halloween::{Ghost, Note, ScenarioReader, read_terrain};
use search_core::{Outcome, Search, SearchProblem, Workspace};
use search_examples::fringe::Fringe;
use search_examples::jump_points::{JumpPoint, JumpTable};
use search_examples::octile::{Cell, Map, STRAIGHT, in_bounds};
use search_examples::shell;

/// Prints the length of each eight-direction path that a scenario asks for, or -1 if there is none.
#[derive(Parser)]
struct Args {
    /// A Moving AI .map file. A path keeps to land, water or trees, whichever it starts on
    map: PathBuf,
    /// A Moving AI .scen file
    scen: PathBuf,
    /// Use fringe search, an algorithm from outside the library, in place of A*
    #[arg(long)]
    fringe: bool,
}

struct Trip<'a> {
    table: &'a JumpTable,
    start: Cell,
    goal: Cell,
}

impl SearchProblem for Trip<'_> {
    type State = JumpPoint;
    type Action = ();
    type Cost = u64;

    fn start(&self) -> JumpPoint {
        JumpPoint::unpruned(self.start)
    }
    fn is_goal(&self, point: &JumpPoint) -> bool {
        point.cell == self.goal
    }
    fn successors(&self, &point: &JumpPoint, mut emit: impl FnMut((), JumpPoint, u64)) {
        let mut emit = |next: JumpPoint| emit((), next, point.cell.octile(next.cell));
        // The table knows no goal, so its jumps would pass over it. No way beats a direct one.
        if self.table.leads_directly(point, self.goal) {
            emit(JumpPoint::unpruned(self.goal));
        } else {
            self.table.successors(point, emit);
        }
    }
}

fn main() -> ExitCode {
    shell::main(|out| {
        let Args { map, scen, fringe } = Args::parse();
        let (map_name, scen_name) = (map.display().to_string(), scen.display().to_string());
        let terrain =
            read_terrain(File::open(map).context(map_name.clone())?).context(map_name.clone())?;
        let floor = in_bounds(&terrain);
        let rows = ScenarioReader::new(File::open(scen).context(scen_name.clone())?, &floor);
        let table = JumpTable::new(Map::new(&terrain).context(map_name.clone())?);
        // A system call for each line would cost more than a short search.
        let mut out = BufWriter::new(out);
        let note = |note| shell::say(&format!("{scen_name}: {note}"));
        travel(&table, rows.map_name(&map_name), fringe, &mut out, note)
            .context(scen_name.clone())?;
        Ok(out.flush()?)
    })
}

fn travel(
    table: &JumpTable,
    mut rows: ScenarioReader<impl Read>,
    by_fringe: bool,
    out: &mut dyn Write,
    mut note: impl FnMut(Note),
) -> Result<()> {
    let mut workspace = Workspace::new();
    loop {
        // What was skipped before an error or the end of the file may have been a damaged row.
        let row = rows.next();
        rows.take_notes().into_iter().for_each(&mut note);
        let Some(Ghost { start, goal }) = row.transpose()? else { return Ok(()) };
        let trip = Trip { table, start: start.into(), goal: goal.into() };
        let search = Search::new(&trip).reuse(&mut workspace);
        let heuristic = |point: &JumpPoint| point.cell.octile(trip.goal);
        let report =
            if by_fringe { search.run(Fringe::new(heuristic)) } else { search.astar(heuristic) };
        match report.outcome {
            Outcome::Solved(path) => writeln!(out, "{:.5}", path.cost() as f64 / STRAIGHT as f64)?,
            Outcome::Unsolvable => writeln!(out, "-1")?,
            Outcome::Stopped(stop) => bail!(stop.reason()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;
    use pathfinding::prelude::dijkstra_all;

    const MAP: &str = "type octile\nheight 3\nwidth 5\nmap\n.@.T.\n.@.@@\n....G\n";

    type Point = (usize, usize);

    fn lengths(map: &str, scenario: &str) -> Result<String> {
        lengths_by(false, map, scenario, drop)
    }

    fn lengths_by(
        fringe: bool,
        map: &str,
        scenario: &str,
        note: impl FnMut(Note),
    ) -> Result<String> {
        let terrain = read_terrain(map.as_bytes())?;
        let (floor, table) = (in_bounds(&terrain), JumpTable::new(Map::new(&terrain)?));
        let rows = ScenarioReader::new(scenario.as_bytes(), &floor);
        shell::output(|out| travel(&table, rows, fringe, out, note))
    }

    fn map_file(rows: &[Vec<u8>]) -> String {
        let drawing = String::from_utf8(rows.join(&b'\n')).unwrap();
        format!("height {}\nwidth {}\nmap\n{drawing}\n", rows.len(), rows[0].len())
    }

    /// Land, water or trees, strewn with a few or many patches of each kind of ground.
    fn random_rows(rng: &mut Rng) -> Vec<Vec<u8>> {
        let [width, height] = [(); 2].map(|()| rng.choice([1, 2, 3, 8, 13, 21, 30]).unwrap());
        let mut rows = vec![vec![rng.choice(*b"..WT").unwrap(); width]; height];
        let marks = rng.choice(["@", "@@.", "@W.", "@@@@WT.", "W.", "T.", "@T"]).unwrap();
        let (side, sparseness) = (rng.usize(1..5), rng.choice([1, 2, 4, 10, 40]).unwrap());
        for _ in 0..=width * height / (side * sparseness) {
            let (x, y) = (rng.usize(..width), rng.usize(..height));
            let (end, mark) = (x + rng.usize(1..=side), rng.choice(marks.as_bytes()).unwrap());
            for row in rows.iter_mut().skip(y).take(rng.usize(1..=side)) {
                row[x..end.min(width)].fill(*mark);
            }
        }
        rows
    }

    /// The single steps from a point, with their lengths in millionths of millionths.
    fn single_steps(rows: &[Vec<u8>], (x, y): Point) -> Vec<(Point, u64)> {
        let may_enter =
            |(to_x, to_y): Point| rows.get(to_y).and_then(|row| row.get(to_x)) == Some(&rows[y][x]);
        let around = |at: usize| at.saturating_sub(1)..=at + 1;
        around(x)
            .flat_map(|to_x| around(y).map(move |to_y| (to_x, to_y)))
            .filter(|&to| [to, (to.0, y), (x, to.1)].into_iter().all(may_enter))
            .map(|to| {
                (to, ((x.abs_diff(to.0) as f64).hypot(y.abs_diff(to.1) as f64) * 1e12) as u64)
            })
            .collect()
    }

    fn open_points(rows: &[Vec<u8>]) -> Vec<Point> {
        let points = (0..rows.len()).flat_map(|y| (0..rows[y].len()).map(move |x| (x, y)));
        points.filter(|&(x, y)| rows[y][x] != b'@').collect()
    }

    #[test]
    fn agrees_with_dijkstra_over_single_steps() {
        for seed in 0..1500 {
            let mut rng = Rng::with_seed(seed);
            let rows = random_rows(&mut rng);
            let (map, goals) = (map_file(&rows), open_points(&rows));
            let Some(&start) = rng.choice(&goals) else { continue };
            let mut reached = dijkstra_all(&start, |&point| single_steps(&rows, point));
            reached.insert(start, (start, 0));
            let row = |(x, y): &Point| format!("0 m 0 0 {} {} {x} {y} 0\n", start.0, start.1);
            let scenario: String = goals.iter().map(row).collect();
            let found = lengths(&map, &scenario).unwrap();
            assert!(seed % 5 > 0 || found == lengths_by(true, &map, &scenario, drop).unwrap());
            assert_eq!(found.lines().count(), goals.len());
            for (found, goal) in found.lines().zip(&goals) {
                let least = reached.get(goal).map_or(-1.0, |&(_, length)| length as f64 / 1e12);
                let error = found.parse::<f64>().unwrap() - least;
                assert!(error.abs() < 1e-5, "{start:?} to {goal:?}: {found}, not {least}\n{map}");
            }
        }
    }

    #[test]
    fn cuts_no_corner() {
        let rows = "0 a map 5 3 0 0 2 0 6\n0\tm\t0\t0\t0\t0\t4\t0\t0\n0 m 5 3 4 2 4 2 0\n";
        assert_eq!(lengths(MAP, &rows.repeat(2)).unwrap(), "6.00000\n-1\n0.00000\n".repeat(2));
        let open = "height 2\nwidth 3\nmap\n...\n...";
        assert_eq!(lengths(open, "version 1\n0 m 3 2 0 0 2 1 0").unwrap(), "2.41421\n");
    }

    #[test]
    fn a_path_keeps_to_one_class_of_terrain() {
        for (drawing, length) in [
            ("WW\nWW", "1.41421\n"),
            ("GS\nS.", "1.41421\n"),
            ("W.\n.W", "-1\n"),
            ("WW\n..", "-1\n"),
            ("W.\nWW", "2.00000\n"),
            ("TT\ntT", "1.41421\n"),
            ("T@\nTT", "2.00000\n"),
            ("TW\n.T", "-1\n"),
            ("TT\nT.", "-1\n"),
            ("W@\nWW", "2.00000\n"),
            (".W\n..", "2.00000\n"),
            (".W\nW.", "-1\n"),
            ("..\n.W", "-1\n"),
        ] {
            let map = format!("height 2\nwidth 2\nmap\n{drawing}");
            assert_eq!(lengths(&map, "0 m 2 2 0 0 1 1 0").unwrap(), length, "{drawing}");
        }
    }

    #[test]
    fn jumps_span_the_widest_map() {
        let map = map_file(&[vec![b'.'; 2048]]);
        assert_eq!(lengths(&map, "0 m 0 0 2047 0 0 0 0").unwrap(), "2047.00000\n");
    }

    #[test]
    fn bad_input_is_named() {
        let wide = map_file(&[vec![b'.'; 2049]]);
        for (map, scenario, message) in [
            (MAP, "\n0 m 5 3 1 0 2 0 6", "line 2: row 1: the start (1,0) is on a wall"),
            (&wide, "", "a side may be at most 2048"),
        ] {
            let error = lengths(map, scenario).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }

    #[test]
    fn a_damaged_row_gets_a_note_or_an_error_wherever_it_is() {
        let row = "0 m 5 3 0 0 2 0 6";
        let cut = (1..row.len() - 1).map(|length| &row[..length]);
        for damaged in cut.chain(["O m five three", "\0\0\0", "m 5 3", "? m 5 3 0"]) {
            for after in ["", "\n", &format!("\n{row}"), "\n0 m 5 3 9 9 9 9 0"] {
                let (scenario, mut said) = (format!("{row}\n{damaged}{after}"), Vec::new());
                let result = lengths_by(false, MAP, &scenario, |note| said.push(note.to_string()));
                said.extend(result.err().map(|error| error.to_string()));
                assert!(said.iter().any(|it| it.starts_with("line 2: ")), "{scenario}: {said:?}");
            }
        }
    }

    #[test]
    fn the_plugin_keeps_the_contract() {
        for seed in 0..100 {
            let mut rng = Rng::with_seed(seed);
            let rows = random_rows(&mut rng);
            let ends = [(); 2].map(|()| rng.choice(open_points(&rows)));
            let ends = ends.map(|end| end.map(|(x, y)| halloween::Cell::new(x as u32, y as u32)));
            let [Some(start), Some(goal)] = ends else { continue };
            let terrain = read_terrain(map_file(&rows).as_bytes()).unwrap();
            let table = &JumpTable::new(Map::new(&terrain).unwrap());
            let trip = Trip { table, start: start.into(), goal: goal.into() };
            let checker = search_core::Checker::new(&trip);
            checker.consistent(|point| point.cell.octile(trip.goal)).run().unwrap();
        }
    }

    #[test]
    #[ignore = "needs SEARCH_DATA"]
    fn matches_the_published_lengths() {
        for name in ["arena.map", "maze512-32-9.map"] {
            let read = |end| {
                std::fs::read_to_string(shell::published(&format!("octile/{name}{end}"))).unwrap()
            };
            let scenario = read(".scen");
            let rows: Vec<_> = scenario.lines().skip(1).collect();
            let found = lengths(&read(""), &scenario).unwrap();
            assert!(found.lines().count() == rows.len() && !rows.is_empty());
            for (found, row) in found.lines().zip(rows) {
                let published: f64 = row.split_whitespace().last().unwrap().parse().unwrap();
                // Some files give six digits in all.
                assert!((found.parse::<f64>().unwrap() - published).abs() < 1e-4, "{found}: {row}");
            }
        }
    }
}
