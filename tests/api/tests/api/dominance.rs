//! Dominance pruning and its check, on random graphs where moves burn fuel.

use std::hash::Hash;

use fastrand::Rng;
use search_core::algorithms::Astar;
use search_core::{
    Checker, Dominance, Fault, Outcome, Ranked, Search, SearchProblem, StopReason, Unranked,
    Workspace,
};
use search_tests::graph::{Graph, Weight, at_most, same};
use search_tests::graph_oracle::Truth;
use search_tests::graph_oracle::estimates;
use search_tests::storage::Storage;

const LEVELS: usize = 12;

/// A state is a place times `LEVELS`, plus the fuel. `all` has every move between states.
struct Trip<C> {
    all: Graph<C>,
    claim: fn(usize, usize) -> bool,
}

impl<C: Weight> Trip<C> {
    /// Every seventh place fills the tank.
    fn random(rng: &mut Rng, places: usize, dearest: f64) -> Self {
        let roads = Graph::<C>::random(rng, places, dearest);
        let mut edges = vec![(places * LEVELS - 1, places * LEVELS - 1, C::of(0.0))];
        for &(from, to, cost) in &roads.edges {
            let burnt = rng.usize(..4);
            edges.extend((burnt..LEVELS).map(|fuel| {
                let left = if to % 7 == 6 { LEVELS - 1 } else { fuel - burnt };
                (from * LEVELS + fuel, to * LEVELS + left, cost)
            }));
        }
        let goals = roads.goals.iter().flat_map(|goal| goal * LEVELS..(goal + 1) * LEVELS);
        let mut all = Graph::new(&edges, &goals.collect::<Vec<_>>());
        all.starts = roads.starts.iter().map(|at| at * LEVELS + rng.usize(4..LEVELS)).collect();
        Self { all, claim: |a, b| a >= b }
    }
}

impl<C: Weight> SearchProblem for Trip<C> {
    type State = usize;
    type Action = usize;
    type Cost = C;

    fn start(&self) -> usize {
        self.all.start()
    }
    fn is_goal(&self, state: &usize) -> bool {
        self.all.is_goal(state)
    }
    fn successors(&self, state: &usize, emit: impl FnMut(usize, usize, C)) {
        self.all.successors(state, emit);
    }
}

impl<C: Weight> Ranked for Trip<C> {
    fn rank_count(&self) -> usize {
        self.all.nodes()
    }
    fn rank(&self, &state: &usize) -> usize {
        state
    }
}

impl<C: Weight> Unranked for Trip<C> {
    fn unrank(&self, rank: usize) -> usize {
        rank
    }
}

/// Many places share a hash, so that only `Eq` tells them apart.
#[derive(PartialEq, Eq)]
struct Place(usize);

impl Hash for Place {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        (self.0 / 3).hash(hasher);
    }
}

impl<C: Weight> Dominance for Trip<C> {
    fn key(&self, state: &usize) -> impl Hash + Eq {
        Place(state / LEVELS)
    }
    fn dominates(&self, a: &usize, b: &usize) -> bool {
        (self.claim)(a % LEVELS, b % LEVELS)
    }
}

