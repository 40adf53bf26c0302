//! The whole public API of `halloween`, which every later release must keep. Add to this; never change it.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use halloween::search_core::{Path, Search, Stats, StopReason};
use halloween::{
    Algorithm, Breach, Cell, Claim, ClaimReader, Floor, FloorError, FloorReader, Format,
    GenerateError, Generator, Ghost, JointMove, Move, Note, Placement, Plan, Progress, Puzzle,
    ReadError, Solution, Solver, Status, Verdict, check, read_map, read_scenario, solve, verify,
    write_floor, write_solution, write_svg,
};

type Outcome = Result<(), Box<dyn Error>>;

fn value<T: Clone + Debug + Eq + Send + Sync + 'static>() {}
fn key<T: Clone + Debug + Eq + Hash + Send + Sync + 'static>() {}
fn small<T: Copy + Debug + Eq + Send + Sync + 'static>() {}
fn error<T: Error + Send + Sync + 'static>() {}
fn shared<T: Debug + Send + Sync>() {}
fn shown<T: Display>() {}

const _: &[fn()] = &[
    shared::<Solver<'static>>,
    shared::<Generator>,
    shared::<Puzzle>,
    value::<Note>,
    shown::<Note>,
    value::<Claim>,
    value::<Solution>,
    value::<Verdict>,
    key::<Algorithm>,
    key::<Breach>,
    key::<Cell>,
    key::<Floor>,
    key::<Format>,
    key::<Ghost>,
    key::<JointMove>,
    key::<Move>,
    key::<Placement>,
    key::<Plan>,
    key::<Status>,
    small::<Algorithm>,
    small::<Breach>,
    small::<Cell>,
    small::<FloorError>,
    small::<Format>,
    small::<GenerateError>,
    small::<Ghost>,
    small::<Move>,
    small::<Placement>,
    small::<Progress>,
    small::<Status>,
    error::<FloorError>,
    error::<GenerateError>,
    error::<ReadError>,
    shown::<Breach>,
    shown::<Cell>,
    shown::<Solution>,
    shown::<Verdict>,
];

const GHOST: Ghost = Ghost { start: Cell::new(0, 0), goal: Cell { x: 1, y: 0 } };

fn floor() -> Floor {
    "2 1 1\naA".parse().unwrap()
}

#[test]
fn floors() -> Outcome {
    let empty: Floor = Floor::new(2_u32, 1_u32, |cell: Cell| cell >= Cell::default())?;
    let built: Floor = empty.clone().with_ghosts([GHOST])?;
    assert_eq!((built.width(), built.height(), built.ghosts()), (2_u32, 1_u32, &[GHOST][..]));
    assert!(built.is_corridor(GHOST.goal));

    let describe = |error: FloorError| match error {
        FloorError::BadSize { width, height, .. } => format!("{width} {height}"),
        FloorError::TooManyGhosts => String::new(),
        FloorError::NotACorridor { ghost, cell, .. } => format!("{ghost} {cell}"),
        FloorError::SharedStart { first, second, cell, .. }
        | FloorError::SharedGoal { first, second, cell, .. } => format!("{first} {second} {cell}"),
        _ => unreachable!(),
    };
    assert_eq!(describe(empty.with_ghosts([GHOST, GHOST]).unwrap_err()), "0 1 (0,0)");
    Ok(())
}

#[test]
fn reading_and_writing() -> Outcome {
    let mut text = Vec::new();
    write_floor(&mut text, &floor())?;
    let mut reader: FloorReader<&[u8]> = FloorReader::new(&text[..]);
    assert_eq!(reader.next().transpose()?, Some(floor()));
    assert_eq!(reader.take_notes().iter().map(Note::line).max(), None::<u64>);

    let map: Floor = read_map("height 1\nwidth 2\nmap\n..".as_bytes())?;
    assert_eq!(read_scenario("0 m 2 1 0 0 1 0 1".as_bytes(), map, Some(1_usize))?, floor());
    let error: ReadError = read_map(io::empty()).unwrap_err();
    assert_eq!((error.line(), error.message().is_empty()), (1_u64, false));

    assert!(error.io_error().map(io::Error::kind).is_none());

    let solution = solve(&floor());
    for format in
        [Format::default(), Format::Judge, Format::Plan, Format::Json, Format::MapfVisualizer]
    {
        write_solution(io::sink(), 1_usize, &solution, format)?;
    }
    Ok(write_svg(io::sink(), &floor(), solution.plan())?)
}

#[test]
fn solving() {
    let flag = AtomicBool::new(false);
    for algorithm in [
        Algorithm::default(),
        Algorithm::Auto,
        Algorithm::Bfs,
        Algorithm::Bidirectional,
        Algorithm::AStar,
    ] {
        let solver: Solver<'_> = Solver::default().algorithm(algorithm).time_limit(Duration::MAX);
        let solver = solver.memory_limit(usize::MAX).cancel_on(&flag).on_progress(
            Duration::ZERO,
            |now: &Progress| {
                let _: (Stats, usize, Option<usize>) =
                    (now.stats, now.lower_bound, now.upper_bound);
            },
        );
        let solution: Solution = solver.solve(&floor());
        let _: (&str, Stats, Option<StopReason>) =
            (solution.method(), solution.stats(), solution.stop_reason());
        match solution.status() {
            Status::Optimal => {
                assert_eq!([solution.steps(), solution.lower_bound()], [Some(1_usize); 2])
            }
            Status::Unsolvable | Status::Stopped(_) => panic!("{solution}"),
        }
        let plan: &Plan = solution.plan().unwrap();
        assert_eq!(
            (plan.steps(), plan.ghost_count(), plan.cell(0, 9)),
            (1_usize, 1_usize, GHOST.goal)
        );
        assert!(
            plan.path(0).clone().rev().eq([GHOST.goal, GHOST.start]) && plan.path(0).len() == 2
        );
        assert!(plan.moves(0).clone().rev().eq([Move::Right]) && plan.moves(0).len() == 1);
    }
}

