//! The checker, on a plugin that can be broken in each way.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use fastrand::Rng;
use search_core::{Checker, Fault, Ranked, Reversible, SearchProblem, from_fn, try_from_fn};
use search_tests::graph::Graph;
use search_tests::graph_oracle::Truth;

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    ShuffledMoves,
    NegativeCost,
    LostPredecessor,
    ExtraPredecessor,
    DearerPredecessor,
    UnlistedGoal,
    FalseGoal,
    RankTooLarge,
    SharedRank,
}

/// From 0 to 9 by steps of one and two.
struct Stairs {
    flaw: Flaw,
    visits: Cell<u32>,
}

impl SearchProblem for Stairs {
    type State = i32;
    type Action = ();
    type Cost = i32;

    fn start(&self) -> i32 {
        0
    }
    fn is_goal(&self, &stair: &i32) -> bool {
        stair == 9 || self.flaw == Flaw::UnlistedGoal && stair == 4
    }
    fn successors(&self, &stair: &i32, mut emit: impl FnMut((), i32, i32)) {
        let mut steps = [1, 2];
        if self.flaw == Flaw::ShuffledMoves && stair == 4 {
            steps.rotate_left(self.visits.replace(self.visits.get() + 1) as usize % 2);
        }
        let cost = if self.flaw == Flaw::NegativeCost && stair == 4 { -1 } else { 1 };
        steps
            .iter()
            .filter(|&step| stair + step <= 9)
            .for_each(|step| emit((), stair + step, cost));
    }
}

impl Reversible for Stairs {
    fn goals(&self) -> impl IntoIterator<Item = i32> {
        [9].into_iter().chain((self.flaw == Flaw::FalseGoal).then_some(4))
    }
    fn predecessors(&self, &stair: &i32, mut emit: impl FnMut(i32, i32)) {
        let moves: &[_] = match (self.flaw, stair) {
            (Flaw::LostPredecessor, 4) => &[(1, 1)],
            (Flaw::ExtraPredecessor, 4) => &[(1, 1), (2, 1), (3, 1)],
            (Flaw::DearerPredecessor, 4) => &[(1, 1), (2, 5)],
            _ => &[(1, 1), (2, 1)],
        };
        moves.iter().filter(|it| it.0 <= stair).for_each(|&(step, cost)| emit(stair - step, cost));
    }
}

impl Ranked for Stairs {
    fn rank_count(&self) -> usize {
        if self.flaw == Flaw::RankTooLarge { 9 } else { 10 }
    }
    fn rank(&self, &stair: &i32) -> usize {
        if self.flaw == Flaw::SharedRank && stair == 4 { 3 } else { stair as usize }
    }
}

fn stairs<'a>(flaw: Flaw) -> Checker<'a, Stairs> {
    Checker::new(Stairs { flaw, visits: Cell::new(0) }).reversible().ranked()
}

#[test]
fn each_flaw_gets_its_counterexample() {
    for (flaw, fault) in [
        (Flaw::ShuffledMoves, "NotDeterministic { state: 4 }"),
        (Flaw::NegativeCost, "InvalidCost { from: 4, to: 5, cost: -1 }"),
        (Flaw::LostPredecessor, "MissingPredecessor { from: 2, to: 4, cost: 1 }"),
        (Flaw::ExtraPredecessor, "MissingSuccessor { from: 1, to: 4, cost: 1 }"),
        (Flaw::DearerPredecessor, "MissingPredecessor { from: 2, to: 4, cost: 1 }"),
        (Flaw::UnlistedGoal, "UnlistedGoal { state: 4 }"),
        (Flaw::FalseGoal, "FalseGoal { state: 4 }"),
        (Flaw::RankTooLarge, "RankOutOfRange { state: 9, rank: 9 }"),
        (Flaw::SharedRank, "RankCollision { first: 3, second: 4, rank: 3 }"),
    ] {
        assert_eq!(format!("{:?}", stairs(flaw).run().unwrap_err()), fault);
    }
}

#[test]
fn heuristics_get_their_counterexamples() {
    let only_at_4 = |estimate| move |&stair: &i32| if stair == 4 { estimate } else { Some(0) };
    for estimate in [Some(4), None] {
        let fault = stairs(Flaw::None).admissible(only_at_4(estimate)).run();
        let Err(Fault::Overestimate { state: 4, estimate: given, cost: 3, .. }) = fault else {
            panic!("{fault:?}")
        };
        assert_eq!(given, estimate);
    }
    assert!(stairs(Flaw::None).admissible(only_at_4(Some(3))).run().is_ok());
    let fault = stairs(Flaw::None).consistent(only_at_4(Some(3))).run();
    assert!(matches!(fault, Err(Fault::Inconsistent { from: 4, to: 5, cost: 1, .. })));
    let fault = Checker::new(Graph::new(&[(0, 1, 1.0)], &[1])).admissible(|_| f64::NAN).run();
    assert!(matches!(fault, Err(Fault::InvalidEstimate { state: 0, .. })));
}

