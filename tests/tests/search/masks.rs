//! The loops of the breadth-first searches that test successors as they come: hashed, dense and masked.

use std::cell::Cell;

use fastrand::Rng;
use search_core::algorithms::Bfs;
use search_core::{
    Checker, Fault, Masked, Ranked, Reversible, Search, SearchProblem, StopReason, Unranked,
    from_fn,
};
use search_tests::graph::Graph;
use search_tests::graph_oracle::Truth;

/// A graph whose masks are those of the `second`.
struct WithMasks(Graph<u32>, Graph<u32>);

impl SearchProblem for WithMasks {
    type State = usize;
    type Action = usize;
    type Cost = u32;

    fn start(&self) -> usize {
        self.0.start()
    }
    fn is_goal(&self, node: &usize) -> bool {
        self.0.is_goal(node)
    }
    fn successors(&self, node: &usize, emit: impl FnMut(usize, usize, u32)) {
        self.0.successors(node, emit);
    }
}

impl Reversible for WithMasks {
    fn goals(&self) -> impl IntoIterator<Item = usize> {
        self.0.goals()
    }
    fn predecessors(&self, node: &usize, emit: impl FnMut(usize, u32)) {
        self.0.predecessors(node, emit);
    }
}

impl Ranked for WithMasks {
    fn rank_count(&self) -> usize {
        self.0.nodes()
    }
    fn rank(&self, &node: &usize) -> usize {
        node
    }
}

impl Unranked for WithMasks {
    fn unrank(&self, rank: usize) -> usize {
        rank
    }
    fn is_undirected(&self) -> bool {
        self.0.is_undirected()
    }
}

impl Masked for WithMasks {
    fn successor_masks(&self, node: &usize, mut emit: impl FnMut(usize, u32)) {
        let (mut first, mut mask) = (0, 0_u32);
        self.1.successors(node, |_, next, _| {
            if next < first || next >= first + 32 || mask >> (next - first) != 0 {
                emit(first, mask);
                (first, mask) = (next, 0);
            }
            mask |= 1 << (next - first);
        });
        emit(first, mask);
    }
}

/// All its moves cost 2. A few nodes have very many, and some have two to one node.
fn graph(rng: &mut Rng) -> Graph<u32> {
    let nodes = [rng.usize(1..40), rng.usize(1..3000)][rng.usize(..2)];
    let graph = Graph::<u32>::random(rng, nodes, 1.0);
    let mut edges: Vec<_> = graph.edges.iter().map(|&(from, to, _)| (from, to, 2)).collect();
    for _ in 0..rng.usize(..nodes / 10 + 2) {
        let (hub, count) = (rng.usize(..nodes), rng.usize(..150));
        edges.extend((0..count).map(|_| (hub, (hub + rng.usize(..200)) % nodes, 2)));
    }
    edges.sort_by_key(|&(from, to, _)| (from, to));
    let mut graph = graph.with_edges(edges);
    graph.starts.truncate(1);
    if rng.bool() { graph.undirected() } else { graph }
}

#[test]
fn every_storage_gives_the_same_layers_and_path() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let graph = graph(rng);
        let (truth, problem) = (Truth::of(&graph), WithMasks(graph.clone(), graph));
        let searches = || {
            [Search::new(&problem), Search::new(&problem).dense(), Search::new(&problem).masked()]
        };
        for exploration in searches().map(|it| it.explore(|_, _| ())) {
            assert_eq!(exploration.layers, truth.layers(), "seed {seed}");
            let reached =
                problem.0.edges.iter().filter(|edge| truth.from_start[edge.0].is_finite());
            assert_eq!(exploration.stats.generated, reached.count() as u64, "seed {seed}");
        }
        let expected = truth.cost.is_finite().then_some(truth.cost as u32);
        for report in searches().map(Search::bidirectional_bfs) {
            assert_eq!(
                (report.path().map(|it| it.cost()), report.stop_reason()),
                (expected, None),
                "seed {seed}"
            );
        }
        let whole = Search::new(&problem).bfs();
        assert_eq!(whole.path().map(|it| it.cost()), expected, "seed {seed}");
        for search in searches() {
            let (mut running, mut memory) =
                (search.begin(Bfs::new()), if rng.bool() { 0 } else { usize::MAX });
            let sliced = loop {
                running.set_memory_limit(memory);
                let report = running.advance(rng.u64(..300));
                match report.stop_reason() {
                    Some(StopReason::MemoryLimit) => memory += rng.usize(1..300 + memory / 8),
                    Some(StopReason::ExpansionLimit) => {}
                    _ => break report,
                }
            };
            assert_eq!(
                (&sliced.outcome, sliced.lower_bound),
                (&whole.outcome, whole.lower_bound),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn wrong_masks_stop_the_search_and_the_checker_names_a_state() {
    let ladder = |edge: fn(usize) -> Vec<(usize, usize, u32)>| {
        Graph::new(&(0..50).flat_map(edge).collect::<Vec<_>>(), &[50])
    };
    let right = || ladder(|at| vec![(at, at + 1, 1), (at, (at + 2).min(50), 1)]);
    let uneven = || ladder(|at| vec![(at, at + 1, 1), (at, (at + 2).min(50), 3)]);
    assert!(Checker::new(WithMasks(right(), right())).masked().run().is_ok());
    for problem in [
        WithMasks(right(), ladder(|at| vec![(at, at + 1, 1)])),
        WithMasks(right(), ladder(|at| vec![(at, at + 1, 1), (at, at + 3, 1)])),
        WithMasks(right(), ladder(|at| vec![(at, at + 1, 1), (at, at + 900, 1)])),
        WithMasks(uneven(), uneven()),
    ] {
        assert_eq!(
            Search::new(&problem).masked().bfs().stop_reason(),
            Some(StopReason::WrongMasks)
        );
        assert!(matches!(
            Checker::new(&problem).masked().run(),
            Err(Fault::WrongMasks { state: 0, .. })
        ));
    }
}

#[test]
fn one_state_with_very_many_moves_does_not_slow_the_rest() {
    thread_local!(static CLONES: Cell<usize> = const { Cell::new(0) });

    #[derive(PartialEq, Eq, Hash)]
    struct Counted(usize);

    impl Clone for Counted {
        fn clone(&self) -> Self {
            CLONES.set(CLONES.get() + 1);
            Self(self.0)
        }
    }

    const SPOKES: usize = 100_000;
    let moves = |at: &Counted| (0..if at.0 == 0 { SPOKES } else { 5 }).map(|to| (Counted(to), 1));
    let hub = from_fn(Counted(0), moves, |_| false).ranked(SPOKES, |at| at.0);
    assert_eq!(Search::new(hub).dense().bfs().stats.stored, SPOKES as u64);
    assert!(CLONES.get() < 20 * SPOKES, "{}", CLONES.get());
}
