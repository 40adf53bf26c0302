//! Works out f = g + h, drops the paths that pass the cost limit, and remembers that it did.

use crate::prelude::*;

/// The costs of a path, in the usual letters.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Evaluation<C> {
    /// The cost from a start.
    pub g: Sum<C>,
    /// The estimate of the cost to a goal. It is never negative.
    pub h: C,
    /// g + h.
    pub f: Sum<C>,
    /// Among equal priorities, the path with the smaller tie key should go first.
    pub tie: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Evaluator<C> {
    pub max_cost: Option<C>,
    /// Why a state was dropped, if one was. Running out of states is then no proof.
    pub dropped: Option<StopReason>,
    /// The least f among the dropped states whose f fits the type.
    pub least_dropped: Option<C>,
    /// Whether the cost of some path overflowed, even to a state that has another path.
    pub has_overflowed: bool,
    /// The least g + h among the states with a negative estimate, before that was raised to zero.
    pub least_with_negative_h: Option<C>,
    /// The node whose expansion has failed, and has not been made again.
    pub interrupted: Option<u32>,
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
            least_with_negative_h: None,
            interrupted: None,
            noise: 0.0,
        }
    }

    /// `None` for a state that is a dead end, or is dropped.
    #[inline(always)]
    pub fn evaluate(&mut self, g: Sum<C>, estimate: Estimate<C>) -> Result<Option<Evaluation<C>>> {
        let Estimate { remaining: Some(mut h), tie } = estimate else {
            return Ok(None);
        };
        if const { C::PARTS.is_some() } {
            h = Precise::safe_estimate(h);
        }
        if !is_valid(h) {
            if is_nan(h) {
                return Err(StopReason::InvalidCost);
            }
            lower(&mut self.least_with_negative_h, signed_f(g, h));
            h = C::zero();
        }
        let Some(f) = g.plus(h) else {
            return self.note_overflow(false).map(|()| None);
        };
        if self.exceeds_max_cost(f) {
            self.note_drop(StopReason::CostLimit, f.value);
            return Ok(None);
        }
        if const { is_float::<C>() } {
            self.noise = self.noise.max(f.rounding.error_bound - g.rounding.error_bound);
        }
        let tie = tie
            .or_else(|| f.tie_key(self.noise))
            .unwrap_or_else(|| h.bucket().unwrap_or(0).try_into().unwrap_or(u32::MAX));
        Ok(Some(Evaluation { g, h, f, tie }))
    }

    #[inline(always)]
    pub fn exceeds_max_cost(&self, cost: Sum<C>) -> bool {
        self.max_cost.is_some_and(|max| cost.exceeds(max))
    }

    /// Notes a path whose cost does not fit the type. No state is lost if its end is known.
    pub fn note_overflow(&mut self, is_end_known: bool) -> Result<()> {
        self.has_overflowed = true;
        if !is_end_known {
            self.dropped.get_or_insert(StopReason::CostOverflow);
        }
        check_overflow::<C>()
    }

    pub fn note_drop(&mut self, reason: StopReason, f: C) {
        if self.dropped != Some(StopReason::BeamExhausted) {
            self.dropped = Some(reason);
        }
        lower(&mut self.least_dropped, f);
    }

    /// Adds what the evaluator of another thread has noted.
    #[cfg(feature = "parallel")]
    pub fn merge(&mut self, other: &Self) {
        other.least_with_negative_h.inspect(|&f| lower(&mut self.least_with_negative_h, f));
        match (other.dropped, other.least_dropped) {
            (Some(reason), Some(f)) => self.note_drop(reason, f),
            _ => self.dropped = self.dropped.or(other.dropped),
        }
    }
}

/// g + h for an h that may be negative, or something lower if that does not fit the type.
pub(crate) fn signed_f<C: Cost>(g: Sum<C>, h: C) -> C {
    g.plus(h).map_or(h, |f| f.value)
}

/// For a path whose cost has overflowed. Fails if it may be the cheapest all the same.
pub(crate) fn check_overflow<C: Cost>() -> Result<()> {
    C::OVERFLOW_IS_DEAREST.then_some(()).ok_or(StopReason::CostOverflow)
}
