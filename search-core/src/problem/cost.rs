//! What a move may cost.

use std::cmp::Ordering;
use std::fmt::Debug;

/// The cost of a move or a path. Implemented for the primitive integers, `f32`, `f64` and
/// `Duration`, and for pairs and triples of costs, which are compared in order.
///
/// Valid costs are at least [`zero`](Self::zero) and totally ordered, and adding one never makes
/// a cost smaller.
///
/// # Floats
///
/// A move of infinite cost is no move. Floats are added up with their rounding errors, so a total
/// is the float nearest to the true sum, and the truly cheaper path wins however long the path is.
///
/// | A cost or an estimate that is | may be off by |
/// |---|---|
/// | a multiple of 0.5, or has at most 16 binary digits (33 for `f64`), as 0.25 has | nothing |
/// | any other multiple of 1/256, as every large float is | its last digit |
/// | anything else, such as 0.1 | the margin of [`is_clearly_below`](Self::is_clearly_below) |
///
/// Two paths tie if these errors, in the moves that they do not share, can explain the difference in
/// their costs, as with 0.1 + 0.2 and 0.3. Tied paths all count as cheapest, and all meet the same cost
/// limit. A tie never reopens a state.
///
/// # Example
///
/// ```
/// use search_core::{Cost, Search, from_fn};
///
/// #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
/// struct Cents(u32);
///
/// impl Cost for Cents {
///     fn zero() -> Self {
///         Cents(0)
///     }
///     fn checked_add(self, other: Self) -> Option<Self> {
///         self.0.checked_add(other.0).map(Cents)
///     }
/// }
///
/// let trip = from_fn(0, |&stop| [(stop + 1, Cents(90)), (stop + 2, Cents(250))], |&stop| stop == 2);
/// assert_eq!(Search::new(&trip).dijkstra().path().unwrap().cost(), Cents(180));
/// ```
pub trait Cost: Copy + PartialOrd + Debug {
    /// The cost of the empty path.
    fn zero() -> Self;

    /// The sum, or `None` if it does not fit the type.
    fn checked_add(self, other: Self) -> Option<Self>;

    /// The cost as a whole number, which lets a search use buckets in place of a heap.
    /// The numbers of two costs must compare exactly as the costs do.
    fn bucket(self) -> Option<usize> {
        None
    }

    /// Whether `self` is less than `other` by more than rounding could explain.
    ///
    /// The margin is one part in 10<sup>12</sup> for `f64`, two in 10<sup>6</sup> for `f32`, and
    /// none by default. With a cost type of your own, two paths tie unless one's total is clearly
    /// below the other's. For `f32` and `f64` the searches use a [finer rule](Self#floats).
    fn is_clearly_below(self, other: Self) -> bool {
        self < other
    }

    /// Whether a sum that overflows is larger than every sum that fits, so that a search may drop it and
    /// continue. Set it to `false` for a cost of several parts: as a `(u8, u8)`, (1, 300) overflows, yet is
    /// below (2, 0).
    /// Searches then stop with [`CostOverflow`](crate::StopReason::CostOverflow) at the first such sum.
    const OVERFLOW_IS_DEAREST: bool = true;

    /// Not part of the API: no other crate can construct a `Primitive`.
    #[doc(hidden)]
    const PRIMITIVE: Option<Primitive<Self>> = None;

    /// Not part of the API either. It is `Some` only for numbers of up to 64 bits.
    #[doc(hidden)]
    const KEYS: Option<Keys<Self>> = None;

    /// Not part of the API either. It is `Some` only for a tuple that contains a float.
    #[doc(hidden)]
    const PARTS: Option<Parts<Self>> = None;
}

/// The extra operations that are available when the cost is a primitive integer or float.
#[derive(Clone, Copy, Debug)]
pub struct Primitive<C> {
    pub(crate) to_f64: fn(C) -> f64,
    pub(crate) from_f64: fn(f64) -> C,
    pub(crate) is_signed: bool,
    /// `None` for an integer.
    pub(crate) precision: Option<Precision>,
    /// The type's name in a saved table, and the conversions to and from the bits that the file holds.
    pub(crate) name: &'static str,
    pub(crate) to_bits: fn(C) -> u128,
    pub(crate) from_bits: fn(u128) -> Option<C>,
}

/// Turns a cost into a key with the same order, and back.
#[derive(Clone, Copy, Debug)]
pub struct Keys<C> {
    pub(crate) to_key: fn(C) -> u64,
    pub(crate) from_key: fn(u64) -> C,
}