/// `Eq` sees only the place.
#[derive(Clone, Debug, Eq)]
struct Walker<const HASHES_STEPS: bool> {
    place: u32,
    steps: u32,
}

impl<const HASHES_STEPS: bool> PartialEq for Walker<HASHES_STEPS> {
    fn eq(&self, other: &Self) -> bool {
        self.place == other.place
    }
}

impl<const HASHES_STEPS: bool> Hash for Walker<HASHES_STEPS> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.place, HASHES_STEPS.then_some(self.steps)).hash(hasher);
    }
}

#[test]
fn a_hash_that_sees_more_than_eq_is_caught() {
    let walk = |it: &Walker<true>| [(Walker { place: (it.place + 1) % 7, steps: it.steps + 1 }, 1)];
    let fault = Checker::new(from_fn(Walker { place: 0, steps: 0 }, walk, |_| false)).run();
    let Err(Fault::HashDisagrees { first, second, .. }) = fault else { panic!("{fault:?}") };
    assert!(first == second && first.steps != second.steps);
}

#[test]
fn moves_that_depend_on_what_eq_ignores_are_caught() {
    // The only way to meet a place again is the last of several moves.
    let walk = |it: &Walker<false>| {
        let places = if it.place == 0 { vec![1, 2, 3, 4] } else { vec![4] };
        let (steps, cost) = (it.steps + 1, if it.place == 4 { 0 } else { it.steps });
        let back = (it.place == 4).then_some([5, 6, 1]).into_iter().flatten();
        let places = places.into_iter().chain(back).filter(move |_| steps < 100);
        places.map(move |place| (Walker { place, steps }, cost))
    };
    let problem = from_fn(Walker { place: 0, steps: 0 }, walk, |_| false);
    assert!(matches!(Checker::new(problem).run(), Err(Fault::NotDeterministic { .. })));
}

#[test]
fn a_failing_plugin_is_reported() {
    let problem = try_from_fn(0, |&n| if n < 3 { Ok([(n + 1, 1)]) } else { Err(()) }, |_| false);
    assert!(matches!(Checker::new(problem).run(), Err(Fault::ProblemFailed { state: 3, .. })));
}

#[test]
fn the_budget_ends_the_check_of_an_infinite_space() {
    let endless = from_fn(0_u64, |&n| [(n + 1, 1)], |_| false);
    let coverage = Checker::new(endless).max_states(50).run().unwrap();
    assert_eq!((coverage.states, coverage.is_complete), (50, false));
}

#[test]
fn sound_plugins_pass() {
    for seed in 0..300 {
        let graph = Graph::<f64>::random(&mut Rng::with_seed(seed), 20, 1.0);
        let to_goal = Truth::of(&graph).to_goal;
        let exact = |&node: &usize| Some(to_goal[node]).filter(|cost| cost.is_finite());
        let coverage = Checker::new(&graph).reversible().ranked().consistent(exact).run();
        assert!(coverage.unwrap().is_complete);
    }
}

#[test]
fn a_check_that_could_not_fail_does_not_pass() {
    let line = |goal: u32| from_fn(0, |&at| [(at + 1, 1_u32)], move |&at| at == goal);
    let far = || Checker::new(line(1_000_000));
    let is_untested = |result| matches!(result, Err(Fault::Untested { .. }));
    assert!(is_untested(far().admissible(|&at| 100 * (1_000_000 - at)).run()));
    assert!(is_untested(far().consistent(|&at| 2_000_000 - at).run()));
    assert!(is_untested(far().max_states(0).run()));
    // The start is a goal, and no other state leads to one.
    assert!(is_untested(Checker::new(line(0)).admissible(|&at| 100 * at).run()));
    let fault = far().consistent(|&at| 100 * (1_000_000 - at)).run();
    assert!(matches!(fault, Err(Fault::Inconsistent { .. })));
}

#[test]
fn a_heuristic_is_followed_to_a_goal_that_is_out_of_sight() {
    let steps = |&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
    let plane = from_fn((400, 400), |at| steps(at).map(|to| (to, 1)), |&at| at == (0, 0));
    let check = |times: i32| {
        Checker::new(&plane).admissible(move |&(x, y)| times * (x.abs() + y.abs())).run()
    };
    assert!(check(1).is_ok());
    assert!(matches!(check(100), Err(Fault::Overestimate { .. })));
}
