//! What only a scan can get wrong. `whole_space` runs it against the oracle.

use fastrand::Rng;
use search_core::{
    Checker, Fault, Ranked, Reversible, Search, SearchProblem, StopReason, Unranked,
};
use search_examples::pancakes::Pancakes;
use search_tests::graph::{Graph, Weight};
use search_tests::graph_oracle::Truth;

/// A line whose ranks are `gap` apart, and which may lie about itself.
#[derive(Clone, Copy)]
struct Line {
    len: usize,
    gap: usize,
    shift: usize,
    claims: [bool; 2],
}

const LINE: Line = Line { len: 200_000, gap: 1000, shift: 0, claims: [false; 2] };

impl SearchProblem for Line {
    type State = usize;
    type Action = ();
    type Cost = u32;

    fn start(&self) -> usize {
        0
    }
    fn is_goal(&self, &at: &usize) -> bool {
        at == self.len - 1
    }
    fn successors(&self, &at: &usize, mut emit: impl FnMut((), usize, u32)) {
        (at + 1..self.len).take(1).for_each(|next| emit((), next, 1));
    }
}

impl Reversible for Line {
    fn goals(&self) -> impl IntoIterator<Item = usize> {
        [self.len - 1]
    }
    fn predecessors(&self, &at: &usize, mut emit: impl FnMut(usize, u32)) {
        at.checked_sub(1).into_iter().for_each(|before| emit(before, 1));
    }
}

impl Ranked for Line {
    fn rank_count(&self) -> usize {
        self.len * self.gap
    }
    fn rank(&self, &at: &usize) -> usize {
        at * self.gap
    }
}

impl Unranked for Line {
    fn unrank(&self, rank: usize) -> usize {
        assert!(self.claims[0] || rank.is_multiple_of(self.gap), "{rank} is no state's rank");
        rank / self.gap + self.shift
    }
    fn uses_every_rank(&self) -> bool {
        self.claims[0]
    }
    fn is_undirected(&self) -> bool {
        self.claims[1]
    }
}

/// A scan for each layer would read many terabytes.
#[test]
fn a_deep_space_is_not_scanned_and_unused_ranks_are_not_unranked() {
    assert_eq!(Search::new(LINE).scan().explore(|_, _| ()).layers, vec![1; LINE.len]);
    for line in [Line { gap: 50, ..LINE }, Line { len: 100, gap: 3, ..LINE }] {
        let table = Search::new(line).scan().distances().unwrap();
        assert!((0..line.len).all(|at| table.get(&at) == Some((line.len - 1 - at) as u32)));
    }
}

#[test]
fn it_takes_two_bits_a_rank_or_the_table_alone() {
    let (pancakes, ranks) = (Pancakes::new(9).unwrap(), 362_880);
    let explored = Search::new(&pancakes).scan().explore(|_, _| ()).stats;
    assert!(explored.peak_bytes < ranks / 4 + 30_000, "{explored:?}");
    let built = Search::new(&pancakes).scan().distances().unwrap().stats();
    assert!(built.peak_bytes < ranks + 150_000, "{built:?}");
    assert_eq!([explored.stored, built.stored], [ranks as u64; 2]);
    let limited = Search::new(&pancakes).scan().max_cost(6).explore(|_, _| ());
    assert_eq!(limited.layers, Search::new(&pancakes).max_cost(6).explore(|_, _| ()).layers);
    assert_eq!(limited.stopped, Some(StopReason::CostLimit));
}

/// Most nodes have a cheap move to the goal, so the next layer is found by looking back. Its costs
/// are so many that the table widens on the way.
#[test]
fn a_table_may_widen_in_the_middle_of_a_layer() {
    let mut rng = Rng::with_seed(1);
    let mut edges: Vec<_> = (1..9000).map(|node| (node, 0, 1_u32)).collect();
    edges.extend((9000..20_000).map(|node| (node, rng.usize(1..9000), node as u32 / 20 - 450)));
    let graph = Graph::new(&edges, &[0]);
    assert!(graph.uses_every_rank());
    let table = Search::new(&graph).scan().distances().unwrap();
    let distances = (0..graph.nodes()).map(|node| table.get(&node).unwrap().value());
    assert!(distances.eq(Truth::of(&graph).to_goal));
}

#[test]
fn the_checker_finds_a_wrong_unrank_and_false_claims() {
    let line = Line { len: 50, gap: 2, ..LINE };
    let check = |line| Checker::new(line).unranked().run();
    assert!(check(line).is_ok() && check(Line { gap: 1, claims: [true, false], ..line }).is_ok());
    assert!(matches!(
        check(Line { shift: 1, ..line }),
        Err(Fault::WrongUnrank { state: 0, rank: 0, .. })
    ));
    assert!(matches!(
        check(Line { claims: [true, false], ..line }),
        Err(Fault::WrongUnrank { rank: 3, .. })
    ));
    assert!(matches!(
        check(Line { claims: [false, true], ..line }),
        Err(Fault::OneWayMove { from: 0, to: 1, .. })
    ));
}

/// Each state is first reached by its dearest move, so most that leave the queue have left it before.
#[test]
fn improved_distances_cause_no_looking_back() {
    let (lanes, len) = (40, 100);
    let moves = |node: usize| {
        [(1, 1), (2, 3), (3, 5_u32)]
            .map(|(back, cost)| (node, node.saturating_sub(back * lanes), cost))
    };
    let edges: Vec<_> = (lanes..lanes * len).flat_map(moves).chain([(0, 0, 1)]).collect();
    let graph = Graph::new(&edges, &(0..lanes).collect::<Vec<_>>());
    assert!(graph.uses_every_rank());
    let table = Search::new(&graph).scan().distances().unwrap();
    assert_eq!(table.stats().expanded, graph.nodes() as u64);
}
