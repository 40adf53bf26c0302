//! Figures that need no peer: the memory of a model checker's states, and the longest pause of a sliced search.

use std::time::{Duration, Instant};

use anyhow::Result;
use search_core::algorithms::{Astar, Bfs, Dijkstra};
use search_core::{Advance, Report, Search, SearchProblem};
use search_examples::two_phase_commit::TwoPhaseCommit;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::scaling::hopeless_tiles;
use crate::specification::Specification;
use crate::terrain::Terrain;
use crate::{Job, Measure};

pub struct Gauge {
    pub name: &'static str,
    pub job: fn() -> Result<Job>,
    pub figure: fn(&Measure) -> f64,
}

pub const GAUGES: [Gauge; 5] = [
    Gauge {
        name: "bytes a state: commit of 8, packed, as specified",
        job: || count_packed(Specification { participants: 8 }),
        figure: bytes_a_state,
    },
    Gauge {
        name: "bytes a state: commit of 8, packed, in a Vec",
        job: || count_packed(TwoPhaseCommit { participants: vec![0; 8], is_faulty: false }),
        figure: bytes_a_state,
    },
    Gauge {
        name: "longest slice in ms: 15-puzzle BFS",
        job: || longest_slice(Search::new(hopeless_tiles()?).begin(Bfs::new())),
        figure: milliseconds,
    },
    Gauge {
        name: "longest slice in ms: 15-puzzle A*",
        job: || {
            let tiles = hopeless_tiles()?;
            let manhattan = tiles.manhattan();
            longest_slice(Search::new(tiles).begin(Astar::new(manhattan)))
        },
        figure: milliseconds,
    },
    Gauge {
        name: "longest slice in ms: grid Dijkstra",
        job: || {
            let terrain = Box::leak(Box::new(Terrain::random(3000)));
            longest_slice(Search::new(terrain.crossing()).begin(Dijkstra::new()))
        },
        figure: milliseconds,
    },
];

fn count_packed(
    problem: impl SearchProblem<State: Serialize + DeserializeOwned> + 'static,
) -> Result<Job> {
    Ok(Box::new(move || vec![Search::new(problem).packed().bfs().stats.stored]))
}

fn bytes_a_state(measure: &Measure) -> f64 {
    measure.bytes / measure.answers[0] as f64
}

/// The answer is the microseconds of the longest slice of 1,000 expansions, up to 8 million states.
fn longest_slice<S, A>(mut search: impl Advance<Report<S, A, u32>> + 'static) -> Result<Job> {
    Ok(Box::new(move || {
        let (mut longest, mut stored) = (Duration::ZERO, 0);
        while stored < 8_000_000 && search.is_paused() {
            let started = Instant::now();
            stored = search.advance(1000).stats.stored;
            longest = longest.max(started.elapsed());
        }
        vec![longest.as_micros() as u64]
    }))
}

fn milliseconds(measure: &Measure) -> f64 {
    measure.answers[0] as f64 / 1e3
}
