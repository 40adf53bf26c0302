//! Works out f = g + h, drops the states that pass the cost limit, and remembers that it did.

use super::Step;
use super::context::Context;
use crate::problem::cost::{Cost, Precise, is_nan, is_valid, lower};
use crate::problem::estimate::Estimate;
use crate::problem::sum::{Sum, rounds};
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;

#[derive(Clone, Copy)]
pub(crate) struct Evaluation<C> {
    /// The cost from a start.
    pub g: Sum<C>,
    /// The estimate of the cost to a goal.
    pub h: C,
    pub f: Sum<C>,
    /// Among equal priorities, the smaller goes first.
    pub tie: u32,
}

pub(crate) struct Evaluator<C> {
    max_cost: Option<C>,
    dropped: Option<StopReason>,
    /// The least f among the dropped states whose f fits the type.
    least_dropped: Option<C>,
    /// Whether the cost of some path overflowed, even to a state that has another.
    has_overflowed: bool,
    /// The least f among the states with a negative estimate, had that not been taken as zero.
    least_unclamped: Option<C>,
    /// The most by which an estimate so far may have been rounded.
    noise: f64,
}

impl<C: Cost> Evaluator<C> {
    pub fn new(max_cost: Option<C>) -> Self {
        Self {
            max_cost,
            dropped: None,
            least_dropped: None,
            has_overflowed: false,
            least_unclamped: None,
            noise: 0.0,
        }
    }

    /// `None` for a state that is a dead end, or is dropped.
    #[inline(always)]
    pub fn evaluate(
        &mut self,
        g: Sum<C>,
        estimate: Estimate<C>,
    ) -> Result<Option<Evaluation<C>>, StopReason> {
        self.evaluate_within(self.max_cost, g, estimate)
    }

    /// For an inner loop that knows that there is no cost limit.
    #[inline(always)]
    pub fn evaluate_unlimited(
        &mut self,
        g: Sum<C>,
        estimate: Estimate<C>,
    ) -> Result<Option<Evaluation<C>>, StopReason> {
        self.evaluate_within(None, g, estimate)
    }

    #[inline(always)]
    fn evaluate_within(
        &mut self,
        max_cost: Option<C>,
        g: Sum<C>,
        estimate: Estimate<C>,
    ) -> Result<Option<Evaluation<C>>, StopReason> {
        let Estimate { remaining: Some(mut h), tie } = estimate else {
            return Ok(None);
        };
        if C::PARTS.is_some() {
            h = Precise::safe_estimate(h);
        }
        if !is_valid(h) {
            if is_nan(h) {
                return Err(StopReason::InvalidCost);
            }
            lower(&mut self.least_unclamped, unclamped_f(g, h));
            h = C::zero();
        }
        let Some(f) = g.plus(h) else {
            return self.note_overflow(false).map(|()| None);
        };
        if max_cost.is_some_and(|max| f.exceeds(max)) {
            self.note_drop(StopReason::CostLimit, f.value);
            return Ok(None);
        }
        if rounds::<C>() {
            self.noise = self.noise.max(f.rounding.error_bound - g.rounding.error_bound);
        }
        let tie = tie
            .or_else(|| f.tie_key(self.noise))
            .unwrap_or_else(|| h.bucket().unwrap_or(0).try_into().unwrap_or(u32::MAX));
        Ok(Some(Evaluation { g, h, f, tie }))
    }

    /// A path whose cost overflows loses no state if its end is known.
    pub fn note_overflow(&mut self, is_end_known: bool) -> Result<(), StopReason> {
        self.has_overflowed = true;
        if !is_end_known {
            self.dropped.get_or_insert(StopReason::CostOverflow);
        }
        pass_overflow::<C>()
    }

    pub fn note_drop(&mut self, reason: StopReason, f: C) {
        if self.dropped != Some(StopReason::BeamExhausted) {
            self.dropped = Some(reason);
        }
        lower(&mut self.least_dropped, f);
    }

