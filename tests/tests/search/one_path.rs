//! Every search for one path, against the oracle, on random graphs.

use fastrand::Rng;
use search_core::{Estimate, Outcome, Search, StopReason, Workspace};
use search_tests::algorithm::{Algorithm, ReportOf, every_way};
use search_tests::graph::{Graph, Weight, at_most, same};
use search_tests::graph_oracle::{Truth, estimates};

#[derive(Clone, Copy, Debug, Default)]
struct Limits<C> {
    expansions: Option<u64>,
    memory: Option<usize>,
    cost: Option<C>,
}

struct Trial<'a, C> {
    graph: &'a Graph<C>,
    truth: &'a Truth,
    algorithm: Algorithm,
    limits: Limits<C>,
    /// Whether some path's cost, or that plus an estimate, may not fit the type.
    may_overflow: bool,
}

impl<C: Weight> Trial<'_, C> {
    /// The first promise that `report` breaks.
    fn judge(&self, report: &ReportOf<Graph<C>>) -> Result<(), &'static str> {
        let Self { graph, truth, algorithm, limits, may_overflow } = *self;
        let require = |holds: bool, promise| holds.then_some(()).ok_or(promise);
        let bound = report.lower_bound.value();
        require(at_most(bound, truth.cost), "the bound is a bound")?;
        require(limits.expansions.is_none_or(|most| report.stats.expanded <= most), "expansions")?;
        require(limits.memory.is_none_or(|most| report.stats.peak_bytes <= most), "memory")?;
        match &report.outcome {
            Outcome::Unsolvable => require(truth.cost.is_infinite(), "Unsolvable is a proof"),
            Outcome::Solved(path) => {
                let cost = path.cost().value();
                require(graph.goals.contains(&graph.replay(path)), "it ends at a goal")?;
                require(limits.cost.is_none_or(|most| at_most(cost, most.value())), "cost limit")?;
                if algorithm.finds_shortest() {
                    require(path.actions().len() as f64 == truth.moves, "fewest moves")?;
                }
                if let Algorithm::Weighted(weight) = algorithm {
                    require(at_most(cost, weight * bound), "within the weight of the bound")?;
                }
                let is_proved = same(cost, truth.cost) && report.is_proved_cheapest();
                require(is_proved || !algorithm.finds_cheapest(), "proved cheapest")
            }
            Outcome::Stopped(stop) => {
                require(stop.lower_bound() == report.lower_bound, "one bound")?;
                _ = stop.closest().map(|path| graph.replay(path));
                let is_beam = matches!(algorithm, Algorithm::Beam(_));
                // These keep the first way to a state, which may be too dear where another is not.
                let keeps_first =
                    algorithm.finds_shortest() || is_beam || algorithm == Algorithm::Dfs;
                let is_due = match stop.reason() {
                    StopReason::ExpansionLimit => limits.expansions == Some(report.stats.expanded),
                    StopReason::MemoryLimit => limits.memory.is_some(),
                    StopReason::CostLimit => {
                        limits.cost.is_some_and(|most| keeps_first || most.value() < truth.cost)
                    }
                    StopReason::CostOverflow => {
                        let keeps_first = keeps_first || algorithm == Algorithm::Greedy;
                        let most = limits.cost.map_or(C::LARGEST, C::value);
                        may_overflow && (keeps_first || truth.cost > most)
                    }
                    StopReason::BeamExhausted => algorithm == Algorithm::Beam(2),
                    _ => false,
                };
                require(is_due, "it stops only for cause")
            }
        }
    }
}

fn agree_with_the_oracle<C: Weight>(seeds: u64, nodes: std::ops::Range<usize>, dearest: f64) {
    let outcomes = try_graphs::<C>(seeds, dearest, |rng| {
        let nodes = rng.usize(nodes.clone());
        Graph::random(rng, nodes, dearest)
    });
    assert!(outcomes.iter().all(|&count| count > seeds), "too little variety: {outcomes:?}");
}

