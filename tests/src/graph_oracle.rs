//! The truth about a [`Graph`], by methods too plain to be wrong.

use fastrand::Rng;
use search_core::Estimate;

use crate::graph::{Graph, Weight, same};

/// Distances in a graph. Infinity means that there is no way.
#[derive(Debug)]
pub struct Truth {
    /// Each node's least cost from a start.
    pub from_start: Vec<f64>,
    /// Each node's least cost to a goal.
    pub to_goal: Vec<f64>,
    /// Each node's fewest moves from a start.
    pub depth: Vec<f64>,
    /// The least cost from a start to a goal.
    pub cost: f64,
    /// The fewest moves from a start to a goal.
    pub moves: f64,
}

impl Truth {
    /// By the Bellman-Ford algorithm.
    #[must_use]
    pub fn of<C: Weight>(graph: &Graph<C>) -> Self {
        let relax = |sources: &[usize], view: fn(usize, usize, f64) -> (usize, usize, f64)| {
            let mut least = vec![f64::INFINITY; graph.nodes()];
            sources.iter().for_each(|&source| least[source] = 0.0);
            loop {
                let before = least.clone();
                for &(from, to, cost) in &graph.edges {
                    let (from, to, cost) = view(from, to, cost.value());
                    least[to] = least[to].min(least[from] + cost);
                }
                if least == before {
                    return least;
                }
            }
        };
        let from_start = relax(&graph.starts, |from, to, cost| (from, to, cost));
        let to_goal = relax(&graph.goals, |from, to, cost| (to, from, cost));
        let depth = relax(&graph.starts, |from, to, _| (from, to, 1.0));
        let best = |to: &[f64]| graph.goals.iter().map(|&g| to[g]).fold(f64::INFINITY, f64::min);
        Self { cost: best(&from_start), moves: best(&depth), from_start, to_goal, depth }
    }

    /// How many nodes lie at each depth.
    #[must_use]
    pub fn layers(&self) -> Vec<u64> {
        let size = |layer| self.depth.iter().filter(|&&depth| depth == f64::from(layer)).count();
        (0..).map(|layer: u32| size(layer) as u64).take_while(|&size| size > 0).collect()
    }

    /// The nodes of the cheapest paths that end at their first goal, in order. Paths may loop.
    #[must_use]
    pub fn on_cheapest_paths<C: Weight>(&self, graph: &Graph<C>) -> Vec<usize> {
        let onward = graph.edges.iter().copied().filter(|(from, ..)| !graph.goals.contains(from));
        let mut cut = graph.clone();
        cut.edges = onward.collect();
        let Self { from_start, to_goal, .. } = Self::of(&cut);
        let is_on = |&node: &usize| same(from_start[node] + to_goal[node], self.cost);
        (0..graph.nodes()).filter(|_| self.cost.is_finite()).filter(is_on).collect()
    }

    /// The start and the edges of each cheapest path that repeats no node and ends at its first
    /// goal, found by trying every path; and whether a cheapest path may also repeat a node.
    #[must_use]
    pub fn cheapest_paths<C: Weight>(&self, graph: &Graph<C>) -> (Vec<(usize, Vec<usize>)>, bool) {
        let (mut found, mut may_loop) = (Vec::new(), false);
        let mut walks: Vec<_> = graph.starts.iter().map(|&at| (vec![at], vec![], 0.0)).collect();
        while let Some((nodes, edges, cost)) = walks.pop() {
            let (&at, earlier) = nodes.split_last().expect("a walk has a start");
            if self.cost.is_infinite() || !same(cost + self.to_goal[at], self.cost) {
                continue;
            }
            if earlier.contains(&at) {
                may_loop = true;
            } else if graph.goals.contains(&at) {
                found.push((nodes[0], edges));
            } else {
                for (edge, &(_, to, step)) in (0..).zip(&graph.edges).filter(|(_, e)| e.0 == at) {
                    let longer = |list: &[usize], last| [list, &[last]].concat();
                    walks.push((longer(&nodes, to), longer(&edges, edge), cost + step.value()));
                }
            }
        }
        found.sort();
        found.dedup();
        (found, may_loop)
    }
}

/// The cost of each path that repeats no node and ends at its first goal, cheapest first.
#[must_use]
pub fn simple_path_costs<C: Weight>(graph: &Graph<C>) -> Vec<f64> {
    let starts = (0..graph.nodes()).filter(|node| graph.starts.contains(node));
    let (mut costs, mut walks) = (Vec::new(), starts.map(|at| (vec![at], 0.0)).collect::<Vec<_>>());
    while let Some((nodes, cost)) = walks.pop() {
        let at = nodes[nodes.len() - 1];
        if graph.goals.contains(&at) {
            costs.push(cost);
            continue;
        }
        for &(_, to, step) in graph.edges.iter().filter(|it| it.0 == at && !nodes.contains(&it.1)) {
            walks.push(([&nodes[..], &[to]].concat(), cost + step.value()));
        }
    }
    costs.sort_by(f64::total_cmp);
    costs
}

/// For each node, the greatest reward of a path from it that repeats no node and ends at any goal, found by trying
/// every path. It is `None` if there is no such path.
#[must_use]
pub fn greatest_rewards<C: Weight>(graph: &Graph<C>) -> Vec<Option<f64>> {
    fn greatest<C: Weight>(graph: &Graph<C>, path: &[usize]) -> Option<f64> {
        let at = path[path.len() - 1];
        let onward = graph.edges.iter().filter(|it| it.0 == at && !path.contains(&it.1));
        let rewards = onward
            .filter_map(|it| Some(it.2.value() + greatest(graph, &[path, &[it.1]].concat())?));
        rewards.chain(graph.goals.contains(&at).then_some(0.0)).reduce(f64::max)
    }
    (0..graph.nodes()).map(|node| greatest(graph, &[node])).collect()
}

/// An admissible heuristic that is seldom consistent, with dead ends and tie keys.
pub fn estimates<C: Weight>(rng: &mut Rng, distances: &[f64]) -> Vec<Estimate<C>> {
    let (least_share, has_ties) = ([0.0, 0.0, 0.8, 1.0][rng.usize(..4)], rng.bool());
    let estimate = |&distance: &f64| {
        let estimate = match distance.is_finite() {
            true => Estimate::new(C::of(distance * rng.f64().max(least_share))),
            false if rng.bool() => Estimate::dead_end(),
            false => Estimate::new(C::of(rng.f64() * 20.0)),
        };
        if has_ties { estimate.tie_break(rng.u32(..5)) } else { estimate }
    };
    distances.iter().map(estimate).collect()
}
