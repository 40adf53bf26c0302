//! Naive oracles and random inputs for the black-box tests.

pub mod algorithm;
pub mod boxed;
pub mod floor_oracle;
pub mod graph;
pub mod graph_oracle;
pub mod published;
pub mod recast;
pub mod storage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/guide.md")]
mod guide {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/algorithms.md")]
mod algorithms {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/scaling.md")]
mod scaling {}

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/halloween.md")]
mod puzzle {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/changelog.md")]
mod changelog {}