/// Returns how many searches were solved, unsolvable and stopped.
fn try_graphs<C: Weight>(
    seeds: u64,
    dearest: f64,
    make: impl Fn(&mut Rng) -> Graph<C>,
) -> [u64; 3] {
    // One workspace for all, so that each search meets what a stopped or different one left.
    let mut workspace = Workspace::new();
    let mut outcomes = [0; 3];
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let graph = &make(rng);
        let nodes = graph.nodes();
        let truth = &Truth::of(graph);
        let (ahead, behind) = (estimates(rng, &truth.to_goal), estimates(rng, &truth.from_start));
        let may_overflow = 2.0 * dearest * nodes as f64 > C::LARGEST;
        let ways = every_way().filter(|way| nodes < 15 || !way.0.tries_every_path());
        for (algorithm, storage) in ways {
            let scale = if truth.cost.is_finite() { truth.cost } else { 3.0 * dearest };
            let drawn = Limits {
                expansions: (rng.u8(..3) == 0).then(|| rng.u64(..nodes as u64)),
                memory: (rng.u8(..3) == 0).then(|| rng.usize(..6000 + 60 * nodes)),
                cost: rng.bool().then(|| C::of(scale * [0.5, 0.9, 1.0, 1.3][rng.usize(..4)])),
            };
            for limits in [Limits { expansions: None, memory: None, cost: None }, drawn] {
                let mut search = storage
                    .search(graph)
                    .max_expansions(limits.expansions.unwrap_or(u64::MAX))
                    .memory_limit(limits.memory.unwrap_or(usize::MAX));
                if let Some(cost) = limits.cost {
                    search = search.max_cost(cost);
                }
                if graph.starts.len() > 1 {
                    search = search.starts(graph.starts.clone());
                }
                if rng.bool() {
                    search = search.reuse(&mut workspace);
                }
                let report = algorithm.guided(search, &|&at| ahead[at], &|&at| behind[at]);
                let trial = Trial { graph, truth, algorithm, limits, may_overflow };
                if let Err(promise) = trial.judge(&report) {
                    let case = (seed, algorithm, storage, limits, truth.cost);
                    panic!("broken: {promise}\n{case:?}\n{report:?}");
                }
                outcomes[match report.outcome {
                    Outcome::Solved(_) => 0,
                    Outcome::Unsolvable => 1,
                    Outcome::Stopped(_) => 2,
                }] += 1;
            }
        }
    }
    outcomes
}

#[test]
fn small_integer_costs() {
    agree_with_the_oracle::<u32>(3000, 1..15, 10.0);
}

#[test]
fn costs_that_overflow() {
    agree_with_the_oracle::<u8>(3000, 1..15, 170.0);
}

#[test]
fn float_costs() {
    agree_with_the_oracle::<f64>(3000, 1..15, 1.0);
    agree_with_the_oracle::<f64>(30, 500..3000, 1.0);
}

#[test]
fn graphs_large_enough_for_buckets_and_batches() {
    agree_with_the_oracle::<u32>(300, 15..200, 10.0);
    agree_with_the_oracle::<u32>(40, 1000..6000, 10.0);
    agree_with_the_oracle::<u32>(40, 1000..6000, 1500.0);
    agree_with_the_oracle::<u64>(20, 1000..3000, 1e9);
    agree_with_the_oracle::<u64>(6, 9000..20_000, 1e9);
    agree_with_the_oracle::<f64>(6, 9000..20_000, 1.0);
}

#[test]
fn grids_where_thousands_of_states_tie() {
    let [solved, unsolvable, stopped] = try_graphs::<u32>(8, 4.0, |rng| {
        let least = rng.u32(..2);
        Graph::grid(rng, 110, least)
    });
    assert!(solved > 100 && unsolvable == 0 && stopped > 50);
}

#[test]
fn a_path_of_200_000_states_fits_a_small_stack() {
    const LAST: usize = 199_999;
    let search = || {
        let edges: Vec<_> = (0..LAST).map(|node| (node, node + 1, 1_u32)).collect();
        let line = Graph::new(&edges, &[LAST]);
        let exact = |&node: &usize| Estimate::new((LAST - node) as u32);
        for (algorithm, storage) in every_way() {
            let report = algorithm.guided(storage.search(&line), &exact, &|_| 0.into());
            assert_eq!(line.replay(report.path().unwrap()), LAST);
        }
        let all = Search::new(&line).all_cheapest_paths(exact).unwrap();
        assert_eq!(all.paths().map(|path| line.replay(&path)).collect::<Vec<_>>(), [LAST]);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(search).unwrap().join().unwrap();
}
