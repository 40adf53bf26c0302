//! Searches that can be run at any size. Each answers with the number of states it stored.

use anyhow::Result;
use search_core::Search;
use search_examples::tiles::Tiles;

use crate::Job;
use crate::terrain::Terrain;

pub struct Scaling {
    pub name: &'static str,
    /// The smaller number of expansions.
    pub size: u64,
    pub job: fn(u64) -> Result<Job>,
}

pub const SCALINGS: [Scaling; 4] = [
    Scaling { name: "scaling: 15-puzzle BFS", size: 1_000_000, job: |size| fifteen(size, false) },
    Scaling { name: "scaling: 15-puzzle A*", size: 1_000_000, job: |size| fifteen(size, true) },
    Scaling { name: "scaling: grid, hashed", size: 2_000_000, job: |size| grid(size, false) },
    Scaling { name: "scaling: grid, dense", size: 2_000_000, job: |size| grid(size, true) },
];

/// No search can finish from this start.
pub fn hopeless_tiles() -> Result<Tiles> {
    let tiles = Tiles::new(4, 4)?;
    let reversed: Vec<u8> = [0].into_iter().chain((1..16).rev()).collect();
    Ok(tiles.starting_at(tiles.board(&reversed)?))
}

fn fifteen(expansions: u64, is_guided: bool) -> Result<Job> {
    let tiles = hopeless_tiles()?;
    Ok(Box::new(move || {
        let search = Search::new(&tiles).max_expansions(expansions);
        vec![if is_guided { search.astar(tiles.manhattan()) } else { search.bfs() }.stats.stored]
    }))
}

fn grid(cells: u64, is_dense: bool) -> Result<Job> {
    let terrain = Terrain::random(cells.isqrt().try_into()?);
    Ok(Box::new(move || {
        let search = Search::new(terrain.crossing());
        vec![if is_dense { search.dense() } else { search }.dijkstra().stats.stored]
    }))
}
