//! The sum of costs: as the objective, and beside the fewest steps.

use std::time::Duration;

use fastrand::Rng;
use halloween::{Algorithm, Cell, Floor, Ghost, Objective, Plan, Solver, Status};
use search_core::StopReason;
use search_tests::floor_oracle::{fewest_steps, is_legal, least_sum_of_costs, random_floor};

fn least_sum() -> Solver<'static> {
    Solver::new().objective(Objective::SumOfCosts)
}

fn straight_ways(floor: &Floor) -> u64 {
    let way = |it: &Ghost| it.start.x.abs_diff(it.goal.x) + it.start.y.abs_diff(it.goal.y);
    floor.ghosts().iter().map(way).map(u64::from).sum()
}

#[test]
fn a_few_ghosts_get_the_least_sum_even_if_that_takes_more_steps() {
    let (mut rng, mut longer) = (Rng::with_seed(9), 0);
    for round in 0..240 {
        let (size, walls, ghosts) = [((5, 3), 30, 2), ((4, 2), 15, 3), ((3, 2), 0, 4)][round % 3];
        let floor = random_floor(&mut rng, size, walls, ghosts);
        let steps = fewest_steps(&floor);
        let least = steps.map(|_| least_sum_of_costs(&floor));
        for algorithm in [Algorithm::Auto, Algorithm::AStar] {
            let solution = least_sum().algorithm(algorithm).solve(&floor);
            assert_eq!(solution.plan().map(last_arrivals), least, "{floor:?}");
            assert_eq!((solution.sum_of_costs_bound(), solution.stop_reason()), (least, None));
            assert!(solution.plan().is_none_or(|plan| is_legal(&floor, plan)));
            assert!(solution.lower_bound() <= steps && steps <= solution.steps());
            longer += usize::from(solution.steps() > steps);
        }
        assert!(halloween::solve(&floor).sum_of_costs_bound() <= least);
    }
    assert!(longer > 4, "{longer}");
}

#[test]
fn a_crowd_is_improved_until_the_gains_end() {
    // Seven copies of one floor, apart and across the borders of tiles. The least sum is seven times its own.
    let mut rng = Rng::with_seed(10);
    for _ in 0..6 {
        let room = random_floor(&mut rng, (3, 3), 0, 3);
        let copies = (0..7).flat_map(|copy| {
            let moved = move |cell: Cell| Cell::new(cell.x + 5 * copy, cell.y + 6);
            room.ghosts()
                .iter()
                .map(move |it| Ghost { start: moved(it.start), goal: moved(it.goal) })
        });
        let floor = Floor::new(35, 9, |cell| cell.x % 5 < 3 && cell.y >= 6).unwrap();
        let floor = floor.with_ghosts(copies).unwrap();
        let solution = least_sum().solve(&floor);
        let (plan, least) = (solution.plan().unwrap(), 7 * least_sum_of_costs(&room));
        assert!(is_legal(&floor, plan) && plan.sum_of_costs() == least, "{solution} for {least}");
        let is_proved = solution.sum_of_costs_bound() == Some(least);
        assert_eq!(solution.stop_reason(), (!is_proved).then_some(StopReason::GoodEnough));
    }
}

#[test]
fn a_gap_is_measured_on_the_sum_and_one_that_is_missed_is_no_answer() {
    let floor = random_floor(&mut Rng::with_seed(11), (9, 9), 0, 24);
    let least = straight_ways(&floor);
    let sum_and_stop = |solver: Solver<'_>| {
        let solution = solver.solve(&floor);
        assert!(is_legal(&floor, solution.plan().unwrap()));
        assert_eq!(solution.sum_of_costs_bound(), Some(least));
        (solution.plan().unwrap().sum_of_costs(), solution.stop_reason().unwrap())
    };
    let (first, within) =
        (sum_and_stop(least_sum().first(true)), sum_and_stop(least_sum().gap(20.0)));
    assert!(100 * within.0 <= 120 * least && 120 * least < 100 * first.0, "{first:?} {within:?}");
    assert_eq!([first.1, within.1], [StopReason::GoodEnough; 2]);
    assert_eq!(sum_and_stop(least_sum().gap(0.01)).1, StopReason::ExpansionLimit);
    let timed = || least_sum().time_limit(Duration::from_millis(500));
    assert_eq!(sum_and_stop(timed().gap(0.01)).1, StopReason::TimeLimit);
    assert_eq!(sum_and_stop(timed()).1, StopReason::GoodEnough);
}

#[test]
fn any_memory_limit_leaves_a_legal_plan_or_none() {
    let (floor, mut plans) = (random_floor(&mut Rng::with_seed(12), (20, 20), 0, 30), 0);
    for bytes in (1..40).map(|it| it * 8000) {
        let solution = least_sum().gap(3.0).memory_limit(bytes).solve(&floor);
        assert!(solution.stats().peak_bytes <= bytes && solution.status() != Status::Unsolvable);
        assert!(solution.plan().is_none_or(|plan| is_legal(&floor, plan)));
        plans += usize::from(solution.plan().is_some());
    }
    assert!((1..39).contains(&plans), "{plans}");
}

#[test]
fn a_plan_is_the_answer_even_if_there_is_no_memory_to_improve_it() {
    let floor = random_floor(&mut Rng::with_seed(12), (20, 20), 0, 30);
    let bytes = least_sum().first(true).solve(&floor).stats().peak_bytes;
    assert_eq!(
        least_sum().memory_limit(bytes).solve(&floor).stop_reason(),
        Some(StopReason::GoodEnough)
    );
}

#[test]
fn a_tight_floor_gets_no_greater_sum_than_under_the_default() {
    let mut rng = Rng::with_seed(13);
    for _ in 0..3 {
        let floor = random_floor(&mut rng, (4, 2), 0, 7);
        let [own, default] =
            [least_sum(), Solver::new()].map(|it| it.solve(&floor).plan().map(Plan::sum_of_costs));
        assert!(own <= default, "{own:?} {default:?}");
    }
}

fn last_arrivals(plan: &Plan) -> u64 {
    let arrival = |ghost| {
        let goal = plan.cell(ghost, plan.steps());
        plan.path(ghost).rposition(|cell| cell != goal).map_or(0, |step| step as u64 + 1)
    };
    (0..plan.ghost_count()).map(arrival).sum()
}

#[test]
fn ghosts_in_an_open_hall_hardly_dawdle() {
    let mut rng = Rng::with_seed(7);
    let (mut cost, mut least) = (0, 0);
    for _ in 0..20 {
        let floor = random_floor(&mut rng, (20, 20), 0, 30);
        let solution = halloween::solve(&floor);
        let plan = solution.plan().unwrap();
        assert!(solution.status() == Status::Optimal && is_legal(&floor, plan));
        assert_eq!(plan.sum_of_costs(), last_arrivals(plan));
        cost += plan.sum_of_costs();
        least += straight_ways(&floor);
    }
    assert!(cost * 100 <= least * 103, "{cost} for {least}");
}