/// A cost that stands for `value + residual`. The residual of a part that is not a float is zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Precise<C> {
    pub value: C,
    pub residual: C,
}

/// The methods of [`Precise`] for a tuple. Each applies the method to the parts in turn.
#[derive(Clone, Copy, Debug)]
pub struct Parts<C> {
    pub(crate) of: fn(C) -> Precise<C>,
    pub(crate) add: fn(Precise<C>, Precise<C>) -> Option<Precise<C>>,
    pub(crate) compare: fn(Precise<C>, Precise<C>) -> Ordering,
    pub(crate) safe_estimate: fn(C) -> C,
}

/// How much rounding to allow for in a float type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Precision {
    pub epsilon: f64,
    /// The relative error that an inexact cost may have.
    pub margin: f64,
    /// A cost that ends in this many zero bits, as an `f64`, is unlikely to have been rounded.
    pub zeros: u32,
    /// A cost that is within rounding of a decimal with this many digits is taken to be that decimal.
    pub decimal_digits: i32,
}

impl Precision {
    /// How far `cost` may be from the number that it stands for. That is zero for whole numbers,
    /// halves, and numbers with few binary digits, such as 2<sup>-40</sup>.
    #[inline]
    pub fn error_bound(self, cost: f64) -> f64 {
        // A number with at most this many binary places may well be exact, so only its last digit
        // may be wrong.
        const FEW_PLACES: i32 = 8;
        let bits = cost.abs().to_bits();
        let zeros = (bits | 1 << 52).trailing_zeros();
        let places = 1023 + 52 - (bits >> 52) as i32 - zeros as i32;
        // Branchless, because the kind of the next cost is unpredictable.
        let is_inexact = (places > 1) & (zeros < self.zeros);
        let kind = usize::from(is_inexact) + usize::from(is_inexact & (places > FEW_PLACES));
        cost * [0.0, self.epsilon / 2.0, self.margin][kind]
    }
}

/// A cost that can be multiplied, as [`weighted_astar`](crate::Search::weighted_astar) needs.
pub trait ScalableCost: Cost {
    /// `self` times `factor`, which is at least 1: rounded down, and capped at the largest cost.
    #[must_use]
    fn scaled(self, factor: f64) -> Self;

    /// `self` divided by `factor` and rounded up, or `None` if that cannot be worked out. With it,
    /// weighted A* reports a lower bound of at least its path's cost divided by the weight.
    #[must_use]
    fn unscaled(self, factor: f64) -> Option<Self> {
        let Primitive { to_f64, from_f64, precision, .. } = Self::PRIMITIVE?;
        let cost = to_f64(self);
        let share = to_f64(from_f64(cost / factor));
        let next = precision.map_or(share + 1.0, |it| share * (1.0 + it.epsilon));
        let is_held_exactly = precision.is_some() || cost < 1.0 / f64::EPSILON;
        is_held_exactly.then(|| from_f64(if share * factor < cost { next } else { share }))
    }
}

macro_rules! integer_costs {
    ($($integer:ty)*) => {$(
        impl Cost for $integer {
            const PRIMITIVE: Option<Primitive<Self>> = Some(Primitive {
                to_f64: |cost| cost as f64,
                from_f64: |number| number as Self,
                is_signed: Self::MIN != 0,
                precision: None,
                name: stringify!($integer),
                to_bits: |cost| cost as u128,
                from_bits: |bits| Self::try_from(bits).ok(),
            });
            const KEYS: Option<Keys<Self>> = match Self::BITS {
                ..=64 => Some(Keys {
                    to_key: |cost| cost.abs_diff(Self::MIN) as u64,
                    from_key: |key| (key as Self).wrapping_add(Self::MIN),
                }),
                _ => None,
            };

            #[inline]
            fn zero() -> Self {
                0
            }
            #[inline]
            fn checked_add(self, other: Self) -> Option<Self> {
                <$integer>::checked_add(self, other)
            }
            #[inline]
            fn bucket(self) -> Option<usize> {
                usize::try_from(self).ok()
            }
        }

        impl ScalableCost for $integer {
            #[inline]
            fn scaled(self, factor: f64) -> Self {
                // Only the increase goes through a float, so a factor of 1 is exact at any size.
                self.saturating_add((self as f64 * (factor - 1.0)) as Self)
            }
        }
    )*};
}

