//! Weighs a claim against the rules and against the solver's own answer.

use std::fmt;

use search_core::StopReason;

use super::replay::Replay;
use crate::floor::Floor;
use crate::floor::claim::{Assertion, Claim, Figures};
use crate::floor::plan::Plan;
use crate::solve::solution::{Solution, Status};
use crate::solve::solver::Solver;

/// What [`verify`] found. It displays as a sentence for a person, whose wording may change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Verdict {
    is_fault: bool,
    is_confirmed: bool,
    stop_reason: Option<StopReason>,
    message: String,
}

impl Verdict {
    /// Whether the claim was shown to be wrong.
    #[must_use]
    pub fn is_fault(&self) -> bool {
        self.is_fault
    }

    /// Whether the claim gave an answer or a plan, and that was shown to be right.
    #[must_use]
    pub fn is_confirmed(&self) -> bool {
        self.is_confirmed
    }

    /// The limit that came before the claim was either confirmed or shown to be wrong.
    #[must_use]
    pub fn stop_reason(&self) -> Option<StopReason> {
        self.stop_reason
    }

    fn right(message: impl Into<String>) -> Self {
        Self { is_confirmed: true, ..Self::unanswered(message) }
    }

    fn unanswered(message: impl Into<String>) -> Self {
        Self { is_fault: false, is_confirmed: false, stop_reason: None, message: message.into() }
    }

    fn fault(message: impl Into<String>) -> Self {
        Self { is_fault: true, ..Self::unanswered(message) }
    }

