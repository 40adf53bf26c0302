//! `halloween solve`.

mod side_by_side;

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use bytesize::ByteSize;
use halloween::{Plan, Solution, Status, write_solution};

use crate::args::{Algorithm, Format, Objective, Solve};
use crate::ending::{Ending, Failure, say};
use crate::input;
use crate::session::Session;
use side_by_side::{Answers, Settings};

pub fn run(args: &Solve, ending: &mut Ending) -> Result<(), Failure> {
    let is_breadth_first = matches!(args.algorithm, Algorithm::Bfs | Algorithm::Bidirectional);
    if is_breadth_first && args.aim.objective == Objective::SumOfCosts {
        let message = "a breadth-first search cannot minimise the sum of costs; use auto or astar";
        return Err(Failure::Message(message.into()));
    }
    let session = Arc::new(Session::start(args.limits)?);
    let tasks = input::only(input::tasks(&args.source, None)?, args.floor);
    let settings = Settings { algorithm: args.algorithm.into(), aim: args.aim };
    let mut out = BufWriter::new(io::stdout().lock());
    for answer in Answers::new(tasks, &session, settings, args.threads.into()) {
        let (number, solution) = answer?;
        print(&mut out, args, number, &solution)?;
        ending.raise(Ending::after(solution.stop_reason()));
        if session.is_interrupted() {
            ending.raise(Ending::Interrupted);
            return Ok(());
        }
    }
    Ok(())
}

fn print(mut out: impl Write, args: &Solve, number: usize, solution: &Solution) -> io::Result<()> {
    // Benchmarks want the time. A plain run on a floor file gives the same bytes every time.
    let is_timed = args.source.map.is_some() || args.limits.time_limit.is_some() || args.stats;
    let format = match args.format {
        Format::Json if !is_timed => halloween::Format::UntimedJson,
        format => format.into(),
    };
    write_solution(&mut out, number, solution, format)?;
    out.flush()?;
    let is_unsaid = match solution.status() {
        Status::Optimal => false,
        Status::Unsolvable => args.format == Format::MapfVisualizer,
        Status::Stopped(_) => true,
    };
    if is_unsaid {
        say(format!("floor {number}: {solution}"));
    }
    if args.stats {
        let stats = solution.stats();
        let sums = solution.plan().map(Plan::sum_of_costs).zip(solution.sum_of_costs_bound());
        let sums = sums.map(|(sum, bound)| format!("; sum of costs {sum}, at least {bound}"));
        say(format!(
            "floor {number}: {}: expanded {}, generated {}, stored {}, peak {}, {:.1?}{}",
            solution.method(),
            stats.expanded,
            stats.generated,
            stats.stored,
            ByteSize(stats.peak_bytes as u64),
            stats.elapsed,
            sums.unwrap_or_default(),
        ));
    }
    Ok(())
}
