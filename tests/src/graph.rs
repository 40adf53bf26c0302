//! A search problem given as a list of edges, and random ones.

use fastrand::Rng;
use search_core::{Path, Ranked, Reversible, ScalableCost, SearchProblem, Symmetric, Unranked};

/// A cost that the oracle can read as an `f64`.
pub trait Weight: ScalableCost + Send + Sync + 'static {
    /// The largest value.
    const LARGEST: f64;
    /// The nearest cost that is not above `value`.
    fn of(value: f64) -> Self;
    /// The cost as a number.
    fn value(self) -> f64;
}

macro_rules! weights {
    ($($number:ty)*) => {$(
        impl Weight for $number {
            const LARGEST: f64 = Self::MAX as f64;
            fn of(value: f64) -> Self {
                value as Self
            }
            fn value(self) -> f64 {
                self as f64
            }
        }
    )*};
}

weights!(u8 u32 u64 i32 f32 f64);

/// Whether `a` is at most `b`, but for rounding.
#[must_use]
pub fn at_most(a: f64, b: f64) -> bool {
    a <= b * (1.0 + 1e-11)
}

/// Whether two costs are equal, but for rounding.
#[must_use]
pub fn same(a: f64, b: f64) -> bool {
    at_most(a, b) && at_most(b, a)
}

/// A directed graph on the nodes `0..len`. An action is an index into `edges`.
#[derive(Clone, Debug)]
pub struct Graph<C> {
    /// Each edge's origin, target and cost.
    pub edges: Vec<(usize, usize, C)>,
    /// The first is the problem's own start.
    pub starts: Vec<usize>,
    /// May be empty.
    pub goals: Vec<usize>,
    /// The canonical form of each node. At first it is the node itself.
    pub canonical: Vec<usize>,
    outward: Vec<Vec<usize>>,
    inward: Vec<Vec<usize>>,
}

impl<C: Weight> Graph<C> {
    /// A graph that starts at node 0.
    #[must_use]
    pub fn new(edges: &[(usize, usize, C)], goals: &[usize]) -> Self {
        let named = edges.iter().flat_map(|&(from, to, _)| [from, to]).chain(goals.iter().copied());
        Self::with_nodes(named.max().unwrap_or(0) + 1, edges.to_vec(), vec![0], goals.to_vec())
    }

    /// A graph with loops, parallel and one-way edges, costs of zero, and any number of goals.
    /// Costs are up to `dearest`.
    pub fn random(rng: &mut Rng, nodes: usize, dearest: f64) -> Self {
        let (free_share, is_local) = (rng.f64() - 0.6, rng.bool());
        let edge = |rng: &mut Rng| {
            let from = rng.usize(..nodes);
            // Edges between near numbers make long paths.
            let near = (from + 3 * nodes + rng.usize(..8) - 3) % nodes;
            let to = if is_local { near } else { rng.usize(..nodes) };
            // Few distinct costs make ties.
            let steps = if rng.f64() < free_share { 0 } else { rng.u32(1..=10) };
            (from, to, C::of(dearest * f64::from(steps) / 10.0))
        };
        let edges = (0..rng.usize(nodes..=nodes * 7 / 2)).map(|_| edge(rng)).collect();
        let mut some = |counts: [usize; 6]| {
            (0..counts[rng.usize(..6)]).map(|_| rng.usize(..nodes)).collect::<Vec<_>>()
        };
        Self::with_nodes(nodes, edges, some([1, 1, 1, 1, 2, 3]), some([0, 1, 1, 1, 1, 3]))
    }

    /// A square grid to be crossed from corner to corner, at costs from `least` to `least + 3`.
    pub fn grid(rng: &mut Rng, side: usize, least: u32) -> Self {
        let cells = side * side;
        let pairs = (0..cells).flat_map(|cell| [(cell, cell + 1), (cell, cell + side)]);
        let pairs = pairs.filter(|&(cell, next)| next < cells && next % side >= cell % side);
        let edges = pairs.flat_map(|(a, b)| [(a, b), (b, a)]);
        let edges = edges.map(|(a, b)| (a, b, C::of((least + rng.u32(..4)).into())));
        Self::with_nodes(cells, edges.collect(), vec![0], vec![cells - 1])
    }

    /// The same graph, with a move back for each move.
    #[must_use]
    pub fn undirected(self) -> Self {
        let edges =
            self.edges.iter().flat_map(|&(from, to, cost)| [(from, to, cost), (to, from, cost)]);
        self.with_edges(edges.collect())
    }

    /// The same nodes, starts, goals and canonical forms, with other edges.
    #[must_use]
    pub fn with_edges(&self, edges: Vec<(usize, usize, C)>) -> Self {
        let graph = Self::with_nodes(self.nodes(), edges, self.starts.clone(), self.goals.clone());
        Self { canonical: self.canonical.clone(), ..graph }
    }

