//! Dense Dijkstra in a space of many ranks, where it keeps no closed states.

use fastrand::Rng;
use search_core::algorithms::Dijkstra;
use search_core::{Outcome, Ranked, Search, SearchProblem, StopReason, from_fn};
use search_tests::graph::{Graph, Weight};
use search_tests::graph_oracle::Truth;

/// A small graph that claims `RANKS` ranks.
struct Spread<C>(Graph<C>);

const RANKS: usize = 5000;

impl<C: Weight> SearchProblem for Spread<C> {
    type State = usize;
    type Action = usize;
    type Cost = C;

    fn start(&self) -> usize {
        self.0.start()
    }
    fn is_goal(&self, node: &usize) -> bool {
        self.0.is_goal(node)
    }
    fn successors(&self, node: &usize, emit: impl FnMut(usize, usize, C)) {
        self.0.successors(node, emit);
    }
}

impl<C: Weight> Ranked for Spread<C> {
    fn rank_count(&self) -> usize {
        RANKS
    }
    fn rank(&self, node: &usize) -> usize {
        7 * node
    }
}

/// Some moves cost up to `dearest`, but none of those at the first start.
fn agrees_with_the_oracle<C: Weight>(dearest: f64) {
    let mut solved = 0;
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let nodes = rng.usize(1..300);
        let graph = Graph::<C>::random(rng, nodes, dearest);
        let cheap_share = rng.f64();
        let edges = graph.edges.iter().map(|&(from, to, cost)| {
            let is_cheap = from == graph.start() || rng.f64() < cheap_share;
            (from, to, if is_cheap { C::of(rng.u8(..4).into()) } else { cost })
        });
        let problem = Spread(graph.with_edges(edges.collect()));
        let (truth, has_max_cost) = (Truth::of(&problem.0), rng.u8(..4) == 0);
        let max_cost = C::of(truth.cost.min(dearest) * [0.9, 1.0, 1.2][rng.usize(..3)]);
        let search = || {
            let search = Search::new(&problem).starts(problem.0.starts.clone());
            if has_max_cost { search.max_cost(max_cost) } else { search }
        };
        let (hashed, dense) = (search().dijkstra(), search().dense().dijkstra());
        let is_in_reach = truth.cost <= if has_max_cost { max_cost.value() } else { C::LARGEST };
        assert_eq!(
            dense.path().map(|it| it.cost().value()),
            is_in_reach.then_some(truth.cost),
            "seed {seed}"
        );
        if let Some(path) = dense.path() {
            assert!(problem.is_goal(&problem.0.replay(path)) && dense.is_proved_cheapest());
            solved += 1;
        } else {
            assert!(
                dense.outcome != Outcome::Unsolvable || truth.cost == f64::INFINITY,
                "seed {seed}"
            );
            assert!(dense.lower_bound.value() <= truth.cost, "seed {seed}");
            assert_eq!(
                (dense.stats.stored, dense.stats.expanded),
                (hashed.stats.stored, hashed.stats.expanded)
            );
        }
        let (mut running, mut memory) = (search().dense().begin(Dijkstra::new()), 4 * RANKS);
        let sliced = loop {
            running.set_memory_limit(memory);
            let report = running.advance(rng.u64(..9));
            match report.stop_reason() {
                Some(StopReason::MemoryLimit) => memory += rng.usize(1..2000),
                Some(StopReason::ExpansionLimit) => {}
                _ => break report,
            }
        };
        assert_eq!(sliced.outcome, dense.outcome, "seed {seed}");
    }
    assert!(solved > 100, "{solved}");
}

#[test]
fn it_finds_the_cheapest_path_with_costs_of_any_size() {
    agrees_with_the_oracle::<u8>(200.0);
    agrees_with_the_oracle::<u32>(10.0);
    // These lie beyond the buckets, and the later ones beyond what a label can tell.
    agrees_with_the_oracle::<u32>(3000.0);
    agrees_with_the_oracle::<i32>(1.5e9);
    agrees_with_the_oracle::<u32>(3e9);
    agrees_with_the_oracle::<u64>(1e12);
}

#[test]
fn it_takes_little_more_than_four_bytes_a_rank() {
    let graph = Graph::<u32>::grid(&mut Rng::with_seed(1), 300, 1);
    let report = Search::new(&graph).dense().dijkstra();
    assert_eq!(
        report.path().unwrap().cost(),
        Search::new(&graph).dijkstra().path().unwrap().cost()
    );
    assert!(report.stats.peak_bytes < 6 * graph.nodes(), "{:?}", report.stats);
}

#[test]
fn a_fault_of_the_problem_stops_it() {
    let reason = |edges: &[(usize, usize, i32)]| {
        Search::new(Spread(Graph::new(edges, &[2]))).dense().dijkstra().stop_reason()
    };
    assert_eq!(reason(&[(0, 1, 1), (1, 2, -1)]), Some(StopReason::InvalidCost));
    assert_eq!(reason(&[(0, 1, 1), (1, RANKS, 1), (1, 2, 1)]), Some(StopReason::RankOutOfRange));
    assert_eq!(reason(&[(0, 1, 1), (1, 2, i32::MAX)]), Some(StopReason::CostOverflow));
    let outside =
        Search::new(Spread(Graph::new(&[(0, 1, 1)], &[1]))).starts([RANKS]).dense().dijkstra();
    assert_eq!(outside.stop_reason(), Some(StopReason::RankOutOfRange));
}

#[test]
fn a_dear_path_to_a_state_that_has_a_cheaper_one_is_no_loss() {
    let graph = Graph::<u64>::new(&[(0, 1, 1), (1, 2, 3 << 30), (1, 2, 1 << 40)], &[]);
    assert_eq!(
        Search::new(Spread(graph)).dense().max_cost(1 << 35).dijkstra().outcome,
        Outcome::Unsolvable
    );
}

#[test]
fn a_few_dear_moves_do_not_hoard_large_buckets() {
    const WIDTH: usize = 1000;
    let moves = |&at: &usize| {
        let sideways = (at < WIDTH - 1).then_some((at + 1, 0));
        let leap = (at % WIDTH == 1).then_some((at + 1200 * WIDTH, 1000));
        [sideways, leap, Some((at + WIDTH, 1_u32))]
            .into_iter()
            .flatten()
            .filter(|it| it.0 < 2000 * WIDTH)
    };
    let stats = Search::new(from_fn(0, moves, |_| false).ranked(2000 * WIDTH, |&at| at))
        .dense()
        .dijkstra()
        .stats;
    assert_eq!(stats.stored, 2000 * WIDTH as u64);
    assert!(stats.peak_bytes < 8 * 2000 * WIDTH, "{stats:?}");
}
