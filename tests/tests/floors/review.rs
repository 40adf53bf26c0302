//! Claims broken in each way, and floors that break each guarantee.

use fastrand::Rng;
use halloween::{
    Breach, Cell, Claim, ClaimReader, Floor, Objective, Solver, Verdict, check, verify,
};
use search_core::StopReason;

const TEE: &str = "5 2 2\nBa.bA\n##.##";
const SHORTEST: &str = r#"{"status":"optimal","steps":5,"lower_bound":5,"paths":[[[1,0],[2,0],[2,1],[2,0],[3,0],[4,0]],[[3,0],[3,0],[2,0],[1,0],[0,0],[0,0]]]}"#;

fn verdict(floor: &str, claim: &str, solver: &Solver<'_>) -> Verdict {
    let claim = ClaimReader::new(claim.as_bytes()).next().unwrap().unwrap();
    verify(&floor.parse().unwrap(), &claim, solver)
}

#[track_caller]
fn assert_verdict(floor: &str, claim: &str, is_fault: bool, words: &str) {
    let verdict = verdict(floor, claim, &Solver::new());
    assert!(verdict.is_fault() == is_fault && verdict.to_string().contains(words), "{verdict:?}");
}

#[test]
fn each_broken_rule_is_named_with_its_step_and_ghosts() {
    assert_verdict(TEE, SHORTEST, false, "legal and shortest");
    for (from, to, words) in [
        ("[2,0],[2,1]", "[2,0],[3,0]", "step 2: ghosts a and b swap (2,0) and (3,0)"),
        ("[2,0],[2,1]", "[2,0],[2,0]", "step 2: ghosts a and b share the cell (2,0)"),
        ("[[3,0],[3,0]", "[[3,0],[3,1]", "step 1: ghost b walks into the wall at (3,1)"),
        ("[[3,0],[3,0]", "[[3,0],[3,-1]", "step 1: ghost b leaves the floor"),
        ("[2,0],[1,0]", "[2,0],[0,0]", "step 3: ghost b jumps from (2,0) to (0,0)"),
        ("[[[1,0]", "[[[2,0]", "step 0: wrong start: ghost a"),
        ("[0,0]]]", "[1,0]]]", "step 5: wrong end: ghost b"),
        (",[0,0]]]", "]]", "wrong length: 5 step(s) take 6 cell(s), but ghost b has 5"),
        ("\"steps\":5", "\"steps\":4", "wrong length"),
        ("]]]", "]],[]]", "wrong number of paths"),
        ("\"lower_bound\":5", "\"lower_bound\":6", "above the plan's own"),
        ("\"steps\":5", "\"sum_of_costs\":8", "the sum of costs is 9, not 8"),
        ("\"steps\":5", "\"sum_of_costs\":10.0", "the sum of costs is 9, not 10"),
        ("\"steps\":5", "\"makespan\":6", "the makespan is 5, not 6"),
        ("optimal", "unsolvable", "its own plan is legal"),
    ] {
        assert_verdict(TEE, &SHORTEST.replace(from, to), true, words);
    }
}

