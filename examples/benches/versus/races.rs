//! The searches that both libraries run. Both get the same iterators and heuristics, and both
//! build the path.

use anyhow::Result;
use fastrand::Rng;
use pathfinding::prelude as peer;
use search_core::{Ranked, Report, Search, SearchProblem, Workspace};
use search_examples::tiles::{Board, Tiles};
use search_examples::words::{Dictionary, Ladder};

use crate::Job;
use crate::terrain::Terrain;

#[derive(Clone, Copy, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Side {
    Pathfinding,
    Hashed,
    Dense,
    /// Dense, in a workspace that is kept.
    Reused,
}

use Side::{Dense, Hashed, Pathfinding, Reused};

pub struct Race {
    pub name: &'static str,
    pub sides: &'static [Side],
    pub job: fn(Side) -> Result<Job>,
}

pub const RACES: [Race; 8] = [
    Race { name: "15-puzzle A*", sides: &[Hashed], job: fifteen_astar },
    Race { name: "15-puzzle IDA*", sides: &[Hashed], job: fifteen_ida_star },
    Race { name: "5x2 tiles BFS", sides: &[Hashed, Dense], job: tiles_bfs },
    Race { name: "5x2 tiles bidirectional", sides: &[Hashed, Dense], job: tiles_bidirectional },
    Race { name: "1500x1500 grid Dijkstra", sides: &[Hashed, Dense], job: grid_dijkstra },
    Race { name: "words A*", sides: &[Hashed], job: words },
    Race { name: "tiny A*", sides: &[Hashed, Dense, Reused], job: tiny_astar },
    Race { name: "tiny BFS", sides: &[Hashed, Dense, Reused], job: tiny_bfs },
];

fn search<'a, P: Ranked>(problem: P, side: Side) -> Search<'a, P> {
    if side == Hashed { Search::new(problem) } else { Search::new(problem).dense() }
}

// An answer is a path's cost, or this.
const NO_PATH: u64 = u64::MAX;

fn ours<S, A>(report: &Report<S, A, u32>) -> u64 {
    report.path().map_or(NO_PATH, |path| path.cost().into())
}

fn theirs<S>(found: Option<(Vec<S>, u32)>) -> u64 {
    found.map_or(NO_PATH, |(_, cost)| cost.into())
}

fn their_moves<S>(found: Option<Vec<S>>) -> u64 {
    found.map_or(NO_PATH, |path| path.len() as u64 - 1)
}

/// Many boards to a row, so that luck in breaking ties evens out.
fn each_board(
    (tiles, count, moves): (Tiles, usize, usize),
    solve: impl Fn(&Tiles, Board) -> u64 + 'static,
) -> Result<Job> {
    let mut rng = Rng::with_seed(1);
    let boards: Vec<_> = (0..count).map(|_| tiles.scrambled(&mut rng, moves)).collect();
    Ok(Box::new(move || boards.into_iter().map(|board| solve(&tiles, board)).collect()))
}

fn fifteen_astar(side: Side) -> Result<Job> {
    let fifteen = Tiles::new(4, 4)?;
    let manhattan = fifteen.manhattan();
    each_board((fifteen, 30, 50), move |tiles, board| match side {
        Pathfinding => {
            let moves = |&board: &Board| tiles.slides(board).map(|(_, next)| (next, 1));
            theirs(peer::astar(&board, moves, &manhattan, |board| tiles.is_goal(board)))
        }
        _ => ours(&Search::new(tiles.starting_at(board)).astar(&manhattan)),
    })
}

fn fifteen_ida_star(side: Side) -> Result<Job> {
    let fifteen = Tiles::new(4, 4)?;
    let manhattan = fifteen.manhattan();
    each_board((fifteen, 30, 50), move |tiles, board| match side {
        Pathfinding => {
            let moves = |&board: &Board| tiles.slides(board).map(|(_, next)| (next, 1));
            theirs(peer::idastar(&board, moves, &manhattan, |board| tiles.is_goal(board)))
        }
        _ => ours(&Search::new(tiles.starting_at(board)).ida_star(&manhattan)),
    })
}

