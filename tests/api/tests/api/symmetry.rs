//! False symmetries, and symmetry with saved tables, packed states and a cluster.

use fastrand::Rng;
use search_core::{Checker, Fault, Search, StopReason};
use search_tests::boxed::Boxed;
use search_tests::graph::Graph;
use search_tests::graph_oracle::Truth;

use crate::loopback::{members, run};

/// Two like tokens on a small grid. They start apart, and in an order that is not canonical.
fn two_tokens() -> Graph<u32> {
    let mut rng = Rng::with_seed(1);
    let mut graph = Graph::grid(&mut rng, 3, 1).with_tokens(&mut rng, 2);
    graph.starts = vec![9];
    assert_ne!(graph.canonical[9], 9);
    graph
}

/// The graph, with node 2 said to be symmetric to node 1.
fn claimed(edges: &[(usize, usize, u32)], goals: &[usize]) -> Graph<u32> {
    let mut graph = Graph::new(edges, goals);
    graph.canonical[2] = 1;
    graph
}

#[test]
fn the_checker_finds_each_kind_of_false_claim() {
    let fork = [(0, 1, 1), (0, 2, 1), (1, 3, 1)];
    let with = |edge| [&fork[..], &[edge]].concat();
    let is_false =
        |checked| matches!(checked, Err(Fault::FalseSymmetry { state: 2, canonical: 1, .. }));
    assert!(Checker::new(&claimed(&with((2, 3, 1)), &[3])).reversible().symmetric().run().is_ok());
    // A move is missing, is dearer or leads elsewhere, or only one of the two is a goal.
    for (edges, goal) in
        [(fork.to_vec(), 3), (with((2, 3, 2)), 3), (with((2, 0, 1)), 3), (with((2, 3, 1)), 2)]
    {
        assert!(is_false(Checker::new(&claimed(&edges, &[goal])).symmetric().run()));
    }
    // The moves out of the two agree, and those into them do not.
    let lopsided = claimed(&[(0, 2, 1), (1, 3, 1), (2, 3, 1)], &[3]);
    assert!(Checker::new(&lopsided).symmetric().run().is_ok());
    assert!(is_false(Checker::new(&lopsided).symmetric().reversible().run()));

    let mut swapping = claimed(&with((2, 3, 1)), &[3]);
    swapping.canonical[1] = 2;
    assert!(matches!(Checker::new(&swapping).symmetric().run(), Err(Fault::NotCanonical { .. })));
}

#[test]
fn a_false_claim_never_gives_a_path_that_cannot_be_played() {
    // Only the canonical form has a way on, or is a goal.
    for goal in [3, 1] {
        let graph = claimed(&[(0, 2, 1), (1, 3, 1)], &[goal]);
        assert_eq!(
            Search::new(&graph).symmetric().bfs().stop_reason(),
            Some(StopReason::MissingMove)
        );
    }
}

#[test]
fn a_saved_table_of_canonical_forms_never_passes_for_a_whole_one() {
    let graph = two_tokens();
    let search = || Search::new(&graph).identified_by("tokens").dense();
    let mut file = Vec::new();
    search().symmetric().distances().unwrap().save(&mut file).unwrap();
    let table = search().symmetric().load_distances(&file[..]).unwrap();
    assert_eq!((table.get(&9), table.stats().expanded), (Some(Truth::of(&graph).cost as u32), 0));
    assert!(search().load_distances(&file[..]).is_err());
}

#[test]
fn packed_states_and_a_cluster_give_real_paths() {
    let graph = two_tokens();
    let (truth, boxed) = (Truth::of(&graph), Boxed(&graph));
    let search = || Search::new(&boxed).packed().symmetric();
    let [cheapest, shortest] =
        [search().dijkstra(), search().bfs()].map(|it| it.into_path().unwrap());
    assert_eq!((*cheapest.states()[0], f64::from(cheapest.cost())), (9, truth.cost));
    assert_eq!((*shortest.states()[0], shortest.actions().len() as f64), (9, truth.moves));
    let mut planner = Search::new(&boxed).packed().replanner(|_, _| 0);
    assert_eq!(planner.path_from(&Box::new(9)).path().unwrap().cost(), cheapest.cost());

    run(&mut members(3), |_, cluster| {
        let search = || Search::new(&graph).symmetric();
        assert_eq!(search().cluster_explore(cluster, |_, _| ()).unwrap().stats.stored, 9 * 10 / 2);
        let path = search().cluster_bfs(cluster).unwrap().into_path().unwrap();
        assert_eq!((graph.replay(&path), path.actions().len() as f64), (80, truth.moves));
    });
    run(&mut members(2), |index, cluster| {
        let search = if index == 0 { Search::new(&graph).symmetric() } else { Search::new(&graph) };
        assert!(
            search.cluster_bfs(cluster).unwrap_err().to_string().contains("only one is symmetric")
        );
    });
}
