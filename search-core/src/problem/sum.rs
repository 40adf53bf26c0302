//! The cost of a path, added up so that float rounding neither accumulates nor looks like an improvement.
//!
//! Floats are added by compensated summation, so a total does not depend on the order or the number of
//! its terms. Those in tuples are added as [`Precise`] numbers. For other costs a [`Sum`] is its
//! value, and the rest is optimised away.

use std::cmp::Ordering;

use super::cost::{Cost, Ordered, Precise, Precision, Primitive, as_float, is_float};
use super::parts::two_sum;

/// The cost of a path. With float costs it also carries the rounding error of its additions.
#[derive(Clone, Copy, Debug)]
pub struct Sum<C> {
    /// The cost nearest to the true total.
    pub value: C,
    pub(crate) rounding: Rounding,
    /// For a tuple that holds floats: the true total minus the value, part by part.
    pub(crate) residuals: C,
}

/// What a float total needs besides its value.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rounding {
    /// The true total minus the value.
    residual: f64,
    /// How far the terms may be from the numbers that they stand for, as 0.1 is from a tenth.
    pub error_bound: f64,
}

/// Whether a path whose plainly added cost is `rough` may be cheaper than `known`. This quick test lets
/// callers skip the exact sum for most paths.
pub(crate) fn may_be_below<C: Cost>(rough: C, known: C) -> bool {
    C::PARTS.is_some()
        || if const { is_float::<C>() } { !known.is_clearly_below(rough) } else { rough < known }
}

/// `estimate` plus the largest rounding error that it could have, if it is a plain sum of `terms` floats.
pub(crate) fn with_drift<C: Cost>(estimate: C, terms: usize) -> C {
    let Some((Primitive { to_f64, from_f64, .. }, precision)) = as_float() else { return estimate };
    let estimate = to_f64(estimate);
    let drift = estimate * precision.epsilon * terms as f64;
    from_f64(estimate + drift.min(precision.error_bound(estimate)))
}

/// A float `cost` less all that rounding may have added to it. Any other cost stays as it is.
pub(crate) fn just_below<C: Cost>(cost: C) -> C {
    as_float()
        .map_or(cost, |(it, precision)| (it.from_f64)((it.to_f64)(cost) * (1.0 - precision.margin)))
}

impl<C: Cost> Sum<C> {
    /// The cost of the empty path.
    pub fn zero() -> Self {
        Self::exact(C::zero())
    }

    pub(crate) fn exact(value: C) -> Self {
        Self { value, rounding: Rounding::default(), residuals: C::zero() }
    }

    fn of_parts(Precise { value, residual }: Precise<C>) -> Self {
        Self { residuals: residual, ..Self::exact(value) }
    }

    fn parts(self) -> Precise<C> {
        Precise { value: self.value, residual: self.residuals }
    }

    /// Adds the cost of a move, or an estimate. `None` if the total does not fit the type.
    pub fn plus(self, cost: C) -> Option<Self> {
        if const { C::PARTS.is_some() } {
            return self.join(Self::of_parts(Precise::of(cost)));
        } else if const { !is_float::<C>() } {
            return self.value.checked_add(cost).map(Self::exact);
        }
        let error_bound =
            as_float().map_or(0.0, |(it, precision)| precision.error_bound((it.to_f64)(cost)));
        self.join(Self { rounding: Rounding { residual: 0.0, error_bound }, ..Self::exact(cost) })
    }

    /// Adds the cost of another path. `None` if the total does not fit the type.
    pub fn join(self, other: Self) -> Option<Self> {
        if const { C::PARTS.is_some() } {
            return self.parts().add(other.parts()).map(Self::of_parts);
        }
        let Some((primitive, _)) = as_float() else {
            return self.value.checked_add(other.value).map(Self::exact);
        };
        let residuals = self.rounding.residual + other.rounding.residual;
        let (value, residual) = two_sum([self.value, other.value], residuals, primitive)?;
        let error_bound = self.rounding.error_bound + other.rounding.error_bound;
        Some(Self { rounding: Rounding { residual, error_bound }, ..Self::exact(value) })
    }

