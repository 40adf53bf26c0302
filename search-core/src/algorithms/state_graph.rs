//! Copies a small state space into a petgraph graph.

use std::fmt;

use petgraph::dot::Dot;
use petgraph::graph::{DiGraph, EdgeReference, NodeIndex};
use petgraph::visit::EdgeRef;

use super::run::Run;
use crate::contract::cost::{Cost, Ordered};
use crate::contract::direction::moves_from;
use crate::contract::path::PathOf;
use crate::contract::problem::SearchProblem;
use crate::contract::stop_reason::StopReason;
use crate::storage::interner::Interner;

/// What petgraph keeps for a node or an edge besides its weight, at most.
const LINK_BYTES: usize = 16;

/// A state space as a graph. Made by [`Search::state_graph`](crate::Search::state_graph).
pub type StateGraph<S, A, C> = DiGraph<StateNode<S>, MoveEdge<A, C>>;

pub(crate) type StateGraphOf<P> = StateGraph<
    <P as SearchProblem>::State,
    <P as SearchProblem>::Action,
    <P as SearchProblem>::Cost,
>;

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

pub(crate) fn build<P: SearchProblem>(
    run: &mut Run<'_, P>,
    path: Option<&PathOf<P>>,
) -> Result<StateGraphOf<P>, StopReason> {
    let space = run.space;
    let mut ids = Interner::new(space.rank_count(), space.budget)?;
    let mut graph = StateGraphOf::<P>::new();
    let mut index_of = |graph: &mut StateGraphOf<P>, state: P::State| {
        let key = space.key(&state)?;
        let id = ids.find(key, &state).or_else(|vacancy| {
            let owned = 2 * space.problem.heap_bytes(&state);
            space.budget.charge(size_of::<StateNode<P::State>>() + LINK_BYTES + owned)?;
            let is_goal = space.problem.is_goal(&state);
            graph.add_node(StateNode { state: state.clone(), is_goal, on_path: false });
            ids.add(vacancy, key, state, space.budget)
        })?;
        Ok(NodeIndex::new(id as usize))
    };
    for start in run.take_starts() {
        index_of(&mut graph, start)?;
    }
    let marked = path.map_or(&[][..], |path| path.states());
    let marked: Vec<_> =
        marked.iter().map(|state| index_of(&mut graph, state.clone())).collect::<Result<_, _>>()?;

    let mut done = 0;
    while done < graph.node_count() {
        run.monitor.permit(1)?;
        let from = NodeIndex::new(done);
        let mut fault = None;
        moves_from(space.problem, &graph[from].state.clone(), |action, next, cost| {
            run.monitor.generated += 1;
            let added = space
                .budget
                .charge(size_of::<MoveEdge<P::Action, P::Cost>>() + LINK_BYTES)
                .and_then(|()| {
                    let to = index_of(&mut graph, next)?;
                    let edge = MoveEdge { action, cost, on_path: false };
                    graph.try_add_edge(from, to, edge).map_err(|_| StopReason::OutOfResources)
                });
            fault = fault.or(added.err());
        });
        space.after_expansion(fault)?;
        done += 1;
        (run.monitor.expanded, run.monitor.stored) = (done as u64, graph.node_count() as u64);
    }
    mark(&mut graph, &marked);
    Ok(graph)
}

/// Of parallel moves, a path takes the first of the cheapest.
fn mark<S, A, C: Cost>(graph: &mut StateGraph<S, A, C>, path: &[NodeIndex]) {
    path.iter().for_each(|&node| graph[node].on_path = true);
    for pair in path.windows(2) {
        let parallel = graph.edges_connecting(pair[0], pair[1]);
        if let Some((_, edge)) = parallel.map(|edge| (Ordered(edge.weight().cost), edge.id())).min()
        {
            graph[edge].on_path = true;
        }
    }
}
