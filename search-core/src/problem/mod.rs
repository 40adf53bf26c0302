//! What a user implements: the traits, costs and estimates.

mod cost;
mod direction;
mod estimate;
mod heap;
mod identity;
mod parts;
mod std_costs;
mod sum;
mod traits;

pub(crate) use cost::{
    Keys, Ordered, Precise, Primitive, as_float, greatest, holds_float, is_close, is_float,
    is_integer, is_nan, is_valid, larger, lower, may_be_negative, smaller,
};
pub(crate) use direction::{Backward, Direction, Forward};
pub(crate) use identity::Identity;
#[cfg(feature = "cluster")]
pub(crate) use identity::digest_of;
pub(crate) use sum::{Rounding, just_below, may_be_below, with_drift};
pub(crate) use traits::dominates;

pub use cost::{Cost, ScalableCost};
pub use estimate::{Estimate, Heuristic, IntoEstimate, blind};
pub use sum::Sum;
pub use traits::{Dominance, Masked, Ranked, Reversible, SearchProblem, Symmetric, Unranked};
