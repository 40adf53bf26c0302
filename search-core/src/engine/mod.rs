//! The parts that every algorithm is written with, ours and yours.
//!
//! Implement [`Algorithm`], and pass a value of it to [`Search::run`](crate::Search::run) or
//! [`Search::begin`](crate::Search::begin). With no code for them, it then works in every storage,
//! obeys every limit, and can be paused.
//!
//! | Part | What it does |
//! |---|---|
//! | [`Context`] | lists moves, applies the limits, and collects lower bounds |
//! | [`Nodes`] | keeps each state once, with the cheapest known path to it |
//! | [`OpenList`] | orders nodes by a priority |
//! | [`Layers`] | takes the place of those two in a breadth-first search |
//! | [`Heuristic`] | is the bound for a heuristic, which you call by [`estimate`](Heuristic::estimate) |
//! | [`Buffer`] | is a list of your own, within the memory limit |
//! | [`Ending`] | makes the [`Report`](crate::Report) |
//!
//! This is Dijkstra's algorithm. The guide walks through a larger one, fringe search.
//!
//! ```
#![doc = include_str!("../search/line.md")]
//! use search_core::Report;
//! use search_core::engine::{Algorithm, Context, Ending, Nodes, OpenList, Step, blind};
//!
//! struct UniformCost;
//!
//! impl<P: SearchProblem> Algorithm<P> for UniformCost {
//!     type Tables = (Nodes<P>, OpenList<P>);
//!     type Output = Report<P::State, P::Action, P::Cost>;
//!
//!     fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables, StopReason> {
//!         let (mut nodes, mut open) = (Nodes::new(context)?, OpenList::new(context));
//!         nodes.add_roots(context, context.starts(), &mut blind, |root| open.push_by_f(root))?;
//!         Ok((nodes, open))
//!     }
//!
//!     fn step(&mut self, tables: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>, StopReason> {
//!         let (nodes, open) = tables;
//!         let Some((node, cost)) = open.pop(nodes) else {
//!             context.prove_least_dropped();
//!             return Ok(Step::Exhausted);
//!         };
//!         context.prove(cost);
//!         if nodes.is_goal(context, node)? {
//!             return nodes.path_to(context, node).map(Step::Found);
//!         }
//!         nodes.expand(context, node, &mut blind, |child| open.push_by_f(child))?;
//!         Ok(Step::Continue)
//!     }
//!
//!     fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
//!         ending.report()
//!     }
//! }
//!
//! assert_eq!(Search::new(&Line).dense().run(UniformCost).path().unwrap().cost(), 9);
//! ```

mod algorithm;
mod ending;
mod negative_estimates;

pub(crate) use ending::Finding;
pub(crate) use negative_estimates::{Claim, confirm};

pub use crate::context::{Context, Evaluation};
pub use crate::problem::{Heuristic, Sum, blind};
pub use crate::store::{Child, Layers, Nodes, OpenList};
pub use crate::tables::{Buffer, NodeId};
pub use algorithm::{Algorithm, Step};
pub use ending::Ending;
