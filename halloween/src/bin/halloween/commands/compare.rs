//! `halloween compare`.

use std::io::{self, Write};

use bytesize::ByteSize;
use clap::ValueEnum;
use halloween::{Plan, Solution, Status};

use crate::args::{Algorithm, Compare};
use crate::ending::{Ending, Failure, say};
use crate::input;
use crate::session::Session;

const HEADINGS: [&str; 7] =
    ["floor", "algorithm", "answer", "expanded", "stored", "time", "memory"];

pub fn run(args: &Compare, ending: &mut Ending) -> Result<(), Failure> {
    let session = Session::start(args.limits)?;
    let mut out = io::stdout().lock();
    for task in input::tasks(&args.source, None)? {
        let task = task?;
        if task.number == 1 {
            write_row(&mut out, HEADINGS.map(String::from))?;
        }
        let mut ranges = Vec::new();
        for &algorithm in Algorithm::value_variants() {
            let solver = session.solver(&task).algorithm(algorithm.into());
            let solution = session.attend(|| solver.solve(&task.floor));
            write_row(&mut out, row(task.number, algorithm, &solution))?;
            if session.is_interrupted() {
                ending.raise(Ending::Interrupted);
                return Ok(());
            }
            ending.raise(Ending::after(solution.stop_reason()));
            ranges.push([solution.lower_bound(), solution.plan().map(Plan::steps)]);
        }
        if disagree(&ranges) {
            say(format!("floor {}: the algorithms disagree", task.number));
            ending.raise(Ending::Fault);
        }
    }
    Ok(())
}

/// Whether one algorithm's lower bound is above another's plan. `None` is infinite in both.
fn disagree(ranges: &[[Option<usize>; 2]]) -> bool {
    let shortest = ranges.iter().filter_map(|&[_, steps]| steps).min();
    shortest.is_some_and(|steps| ranges.iter().any(|&[bound, _]| bound.is_none_or(|it| it > steps)))
}

fn row(number: usize, algorithm: Algorithm, solution: &Solution) -> [String; 7] {
    let (stats, bound) = (solution.stats(), solution.lower_bound().unwrap_or(0));
    [
        number.to_string(),
        algorithm.to_possible_value().map(|it| it.get_name().to_owned()).unwrap_or_default(),
        match solution.status() {
            Status::Optimal => bound.to_string(),
            Status::Unsolvable => "-1".into(),
            Status::Stopped(_) => format!("? >={bound}"),
        },
        stats.expanded.to_string(),
        stats.stored.to_string(),
        format!("{:.2} ms", stats.elapsed.as_secs_f64() * 1e3),
        ByteSize(stats.peak_bytes as u64).to_string(),
    ]
}

fn write_row(mut out: impl Write, row: [String; 7]) -> io::Result<()> {
    let [floor, algorithm, answer, expanded, stored, time, memory] = row;
    writeln!(
        out,
        "{floor:>5}  {algorithm:<13} {answer:>8} {expanded:>11} {stored:>11} {time:>12} {memory:>10}"
    )
}

#[cfg(test)]
mod tests {
    use super::disagree;

    #[test]
    fn only_answers_that_exclude_each_other_disagree() {
        let (exactly, unsolvable) = (|steps| [Some(steps); 2], [None; 2]);
        assert!(!disagree(&[exactly(5), exactly(5), [Some(3), None], [Some(5), Some(9)]]));
        assert!(!disagree(&[unsolvable, unsolvable, [Some(3), None]]));
        assert!(disagree(&[exactly(5), exactly(6)]));
        assert!(disagree(&[exactly(5), unsolvable]));
        assert!(disagree(&[exactly(5), [Some(6), None]]));
    }
}
