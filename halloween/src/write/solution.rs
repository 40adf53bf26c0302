//! A solution as text.

use std::io::{self, Write};
use std::time::Duration;

use search_core::StopReason;
use serde::{Serialize, Serializer};

use crate::floor::cell::Move;
use crate::floor::ghost_name;
use crate::floor::objective::Objective;
use crate::floor::plan::Plan;
use crate::solve::solution::{Solution, Status};

/// How [`write_solution`] writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// One line: the steps, `-1` if there is no plan, or `?` if a limit stopped the search.
    /// A plan that was [good enough](crate::Solver::gap) gives its own steps. Under
    /// [`Objective::SumOfCosts`], that sum stands in place of the steps.
    #[default]
    Judge,
    /// Each ghost's moves, for a person to read. The wording may change.
    Plan,
    /// One line with an object: `floor`, `objective`, `status`, `steps`, `lower_bound`, `sum_of_costs`,
    /// `sum_of_costs_bound`, `seconds` and `paths`. What is not known is `null`. Keys may be added.
    Json,
    /// The same with `null` for `seconds`, so that the same plan is always the same bytes.
    UntimedJson,
    /// A line for each step, as `0:(x,y),(x,y),`, for `mapf-visualizer`. Nothing without a plan.
    MapfVisualizer,
}

/// Writes `solution` as that of floor `number`, which counts from 1. `out` should be buffered.
///
/// # Errors
///
/// If `out` fails.
///
/// ```
/// use halloween::{Format, solve, write_solution};
///
/// let mut text = Vec::new();
/// write_solution(&mut text, 1, &solve(&"2 1 1\naA".parse()?), Format::MapfVisualizer)?;
/// assert_eq!(text, b"0:(0,0),\n1:(1,0),\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_solution(
    mut out: impl Write,
    number: usize,
    solution: &Solution,
    format: Format,
) -> io::Result<()> {
    let is_answer = matches!(solution.stop_reason(), None | Some(StopReason::GoodEnough));
    match (format, solution.plan()) {
        (Format::Judge, _) if !is_answer => writeln!(out, "?"),
        (Format::Judge, Some(plan)) => writeln!(out, "{}", solution.objective().cost_of(plan)),
        (Format::Judge, None) => writeln!(out, "-1"),
        (Format::Plan, plan) => {
            writeln!(out, "floor {number}: {solution}")?;
            plan.map_or(Ok(()), |plan| write_moves(out, plan))
        }
        (Format::Json, _) => write_json(out, number, solution, Some(solution.stats().elapsed)),
        (Format::UntimedJson, _) => write_json(out, number, solution, None),
        (Format::MapfVisualizer, plan) => plan.map_or(Ok(()), |plan| write_frames(out, plan)),
    }
}

fn write_moves(mut out: impl Write, plan: &Plan) -> io::Result<()> {
    for ghost in 0..plan.ghost_count() {
        let (start, goal) = (plan.cell(ghost, 0), plan.cell(ghost, plan.steps()));
        write!(out, "  {} {start} to {goal}", ghost_name(ghost, plan.ghost_count()))?;
        let (mut moves, mut separator) = (plan.moves(ghost).peekable(), ':');
        while let Some(direction) = moves.next() {
            let count = 1 + std::iter::from_fn(|| moves.next_if_eq(&direction)).count();
            let word = match direction {
                Move::Stay => "wait",
                Move::Up => "up",
                Move::Down => "down",
                Move::Left => "left",
                Move::Right => "right",
            };
            write!(out, "{separator} {word} {count}")?;
            separator = ',';
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_frames(mut out: impl Write, plan: &Plan) -> io::Result<()> {
    (0..=plan.steps()).try_for_each(|step| {
        write!(out, "{step}:")?;
        (0..plan.ghost_count()).try_for_each(|ghost| write!(out, "{},", plan.cell(ghost, step)))?;
        writeln!(out)
    })
}

#[derive(Serialize)]
struct Object<'a> {
    floor: usize,
    objective: Objective,
    status: &'static str,
    steps: Option<usize>,
    lower_bound: Option<usize>,
    sum_of_costs: Option<u64>,
    sum_of_costs_bound: Option<u64>,
    seconds: Option<f64>,
    paths: Option<Vec<Path<'a>>>,
}

/// One ghost's path, written without a padded copy.
struct Path<'a>(&'a Plan, usize);

impl Serialize for Path<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.path(self.1).map(|cell| [cell.x, cell.y]))
    }
}

fn write_json(
    mut out: impl Write,
    floor: usize,
    solution: &Solution,
    time: Option<Duration>,
) -> io::Result<()> {
    let plan = solution.plan();
    let object = Object {
        floor,
        objective: solution.objective(),
        status: match solution.status() {
            Status::Optimal => "optimal",
            Status::Unsolvable => "unsolvable",
            Status::Stopped(_) => "stopped",
        },
        steps: plan.map(Plan::steps),
        lower_bound: solution.lower_bound(),
        sum_of_costs: plan.map(Plan::sum_of_costs),
        sum_of_costs_bound: solution.sum_of_costs_bound(),
        seconds: time.map(|time| time.as_micros() as f64 / 1e6),
        paths: plan.map(|plan| (0..plan.ghost_count()).map(|ghost| Path(plan, ghost)).collect()),
    };
    serde_json::to_writer(&mut out, &object)?;
    writeln!(out)
}
