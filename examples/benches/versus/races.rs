//! The list of races, and those on small states beside `pathfinding`. Both libraries get the same iterators and
//! heuristics, and both build the path.

use anyhow::Result;
use fastrand::Rng;
use pathfinding::prelude as peer;
use search_core::{Path, Ranked, Search, SearchProblem, Workspace, from_fn};

use search_examples::tiles::{Board, Tiles};

use crate::terrain::{Terrain, Trek};
use crate::{Job, buckets, change, owned, protocol, replanning, tour, wide_costs};

use crate::side::Side::{self, *};
use crate::side::{NO_PATH, hashed_or_dense, ours, their_moves, theirs};

pub struct Race {
    pub name: &'static str,
    /// The first is the peer, with which each of the others is compared.
    pub sides: &'static [Side],
    pub job: fn(Side) -> Result<Job>,
}

pub const RACES: [Race; 28] = [
    Race { name: "15-puzzle A*", sides: &[Pathfinding, Hashed], job: fifteen_astar },
    Race { name: "15-puzzle IDA*", sides: &[Pathfinding, Hashed], job: fifteen_ida_star },
    Race { name: "5x2 tiles BFS", sides: &[Pathfinding, Hashed, Dense], job: tiles_bfs },
    Race {
        name: "5x2 tiles bidirectional",
        sides: &[Pathfinding, Hashed, Dense],
        job: tiles_bidirectional,
    },
    Race {
        name: "1500x1500 grid Dijkstra",
        sides: &[Pathfinding, Hashed, Dense],
        job: grid_dijkstra,
    },
    Race { name: "1500x1500 grid reach", sides: &[Pathfinding, Hashed, Dense], job: grid_reach },
    Race { name: "16x16 grid reach", sides: &[Pathfinding, Hashed, Dense], job: small_reach },
    Race { name: "5x2 tiles DFS", sides: &[Pathfinding, Hashed, Dense], job: tiles_dfs },
    Race { name: "60x60 grid 20 paths", sides: &[Pathfinding, Hashed], job: grid_paths },
    Race { name: "words A*", sides: &[Pathfinding, Hashed, Packed], job: owned::words },
    Race { name: "tiny A*", sides: &[Pathfinding, Hashed, Dense, Reused], job: tiny_astar },
    Race { name: "tiny BFS", sides: &[Pathfinding, Hashed, Dense, Reused], job: tiny_bfs },
    Race {
        name: "Vec<u8> tiles BFS",
        sides: &[Pathfinding, Hashed, Packed],
        job: owned::tiles_bfs,
    },
    Race {
        name: "Vec<u8> tiles A*",
        sides: &[Pathfinding, Hashed, Packed],
        job: owned::tiles_astar,
    },
    Race {
        name: "Vec<(i32, i32)> tokens BFS",
        sides: &[Pathfinding, Hashed, Packed],
        job: owned::tokens,
    },
    Race {
        name: "Vec<Vec<u8>> Hanoi BFS",
        sides: &[Pathfinding, Hashed, Packed],
        job: owned::hanoi,
    },
    Race { name: "f64 octile A*", sides: &[Pathfinding, Hashed, Reused], job: wide_costs::octile },
    Race {
        name: "costs to 10^9 Dijkstra",
        sides: &[Pathfinding, Hashed, Dense],
        job: wide_costs::large,
    },
    Race {
        name: "commit of 8 in an array",
        sides: &[Stateright, Hashed],
        job: |side| protocol::check([0; 8], false, side),
    },
    Race {
        name: "commit of 8 in a Vec",
        sides: &[Stateright, Hashed, Packed],
        job: |side| protocol::check(vec![0; 8], false, side),
    },
    Race {
        name: "symmetric commit of 24 in an array",
        sides: &[Stateright, Hashed],
        job: |side| protocol::check([0; 24], true, side),
    },
    Race {
        name: "symmetric commit of 24 in a Vec",
        sides: &[Stateright, Hashed],
        job: |side| protocol::check(vec![0; 24], true, side),
    },
    Race { name: "replanner", sides: &[HashedAstar, Hashed], job: replanning::walks },
    Race { name: "replanner", sides: &[DenseAstar, Dense], job: replanning::walks },
    Race { name: "30-city tours", sides: &[ByHand, Hashed], job: tour::shortest },
    Race { name: "705x705 cart Dijkstra", sides: &[ByHand, Dense], job: buckets::cart },
    Race { name: "512x512 grid distances", sides: &[ByHand, Dense], job: buckets::distances },
    Race { name: "fewest coins BFS", sides: &[Dense, Masked], job: change::fewest_coins },
];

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
        _ => ours(&hashed_or_dense(tiles.starting_at(board), side).bfs()),
    })
}

