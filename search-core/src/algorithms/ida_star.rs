//! Iterative-deepening A* (Korf, 1985), on an explicit stack.

use super::judge::{Assessment, Judge};
use super::run::{Finding, Run};
use crate::contract::cost::{Cost, is_valid, lower};
use crate::contract::direction::moves_from;
use crate::contract::estimate::Estimate;
use crate::contract::problem::SearchProblem;
use crate::contract::stop_reason::StopReason;
use crate::contract::sum::{Rounding, Sum, rounds, with_drift};
use crate::control::budget::Budget;
use crate::storage::trail::Trail;

/// A state that is within the threshold and waits its turn.
struct Branch<S, C> {
    state: S,
    cost: C,
    remaining: C,
    depth: usize,
}

/// The stack of branches.
struct Branches<S, C> {
    branches: Vec<Branch<S, C>>,
    /// The rest of each branch's cost. Empty unless costs are floats.
    roundings: Vec<Rounding>,
}

impl<S, C: Cost> Branches<S, C> {
    #[inline(always)]
    fn push(
        &mut self,
        state: S,
        it: Assessment<C>,
        depth: usize,
        budget: &Budget,
    ) -> Result<(), StopReason> {
        if rounds::<C>() {
            budget.push(&mut self.roundings, it.cost.rounding)?;
        }
        let branch = Branch { state, cost: it.cost.value, remaining: it.remaining, depth };
        budget.push(&mut self.branches, branch)
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(Branch<S, C>, Rounding)> {
        let rounding = if rounds::<C>() { self.roundings.pop()? } else { Rounding::default() };
        Some((self.branches.pop()?, rounding))
    }
}

struct Deepening<P: SearchProblem, H> {
    judge: Judge<H, P::Cost>,
    trail: Trail<P::State>,
    waiting: Branches<P::State, P::Cost>,
    /// The least f above the threshold: the next threshold.
    least_beyond: Option<P::Cost>,
    closest: ClosestTrail<P::State, P::Cost>,
}

/// A copy of the trail at the smallest estimate so far.
struct ClosestTrail<S, C> {
    states: Vec<S>,
    remaining: Option<C>,
    /// How many of `states` are still on the trail. Copying only the rest keeps deep paths linear.
    shared: usize,
}

pub(crate) fn search<P: SearchProblem>(
    run: &mut Run<'_, P>,
    heuristic: impl FnMut(&P::State) -> Estimate<P::Cost>,
) -> Finding<P::State> {
    let mut deepening = Deepening {
        judge: Judge::new(heuristic, &run.monitor),
        trail: Trail::new(run.space.budget)?,
        waiting: Branches { branches: Vec::new(), roundings: Vec::new() },
        least_beyond: None,
        closest: ClosestTrail { states: Vec::new(), remaining: None, shared: 0 },
    };
    let finding = deepening.search(run);
    run.closest = Some(deepening.closest.states).filter(|states| !states.is_empty());
    finding
}

impl<P: SearchProblem, H: FnMut(&P::State) -> Estimate<P::Cost>> Deepening<P, H> {
    fn search(&mut self, run: &mut Run<'_, P>) -> Finding<P::State> {
        let space = run.space;
        let starts: Vec<P::State> = run.take_starts().collect();
        let mut threshold = P::Cost::zero();
        loop {
            run.monitor.prove(threshold);
            for state in starts.iter().rev().cloned() {
                let Some(it) = self.judge.assess(&state, Sum::zero())? else { continue };
                if it.total.exceeds(threshold) {
                    lower(&mut self.least_beyond, it.total.value);
                } else {
                    space.hold(&state)?;
                    self.waiting.push(state, it, 0, space.budget)?;
                }
            }
            if self.descend(run, threshold)? {
                return Ok(Some(self.trail.states_from(0).cloned().collect()));
            }
            // No trail repeats a state, so in a finite space the thresholds run out.
            let Some(next) = self.least_beyond.take() else {
                run.monitor.prove(self.judge.least_dropped().unwrap_or(threshold));
                return self.judge.verdict().map(|()| None);
            };
            threshold = next;
        }
    }