#[test]
fn a_longer_plan_is_a_fault_only_if_called_shortest() {
    let longer = r#"{"status":"optimal","paths":[[[0,0],[0,0],[1,0]]]}"#;
    assert_verdict("2 1 1\naA", longer, true, "not shortest: 2 steps where 1 suffice");
    assert_verdict("2 1 1\naA", &longer.replace("optimal", "stopped"), false, "legal, 2 steps");
    assert_verdict("2 1 1\naA", &format!("[{longer}]"), true, "not shortest");
    assert_verdict(TEE, r#"{"status":"stopped","lower_bound":6}"#, true, "bound of 6 is wrong");
    assert_verdict(TEE, r#"{"status":"stopped","lower_bound":5,"paths":null}"#, false, "holds");
    assert_verdict(TEE, r#"{"status":"optimal","steps":5}"#, true, "no paths");
    let own = Claim::from_paths([[Cell::new(0, 0), Cell::new(1, 0)]]);
    assert!(!verify(&"2 1 1\naA".parse().unwrap(), &own, &Solver::new()).is_fault());
}

#[test]
fn a_bound_beside_a_plan_that_is_not_called_shortest_is_tested() {
    let paths =
        "[[[1,0],[1,0],[2,0],[2,1],[2,0],[3,0],[4,0]],[[3,0],[3,0],[3,0],[2,0],[1,0],[0,0],[0,0]]]";
    for bound in 0..9 {
        let stopped = format!(r#"{{"status":"stopped","lower_bound":{bound},"paths":{paths}}}"#);
        for claim in [format!(r#"[{{"lower_bound":{bound},"paths":{paths}}}]"#), stopped] {
            let tested = verdict(TEE, &claim, &Solver::new().first(true));
            assert_eq!((tested.is_confirmed(), tested.is_fault()), (bound <= 5, bound > 5));
            let starved = verdict(TEE, &claim, &Solver::new().memory_limit(0));
            assert_eq!(starved.is_confirmed(), bound <= 3, "{starved}");
        }
    }
}

#[test]
fn a_claim_about_the_sum_of_costs_is_tested() {
    let least = SHORTEST.replace(r#""steps":5"#, r#""objective":"sum-of-costs""#);
    assert_verdict(TEE, &least, false, "sum of costs 9, which is the least");
    assert_verdict(TEE, &least.replace(":5,", ":6,"), true, "above the plan's own 5 steps");
    // Ghost b dawdles: the steps are still the fewest, but the sum is 10.
    let dawdling = |claim: &str| claim.replace("[1,0],[0,0],[0,0]]]", "[1,0],[1,0],[0,0]]]");
    assert_verdict(
        TEE,
        &dawdling(&least),
        true,
        "bound of 10 on the sum is wrong: 9 steps in all suffice",
    );
    for bound in 0..12 {
        let claim =
            dawdling(SHORTEST).replace(r#""steps":5"#, &format!(r#""sum_of_costs_bound":{bound}"#));
        let tested = verdict(TEE, &claim, &Solver::new());
        assert_eq!((tested.is_confirmed(), tested.is_fault()), (bound <= 9, bound > 9), "{tested}");
    }
    assert_verdict(TEE, r#"{"status":"stopped","sum_of_costs_bound":10}"#, true, "is wrong");
    assert_verdict(TEE, r#"{"status":"stopped","sum_of_costs_bound":9}"#, false, "the sum holds");
    let open = verdict(TEE, &least, &Solver::new().memory_limit(0));
    assert!(!open.is_confirmed() && !open.is_fault(), "{open}");
    let unknown = least.replace("sum-of-costs", "fuel");
    assert!(ClaimReader::new(unknown.as_bytes()).next().unwrap().is_err());
}

#[test]
fn the_objective_of_the_solver_does_not_change_a_verdict() {
    // Its least sum of costs takes 7 steps, where 6 will do.
    let (floor, solver) =
        ("4 3 2\n.a.#\n.B#A\n...b", Solver::new().objective(Objective::SumOfCosts));
    assert_eq!(solver.solve(&floor.parse().unwrap()).steps(), Some(7));
    assert!(verdict(floor, "6", &solver).is_confirmed() && verdict(floor, "7", &solver).is_fault());
}

#[test]
fn numbers_and_claims_of_no_solution_are_tested() {
    assert_verdict(TEE, "5", false, "right");
    assert_verdict(TEE, "4", true, "the answer is 5");
    assert_verdict(TEE, "-1", true, "5 steps solve it");
    assert_verdict(TEE, r#"{"status":"unsolvable"}"#, true, "5 steps solve it");
    assert_verdict(TEE, "?", false, "no answer");
    assert_verdict("3 1 1\na#A", "-1", false, "as claimed");
    assert_verdict("3 1 1\na#A", r#"{"status":"unsolvable","steps":2}"#, true, "figures of a plan");
    assert_verdict("3 1 1\na#A", "2", true, "unsolvable");
}

#[test]
fn a_limit_leaves_a_claim_open() {
    for claim in [SHORTEST, "5", "-1"] {
        let verdict = verdict(TEE, claim, &Solver::new().memory_limit(0));
        assert_eq!(
            (verdict.is_fault(), verdict.stop_reason()),
            (false, Some(StopReason::MemoryLimit))
        );
    }
}

#[test]
fn split_corridors_are_found_where_a_flood_finds_them() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..2000 {
        let (width, height, walls) = (rng.u32(1..10), rng.u32(1..10), rng.u32(..50));
        let floor = Floor::new(width, height, |_| rng.u32(..100) >= walls).unwrap();
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| Cell::new(x, y)));
        let mut left: Vec<Cell> = cells.filter(|&cell| floor.is_corridor(cell)).collect();
        let first = left.first().copied();
        let mut frontier = Vec::from_iter(first);
        while let Some(at) = frontier.pop() {
            frontier
                .extend(left.extract_if(.., |it| it.x.abs_diff(at.x) + it.y.abs_diff(at.y) <= 1));
        }
        let found = check(&floor).into_iter().find_map(|breach| match breach {
            Breach::SplitCorridors { first, second, .. } => Some((first, second)),
            _ => None,
        });
        assert_eq!(found, first.zip(left.first().copied()), "{floor:?}");
    }
}

#[test]
fn each_broken_guarantee_is_found_where_it_is() {
    for (rows, expected) in [
        ("4 3 1/####/#aA#/####", &["the size is 4x3"][..]),
        ("4 4 1/####/#aA#/#..#/####", &["2x2 block at (1,1)"]),
        ("4 4 1/####/#a##/##A#/####", &["corridors at (1,1) and (2,2)"]),
        ("4 4 1/####/#aA#/#.##/#.##", &["no wall at (1,3)"]),
        ("5 5 4/#####/#abc#/#D#d#/#CBA#/#####", &["4 ghosts", "walls at (0,0) and (2,2)"]),
    ] {
        let found = check(&rows.replace('/', "\n").parse::<Floor>().unwrap());
        assert_eq!(found.len(), expected.len(), "{found:?}");
        assert!(
            found.iter().zip(expected).all(|(it, words)| it.to_string().contains(words)),
            "{found:?}"
        );
    }
}
