//! Adds up tuples of costs that hold floats.
//!
//! Tuples compare lexicographically, so a rounding error in one part would outweigh all the later parts.
//! Allowing a margin afterwards, as for a plain float, cannot undo that. Instead, each float is kept at
//! twice its precision (Dekker, 1971), and one that is nearest to a short decimal is treated as that
//! decimal. So 0.1 + 0.2 comes to exactly 0.3.

use std::cmp::Ordering;

use super::cost::{Cost, Ordered, Precise, Precision, Primitive, as_float};

impl<C: Cost> Precise<C> {
    pub fn of(cost: C) -> Self {
        if let Some(parts) = C::PARTS {
            return (parts.of)(cost);
        }
        let residual = as_float().and_then(|(Primitive { to_f64, from_f64, .. }, precision)| {
            rounding_of(to_f64(cost), precision).map(from_f64)
        });
        Self { value: cost, residual: residual.unwrap_or_else(C::zero) }
    }

    /// `None` if the total does not fit the type.
    pub fn add(self, other: Self) -> Option<Self> {
        if let Some(parts) = C::PARTS {
            return (parts.add)(self, other);
        }
        let Some((primitive, _)) = as_float() else {
            return self.value.checked_add(other.value).map(|value| Self { value, ..self });
        };
        let residuals = (primitive.to_f64)(self.residual) + (primitive.to_f64)(other.residual);
        let (value, residual) = two_sum([self.value, other.value], residuals, primitive)?;
        Some(Self { value, residual: (primitive.from_f64)(residual) })
    }

    pub fn compare(self, other: Self) -> Ordering {
        if let Some(parts) = C::PARTS {
            return (parts.compare)(self, other);
        }
        // Residuals are compared only for `f32`, where a real difference in cost can be smaller than a
        // total's last digit. For `f64` such a difference is rounding, as in 1/3 + 2/3, so it is a tie.
        let coarse = as_float().filter(|(_, precision)| precision.epsilon > f64::EPSILON);
        let Some((Primitive { to_f64, .. }, Precision { epsilon, .. })) = coarse else {
            return Ordered(self.value).cmp(&Ordered(other.value));
        };
        let residuals = to_f64(self.residual) - to_f64(other.residual);
        let gap = (to_f64(self.value) - to_f64(other.value)) + residuals;
        // The residuals are rounded too, so only the first half of their digits count.
        let noise = to_f64(self.value).abs() * epsilon * epsilon.sqrt();
        if gap.abs() <= noise { Ordering::Equal } else { gap.total_cmp(&0.0) }
    }

    /// Lowers each float of `estimate` that may have been rounded up. Otherwise a path that ties with
    /// the best in one part would look more expensive, and its later parts would never count.
    pub fn safe_estimate(estimate: C) -> C {
        if let Some(parts) = C::PARTS {
            return (parts.safe_estimate)(estimate);
        }
        let Some((Primitive { to_f64, from_f64, .. }, precision)) = as_float() else {
            return estimate;
        };
        let number = to_f64(estimate);
        match rounding_of(number, precision) {
            None if number.is_finite() => from_f64(number - number.abs() * precision.margin),
            _ => estimate,
        }
    }
}

/// The rounding error of `number`: 0 if it looks exact, the amount to add if it is a rounded short
/// decimal, and otherwise `None`.
fn rounding_of(number: f64, precision: Precision) -> Option<f64> {
    if precision.error_bound(number) == 0.0 {
        return Some(0.0);
    }
    let places = (precision.decimal_digits - 1).saturating_sub(number.abs().log10().floor() as i32);
    // Only these powers of ten are exact in an `f64`.
    let scale = (0..=22).contains(&places).then(|| 10_f64.powi(places))?;
    let lack = (-number).mul_add(scale, (number * scale).round()) / scale;
    (lack.abs() <= number.abs() * precision.epsilon).then_some(lack)
}

/// Knuth's TwoSum: the float nearest to the sum of `terms` and `residuals`, and its rounding error.
/// `None` if the sum does not fit the type.
pub(super) fn two_sum<C: Cost>(
    terms: [C; 2],
    residuals: f64,
    Primitive { to_f64, from_f64, .. }: Primitive<C>,
) -> Option<(C, f64)> {
    let (a, b) = (to_f64(terms[0]), to_f64(terms[1]));
    let high = a + b;
    let low = (a - (high - (high - a))) + (b - (high - a)) + residuals;
    let value = from_f64(high + low);
    to_f64(value).is_finite().then_some((value, (high - to_f64(value)) + low))
}
