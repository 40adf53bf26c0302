//! What only packed storage can get wrong. The other tests run it on plain numbers.

use std::hash::{Hash, Hasher};

use fastrand::Rng;
use search_core::{
    Checker, Fault, Reversible, Search, SearchProblem, StopReason, Workspace, from_fn,
};
use search_tests::graph::{Graph, Weight};
use search_tests::graph_oracle::Truth;
use serde::{Deserialize, Serialize};

use crate::algorithm::ALL;

/// A graph whose nodes have names of many sizes, from none to several pages.
struct Named(Graph<u32>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Name {
    node: usize,
    /// A set, whose order depends on the way here. So equal names may have different bytes.
    marks: Vec<String>,
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl Eq for Name {}

/// Many names share a hash.
impl Hash for Name {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.node / 3).hash(hasher);
    }
}

fn name(node: usize, from: usize) -> Name {
    let len = if node % 97 == 96 { 9000 } else { node % 5 };
    let mut marks = vec!["é".repeat(len), String::new()];
    marks.rotate_left(from % 2);
    Name { node, marks }
}

impl SearchProblem for Named {
    type State = Name;
    type Action = usize;
    type Cost = u32;

    fn start(&self) -> Name {
        name(self.0.start(), 0)
    }
    fn is_goal(&self, at: &Name) -> bool {
        self.0.is_goal(&at.node)
    }
    fn successors(&self, at: &Name, mut emit: impl FnMut(usize, Name, u32)) {
        assert_eq!(at.marks.concat(), name(at.node, 0).marks.concat());
        self.0.successors(&at.node, |edge, next, cost| emit(edge, name(next, at.node), cost));
    }
}

impl Reversible for Named {
    fn goals(&self) -> impl IntoIterator<Item = Name> {
        self.0.goals.iter().map(|&goal| name(goal, 1))
    }
    fn predecessors(&self, at: &Name, mut emit: impl FnMut(Name, u32)) {
        self.0.predecessors(&at.node, |before, cost| emit(name(before, at.node), cost));
    }
}

#[test]
fn states_of_any_size_and_order_give_the_results_of_hashing() {
    let mut workspace = Workspace::new();
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let nodes = if seed < 3 { 9000 } else { rng.usize(1..300) };
        let mut graph = Graph::random(&mut rng, nodes, 10.0);
        graph.starts.truncate(1);
        let (truth, named) = (Truth::of(&graph), Named(graph));
        let packed = || Search::new(&named).packed();
        for algorithm in ALL.into_iter().filter(|it| !it.tries_every_path()) {
            let (plain, mut memory) = (algorithm.blind(Search::new(&named)), 0);
            // Memory is refused at every point where it can be.
            let report = loop {
                let report = algorithm.blind(packed().resume(&mut workspace).memory_limit(memory));
                memory += rng.usize(1..500 + memory / 4);
                if report.stop_reason() != Some(StopReason::MemoryLimit) {
                    break report;
                }
            };
            assert_eq!(report.outcome, plain.outcome, "seed {seed}, {algorithm:?}");
        }
        assert_eq!(packed().explore(|_, _| ()).layers, truth.layers());
        let (reach, table) = (packed().reach(), packed().distances().unwrap());
        for node in 0..nodes {
            let costs = [reach.cost_to(&name(node, 1)), table.get(&name(node, 0))];
            let costs = costs.map(|cost| cost.map_or(f64::INFINITY, Weight::value));
            assert_eq!(costs, [truth.from_start[node], truth.to_goal[node]]);
        }
    }
}

#[test]
fn a_state_takes_its_bytes_and_little_more() {
    let count = |digits: &Vec<u8>| {
        let raised =
            |at: usize| [&digits[..at], &[(digits[at] + 1) % 3], &digits[at + 1..]].concat();
        (0..10).map(|at| (raised(at), 1_u8)).collect::<Vec<_>>()
    };
    let stats = Search::new(from_fn(vec![0; 10], count, |_| false)).packed().bfs().stats;
    assert_eq!(stats.stored, 3_u64.pow(10));
    assert!(stats.peak_bytes < 60 * stats.stored as usize, "{stats:?}");
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Odd {
    Plain(u8),
    Forgetful(#[serde(skip)] u8),
    #[serde(skip)]
    Unwritable,
    Unreadable(Untagged),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Number(u8),
}

#[test]
fn a_state_that_does_not_come_back_stops_the_search_and_the_checker_names_it() {
    for odd in [Odd::Forgetful(1), Odd::Unwritable, Odd::Unreadable(Untagged::Number(1))] {
        let next = |at: &Odd| match at {
            Odd::Plain(20) => [(odd.clone(), 1)],
            Odd::Plain(number) => [(Odd::Plain(number + 1), 1)],
            _ => [(Odd::Plain(0), 1)],
        };
        let ring = from_fn(Odd::Plain(0), next, |_| false);
        let packed = || Search::new(&ring).packed();
        let reach = packed().reach();
        for reason in [
            packed().bfs().stop_reason(),
            packed().dfs().stop_reason(),
            packed().dijkstra().stop_reason(),
            packed().beam(3, |_| 0).stop_reason(),
            packed().explore(|_, _| ()).stopped,
            reach.stopped(),
        ] {
            assert_eq!(reason, Some(StopReason::PackingFailed), "{odd:?}");
        }
        assert_eq!(reach.iter().count(), 21);
        let fault = Checker::new(&ring).packed().run().unwrap_err();
        assert!(matches!(fault, Fault::NotPackable { state, .. } if state == odd));
    }
    assert!(Checker::new(Named(Graph::new(&[(0, 1, 1), (1, 0, 1)], &[]))).packed().run().is_ok());
}
