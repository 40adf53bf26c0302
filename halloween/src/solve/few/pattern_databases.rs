//! Pattern databases (Culberson and Schaeffer, 1998): the exact steps that two or three ghosts need
//! if the others are taken away.

use std::sync::Arc;

use search_core::{Budget, Estimate, Reservation, Search, StopReason};

use super::bit_parallel::BitParallelBfs;
use crate::graph::cell_graph::{CellGraph, Node, Trip};
use crate::graph::distances::UNREACHABLE;
use crate::graph::pattern_database::PatternDatabase;
use crate::problem::Puzzle;

/// The table of each two ghosts.
pub(super) struct PairDatabases {
    tables: Vec<([usize; 2], PatternDatabase)>,
    _memory: Reservation,
}

impl PairDatabases {
    pub fn new(
        budget: &Budget<'_>,
        graph: &Arc<CellGraph>,
        trips: &[Trip],
    ) -> Result<Self, StopReason> {
        let pairs =
            || (0..trips.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        let bytes = pairs().count().saturating_mul(PatternDatabase::bytes(graph.len(), 2));
        let memory = budget.reserve(bytes)?;
        let table = |pair: [usize; 2]| {
            Ok((pair, group_table(budget, graph, &pair.map(|ghost| trips[ghost]))?))
        };
        Ok(Self { tables: pairs().map(table).collect::<Result<_, _>>()?, _memory: memory })
    }

    #[inline]
    fn steps(&self, places: &[Node]) -> impl Iterator<Item = u32> {
        self.tables.iter().map(|(pair, table)| table.from(&pair.map(|ghost| places[ghost])))
    }

    pub fn longest(&self, places: &[Node]) -> u32 {
        self.steps(places).max().unwrap_or(0)
    }

    /// The most steps that any pair needs, with ties going to the smallest sum.
    #[inline]
    pub fn estimate(&self, places: &[Node]) -> Estimate<u32> {
        let tally =
            |(largest, sum): (u32, u32), steps| (largest.max(steps), sum.wrapping_add(steps));
        match self.steps(places).fold((0, 0), tally) {
            (UNREACHABLE, _) => Estimate::dead_end(),
            (largest, sum) => Estimate::new(largest).tie_break(sum),
        }
    }
}

/// The table of two or three ghosts, whose memory the caller has reserved.
pub(in crate::solve) fn group_table(
    budget: &Budget<'_>,
    graph: &Arc<CellGraph>,
    trips: &[Trip],
) -> Result<PatternDatabase, StopReason> {
    budget.check()?;
    if let Some(bit_parallel) = BitParallelBfs::fitting(graph, trips) {
        return bit_parallel.table(budget);
    }
    let puzzle = Puzzle::on(graph, trips).ok_or(StopReason::OutOfResources)?;
    let distances = Search::new(&puzzle).within(budget).dense().distances()?;
    let (mut table, cells) = (PatternDatabase::new(graph.len(), trips.len()), graph.len());
    for index in 0..cells.pow(trips.len() as u32) {
        let nodes =
            [index / cells / cells, index / cells % cells, index % cells].map(|it| it as Node);
        let nodes = &nodes[3 - trips.len()..];
        if let Some(steps) = distances.get(&puzzle.packing.pack(nodes.iter().copied())) {
            table.set(nodes, steps);
        }
    }
    Ok(table)
}