    /// Whether two totals tie, for costs that are not plain floats.
    pub(crate) fn ties(self, other: Self) -> bool {
        match C::PARTS {
            Some(_) => self == other,
            None => !is_below(self.value, other.value) && !is_below(other.value, self.value),
        }
    }

    /// This total minus `other`, including their residuals. `None` unless costs are floats.
    pub(crate) fn gap_to(self, other: Self) -> Option<f64> {
        let (Primitive { to_f64, .. }, _) = as_float()?;
        let residuals = self.rounding.residual - other.rounding.residual;
        Some((to_f64(self.value) - to_f64(other.value)) + residuals)
    }

    /// Whether this is above `limit` by more than rounding could explain.
    pub fn exceeds(self, limit: C) -> bool {
        match as_float() {
            Some((primitive, _)) => limit < self.less(self.rounding.error_bound, primitive),
            None => is_below(limit, self.value),
        }
    }

    /// Whether the lower bound `bound` proves a path of this cost cheapest. Since that is a proof, it
    /// allows for less rounding than [`exceeds`](Self::exceeds): only the last digits of the terms.
    /// Use it to accept a goal.
    pub fn meets(self, bound: C) -> bool {
        let Some((primitive, Precision { epsilon, margin, .. })) = as_float() else {
            return !is_below(bound, self.value);
        };
        bound >= self.less(self.rounding.error_bound * (4.0 * epsilon / margin), primitive)
    }

    /// The true total minus `amount`, rounded to a cost.
    fn less(self, amount: f64, Primitive { to_f64, from_f64, .. }: Primitive<C>) -> C {
        from_f64(to_f64(self.value) + (self.rounding.residual - amount))
    }

    /// A tie-breaking key that orders float totals of equal value by their residuals. All residuals within
    /// `noise` get the same key, so that A* still goes depth-first across a plateau.
    pub(crate) fn tie_key(self, noise: f64) -> Option<u32> {
        const MIDDLE: u32 = 1 << 31;
        let (Primitive { to_f64, .. }, _) = as_float()?;
        let Rounding { residual, error_bound } = self.rounding;
        if residual.abs() <= error_bound.min(noise) {
            return Some(MIDDLE);
        }
        // The bits of positive floats sort in the same order as the floats.
        let size = ((residual.abs() / to_f64(self.value)) as f32).to_bits();
        Some(if residual < 0.0 { MIDDLE - size } else { MIDDLE + size })
    }
}

/// Compares totals that are not plain floats. Only a user-defined cost type may need a margin.
fn is_below<C: Cost>(a: C, b: C) -> bool {
    if const { C::PARTS.is_some() } { a < b } else { a.is_clearly_below(b) }
}

/// The exact order of the totals.
impl<C: Cost> Ord for Sum<C> {
    fn cmp(&self, other: &Self) -> Ordering {
        if const { C::PARTS.is_some() } {
            return self.parts().compare(other.parts());
        }
        let by_value = Ordered(self.value).cmp(&Ordered(other.value));
        if const { !is_float::<C>() } {
            return by_value;
        }
        by_value.then(Ordered(self.rounding.residual).cmp(&Ordered(other.rounding.residual)))
    }
}

impl<C: Cost> PartialOrd for Sum<C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    fn lt(&self, other: &Self) -> bool {
        if const { C::PARTS.is_some() } {
            return self.cmp(other).is_lt();
        }
        self.value < other.value
            || (is_float::<C>()
                && self.value == other.value
                && self.rounding.residual < other.rounding.residual)
    }
}

impl<C: Cost> PartialEq for Sum<C> {
    fn eq(&self, other: &Self) -> bool {
        if const { C::PARTS.is_some() } {
            return self.cmp(other).is_eq();
        }
        self.value == other.value
            && (!is_float::<C>() || self.rounding.residual == other.rounding.residual)
    }
}

impl<C: Cost> Eq for Sum<C> {}
