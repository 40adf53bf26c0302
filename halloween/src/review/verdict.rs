//! Weighs a claim against the rules and against the solver's own answer.

use std::fmt;
use std::time::Duration;

use search_core::StopReason;

use super::replay::Replay;
use crate::floor::Floor;
use crate::floor::claim::{Assertion, Claim, Figures};
use crate::floor::objective::Objective;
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

    fn but(self, doubt: Self) -> Self {
        Self { message: format!("{self}, but {doubt}"), ..doubt }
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
/// A plan's own figures, such as its sum of costs, must be right. A plan that is not called optimal
/// need only be legal. For a lower bound on the steps or on the sum of costs, the search goes on only
/// until that is proved or a better plan turns up. The solver's objective, `first` and `gap` are ignored.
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
    let verdict = weigh_steps(floor, claim, replay.as_ref(), solver);
    let Figures { objective, sum_of_costs_bound, .. } = claim.figures;
    let is_least = claim.assertion == Assertion::OptimalPlan && objective == Objective::SumOfCosts;
    let least = replay.as_ref().filter(|_| is_least).map(Replay::sum_of_costs);
    let bound = least.or(sum_of_costs_bound.map(|it| it as u64)).filter(|_| !verdict.is_fault);
    match bound.and_then(|bound| doubt_bound(floor, (Objective::SumOfCosts, bound), solver)) {
        Some(doubt) => verdict.but(doubt),
        None if is_least && verdict.is_confirmed => {
            Verdict::right(format!("{verdict}, which is the least"))
        }
        None if replay.is_none() && claim.assertion == Assertion::Unproved && bound.is_some() => {
            Verdict { message: format!("{verdict}; the bound on the sum holds"), ..verdict }
        }
        None => verdict,
    }
}

/// Tests all that `claim` says about the steps. Its plan, if it has one, is legal.
fn weigh_steps(
    floor: &Floor,
    claim: &Claim,
    replay: Option<&Replay>,
    solver: &Solver<'_>,
) -> Verdict {
    let Figures { steps, makespan, sum_of_costs, lower_bound, objective, .. } = claim.figures;
    // No plan is needed but as a witness, so no time goes on early arrivals.
    let own = || solver.settle(floor, Some(0), Duration::ZERO);
    let doubt = |bound: usize| doubt_bound(floor, (Objective::Makespan, bound as u64), solver);
    match (claim.assertion, replay, lower_bound) {
        (Assertion::OptimalPlan | Assertion::LegalPlan, None, _) => {
            Verdict::fault("the plan has no paths")
        }
        (Assertion::Unsolvable, Some(_), _) => {
            Verdict::fault("called unsolvable, but its own plan is legal")
        }
        // Some programs write 0 for "none".
        (Assertion::Unsolvable, None, _) if steps.max(makespan).max(sum_of_costs) > Some(0) => {
            Verdict::fault("called unsolvable, but given the figures of a plan")
        }
        (Assertion::Unsolvable, None, _) => weigh_unsolvable(&own()),
        (Assertion::Unproved, None, None) => Verdict::unanswered("no answer was claimed"),
        (Assertion::Unproved, None, Some(bound)) => doubt(bound).unwrap_or_else(|| {
            Verdict::unanswered(format!("no plan was claimed; the lower bound of {bound} holds"))
        }),
        (Assertion::OptimalPlan, Some(replay), _) if objective == Objective::Makespan => {
            weigh_plan(replay, &own())
        }
        (Assertion::FewestSteps, ..) => weigh_number(steps.unwrap_or(0), &own()),
        (_, Some(replay), bound) => {
            let (steps, costs) = (replay.steps(), replay.sum_of_costs());
            let mut legal = format!("legal, {steps} steps, sum of costs {costs}");
            if let Some(bound) = claim.figures.recorded_bound {
                legal +=
                    &format!(" (its lower bound of {bound} on that sum is not tested further)");
            }
            bound.and_then(doubt).into_iter().fold(Verdict::right(legal), Verdict::but)
        }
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

/// `None` if no plan costs less than `bound`.
fn doubt_bound(
    floor: &Floor,
    (objective, bound): (Objective, u64),
    solver: &Solver<'_>,
) -> Option<Verdict> {
    let straight = floor.ghosts().iter().map(|it| u64::from(it.start.manhattan_to(it.goal)));
    let (evident, unit, of) = match objective {
        Objective::Makespan => (straight.max().unwrap_or(0), "steps", ""),
        Objective::SumOfCosts => (straight.sum(), "steps in all", " on the sum"),
    };
    if bound <= evident {
        return None;
    }
    let own = solver.solve_until(floor, objective, |now| {
        let (proved, best) = now.range_of(objective);
        proved >= bound || best.is_some_and(|best| best < bound)
    });
    let less = own.plan().map(|plan| objective.cost_of(plan)).filter(|&cost| cost < bound);
    let claimed = format!("the lower bound of {bound}{of}");
    match (less, own.stop_reason().filter(|_| own.bound() < bound)) {
        (Some(less), _) => {
            Some(Verdict::fault(format!("{claimed} is wrong: {less} {unit} suffice")))
        }
        (None, Some(reason @ StopReason::GoodEnough)) => {
            let message = format!(
                "{claimed} is not confirmed: {} {unit} are proved, and no better plan was found",
                own.bound()
            );
            Some(Verdict { stop_reason: Some(reason), ..Verdict::unanswered(message) })
        }
        (None, Some(reason)) => {
            Some(Verdict::open(reason, format_args!("{claimed} is not confirmed")))
        }
        (None, None) => None,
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
