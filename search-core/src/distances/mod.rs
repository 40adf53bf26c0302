//! The distance from every state to the nearest goal: [`dijkstra`] fills a [`table`], which can be
//! saved to a [`file`](mod@file).

pub(crate) mod audit;
pub(crate) mod dijkstra;
pub(crate) mod entries;
pub(crate) mod error;
pub(crate) mod expander;
pub(crate) mod file;
#[cfg(feature = "parallel")]
mod parallel;
mod queue;
pub(crate) mod scan;
pub(crate) mod table;
