//! [`Cost`] for durations, and for pairs and triples of costs.

use std::cmp::Ordering;
use std::time::Duration;

use super::cost::{Cost, Parts, Precise, ScalableCost, holds_float};

/// ```
/// use search_core::{Search, from_fn};
/// use std::time::Duration;
///
/// let ride = from_fn(0, |&stop| [(stop + 1, Duration::from_secs(90))], |&stop| stop == 2);
/// assert_eq!(Search::new(&ride).dijkstra().path().unwrap().cost(), Duration::from_secs(180));
/// ```
impl Cost for Duration {
    #[inline]
    fn zero() -> Self {
        Self::ZERO
    }
    #[inline]
    fn checked_add(self, other: Self) -> Option<Self> {
        Self::checked_add(self, other)
    }
    #[inline]
    fn bucket(self) -> Option<usize> {
        self.as_nanos().try_into().ok()
    }
}

impl ScalableCost for Duration {
    #[inline]
    fn scaled(self, factor: f64) -> Self {
        from_nanos(self.as_nanos().scaled(factor))
    }
    fn unscaled(self, factor: f64) -> Option<Self> {
        self.as_nanos().unscaled(factor).map(from_nanos)
    }
}

/// Capped at the longest duration.
#[inline]
fn from_nanos(nanos: u128) -> Duration {
    const SECOND: u128 = Duration::from_secs(1).as_nanos();
    let seconds = u64::try_from(nanos / SECOND);
    seconds.map_or(Duration::MAX, |seconds| Duration::new(seconds, (nanos % SECOND) as u32))
}

/// One part of a [`Precise`] tuple.
macro_rules! part {
    ($whole:ident, $index:tt) => {
        Precise { value: $whole.value.$index, residual: $whole.residual.$index }
    };
}

/// A [`Precise`] tuple from a tuple of its parts.
macro_rules! whole {
    ($parts:expr, $($index:tt)*) => {{
        let parts = $parts;
        Precise { value: ($(parts.$index.value,)*), residual: ($(parts.$index.residual,)*) }
    }};
}

macro_rules! tuple_cost {
    ($(#[$docs:meta])* $($part:ident $index:tt)*) => {
        $(#[$docs])*
        impl<$($part: Cost),*> Cost for ($($part,)*) {
            const OVERFLOW_IS_DEAREST: bool = false;
            const PARTS: Option<Parts<Self>> = match $(holds_float::<$part>())||* {
                false => None,
                true => Some(Parts {
                    of: |cost| whole!(($(Precise::of(cost.$index),)*), $($index)*),
                    add: |a, b| {
                        Some(whole!(($(part!(a, $index).add(part!(b, $index))?,)*), $($index)*))
                    },
                    compare: |a, b| {
                        Ordering::Equal$(.then_with(|| part!(a, $index).compare(part!(b, $index))))*
                    },
                    safe_estimate: |cost| ($(Precise::safe_estimate(cost.$index),)*),
                }),
            };

            #[inline]
            fn zero() -> Self {
                ($($part::zero(),)*)
            }
            #[inline]
            fn checked_add(self, other: Self) -> Option<Self> {
                Some(($(self.$index.checked_add(other.$index)?,)*))
            }
            /// The first part that differs by more than rounding decides.
            #[inline]
            fn is_clearly_below(self, other: Self) -> bool {
                $(if self.$index.is_clearly_below(other.$index) {
                    return self < other;
                } else if other.$index.is_clearly_below(self.$index) {
                    return false;
                })*
                false
            }
        }

        impl<$($part: ScalableCost),*> ScalableCost for ($($part,)*) {
            #[inline]
            fn scaled(self, factor: f64) -> Self {
                ($(self.$index.scaled(factor),)*)
            }
        }
    };
}

tuple_cost! {
    /// Added part by part and compared in order: the second part decides only between equal firsts.
    ///
    /// Floats are added up with their rounding errors, however long the path is. One that is a decimal
    /// of up to 10 digits (5 for `f32`) counts as that decimal. So 0.1 + 0.2 ties with 0.3, and the next
    /// part decides. Other `f64` totals tie if they round to the same `f64`, and other `f32` totals only if
    /// they are truly equal. A search for a cheapest path stops with
    /// [`CostOverflow`](crate::StopReason::CostOverflow) as soon as a part overflows.
    ///
    /// ```
    /// use search_core::{Search, from_fn};
    ///
    /// // Fewest changes of train first, then fewest minutes.
    /// let trip = from_fn(0, |&stop| [(stop + 1, (0, 9)), (stop + 2, (1, 5))], |&stop| stop >= 2);
    /// assert_eq!(Search::new(&trip).dijkstra().path().unwrap().cost(), (0, 18));
    /// ```
    A 0 B 1
}

tuple_cost! {
    /// As for a pair.
    ///
    /// ```
    /// use search_core::{Search, from_fn};
    ///
    /// let trip = from_fn(0, |&at| [(at + 1, (1, 2, 0.5)), (at + 1, (1, 2, 0.25))], |&at| at == 2);
    /// assert_eq!(Search::new(&trip).dijkstra().path().unwrap().cost(), (2, 4, 0.5));
    /// ```
    A 0 B 1 C 2
}
