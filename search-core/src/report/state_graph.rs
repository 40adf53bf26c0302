//! A state space as a petgraph graph.

use std::fmt;

use petgraph::dot::Dot;
use petgraph::graph::{DiGraph, EdgeReference, NodeIndex};
use petgraph::visit::EdgeRef;

use crate::problem::Cost;

/// A state space as a graph. Made by [`Search::state_graph`](crate::Search::state_graph).
pub type StateGraph<S, A, C> = DiGraph<StateNode<S>, MoveEdge<A, C>>;

/// A node of a [`StateGraph`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct StateNode<S> {
    /// The state.
    pub state: S,
    /// Whether it is a goal.
    pub is_goal: bool,
    /// Whether the marked path visits it.
    pub on_path: bool,
}

/// An edge of a [`StateGraph`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct MoveEdge<A, C> {
    /// The move's label.
    pub action: A,
    /// The move's cost.
    pub cost: C,
    /// Whether the marked path takes it.
    pub on_path: bool,
}

/// Writes `graph` in Graphviz's DOT language, with the path in red and the goals ringed twice.
///
/// Labels are the `Debug` forms of states, actions and costs, escaped. For another style, pass
/// the graph to petgraph's [`Dot`].
///
/// ```
/// use search_core::{Search, from_fn, to_dot};
///
/// let switch = from_fn(false, |&on| [(!on, 1)], |&on| on);
/// assert!(to_dot(&Search::new(switch).state_graph(None)?).contains("0 -> 1"));
/// # Ok::<(), search_core::StopReason>(())
/// ```
#[must_use]
pub fn to_dot<S: fmt::Debug, A: fmt::Debug, C: Cost>(graph: &StateGraph<S, A, C>) -> String {
    let labels = graph.map(
        |_, node| format!("{:?}", node.state),
        |_, edge| match size_of::<A>() {
            0 => format!("{:?}", edge.cost),
            _ => format!("{:?} ({:?})", edge.action, edge.cost),
        },
    );
    let marked = |on_path| if on_path { "color = red penwidth = 2 " } else { "" };
    let edge_style =
        |_, edge: EdgeReference<'_, String>| marked(graph[edge.id()].on_path).to_owned();
    let node_style = |_, (index, _): (NodeIndex, _)| {
        let rings = if graph[index].is_goal { "peripheries = 2 " } else { "" };
        format!("{rings}{}", marked(graph[index].on_path))
    };
    Dot::with_attr_getters(&labels, &[], &edge_style, &node_style).to_string()
}
