//! How soon a crowd gets its first plan.
//!
//! `cargo bench -p search-examples --bench first_plans` plans 10,000 agents on generated maps. If
//! `SEARCH_DATA` is set, it also runs that folder's `crowded.tsv` and `tight.in`. Times are those of
//! one run, and leave out reading the files.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result, bail};
use fastrand::Rng;
use halloween::{Cell, Floor, FloorReader, Ghost, Solver, read_map, read_scenario};
use search_core::{Search, from_fn};

const SIDE: u32 = 256;
const AGENTS: usize = 10_000;

fn main() -> Result<()> {
    for seed in 1..=3 {
        plan(&format!("{SIDE}x{SIDE}, seed {seed}"), &scattered(seed)?)?;
    }
    let Some(data) = std::env::var_os("SEARCH_DATA") else { return Ok(()) };
    let data = Path::new(&data);
    let (mut ours, mut theirs) = (0.0, 0.0);
    for row in fs::read_to_string(data.join("crowded.tsv"))?.lines().skip(1) {
        let [map, scen, agents, _, _, seconds] = row.split('\t').collect::<Vec<_>>()[..] else {
            bail!("expected six fields: {row}");
        };
        let walls = read_map(File::open(data.join(map))?)?;
        let floor = read_scenario(File::open(data.join(scen))?, walls, Some(agents.parse()?))?;
        ours += plan(scen, &floor)?;
        theirs += seconds.parse::<f64>()?;
    }
    println!("in all {ours:.2} s, and LaCAM* {theirs:.2} s");
    for (number, floor) in (1..).zip(FloorReader::new(File::open(data.join("tight.in"))?)) {
        plan(&format!("tight.in, floor {number}"), &floor?)?;
    }
    Ok(())
}

/// Prints a row, and returns its seconds.
fn plan(name: &str, floor: &Floor) -> Result<f64> {
    let solution = Solver::new().first(true).solve(floor);
    let steps = solution.plan().with_context(|| format!("{name}: {solution}"))?.steps();
    let (stats, agents) = (solution.stats(), floor.ghosts().len());
    let (seconds, mib) = (stats.elapsed.as_secs_f64(), stats.peak_bytes >> 20);
    println!("{name:44} {agents:5} agents {steps:5} steps {seconds:7.3} s {mib:4} MiB");
    Ok(seconds)
}

/// A map with a tenth of it walls, and agents anywhere that can be reached from its middle.
fn scattered(seed: u64) -> Result<Floor> {
    let (mut rng, middle) = (Rng::with_seed(seed), Cell::new(SIDE / 2, SIDE / 2));
    let map = Floor::new(SIDE, SIDE, |cell| cell == middle || rng.u32(..10) > 0)?;
    let moves = |&Cell { x, y }: &Cell| {
        let sides = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
        let cells = sides.into_iter().map(|(x, y)| Cell::new(x, y));
        cells.filter(|&cell| map.is_corridor(cell)).map(|cell| (cell, 1))
    };
    let mut starts = Vec::new();
    let _ = Search::new(from_fn(middle, moves, |_| false)).explore(|&cell, _| starts.push(cell));
    let mut goals = starts.clone();
    rng.shuffle(&mut starts);
    rng.shuffle(&mut goals);
    let ghosts = starts.into_iter().zip(goals).map(|(start, goal)| Ghost { start, goal });
    Ok(map.with_ghosts(ghosts.take(AGENTS))?)
}