macro_rules! float_cost {
    ($float:ty, margin: $margin:expr, zeros: $zeros:expr, decimal_digits: $digits:expr) => {
        impl Cost for $float {
            const PRIMITIVE: Option<Primitive<Self>> = Some(Primitive {
                to_f64: f64::from,
                from_f64: |number| number as Self,
                is_signed: true,
                precision: Some(Precision {
                    epsilon: Self::EPSILON as f64,
                    margin: $margin,
                    zeros: $zeros,
                    decimal_digits: $digits,
                }),
                name: stringify!($float),
                to_bits: |cost| cost.to_bits().into(),
                from_bits: |bits| bits.try_into().ok().map(Self::from_bits),
            });
            // As integers, the bits of positive floats sort in order, and those of negative floats in reverse.
            const KEYS: Option<Keys<Self>> = Some(Keys {
                to_key: |cost| {
                    let bits = (f64::from(cost) + 0.0).to_bits();
                    if cost < 0.0 { !bits } else { bits | 1 << 63 }
                },
                from_key: |key| {
                    f64::from_bits(if key >> 63 == 0 { !key } else { key ^ 1 << 63 }) as Self
                },
            });

            #[inline]
            fn zero() -> Self {
                0.0
            }
            #[inline]
            fn checked_add(self, other: Self) -> Option<Self> {
                Some(self + other).filter(|sum| sum.is_finite())
            }
            #[inline]
            fn is_clearly_below(self, other: Self) -> bool {
                self < other * (1.0 - $margin)
            }
        }

        impl ScalableCost for $float {
            #[inline]
            fn scaled(self, factor: f64) -> Self {
                ((f64::from(self) * factor) as Self).min(Self::MAX)
            }
        }
    };
}

integer_costs!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
float_cost!(f32, margin: 2e-6, zeros: 37, decimal_digits: 5);
float_cost!(f64, margin: 1e-12, zeros: 20, decimal_digits: 10);

pub(crate) const fn as_float<C: Cost>() -> Option<(Primitive<C>, Precision)> {
    match C::PRIMITIVE {
        Some(it @ Primitive { precision: Some(precision), .. }) => Some((it, precision)),
        _ => None,
    }
}

pub(crate) const fn is_float<C: Cost>() -> bool {
    as_float::<C>().is_some()
}

/// Whether `C` is an integer of up to 64 bits.
pub(crate) const fn is_integer<C: Cost>() -> bool {
    C::KEYS.is_some() && !is_float::<C>()
}

/// The greatest cost of its type, if that [is an integer](is_integer).
pub(crate) fn greatest<C: Cost>() -> Option<C> {
    C::KEYS.filter(|_| is_integer::<C>()).map(|keys| (keys.from_key)(u64::MAX))
}

/// Whether `C` is a float, or a tuple with one.
pub(crate) const fn holds_float<C: Cost>() -> bool {
    is_float::<C>() || C::PARTS.is_some()
}

pub(crate) const fn may_be_negative<C: Cost>() -> bool {
    !matches!(C::PRIMITIVE, Some(Primitive { is_signed: false, .. }))
}

/// False for a negative cost and for NaN.
pub(crate) fn is_valid<C: Cost>(cost: C) -> bool {
    cost >= C::zero() && !is_nan(cost)
}

/// Compares the cost with itself, because a tuple with a NaN in a later part may still compare with zero.
pub(crate) fn is_nan<C: Cost>(cost: C) -> bool {
    cost.partial_cmp(&cost).is_none()
}

/// Whether a move of this cost is no move. Infinity is the only valid cost for which adding zero fails.
pub(crate) fn is_infinite<C: Cost>(cost: C) -> bool {
    cost.checked_add(C::zero()).is_none() && is_valid(cost)
}

/// Whether two costs are equal, or differ by no more than rounding could explain.
pub(crate) fn is_close<C: Cost>(a: C, b: C) -> bool {
    !a.is_clearly_below(b) && !b.is_clearly_below(a)
}

pub(crate) fn larger<C: Cost>(a: C, b: C) -> C {
    if b > a { b } else { a }
}

pub(crate) fn smaller<C: Cost>(a: C, b: C) -> C {
    if b < a { b } else { a }
}

/// Makes `least` the smaller of itself and `cost`, where `None` is larger than every cost.
pub(crate) fn lower<C: Cost>(least: &mut Option<C>, cost: C) {
    if least.is_none_or(|least| cost < least) {
        *least = Some(cost);
    }
}

/// A valid cost, ordered totally for the standard collections.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ordered<C>(pub C);

impl<C: Cost> Eq for Ordered<C> {}

impl<C: Cost> PartialOrd for Ordered<C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<C: Cost> Ord for Ordered<C> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.partial_cmp(&other.0).unwrap_or(Ordering::Equal)
    }
}