    /// Tries every path within `threshold`. Returns true with the trail ending at a goal.
    #[inline(never)]
    fn descend(&mut self, run: &mut Run<'_, P>, threshold: P::Cost) -> Result<bool, StopReason> {
        let space = run.space;
        // The cost and depth of a goal that only the benefit of the doubt let into this pass.
        let mut near_goal: Option<(Sum<P::Cost>, usize)> = None;
        while let Some((Branch { state, cost, remaining, depth }, rounding)) = self.waiting.pop() {
            let cost = Sum { value: cost, rounding };
            // The ways that tie with that goal may be countless, so try only the cheaper ones.
            if rounds::<P::Cost>()
                && let Some((goal, moves)) = near_goal
                && cost.plus(with_drift(remaining, moves)).is_some_and(|it| goal.meets(it.value))
            {
                space.let_go(&state);
                continue;
            }
            self.trail.states_from(depth).for_each(|left| space.let_go(left));
            self.trail.truncate(depth);
            self.closest.shared = self.closest.shared.min(depth);
            if let Some(repeated) = self.trail.push(state, space.budget)? {
                space.let_go(&repeated);
                continue;
            }
            run.monitor.stored =
                run.monitor.stored.max((depth + 1 + self.waiting.branches.len()) as u64);
            if space.problem.is_goal(self.trail.get(depth)) {
                if !rounds::<P::Cost>() {
                    return Ok(true);
                } else if cost.meets(threshold) {
                    run.monitor.prove(cost.value);
                    return Ok(true);
                }
                near_goal = Some((cost, depth));
                lower(&mut self.least_beyond, cost.value);
                continue;
            }
            if self.closest.remaining.is_none_or(|least| remaining < least) {
                self.note_closest(run, remaining)?;
            }
            self.expand(run, depth, cost, threshold)?;
        }
        Ok(false)
    }

    #[inline(always)]
    fn expand(
        &mut self,
        run: &mut Run<'_, P>,
        depth: usize,
        cost: Sum<P::Cost>,
        threshold: P::Cost,
    ) -> Result<(), StopReason> {
        run.monitor.permit(1)?;
        let space = run.space;
        let came_from = self.trail.get(depth.saturating_sub(1));
        let (mut generated, mut fault) = (0, None);
        moves_from(
            space.problem,
            self.trail.get(depth),
            #[inline(always)]
            |_, state, step| {
                generated += 1;
                if !is_valid(step) {
                    return fault = Some(StopReason::InvalidCost);
                }
                if state == *came_from {
                    return;
                }
                let Some(cost) = cost.plus(step) else { return self.judge.note_overflow() };
                let kept = self.judge.assess(&state, cost).and_then(|assessment| {
                    let Some(it) = assessment else {
                        return Ok(());
                    };
                    if it.total.exceeds(threshold) {
                        lower(&mut self.least_beyond, it.total.value);
                        return Ok(());
                    }
                    space.hold(&state)?;
                    self.waiting.push(state, it, depth + 1, space.budget)
                });
                if let Err(reason) = kept {
                    fault = Some(reason);
                }
            },
        );
        run.monitor.expanded += 1;
        run.monitor.generated += generated;
        space.after_expansion(fault)
    }

    #[cold]
    fn note_closest(&mut self, run: &Run<'_, P>, remaining: P::Cost) -> Result<(), StopReason> {
        let closest = &mut self.closest;
        closest.states.drain(closest.shared..).for_each(|state| run.space.let_go(&state));
        for state in self.trail.states_from(closest.shared).cloned() {
            run.space.hold(&state)?;
            run.space.budget.push(&mut closest.states, state)?;
        }
        (closest.remaining, closest.shared) = (Some(remaining), self.trail.len());
        Ok(())
    }
}