#[test]
fn the_plugin() {
    let puzzle: Puzzle = Puzzle::new(&floor()).unwrap().clone();
    let report = Search::new(&puzzle).dense().bidirectional_bfs();
    let path: &Path<Placement, JointMove, u32> = report.path().unwrap();
    assert!(puzzle.cells(&path.states()[1]).eq([GHOST.goal]));
    match path.actions()[0][0] {
        Move::Right => {}
        Move::Stay | Move::Up | Move::Down | Move::Left => panic!("{path:?}"),
    }
}

#[test]
fn reviewing_and_generating() -> Outcome {
    let read: Claim = ClaimReader::new("1".as_bytes()).next().unwrap()?;
    for claim in [read, Claim::from_paths([[GHOST.start, GHOST.goal]])] {
        let verdict: Verdict = verify(&floor(), &claim, &Solver::new());
        assert!(verdict.is_confirmed());
        assert_eq!(
            (verdict.is_fault(), verdict.stop_reason(), claim.floor_number()),
            (false, None, None::<usize>)
        );
    }
    let describe = |breach: &Breach| match breach {
        Breach::Size { width, height, .. } => format!("{width} {height}"),
        Breach::GhostCount { ghosts, .. } => ghosts.to_string(),
        Breach::OpenBorder { cell, .. } | Breach::OpenBlock { corner: cell, .. } => {
            cell.to_string()
        }
        Breach::SplitCorridors { first, second, .. } | Breach::SplitWalls { first, second, .. } => {
            format!("{first} {second}")
        }
        _ => unreachable!(),
    };
    let breaches: Vec<Breach> = check(&floor());
    assert!(breaches.iter().map(describe).eq(["2 1", "(0,0)"]));

    let mut generator: Generator =
        Generator::new(1_u64).size(8_u32, 8_u32).ghosts(2_usize).hard(true);
    assert_eq!(generator.clone().generate()?, generator.generate()?);
    let _ = [
        GenerateError::BadSize,
        GenerateError::BadGhostCount,
        GenerateError::HardAlone,
        GenerateError::TooCrowded,
    ];
    Ok(())
}

#[test]
fn scenario_rows_and_shares_of_memory() -> Outcome {
    let (map, row) = (floor(), "0 m 2 1 0 0 1 0 1".as_bytes());
    let mut rows: halloween::ScenarioReader<'_, &[u8]> =
        halloween::ScenarioReader::new(row, &map).map_name("m");
    assert_eq!(rows.next().transpose()?, Some(GHOST));
    assert_eq!(rows.take_notes(), Vec::<Note>::new());
    assert_eq!(halloween::ScenarioReader::new(row, &map).read_floor(Some(1_usize))?, map);
    let stop = Solver::new().memory_share(0_usize).solve(&map).stop_reason();
    assert_eq!(stop, Some(StopReason::MemoryLimit));
    Ok(())
}

#[test]
fn first_plans_and_gaps() {
    for solver in [Solver::new().first(true), Solver::new().gap(10_f64)] {
        let solution: Solution = solver.solve(&floor());
        assert_eq!(solution.plan().map(Plan::sum_of_costs), Some(1_u64));
        assert_ne!(solution.stop_reason(), Some(StopReason::GoodEnough));
    }
}

#[test]
fn terrain() -> Result<(), halloween::ReadError> {
    let terrain: halloween::Terrain = halloween::read_terrain(&b"height 1\nwidth 2\nmap\n.W"[..])?;
    let (floor, water): (Floor, Cell) = (terrain.land_and_water(), Cell::new(1, 0));
    assert!(terrain.is_water(water) && floor.is_corridor(water));
    Ok(())
}

#[test]
fn explanations_replays_and_exports() -> Outcome {
    use halloween::{BrokenRule, Explanation, Replay};
    let _ = [value::<Explanation>, value::<Replay>, value::<BrokenRule>];
    let _ = [shown::<Explanation>, shown::<BrokenRule>];

    let explanation: Explanation = halloween::explain(&floor(), &Solver::new());
    assert_eq!((explanation.group(), explanation.stop_reason()), (&[0_usize][..], None));

    let claim: Claim = ClaimReader::new("0:(0,0),".as_bytes()).next().unwrap()?;
    assert!(claim.is_plan_only());
    assert_eq!((claim.agent_count(), claim.scenario_name()), (None::<usize>, None::<&str>));
    let _: Floor = Replay::floor_for(&floor(), &claim).unwrap();
    assert_eq!(claim.ghosts(), Some(vec![Ghost { goal: GHOST.start, ..GHOST }]));
    let replay: Replay = Replay::new(&floor(), &claim).unwrap();
    let broken: &BrokenRule = replay.broken_rule().unwrap();
    assert_eq!((broken.step(), broken.ghosts()), (0_usize, &[0_usize][..]));
    let own = Replay::from(solve(&floor()).plan().unwrap().clone());
    assert_eq!((own.steps(), own.sum_of_costs(), own.cell(0, 1)), (1_usize, 1_u64, GHOST.goal));

    halloween::write_replay_svg(io::sink(), &floor(), &replay)?;
    halloween::write_map(io::sink(), &floor())?;
    Ok(halloween::write_scenario(io::sink(), &floor(), "m.map")?)
}
