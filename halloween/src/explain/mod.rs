//! Why a floor's answer is what it is.

mod group;
mod junctions;

use std::fmt;
use std::time::{Duration, Instant};

use search_core::StopReason;

use self::group::{Group, GroupSearch};
use self::junctions::{Meeting, meetings};
use crate::floor::{Floor, LETTERS};
use crate::graph::cell_graph::CellGraph;
use crate::graph::distances::{Distances, UNREACHABLE};
use crate::solve::solution::Status;
use crate::solve::solver::Solver;

/// What [`explain`] proved. It displays as lines for a person, whose wording may change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Explanation {
    lines: Vec<String>,
    group: Vec<usize>,
    stop_reason: Option<StopReason>,
}

impl Explanation {
    /// Ghosts that give the floor its answer even with the others taken away, by their index. It is
    /// empty if a limit came before the answer.
    ///
    /// No smaller group does, unless the text says otherwise. That happens after a limit, and where
    /// there are more than 2,000 groups to try.
    #[must_use]
    pub fn group(&self) -> &[usize] {
        &self.group
    }

    /// The limit that cut the explanation short.
    #[must_use]
    pub fn stop_reason(&self) -> Option<StopReason> {
        self.stop_reason
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.lines.join("\n  "))
    }
}

/// Finds each ghost's own distance, the smallest group that forces the answer, and the junctions at
/// which that group changes order.
///
/// The time limit of `solver` covers all of that. Its objective, `first` and `gap` are ignored.
///
/// ```
/// let floor = "7 2 3\nBa.bAcC\n##.####".parse()?;
/// let explanation = halloween::explain(&floor, &halloween::Solver::new());
/// assert_eq!(explanation.group(), [0, 1]);
/// assert!(explanation.to_string().contains("junction (2,0)"));
/// # Ok::<(), halloween::ReadError>(())
/// ```
pub fn explain(floor: &Floor, solver: &Solver<'_>) -> Explanation {
    let started = Instant::now();
    let (distances, stop_reason) = own_distances(floor, solver);
    let longest = distances.iter().flatten().copied().max().unwrap_or(0);
    let whole = solver.settle(floor, None, started.elapsed()).at_least(longest);
    let (mut group, mut stop_reason, mut reasons) =
        (Vec::new(), whole.stop_reason().or(stop_reason), Vec::new());
    if stop_reason.is_none() && !distances.is_empty() {
        let found = GroupSearch { floor, solver, started, whole: &whole }.smallest(&distances);
        reasons = match whole.status() {
            Status::Unsolvable => why_none(floor, &found),
            _ => why_so_many(floor, &found),
        };
        reasons.extend(smaller_groups(&found));
        (group, stop_reason) = (found.members, found.stop_reason);
    }
    let ways = distances.iter().enumerate().map(|(ghost, &it)| own_way(floor, ghost, it));
    let mut lines = Vec::from_iter([whole.to_string()].into_iter().chain(ways));
    // A crowd's distances would bury the reasons.
    let at = if distances.len() > LETTERS { 1 } else { lines.len() };
    lines.splice(at..at, reasons);
    Explanation { lines, group, stop_reason }
}

/// Each ghost's fewest steps when alone, for as many ghosts as the limits allow.
fn own_distances(floor: &Floor, solver: &Solver<'_>) -> (Vec<Option<usize>>, Option<StopReason>) {
    let mut distances = Vec::new();
    let result = solver.with_budget(Duration::ZERO, |budget| {
        let (graph, _memory) = CellGraph::within(budget, floor)?;
        let _table = budget.reserve(Distances::bytes(&graph))?;
        graph.trips(floor).iter().try_for_each(|trip| {
            let distance = Distances::to(budget, &graph, trip.goal)?.from(trip.start);
            distances.push((distance != UNREACHABLE).then_some(distance as usize));
            Ok(())
        })
    });
    (distances, result.err())
}

fn own_way(floor: &Floor, ghost: usize, distance: Option<usize>) -> String {
    let (name, ends) = (floor.name_of(ghost), floor.ghosts()[ghost]);
    let (start, goal) = (ends.start, ends.goal);
    match distance {
        Some(steps) => format!("ghost {name} alone needs {steps}, from {start} to {goal}"),
        None => format!("ghost {name} cannot get from {start} to {goal}: walls part them"),
    }
}

fn why_none(floor: &Floor, group: &Group) -> Vec<String> {
    let names = names(floor, &group.members);
    if group.members.len() == 1 {
        return vec![format!("so {names} alone rules out a solution")];
    }
    let verdict = format!("{names} can never get by each other, even with the floor to themselves");
    [verdict].into_iter().chain(group.obstacle.clone()).collect()
}

fn why_so_many(floor: &Floor, group: &Group) -> Vec<String> {
    let names = names(floor, &group.members);
    let Some(plan) = &group.plan else {
        return vec![format!("{names} alone forces the answer: the others need not delay it")];
    };
    let steps = plan.steps();
    let mut lines = vec![format!("{names} force the answer: together they need {steps}")];
    let name = |member: usize| floor.name_of(group.members[member]);
    let found = meetings(floor, plan);
    lines.extend(found.iter().map(|meeting| match *meeting {
        Meeting::Passing { junction, siding, pair: [aside, passer], step } => {
            let (aside, passer) = (name(aside), name(passer));
            format!(
                "in a shortest plan, {aside} and {passer} change order at the junction {junction}: \
                 {aside} steps aside to {siding}, and {passer} passes at step {step}"
            )
        }
        Meeting::Turns { junction, pair: [first, second], steps: [early, late] } => {
            let (first, second) = (name(first), name(second));
            format!(
                "in a shortest plan, {first} and {second} take turns at the \
                 junction {junction}, at steps {early} and {late}"
            )
        }
    }));
    if found.is_empty() {
        lines.push("their own shortest ways clash, so one must wait or take a longer way".into());
    }
    lines
}

fn smaller_groups(group: &Group) -> Option<String> {
    let fewest = group.least_size;
    Some(match group.stop_reason {
        _ if group.members.len() <= 1 => return None,
        Some(reason) => format!("smaller groups were not all tried: {reason}"),
        None if group.members.len() > fewest => format!(
            "that holds for no part of this group; other groups of {fewest} or more were not all tried"
        ),
        None if group.plan.is_some() => "every smaller group needs fewer steps".into(),
        None => "every smaller group can reach its goals".into(),
    })
}

fn names(floor: &Floor, ghosts: &[usize]) -> String {
    let names: Vec<String> = ghosts.iter().map(|&ghost| floor.name_of(ghost)).collect();
    match &names[..] {
        [others @ .., last] if !others.is_empty() => {
            format!("ghosts {} and {last}", others.join(", "))
        }
        _ => format!("ghost {}", names.concat()),
    }
}