fn costs_match<C: Weight>(seeds: u64, places: usize, dearest: f64) {
    let (mut plain_work, mut pruned_work) = (0, 0);
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let trip = Trip::<C>::random(rng, places, dearest);
        let (graph, truth) = (&trip.all, Truth::of(&trip.all));
        let heuristic = estimates::<C>(rng, &truth.to_goal);
        let plain = || Storage::nth(seed).search(&trip).starts(graph.starts.clone());
        let estimate = &|&state: &usize| heuristic[state];
        let pruned = || plain().prune_dominated();
        let (guided, blind) = (pruned().astar(estimate), pruned().dijkstra());
        let weighted =
            [1.01, 3.0].map(|weight| (pruned().weighted_astar(weight, estimate), weight));
        for (report, most) in
            weighted.into_iter().chain([(pruned().greedy(estimate), f64::INFINITY)])
        {
            let cost = report.path().map_or(f64::INFINITY, |path| path.cost().value());
            assert!(
                cost == truth.cost
                    || cost.is_finite() && (most.is_infinite() || at_most(cost, most * truth.cost))
            );
            assert!(
                report.stop_reason().is_none() && at_most(report.lower_bound.value(), truth.cost)
            );
        }
        let depth_first = (places < 100).then(|| pruned().branch_and_bound(estimate));
        let anytime = pruned().anytime_astar(3.0, estimate);
        for report in [&guided, &blind, &anytime].into_iter().chain(&depth_first) {
            match &report.outcome {
                Outcome::Solved(path) => {
                    assert!(
                        graph.goals.contains(&graph.replay(path)) && report.is_proved_cheapest()
                    );
                    assert!(same(path.cost().value(), truth.cost), "seed {seed}");
                }
                outcome => assert!(*outcome == Outcome::Unsolvable && truth.cost.is_infinite()),
            }
        }
        plain_work += plain().dijkstra().stats.expanded;
        pruned_work += blind.stats.expanded;

        let mut memory = if seed % 3 == 0 { 0 } else { usize::MAX };
        let mut running = pruned().begin(Astar::new(estimate));
        let sliced = loop {
            running.set_memory_limit(memory);
            let report = running.advance(rng.u64(..places as u64));
            assert!(at_most(report.lower_bound.value(), truth.cost));
            match report.stop_reason() {
                Some(StopReason::MemoryLimit) => memory += rng.usize(1..400 + memory / 8),
                Some(_) => {}
                None => break report,
            }
        };
        assert_eq!(sliced.outcome, guided.outcome, "seed {seed}");
    }
    assert!(2 * pruned_work < plain_work, "{pruned_work} of {plain_work}");
}

#[test]
fn pruning_saves_work_and_keeps_the_cheapest_path() {
    costs_match::<u32>(1000, 25, 10.0);
    costs_match::<f64>(500, 25, 1.0);
    costs_match::<u32>(10, 5000, 10.0);
}

#[test]
fn a_workspace_keeps_no_pruning_from_the_last_search() {
    let trips = (0..).map(|seed| Trip::<u32>::random(&mut Rng::with_seed(seed), 99, 10.0));
    let work = |search: Search<'_, &Trip<u32>>| search.dijkstra().stats.expanded;
    let trip = trips.take(99).find(|trip| work(Search::new(trip).prune_dominated()) > 30).unwrap();
    let mut workspace = Workspace::new();
    _ = Search::new(&trip).prune_dominated().reuse(&mut workspace).max_expansions(9).dijkstra();
    assert_eq!(work(Search::new(&trip).reuse(&mut workspace)), work(Search::new(&trip)));
}

#[test]
fn the_checker_passes_a_true_claim_and_finds_each_false_one_that_loses_the_answer() {
    let mut lost = 0;
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let mut trip = Trip::<u32>::random(rng, 20, 10.0);
        let checked = Checker::new(&trip).dominance().max_states(rng.usize(..300)).run();
        assert!(matches!(checked, Ok(_) | Err(Fault::Untested { .. })), "{checked:?}");

        trip.claim = [|a, b| a <= b, |_, _| true][seed as usize % 2];
        let cost = |search: Search<'_, _>| search.dijkstra().into_path().map(|path| path.cost());
        if cost(Search::new(&trip).prune_dominated()) != cost(Search::new(&trip)) {
            let fault = Checker::new(&trip).dominance().run().unwrap_err();
            let Fault::FalseDominance { first, second, .. } = fault else { panic!("{fault}") };
            assert!(first / LEVELS == second / LEVELS && first < second);
            lost += 1;
        }
    }
    assert!(lost > 10, "{lost}");
}

#[test]
fn the_checker_finds_a_state_that_prunes_its_own_way() {
    // Only a lighter tank may cross the bridge, and pouring fuel away is free.
    let all = Graph::new(&[(1, 0, 0_u32), (0, LEVELS, 1)], &[LEVELS]);
    let mut trip = Trip { all, claim: |a, b| a >= b };
    trip.all.starts = vec![1];
    let fault = Checker::new(&trip).dominance().run().unwrap_err();
    assert_eq!(fault.to_string(), "1 is said to dominate 0, which has a better way to a goal");
}

#[test]
fn the_checker_does_not_pass_a_claim_without_seeing_a_goal() {
    let line: Vec<_> = (0..99).map(|at| (at, at + 1, 1_u32)).collect();
    let trip = Trip { all: Graph::new(&line, &[99]), claim: |_, _| true };
    let fault = Checker::new(&trip).dominance().max_states(50).run();
    assert!(matches!(fault, Err(Fault::Untested { states: 50, .. })));
}