fn tiles_bidirectional(side: Side) -> Result<Job> {
    each_board((Tiles::new(5, 2)?, 300, 1001), move |tiles, board| match side {
        Pathfinding => {
            let moves = |&board: &Board| tiles.slides(board).map(|(_, next)| next);
            their_moves(peer::bfs_bidirectional(&board, &tiles.start(), moves, moves))
        }
        _ => ours(&hashed_or_dense(tiles.starting_at(board), side).bidirectional_bfs()),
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
            _ => ours(&hashed_or_dense(&trek, side).dijkstra()),
        }]
    }))
}

/// The answers are how many states there are and the sum of their costs, the start left out.
fn their_range(start: u32, terrain: &Terrain) -> [u64; 2] {
    let all = peer::dijkstra_all(&start, |&at| terrain.steps(at));
    [all.len() as u64, all.values().map(|&(_, cost)| u64::from(cost)).sum()]
}

fn our_range(search: Search<'_, Trek<'_>>) -> [u64; 2] {
    let reach = search.reach();
    [reach.iter().len() as u64 - 1, reach.iter().map(|(_, cost)| u64::from(cost)).sum()]
}

fn grid_reach(side: Side) -> Result<Job> {
    let terrain = Terrain::random(1500);
    Ok(Box::new(move || match side {
        Pathfinding => their_range(terrain.crossing().start, &terrain).into(),
        _ => our_range(hashed_or_dense(terrain.crossing(), side)).into(),
    }))
}

/// Small searches, from each of many cells to all of a small map.
fn small_reach(side: Side) -> Result<Job> {
    let (terrain, mut rng) = (Terrain::random(16), Rng::with_seed(1));
    Ok(Box::new(move || {
        let range = |_| match (terrain.random_trek(&mut rng), side) {
            (trek, Pathfinding) => their_range(trek.start, &terrain),
            (trek, _) => our_range(hashed_or_dense(trek, side)),
        };
        (0..10_000).flat_map(range).collect()
    }))
}

/// A board with no solution, since luck decides how soon a depth-first search meets a goal. The
/// answers are that there is no path, and how many states were expanded.
fn tiles_dfs(side: Side) -> Result<Job> {
    let tiles = Tiles::new(5, 2)?;
    let board = tiles.board(&[0, 2, 1, 3, 4, 5, 6, 7, 8, 9])?;
    Ok(Box::new(move || {
        if side != Pathfinding {
            let report = hashed_or_dense(tiles.starting_at(board), side).dfs();
            return vec![ours(&report), report.stats.expanded];
        }
        let mut expanded = 0;
        let moves = |&board: &Board| {
            expanded += 1;
            tiles.slides(board).map(|(_, next)| next)
        };
        vec![their_moves(peer::dfs(board, moves, |board| tiles.is_goal(board))), expanded]
    }))
}

/// With no heuristic, since `yen` takes none. Where paths tie it can miss some that are cheaper
/// than its last, so each cost gets an arbitrary fraction.
fn grid_paths(side: Side) -> Result<Job> {
    let (terrain, mut rng) = (Terrain::random(60), Rng::with_seed(1));
    let fractions: Vec<u32> =
        (0..terrain.crossing().rank_count()).map(|_| rng.u32(..1 << 20)).collect();
    Ok(Box::new(move || {
        let fine = |(next, cost): (u32, u32)| (next, cost << 20 | fractions[next as usize]);
        let moves = |&at: &u32| terrain.steps(at).map(fine);
        let costs = |_| -> Vec<u32> {
            let Trek { start, goal, .. } = terrain.random_trek(&mut rng);
            if side == Pathfinding {
                return peer::yen(&start, moves, |&at| at == goal, 20)
                    .iter()
                    .map(|it| it.1)
                    .collect();
            }
            let paths =
                Search::new(from_fn(start, moves, |&at| at == goal)).k_cheapest_paths(20, |_| 0);
            paths.iter().flatten().map(Path::cost).collect()
        };
        (0..30).flat_map(costs).map(u64::from).collect()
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
                Reused => {
                    ours(&hashed_or_dense(&trek, side).reuse(&mut workspace).astar(heuristic))
                }
                _ => ours(&hashed_or_dense(&trek, side).astar(heuristic)),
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
                Reused => hashed_or_dense(&trek, side).reuse(&mut workspace).bfs(),
                _ => hashed_or_dense(&trek, side).bfs(),
            };
            report.path().map_or(NO_PATH, |path| path.actions().len() as u64)
        };
        (0..50_000).map(cross).collect()
    }))
}