fn tiles_bfs(side: Side) -> Result<Job> {
    each_board((Tiles::new(5, 2)?, 6, 1001), move |tiles, board| match side {
        Pathfinding => {
            let moves = |&board: &Board| tiles.slides(board).map(|(_, next)| next);
            their_moves(peer::bfs(&board, moves, |board| tiles.is_goal(board)))
        }
        _ => ours(&search(tiles.starting_at(board), side).bfs()),
    })
}

fn tiles_bidirectional(side: Side) -> Result<Job> {
    each_board((Tiles::new(5, 2)?, 300, 1001), move |tiles, board| match side {
        Pathfinding => {
            let moves = |&board: &Board| tiles.slides(board).map(|(_, next)| next);
            their_moves(peer::bfs_bidirectional(&board, &tiles.start(), moves, moves))
        }
        _ => ours(&search(tiles.starting_at(board), side).bidirectional_bfs()),
    })
}

fn grid_dijkstra(side: Side) -> Result<Job> {
    let terrain = Terrain::random(1500);
    Ok(Box::new(move || {
        let trek = terrain.crossing();
        vec![match side {
            Pathfinding => {
                theirs(peer::dijkstra(&trek.start, |&at| terrain.steps(at), |at| trek.is_goal(at)))
            }
            _ => ours(&search(&trek, side).dijkstra()),
        }]
    }))
}

/// Made-up words of five letters, with about as many neighbours each as English ones have.
fn words(side: Side) -> Result<Job> {
    let mut rng = Rng::with_seed(1);
    let word = |_| (0..5).map(|_| rng.char('a'..='k')).collect::<String>();
    let words: &[String] = (0..15_000).map(word).collect::<Vec<_>>().leak();
    let dictionary = Dictionary::new(words.iter().map(String::as_str));
    Ok(Box::new(move || {
        let climb = |ends: &[String]| {
            let ladder = Ladder { dictionary: &dictionary, from: &ends[0], to: &ends[1] };
            let heuristic = |word: &String| ladder.wrong_letters(word);
            if side != Pathfinding {
                return ours(&Search::new(&ladder).astar(heuristic));
            }
            let moves =
                |word: &String| dictionary.neighbours(word).map(|next| (next.to_owned(), 1));
            theirs(peer::astar(&ends[0], moves, heuristic, |word| ladder.is_goal(word)))
        };
        words.chunks(2).take(1000).map(climb).collect()
    }))
}

fn tiny_astar(side: Side) -> Result<Job> {
    let (terrain, mut rng, mut workspace) =
        (Terrain::random(8), Rng::with_seed(1), Workspace::new());
    Ok(Box::new(move || {
        let cross = |_| {
            let trek = terrain.random_trek(&mut rng);
            let heuristic = |&at: &u32| trek.manhattan(at);
            match side {
                Pathfinding => {
                    let moves = |&at: &u32| terrain.steps(at);
                    theirs(peer::astar(&trek.start, moves, heuristic, |at| trek.is_goal(at)))
                }
                Reused => ours(&search(&trek, side).reuse(&mut workspace).astar(heuristic)),
                _ => ours(&search(&trek, side).astar(heuristic)),
            }
        };
        (0..50_000).map(cross).collect()
    }))
}

fn tiny_bfs(side: Side) -> Result<Job> {
    let (terrain, mut rng, mut workspace) =
        (Terrain::random(8), Rng::with_seed(1), Workspace::new());
    Ok(Box::new(move || {
        let cross = |_| {
            let trek = terrain.random_trek(&mut rng);
            let report = match side {
                Pathfinding => {
                    let moves = |&at: &u32| terrain.steps(at).map(|(next, _)| next);
                    return their_moves(peer::bfs(&trek.start, moves, |at| trek.is_goal(at)));
                }
                Reused => search(&trek, side).reuse(&mut workspace).bfs(),
                _ => search(&trek, side).bfs(),
            };
            report.path().map_or(NO_PATH, |path| path.actions().len() as u64)
        };
        (0..50_000).map(cross).collect()
    }))
}
