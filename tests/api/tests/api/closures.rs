//! `from_emit`, and closures with ranks and undirected moves.

use std::cell::Cell;

use fastrand::Rng;
use search_core::{
    Checker, Search, SearchProblem, StopReason, from_emit, from_fn, from_fn_mut, try_from_fn,
};
use search_tests::graph::Graph;
use search_tests::graph_oracle::Truth;

#[test]
fn emitted_moves_keep_their_labels() {
    for seed in 0..300 {
        let graph = Graph::<u32>::random(&mut Rng::with_seed(seed), 10, 10.0);
        let closures =
            from_emit(graph.start(), |at, emit| graph.successors(at, emit), |at| graph.is_goal(at));
        let closures = closures.ranked(graph.nodes(), |&at| at);
        let least = Truth::of(&graph).to_goal[graph.start()];
        let path = Search::new(&closures).dense().dijkstra().into_result().unwrap();
        assert_eq!(path.as_ref().map_or(f64::INFINITY, |it| it.cost().into()), least);
        assert!(path.is_none_or(|it| graph.goals.contains(&graph.replay(&it))));
    }
}

#[test]
fn the_way_back_may_have_another_cost_and_a_one_way_move_stops_the_search() {
    let (mut right, mut stopped) = (0, 0);
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let graph = Graph::<u32>::random(&mut rng, 10, 10.0);
        let mut edges = graph.edges.clone();
        edges.extend(graph.edges.iter().map(|&(from, to, _)| (to, from, rng.u32(..5))));
        let is_undirected = seed % 4 > 0;
        // Nothing undoes this move.
        edges.extend(graph.goals.first().filter(|_| !is_undirected).map(|&goal| (goal, 10, 1)));
        let whole = Graph::new(&[&edges[..], &[(10, 10, 0)]].concat(), &graph.goals);
        let closures = from_emit(0, |at, emit| whole.successors(at, emit), |at| whole.is_goal(at));
        let closures = closures.undirected(whole.goals.clone()).ranked(11, |&at| at);
        let Ok(table) = Search::new(&closures).dense().distances() else {
            assert!(!is_undirected && closures.has_failed());
            stopped += 1;
            continue;
        };
        assert!(!is_undirected || Checker::new(&closures).reversible().ranked().run().is_ok());
        let truth = Truth::of(&whole);
        let distances =
            Vec::from_iter((0..11).map(|at| table.get(&at).map_or(f64::INFINITY, f64::from)));
        assert_eq!(distances, truth.to_goal);
        let both_ways = Search::new(&closures).bidirectional_astar(|_| 0, |_| 0);
        assert_eq!(both_ways.path().map_or(f64::INFINITY, |it| it.cost().into()), truth.cost);
        right += 1;
    }
    assert!(right > 200 && stopped > 50, "{right}, {stopped}");
}

#[test]
fn every_kind_of_closure_takes_both_in_either_order() {
    let hands = |&hour: &usize| [((hour + 1) % 12, 1), ((hour + 11) % 12, 1)];
    let plain = from_fn(0, hands, |&hour| hour == 8).ranked(12, |&hour| hour).undirected([8]);
    assert_eq!(Search::new(&plain).dense().bidirectional_bfs().path().unwrap().cost(), 4);
    let counting =
        from_fn_mut(0, hands, |&hour| hour == 8).undirected([8]).ranked(12, |&hour| hour);
    assert_eq!(Search::new(&counting).dense().distances().unwrap().get(&0), Some(4));

    let fallible = |hour: &usize| if *hour == 9 { Err("nine") } else { Ok(hands(hour)) };
    let mut failing = try_from_fn(0, fallible, |&hour| hour == 8).undirected([8]);
    assert_eq!(Search::new(&failing).distances().err(), Some(StopReason::ProblemFailed));
    assert_eq!(failing.take_error(), Some("nine"));
    assert!(!failing.has_failed());
}

#[test]
fn slips_that_no_search_from_the_goals_would_meet_stop_it_too() {
    let is_stopped = |can_move: fn(i32, i32) -> bool, goals: &[i32]| {
        let steps = |&at: &i32| {
            [at - 1, at + 1]
                .into_iter()
                .filter(move |&to| to >= 0 && can_move(at, to))
                .map(|to| (to, 1))
        };
        let line = from_fn(0, steps, |at| goals.contains(at)).undirected([500]);
        match Search::new(&line).bidirectional_astar(|_| 0, |_| 0).into_result() {
            Ok(_) => false,
            Err(stop) => stop.reason() == StopReason::ProblemFailed,
        }
    };
    assert!(!is_stopped(|_, _| true, &[500]));
    // The game is over at the goal; the start cannot be entered again; the list of goals is wrong.
    assert!(is_stopped(|at, _| at != 500, &[500]));
    assert!(is_stopped(|_, to| to != 0, &[500]));
    assert!(is_stopped(|_, _| true, &[2, 500]) && is_stopped(|_, _| true, &[]));
    // A goal that is walled in is no slip.
    assert!(!is_stopped(|at, to| at != 500 && to != 500, &[500]));
}

#[test]
fn a_replanner_takes_closures_whose_walls_come_and_go() {
    let wall = Cell::new(None);
    let doors = |&room: &u32| {
        [(room + 1) % 10, (room + 9) % 10]
            .into_iter()
            .filter(|&it| Some(it) != wall.get())
            .map(|it| (it, 1))
    };
    let mut planner =
        Search::new(from_fn(0, doors, |&room| room == 3).undirected([3])).replanner(|_, _| 0);
    for (shut, cost) in [(None, Some(2)), (Some(2), Some(8)), (Some(3), None), (None, Some(2))] {
        planner.change([2, 3], |_| wall.set(shut));
        assert_eq!(planner.path_from(&1).into_result().unwrap().map(|path| path.cost()), cost);
    }
}
