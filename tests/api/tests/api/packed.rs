//! Packed storage. It leaves plain numbers as they are, so these tests use states that own memory.

use std::hash::{Hash, Hasher};

use fastrand::Rng;
use search_core::{Checker, Fault, Reversible, Search, SearchProblem, StopReason, from_fn};
use search_tests::algorithm::ALL;
use search_tests::boxed::Boxed;
use search_tests::graph::{Graph, Weight};
use search_tests::graph_oracle::Truth;
use serde::{Deserialize, Serialize};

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
            let mut running = algorithm.begin_blind(packed());
            let report = loop {
                running.set_memory_limit(memory);
                let report = running.advance(u64::MAX);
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
fn every_search_gives_the_results_of_hashing_under_any_limit() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let graph = Boxed(Graph::<f64>::random(rng, 12, 1.0));
        let (starts, most) = (graph.0.starts.clone(), [f64::MAX, 2.0 * rng.f64()][rng.usize(..2)]);
        let plain =
            || Search::new(&graph).starts(starts.iter().copied().map(Box::new)).max_cost(most);
        for algorithm in ALL {
            let (mut running, slice) = (algorithm.begin_blind(plain().packed()), rng.u64(1..5));
            let report = loop {
                let report = running.advance(slice);
                if report.stop_reason() != Some(StopReason::ExpansionLimit) {
                    break report;
                }
            };
            assert_eq!(
                report.outcome,
                algorithm.blind(plain()).outcome,
                "seed {seed}, {algorithm:?}"
            );
        }
        let [packed, hashed] =
            [plain().packed(), plain()].map(|it| it.k_cheapest_paths(5, |_| 0.0));
        assert_eq!(packed, hashed);
        let [packed, hashed] = [plain().packed(), plain()]
            .map(|search| search.all_cheapest_paths(|_| 0.0).map(|all| all.count()));
        assert_eq!(packed, hashed);
    }
}

/// Written as dates often are: through `Display`, a piece at a time.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Date([u64; 3]);

impl Serialize for Date {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let [year, month, day] = self.0;
        out.collect_str(&format_args!("{year:04}-{month:02}-{day:02}"))
    }
}

impl<'de> Deserialize<'de> for Date {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let text = String::deserialize(input)?;
        let mut numbers = text.split('-').map(|number| number.parse().unwrap());
        Ok(Self([(); 3].map(|()| numbers.next().unwrap())))
    }
}

#[test]
fn a_state_that_is_written_as_text_survives_the_growth_of_the_arena() {
    let next = |&Date([year, month, day]): &Date| [(Date([year + 1, month, day]), 1)];
    let years = from_fn(Date([0, 2, 9]), next, |date| date.0[0] == 20_000);
    for report in [Search::new(&years).packed().bfs(), Search::new(&years).packed().dijkstra()] {
        assert_eq!(report.path().map(|path| path.cost()), Some(20_000));
    }
}

#[test]
fn a_small_plain_state_is_never_packed() {
    #[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
    struct Unwritten(#[serde(skip)] u8);
    let count = from_fn(Unwritten(0), |it| [(Unwritten(it.0 + 1), 1)], |it| it.0 == 9);
    assert_eq!(Search::new(count).packed().bfs().path().map(|path| path.cost()), Some(9));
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
    /// This makes the type worth packing.
    Text(String),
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
