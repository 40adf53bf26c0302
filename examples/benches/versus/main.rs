//! search-core beside other crates and hand-written code, and beside itself at ten times the size.
//!
//! `cargo bench -p search-examples --bench versus [-- WORD]` runs the rows whose name has WORD.
//! Each run is a process of its own. Time is the least CPU time of seven runs, without set-up.
//! Memory is the peak resident size of the whole process, the problem included.

mod buckets;
mod change;
mod gauges;
mod owned;
mod protocol;
mod races;
mod replanning;
mod scaling;
mod side;
mod specification;
mod terrain;
mod tour;
mod wide_costs;

use std::io::read_to_string;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use wait4::Wait4;

use gauges::GAUGES;
use races::RACES;
use scaling::SCALINGS;
use side::Side;

const RUNS: usize = 7;
const MIB: f64 = (1 << 20) as f64;

/// A job that is set up and ready to be timed. It returns its answers.
type Job = Box<dyn FnOnce() -> Vec<u64>>;

struct Measure {
    seconds: f64,
    bytes: f64,
    answers: Vec<u64>,
}

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    match &args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--race", row, side] => time((RACES[row.parse::<usize>()?].job)(side.parse()?)?),
        ["--scale", row, size] => time((SCALINGS[row.parse::<usize>()?].job)(size.parse()?)?),
        ["--gauge", row] => time((GAUGES[row.parse::<usize>()?].job)()?),
        [] => compare("")?,
        [word] => compare(word)?,
        _ => bail!("expected at most one word, to choose rows by"),
    }
    Ok(())
}

fn time(job: Job) {
    let started = cpu_time::ProcessTime::now();
    let answers = job();
    println!("{}", started.elapsed().as_secs_f64());
    answers.iter().for_each(|answer| println!("{answer}"));
}

fn compare(word: &str) -> Result<()> {
    println!(
        "| Search | Peer | Its time | search-core | Speed | Memory |\n|---|---|---|---|---|---|"
    );
    for (row, race) in RACES.iter().enumerate().filter(|(_, race)| race.name.contains(word)) {
        let sides = race.sides.iter().map(Side::to_string);
        let measures = best_runs("--race", row, &sides.collect::<Vec<_>>())?;
        let (peer, theirs) = (race.sides[0], &measures[0]);
        for (side, ours) in race.sides.iter().zip(&measures).skip(1) {
            ensure!(ours.answers == theirs.answers, "{}, {side}: the answers differ", race.name);
            let [a, b] = [theirs, ours]
                .map(|it| format!("{:.0} ms, {:.0} MiB", it.seconds * 1e3, it.bytes / MIB));
            let (speed, memory) = (theirs.seconds / ours.seconds, ours.bytes / theirs.bytes);
            println!("| {}, {side} | {peer} | {a} | {b} | {speed:.2}x | {memory:.2}x |", race.name);
        }
    }
    println!(
        "\n| For each state | Small | Ten times that | Time | Memory |\n|---|---|---|---|---|"
    );
    for (row, scaling) in SCALINGS.iter().enumerate().filter(|(_, it)| it.name.contains(word)) {
        let sizes = [scaling.size, 10 * scaling.size].map(|size| size.to_string());
        let measures = best_runs("--scale", row, &sizes)?;
        let [small, large] = [0, 1].map(|size| {
            let Measure { seconds, bytes, ref answers } = measures[size];
            let states = answers[0] as f64;
            (states / 1e6, seconds * 1e9 / states, bytes / states)
        });
        let [a, b] =
            [small, large].map(|it| format!("{:.1}M: {:.0} ns, {:.0} B", it.0, it.1, it.2));
        let (time, memory) = (large.1 / small.1, large.2 / small.2);
        println!("| {} | {a} | {b} | {time:.2}x | {memory:.2}x |", scaling.name);
    }
    println!("\n| Figure | Least | Median | Most |\n|---|---|---|---|");
    for (row, gauge) in GAUGES.iter().enumerate().filter(|(_, it)| it.name.contains(word)) {
        let run = |_| Ok((gauge.figure)(&run_child(&["--gauge", &row.to_string()])?));
        let mut figures = (0..RUNS).map(run).collect::<Result<Vec<f64>>>()?;
        figures.sort_by(f64::total_cmp);
        let [least, median, most] = [0, RUNS / 2, RUNS - 1].map(|place| figures[place]);
        println!("| {} | {least:.1} | {median:.1} | {most:.1} |", gauge.name);
    }
    Ok(())
}

/// The variants take turns, so that a slow spell of the machine falls on all of them.
fn best_runs(kind: &str, row: usize, variants: &[String]) -> Result<Vec<Measure>> {
    let run = |variant: &String| run_child(&[kind, &row.to_string(), variant]);
    let mut best = variants.iter().map(run).collect::<Result<Vec<_>>>()?;
    for _ in 1..RUNS {
        for (best, variant) in best.iter_mut().zip(variants) {
            best.seconds = best.seconds.min(run(variant)?.seconds);
        }
    }
    Ok(best)
}

fn run_child(args: &[&str]) -> Result<Measure> {
    let mut child =
        Command::new(std::env::current_exe()?).args(args).stdout(Stdio::piped()).spawn()?;
    let output = read_to_string(child.stdout.take().context("no output")?)?;
    let usage = child.wait4()?;
    ensure!(usage.status.success(), "the run {args:?} failed");
    let mut lines = output.lines();
    let seconds = lines.next().context("no time")?.parse()?;
    let answers = lines.map(str::parse).collect::<Result<_, _>>()?;
    Ok(Measure { seconds, bytes: usage.rusage.maxrss as f64, answers })
}
