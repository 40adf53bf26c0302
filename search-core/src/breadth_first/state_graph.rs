//! Copies a small state space into a petgraph graph.

use std::convert::Infallible;
use std::fmt;

use petgraph::dot::Dot;
use petgraph::graph::{DiGraph, EdgeReference, NodeIndex};
use petgraph::visit::EdgeRef;

use crate::engine::context::Context;
use crate::engine::driver::Driver;
use crate::engine::{Engine, Step};
use crate::problem::cost::{Cost, Ordered};
use crate::problem::direction::Forward;
use crate::problem::traits::SearchProblem;
use crate::report::path::PathOf;
use crate::report::stop_reason::StopReason;
use crate::store::domain::Domain;
use crate::store::meter::Charge;
use crate::store::registry::Registry;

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

/// A breadth-first search in which a state's id is its index in the graph.
struct Copier<P: SearchProblem> {
    registry: Registry<P::State>,
    graph: StateGraphOf<P>,
    /// For the graph, which cannot count its own memory.
    charge: Charge,
    expanded: usize,
}

pub(crate) fn build<P: SearchProblem>(
    driver: &mut Driver<'_, '_, P>,
    path: Option<&PathOf<P>>,
) -> Result<StateGraphOf<P>, StopReason> {
    let Context { domain, meter, .. } = driver.context;
    let (registry, charge) = (Registry::new(meter), Charge::new(meter));
    let mut copier = Copier { registry, graph: DiGraph::new(), charge, expanded: 0 };
    copier.registry.reset(domain)?;
    for start in driver.context.starts() {
        copier.node(domain, start)?;
    }
    let marked = path.map_or(&[][..], |path| path.states()).iter().cloned();
    let marked: Vec<_> =
        marked.map(|state| copier.node(domain, state)).collect::<Result<_, _>>()?;
    driver.run(&mut copier, &mut ())?;
    mark(&mut copier.graph, &marked);
    Ok(copier.graph)
}

impl<P: SearchProblem> Copier<P> {
    fn node(&mut self, domain: Domain<'_, P>, state: P::State) -> Result<NodeIndex, StopReason> {
        let id = self.registry.intern(domain, (domain.key(&state)?, &state))? as usize;
        if id == self.graph.node_count() {
            let owned = domain.problem.heap_bytes(&state);
            self.charge.add(size_of::<StateNode<P::State>>() + LINK_BYTES + owned)?;
            let is_goal = domain.problem.is_goal(&state);
            self.graph.add_node(StateNode { state, is_goal, on_path: false });
        }
        Ok(NodeIndex::new(id))
    }
}

impl<P: SearchProblem> Engine<P, ()> for Copier<P> {
    type Goal = Infallible;

    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        (): &mut (),
    ) -> Result<Step<Infallible>, StopReason> {
        let (domain, from) = (context.domain, NodeIndex::new(self.expanded));
        let Some(state) = self.graph.node_weight(from).map(|node| node.state.clone()) else {
            return Ok(Step::Exhausted);
        };
        context.expand::<Forward>(&state, |action, next, cost| {
            self.charge.add(size_of::<MoveEdge<P::Action, P::Cost>>() + LINK_BYTES)?;
            let (to, edge) = (self.node(domain, next)?, MoveEdge { action, cost, on_path: false });
            self.graph.try_add_edge(from, to, edge).map(drop).or(Err(StopReason::OutOfResources))
        })?;
        self.expanded += 1;
        Ok(Step::Continue)
    }

    fn stored(&self) -> usize {
        self.registry.len()
    }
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
