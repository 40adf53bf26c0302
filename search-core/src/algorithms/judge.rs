//! Applies the heuristic and the cost limit to a state, and remembers what was dropped.

use crate::contract::cost::{Cost, is_valid, lower};
use crate::contract::estimate::Estimate;
use crate::contract::stop_reason::StopReason;
use crate::contract::sum::{Sum, rounds};
use crate::control::monitor::Monitor;

#[derive(Clone, Copy)]
pub(crate) struct Assessment<C> {
    /// g: from the start.
    pub cost: Sum<C>,
    /// h: to a goal.
    pub remaining: C,
    /// f = g + h.
    pub total: Sum<C>,
    pub tie: u32,
}

pub(crate) struct Judge<H, C> {
    heuristic: H,
    max_cost: Option<C>,
    dropped: Option<StopReason>,
    /// The least f among the dropped states whose f fits the type.
    least_dropped: Option<C>,
    /// Whether the cost of some way overflowed, even to a state that has another.
    pub has_overflowed: bool,
    /// The most by which an estimate so far may have been rounded.
    noise: f64,
}

impl<H, C: Cost> Judge<H, C> {
    pub fn new(heuristic: H, monitor: &Monitor<'_, C>) -> Self {
        Self {
            heuristic,
            max_cost: monitor.max_cost(),
            dropped: None,
            least_dropped: None,
            has_overflowed: false,
            noise: 0.0,
        }
    }

    /// `None` for a state that is a dead end, or is dropped.
    #[inline(always)]
    pub fn assess<S>(
        &mut self,
        state: &S,
        cost: Sum<C>,
    ) -> Result<Option<Assessment<C>>, StopReason>
    where
        H: FnMut(&S) -> Estimate<C>,
    {
        let Estimate { remaining: Some(mut remaining), tie } = (self.heuristic)(state) else {
            return Ok(None);
        };
        if !is_valid(remaining) {
            remaining = (remaining < C::zero()).then(C::zero).ok_or(StopReason::InvalidCost)?;
        }
        let Some(total) = cost.plus(remaining) else {
            self.note_overflow();
            return Ok(None);
        };
        if self.max_cost.is_some_and(|max| total.exceeds(max)) {
            self.note_drop(StopReason::CostLimit, total.value);
            return Ok(None);
        }
        if rounds::<C>() {
            self.noise = self.noise.max(total.rounding.doubt - cost.rounding.doubt);
        }
        let tie = tie
            .or_else(|| total.tie_key(self.noise))
            .unwrap_or_else(|| remaining.bucket().unwrap_or(0).try_into().unwrap_or(u32::MAX));
        Ok(Some(Assessment { cost, remaining, total, tie }))
    }

    pub fn note_overflow(&mut self) {
        self.dropped.get_or_insert(StopReason::CostOverflow);
    }

    pub fn note_drop(&mut self, reason: StopReason, total: C) {
        if self.dropped != Some(StopReason::BeamExhausted) {
            self.dropped = Some(reason);
        }
        lower(&mut self.least_dropped, total);
    }

    pub fn least_dropped(&self) -> Option<C> {
        self.least_dropped
    }

    /// Whether every way was followed, but for those to dead ends.
    pub fn has_kept_all(&self) -> bool {
        self.dropped.is_none() && !self.has_overflowed
    }

    /// With nothing left to try: `Ok` if that proves there is no path.
    pub fn verdict(&self) -> Result<(), StopReason> {
        self.dropped.map_or(Ok(()), Err)
    }
}

/// The heuristic of the searches that take none.
#[inline(always)]
pub(crate) fn blind<S, C: Cost>(_: &S) -> Estimate<C> {
    Estimate::new(C::zero())
}

/// The node with the smallest estimate so far.
pub(crate) struct Closest<C>(Option<(C, u32)>);

impl<C: Cost> Closest<C> {
    pub fn new() -> Self {
        Self(None)
    }

    #[inline(always)]
    pub fn offer(&mut self, id: u32, remaining: C) {
        if self.0.is_none_or(|(least, _)| remaining < least) {
            self.0 = Some((remaining, id));
        }
    }

    pub fn id(&self) -> Option<u32> {
        self.0.map(|(_, id)| id)
    }
}