    fn open(reason: StopReason, message: impl fmt::Display) -> Self {
        Self { stop_reason: Some(reason), ..Self::unanswered(format!("{message}: {reason}")) }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

/// Replays the plan of `claim`, if it has one, and then tests what it says with `solver`.
///
/// A plan's own figures, such as its sum of costs, must be right. A plan that is not called shortest
/// need only be legal. If a lower bound on the steps comes with it, the search goes on only until
/// that is proved or a shorter plan turns up. A lower bound on the sum of costs is only compared with
/// the plan's own sum, and the verdict says so.
///
/// ```
/// use halloween::{ClaimReader, Solver, verify};
///
/// let floor = "3 1 1\na.A".parse()?;
/// let answers = r#"{"status":"optimal","steps":1,"paths":[[[0,0],[2,0]]]}"#;
/// let claim = ClaimReader::new(answers.as_bytes()).next().unwrap()?;
/// let verdict = verify(&floor, &claim, &Solver::new());
/// assert!(verdict.is_fault());
/// println!("{verdict}"); // step 1: ghost a jumps from (0,0) to (2,0)
/// # Ok::<(), halloween::ReadError>(())
/// ```
pub fn verify(floor: &Floor, claim: &Claim, solver: &Solver<'_>) -> Verdict {
    let replay = Replay::new(floor, claim);
    if let Some(broken) = replay.as_ref().and_then(Replay::broken_rule) {
        return Verdict::fault(broken.to_string());
    }
    let Figures { steps, makespan, sum_of_costs, lower_bound, .. } = claim.figures;
    match (claim.assertion, &replay, lower_bound) {
        (Assertion::ShortestPlan | Assertion::LegalPlan, None, _) => {
            Verdict::fault("the plan has no paths")
        }
        (Assertion::Unsolvable, Some(_), _) => {
            Verdict::fault("called unsolvable, but its own plan is legal")
        }
        // Some programs write 0 for "none".
        (Assertion::Unsolvable, None, _) if steps.max(makespan).max(sum_of_costs) > Some(0) => {
            Verdict::fault("called unsolvable, but given the figures of a plan")
        }
        (Assertion::Unsolvable, None, _) => weigh_unsolvable(&solver.solve(floor)),
        (Assertion::Unproved, None, None) => Verdict::unanswered("no answer was claimed"),
        (Assertion::Unproved, None, Some(bound)) => doubt_bound(floor, bound, solver)
            .unwrap_or_else(|| {
                Verdict::unanswered(format!(
                    "no plan was claimed; the lower bound of {bound} holds"
                ))
            }),
        (Assertion::Unproved | Assertion::LegalPlan, Some(replay), bound) => {
            let (steps, costs) = (replay.steps(), replay.sum_of_costs());
            let mut legal = format!("legal, {steps} steps, sum of costs {costs}");
            if let Some(bound) = claim.figures.sum_of_costs_bound {
                legal +=
                    &format!(" (its lower bound of {bound} on that sum is not tested further)");
            }
            match bound.and_then(|bound| doubt_bound(floor, bound, solver)) {
                Some(doubt) => Verdict { message: format!("{legal}, but {doubt}"), ..doubt },
                None => Verdict::right(legal),
            }
        }
        (Assertion::ShortestPlan, Some(replay), _) => weigh_plan(replay, &solver.solve(floor)),
        (Assertion::FewestSteps, ..) => weigh_number(steps.unwrap_or(0), &solver.solve(floor)),
    }
}

/// The steps of the solver's plan, if that is shorter than `steps`.
fn shorter_than(steps: usize, own: &Solution) -> Option<usize> {
    own.plan().map(Plan::steps).filter(|&fewer| fewer < steps)
}

fn weigh_unsolvable(own: &Solution) -> Verdict {
    match (own.plan(), own.status()) {
        (Some(plan), _) => {
            Verdict::fault(format!("called unsolvable, but {} steps solve it", plan.steps()))
        }
        (None, Status::Stopped(reason)) => Verdict::open(reason, "not proved unsolvable"),
        (None, _) => Verdict::right("unsolvable, as claimed"),
    }
}

fn weigh_plan(replay: &Replay, own: &Solution) -> Verdict {
    let (steps, costs) = (replay.steps(), replay.sum_of_costs());
    match (shorter_than(steps, own), own.status(), own.lower_bound()) {
        (Some(fewer), ..) => {
            Verdict::fault(format!("legal, but not shortest: {steps} steps where {fewer} suffice"))
        }
        (None, _, bound) if bound == Some(steps) => {
            Verdict::right(format!("legal and shortest, {steps} steps, sum of costs {costs}"))
        }
        (None, Status::Stopped(reason), Some(bound)) if bound < steps => Verdict::open(
            reason,
            format_args!("legal, {steps} steps, of which only {bound} are proved to be needed"),
        ),
        _ => Verdict::fault(format!(
            "legal in {steps} steps, which this solver had ruled out; please report the floor"
        )),
    }
}

/// `None` if no plan has fewer steps than `bound`.
fn doubt_bound(floor: &Floor, bound: usize, solver: &Solver<'_>) -> Option<Verdict> {
    let farthest = floor.ghosts().iter().map(|ghost| ghost.start.manhattan_to(ghost.goal)).max();
    if bound <= farthest.unwrap_or(0) as usize {
        return None;
    }
    let own = solver.solve_until(floor, |now| {
        now.lower_bound >= bound || now.upper_bound.is_some_and(|steps| steps < bound)
    });
    match (shorter_than(bound, &own), own.status()) {
        (Some(fewer), _) => Some(Verdict::fault(format!(
            "the lower bound of {bound} is wrong: {fewer} steps suffice"
        ))),
        (None, Status::Stopped(reason)) if own.lower_bound() < Some(bound) => {
            Some(Verdict::open(reason, format_args!("the lower bound of {bound} is not confirmed")))
        }
        _ => None,
    }
}

fn weigh_number(steps: usize, own: &Solution) -> Verdict {
    let wrong = |truth: String| Verdict::fault(format!("{steps} is wrong: {truth}"));
    match (own.status(), own.lower_bound().unwrap_or(0), shorter_than(steps, own)) {
        (Status::Optimal, fewest, _) if fewest == steps => {
            Verdict::right(format!("{steps} is right"))
        }
        (Status::Optimal, fewest, _) => wrong(format!("the answer is {fewest}")),
        (Status::Unsolvable, ..) => wrong("the floor is unsolvable".into()),
        (_, _, Some(fewer)) => wrong(format!("{fewer} steps suffice")),
        (_, bound, _) if bound > steps => wrong(format!("at least {bound} steps are needed")),
        (Status::Stopped(reason), ..) => {
            Verdict::open(reason, format_args!("{steps} is not confirmed"))
        }
    }
}
