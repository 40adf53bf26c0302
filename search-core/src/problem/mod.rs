//! What a user implements: the traits, costs and estimates.

pub(crate) mod cost;
pub(crate) mod direction;
pub(crate) mod estimate;
mod heap;
pub(crate) mod identity;
mod parts;
mod std_costs;
pub(crate) mod sum;
pub(crate) mod traits;