    /// The placements of `count` tokens on this graph, of which one moves at a time until all are on goals. Tokens
    /// are alike, so placements that differ only in their order are symmetric.
    pub fn with_tokens(&self, rng: &mut Rng, count: u32) -> Self {
        let (base, nodes) = (self.nodes(), self.nodes().pow(count));
        let places = |node: usize| (0..count).map(move |token| node / base.pow(token) % base);
        let mut edges = Vec::new();
        for node in 0..nodes {
            for (token, place) in (0..).zip(places(node)) {
                let moved = |to| node - place * base.pow(token) + to * base.pow(token);
                let own = self.edges.iter().filter(|edge| edge.0 == place);
                edges.extend(own.map(|&(_, to, cost)| (node, moved(to), cost)));
            }
        }
        let goals =
            (0..nodes).filter(|&node| places(node).all(|it| self.goals.contains(&it))).collect();
        let starts = self.starts.iter().map(|_| rng.usize(..nodes)).collect();
        let sorted = |node| {
            let mut places = Vec::from_iter(places(node));
            places.sort();
            places.iter().fold(0, |node, place| node * base + place)
        };
        Self {
            canonical: (0..nodes).map(sorted).collect(),
            ..Self::with_nodes(nodes, edges, starts, goals)
        }
    }

    fn with_nodes(
        nodes: usize,
        edges: Vec<(usize, usize, C)>,
        starts: Vec<usize>,
        goals: Vec<usize>,
    ) -> Self {
        let (mut outward, mut inward) = (vec![Vec::new(); nodes], vec![Vec::new(); nodes]);
        for (edge, &(from, to, _)) in edges.iter().enumerate() {
            outward[from].push(edge);
            inward[to].push(edge);
        }
        Self { edges, starts, goals, canonical: (0..nodes).collect(), outward, inward }
    }

    /// How many nodes there are.
    #[must_use]
    pub fn nodes(&self) -> usize {
        self.outward.len()
    }

    /// Walks `path`, and returns the node where it ends.
    ///
    /// # Panics
    ///
    /// Unless it leaves a start, follows its actions, and costs what it says.
    #[must_use]
    pub fn replay(&self, path: &Path<usize, usize, C>) -> usize {
        let mut walked = vec![path.states()[0]];
        assert!(self.starts.contains(&walked[0]), "{path:?} leaves no start");
        let mut total = 0.0;
        for &edge in path.actions() {
            let (from, to, cost) = self.edges[edge];
            assert_eq!(walked.last(), Some(&from));
            walked.push(to);
            total += cost.value();
        }
        assert_eq!(walked, path.states());
        assert!(same(total, path.cost().value()), "{path:?} costs {total}");
        walked[walked.len() - 1]
    }
}

impl<C: Weight> SearchProblem for Graph<C> {
    type State = usize;
    type Action = usize;
    type Cost = C;

    fn start(&self) -> usize {
        self.starts[0]
    }

    fn is_goal(&self, node: &usize) -> bool {
        self.goals.contains(node)
    }

    fn successors(&self, &node: &usize, mut emit: impl FnMut(usize, usize, C)) {
        for &edge in &self.outward[node] {
            emit(edge, self.edges[edge].1, self.edges[edge].2);
        }
    }
}

impl<C: Weight> Reversible for Graph<C> {
    fn goals(&self) -> impl IntoIterator<Item = usize> {
        self.goals.iter().copied()
    }

    fn predecessors(&self, &node: &usize, mut emit: impl FnMut(usize, C)) {
        for &edge in &self.inward[node] {
            emit(self.edges[edge].0, self.edges[edge].2);
        }
    }
}

impl<C: Weight> Ranked for Graph<C> {
    fn rank_count(&self) -> usize {
        self.nodes()
    }

    fn rank(&self, &node: &usize) -> usize {
        self.nodes() - 1 - node
    }
}

impl<C: Weight> Unranked for Graph<C> {
    fn unrank(&self, rank: usize) -> usize {
        self.nodes() - 1 - rank
    }

    /// It always does, but searches must be right either way.
    fn uses_every_rank(&self) -> bool {
        !self.edges.len().is_multiple_of(3)
    }

    fn is_undirected(&self) -> bool {
        let is_undone = |&(from, to, _): &(usize, usize, C)| {
            self.outward[to].iter().any(|&back| self.edges[back].1 == from)
        };
        self.edges.iter().all(is_undone)
    }
}

impl<C: Weight> Symmetric for Graph<C> {
    fn canonical(&self, &node: &usize) -> usize {
        self.canonical[node]
    }
}
