//! Cheapest paths from both ends, by MM (Holte, Felner, Sharon and Sturtevant, 2016).
//!
//! Each side orders its states by max(f, 2g). Until a cheapest path is found, each side has an open
//! state on it, and one of the two lies in its side's half, so the smaller of the two least
//! priorities is a lower bound. That needs heuristics to be admissible, but not consistent.

use super::frontier::{FrontierOf, Order};
use super::judge::{Assessment, Judge};
use super::run::{Finding, Run};
use crate::contract::cost::{Cost, larger};
use crate::contract::direction::{Backward, Forward};
use crate::contract::estimate::Estimate;
use crate::contract::problem::{Reversible, SearchProblem};
use crate::contract::stop_reason::StopReason;
use crate::contract::sum::Sum;
use crate::storage::nodes::Nodes;
use crate::storage::space::Space;

/// The cheapest whole path so far: its cost, and its middle state's id on each side.
struct Meeting<C> {
    best: Option<(Sum<C>, [u32; 2])>,
    overflowed: bool,
}

/// The order of side `SIDE` (0 is forward), which also watches for the other side's states.
struct Halfway<'a, P: SearchProblem, const SIDE: usize> {
    space: Space<'a, P>,
    other: &'a Nodes<P::State, P::Cost>,
    meeting: &'a mut Meeting<P::Cost>,
}

impl<P: SearchProblem, const SIDE: usize> Order<P::State, P::Cost> for Halfway<'_, P, SIDE> {
    #[inline(always)]
    fn place(&mut self, _: &P::State, it: Assessment<P::Cost>) -> Option<(P::Cost, u32)> {
        // A smaller priority is still a lower bound, so f stands in when 2g overflows.
        let doubled = it.cost.join(it.cost).unwrap_or(it.total);
        Some((larger(it.total.value, doubled.value), it.tie))
    }

    #[inline(always)]
    fn recorded(
        &mut self,
        id: u32,
        state: &P::State,
        it: Assessment<P::Cost>,
    ) -> Result<(), StopReason> {
        if self.other.links.is_empty() {
            return Ok(());
        }
        let Ok(twin) = self.other.ids.find(self.space.key(state)?, state) else { return Ok(()) };
        match it.cost.join(self.other.sum(twin)) {
            Some(cost) if self.meeting.best.is_none_or(|(best, _)| cost < best) => {
                self.meeting.best = Some((cost, if SIDE == 0 { [id, twin] } else { [twin, id] }));
            }
            Some(_) => {}
            None => self.meeting.overflowed = true,
        }
        Ok(())
    }
}

pub(crate) fn search<P: Reversible>(
    run: &mut Run<'_, P>,
    sides: &mut [FrontierOf<P>; 2],
    to_goal: impl FnMut(&P::State) -> Estimate<P::Cost>,
    from_start: impl FnMut(&P::State) -> Estimate<P::Cost>,
) -> Finding<P::State> {
    let mut meeting = Meeting { best: None, overflowed: false };
    let verdict = meet(run, sides, to_goal, from_start, &mut meeting);
    let [forward, backward] = sides;
    let best = meeting.best.map(|(_, [ahead, behind])| {
        run.space.path(forward.nodes.ancestry(ahead), backward.nodes.ancestry(behind).skip(1))
    });
    match verdict {
        Ok(()) => best.transpose(),
        Err(reason) => {
            let closest = || forward.closest.id().map(|id| forward.nodes.trail(run.space, id));
            run.closest = best.or_else(closest).and_then(Result::ok);
            Err(reason)
        }
    }
}

/// `Ok` once the best meeting is proved cheapest, or it is proved that there is none.
fn meet<P: Reversible>(
    run: &mut Run<'_, P>,
    [forward, backward]: &mut [FrontierOf<P>; 2],
    to_goal: impl FnMut(&P::State) -> Estimate<P::Cost>,
    from_start: impl FnMut(&P::State) -> Estimate<P::Cost>,
    meeting: &mut Meeting<P::Cost>,
) -> Result<(), StopReason> {
    let space = run.space;
    let mut ahead_judge = Judge::new(to_goal, &run.monitor);
    let mut behind_judge = Judge::new(from_start, &run.monitor);
    let starts = run.take_starts();
    let order = &mut Halfway::<P, 0> { space, other: &Nodes::default(), meeting };
    forward.plant(run, starts, &mut ahead_judge, order)?;
    let order = &mut Halfway::<P, 1> { space, other: &forward.nodes, meeting };
    backward.plant(run, space.problem.goals(), &mut behind_judge, order)?;

    let mut heads = (forward.pop(), backward.pop());
    let mut forward_lead: i64 = 0;
    while let (Some(ahead), Some(behind)) = heads {
        // The side that has done less gets ties, and one turn in 64 whatever its priority, so
        // that a side with an end reaches it.
        let starved =
            forward_lead.unsigned_abs() > run.monitor.expanded - run.monitor.expanded / 32 + 64;
        let forward_is_less = ahead.priority < behind.priority;
        let bound = if forward_is_less { ahead.priority } else { behind.priority };
        let best =
            meeting.best.map(|(cost, _)| cost).filter(|&cost| !run.monitor.is_too_dear(cost));
        if let Some(cost) = best.filter(|&cost| cost.meets(bound)) {
            run.monitor.prove(cost.value);
            return Ok(());
        }
        if run.monitor.max_cost().is_some_and(|max| max.is_clearly_below(bound)) {
            return Err(StopReason::CostLimit);
        }
        run.monitor.prove(bound);
        let is_even = starved || ahead.priority == behind.priority;
        if if is_even { forward_lead <= 0 } else { forward_is_less } {
            let order = &mut Halfway::<P, 0> { space, other: &backward.nodes, meeting };
            forward.expand::<P, Forward>(run, ahead.id, &mut ahead_judge, order)?;
            (heads.0, forward_lead) = (forward.pop(), forward_lead + 1);
        } else {
            let order = &mut Halfway::<P, 1> { space, other: &forward.nodes, meeting };
            backward.expand::<P, Backward>(run, behind.id, &mut behind_judge, order)?;
            (heads.1, forward_lead) = (backward.pop(), forward_lead - 1);
        }
    }

    // One side has seen all that it can reach, the other's roots included, but for what it dropped.
    let verdict = if heads.0.is_none() { ahead_judge.verdict() } else { behind_judge.verdict() };
    match meeting.best {
        Some((cost, _)) if run.monitor.is_too_dear(cost) => Err(StopReason::CostLimit),
        Some((cost, _)) => {
            run.monitor.prove(cost.value);
            Ok(())
        }
        None if meeting.overflowed => Err(StopReason::CostOverflow),
        None => verdict,
    }
}