    #[cfg(feature = "parallel")]
    pub fn add_drops_of(&mut self, other: &Self) {
        other.least_unclamped.into_iter().for_each(|f| lower(&mut self.least_unclamped, f));
        match (other.dropped, other.least_dropped) {
            (Some(reason), Some(f)) => self.note_drop(reason, f),
            _ => self.dropped = self.dropped.or(other.dropped),
        }
    }

    /// `None` unless `heuristic` has given a negative estimate.
    pub fn negative_estimates<'h, S>(
        &self,
        heuristic: impl Heuristic<S, C> + 'h,
    ) -> Option<NegativeEstimates<'h, S, C>> {
        Some(NegativeEstimates { least_f: self.least_unclamped?, heuristic: Box::new(heuristic) })
    }

    pub fn least_unclamped(&self) -> Option<C> {
        self.least_unclamped
    }

    pub fn least_dropped(&self) -> Option<C> {
        self.least_dropped
    }

    /// Whether every state was kept, but for dead ends.
    pub fn has_dropped_none(&self) -> bool {
        self.dropped.is_none()
    }

    /// Whether every path was followed, but for those to dead ends.
    pub fn has_kept_all(&self) -> bool {
        self.dropped.is_none() && !self.has_overflowed
    }

    /// How a search ends when it runs out of states. That is a proof only if none was dropped.
    pub fn exhausted<Goal>(&self) -> Result<Step<Goal>, StopReason> {
        self.dropped.map_or(Ok(Step::Exhausted), Err)
    }

    /// The same for an exact search, which has then shown that every path passes a dropped state.
    #[cold]
    pub fn end<P: SearchProblem<Cost = C>, Goal>(
        &self,
        context: &mut Context<'_, P>,
    ) -> Result<Step<Goal>, StopReason> {
        self.least_dropped.into_iter().for_each(|f| context.prove(f));
        self.exhausted()
    }
}

/// A heuristic that has gone below zero. Searches take such an estimate as zero, which is right unless
/// it foresees a move of negative cost.
pub(crate) struct NegativeEstimates<'h, S, C> {
    /// No path costs less than both this and the search's own bound, even with such moves.
    pub least_f: C,
    pub heuristic: Box<dyn Heuristic<S, C> + 'h>,
}

/// g + h, or something lower if that does not fit the type.
pub(crate) fn unclamped_f<C: Cost>(g: Sum<C>, h: C) -> C {
    g.plus(h).map_or(h, |f| f.value)
}

/// Fails if a path whose cost has overflowed may yet be the cheapest.
#[inline]
pub(crate) fn pass_overflow<C: Cost>() -> Result<(), StopReason> {
    C::OVERFLOW_IS_DEAREST.then_some(()).ok_or(StopReason::CostOverflow)
}

/// The heuristic of the searches that take none.
#[inline]
pub(crate) fn blind<S, C: Cost>(_: &S) -> Estimate<C> {
    Estimate::new(C::zero())
}

/// A function from states to estimates.
pub(crate) trait Heuristic<S, C>: FnMut(&S) -> Estimate<C> {}
impl<S, C, H: FnMut(&S) -> Estimate<C>> Heuristic<S, C> for H {}

/// How near a path comes to a goal: its estimate, and among equal estimates its cost.
pub(crate) type Nearness<C> = (C, C);

/// The node with the least [`Nearness`] so far.
pub(crate) struct Closest<C>(Option<(Nearness<C>, u32)>);

impl<C: Cost> Closest<C> {
    pub fn new() -> Self {
        Self(None)
    }

    #[inline]
    pub fn update(&mut self, id: u32, nearness: Nearness<C>) {
        if self.0.is_none_or(|(least, _)| nearness < least) {
            self.0 = Some((nearness, id));
        }
    }

    pub fn id(&self) -> Option<u32> {
        self.0.map(|(_, id)| id)
    }
}
