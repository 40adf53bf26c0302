//! The distance from every state to the nearest goal: [`dijkstra`] fills a [`table`].

pub(crate) mod dijkstra;
#[cfg(feature = "parallel")]
mod parallel;
mod queue;
pub(crate) mod table;
