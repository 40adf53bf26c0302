//! Floors, plans and claims about them, as plain data.

pub(crate) mod cell;
pub(crate) mod claim;
pub(crate) mod floor;
pub(crate) mod plan;
