//! Lower bounds on the steps that are left, from ghosts taken alone or in pairs.

use std::sync::Arc;

use search_core::{Estimate, StopReason};

use super::job::{Held, Job};
use super::sweep::Sweep;
use crate::space::cell_graph::{CellGraph, Node, Trip};
use crate::space::distances::{Distances, UNREACHABLE};
use crate::space::group_table::GroupTable;
use crate::space::puzzle::Puzzle;

/// Each ghost's distances to its goal.
pub(super) struct Singles<'j> {
    tables: Vec<Distances>,
    _memory: Held<'j>,
}

impl<'j> Singles<'j> {
    pub fn new(job: &'j Job<'_>, graph: &CellGraph, trips: &[Trip]) -> Result<Self, StopReason> {
        let memory = job.hold(trips.len().saturating_mul(Distances::bytes(graph)))?;
        let tables = trips.iter().map(|trip| distances_to(job, graph, trip.goal));
        Ok(Self { tables: tables.collect::<Result<_, _>>()?, _memory: memory })
    }

    pub fn longest(&self, places: impl Iterator<Item = Node>) -> u32 {
        self.tables.iter().zip(places).map(|(table, place)| table.from(place)).max().unwrap_or(0)
    }

    /// The largest distance, with ties going to the smallest sum: the tie-break is most of the gain.
    /// Ghosts from `paid_from` on have a step in hand that is already paid for.
    #[inline(always)]
    pub fn estimate(&self, places: impl Iterator<Item = Node>, paid_from: usize) -> Estimate<u32> {
        let (mut largest, mut sum) = (0, 0_u32);
        for (ghost, (table, place)) in self.tables.iter().zip(places).enumerate() {
            let distance = table.from(place);
            if distance == UNREACHABLE {
                return Estimate::dead_end();
            }
            largest = largest.max(distance.saturating_sub(u32::from(ghost >= paid_from)));
            sum = sum.saturating_add(distance);
        }
        Estimate::new(largest).tie_break(sum)
    }
}

/// The steps that each two ghosts need.
pub(super) struct Pairs<'j> {
    tables: Vec<([usize; 2], GroupTable)>,
    _memory: Held<'j>,
}

impl<'j> Pairs<'j> {
    pub fn new(
        job: &'j Job<'_>,
        graph: &Arc<CellGraph>,
        trips: &[Trip],
    ) -> Result<Self, StopReason> {
        let pairs =
            || (0..trips.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        let memory = job.hold(pairs().count().saturating_mul(GroupTable::bytes(graph.len(), 2)))?;
        let table = |pair: [usize; 2]| {
            Ok((pair, group_table(job, graph, &pair.map(|ghost| trips[ghost]))?))
        };
        Ok(Self { tables: pairs().map(table).collect::<Result<_, _>>()?, _memory: memory })
    }

    #[inline(always)]
    fn steps(&self, places: &[Node]) -> impl Iterator<Item = u32> {
        self.tables.iter().map(|(pair, table)| table.from(&pair.map(|ghost| places[ghost])))
    }

    pub fn longest(&self, places: &[Node]) -> u32 {
        self.steps(places).max().unwrap_or(0)
    }

    /// As for [`Singles`].
    #[inline(always)]
    pub fn estimate(&self, places: &[Node]) -> Estimate<u32> {
        let tally =
            |(largest, sum): (u32, u32), steps| (largest.max(steps), sum.wrapping_add(steps));
        match self.steps(places).fold((0, 0), tally) {
            (UNREACHABLE, _) => Estimate::dead_end(),
            (largest, sum) => Estimate::new(largest).tie_break(sum),
        }
    }
}

/// The table of two or three ghosts, whose memory the caller holds. It comes from the sweep where
/// the floor fits that, since the sweep takes many placements in each instruction.
pub(super) fn group_table(
    job: &Job<'_>,
    graph: &Arc<CellGraph>,
    trips: &[Trip],
) -> Result<GroupTable, StopReason> {
    job.go_on()?;
    if let Some(sweep) = Sweep::fitting(graph, trips) {
        return sweep.table(job);
    }
    let puzzle = Puzzle::on(graph, trips).ok_or(StopReason::OutOfResources)?;
    let distances = job.search(&puzzle).dense().distances()?;
    job.count(distances.stats());
    let (mut table, cells) = (GroupTable::new(graph.len(), trips.len()), graph.len());
    for index in 0..cells.pow(trips.len() as u32) {
        let nodes =
            [index / cells / cells, index / cells % cells, index % cells].map(|it| it as Node);
        let nodes = &nodes[3 - trips.len()..];
        distances
            .get(&puzzle.placement(nodes))
            .into_iter()
            .for_each(|steps| table.set(nodes, steps));
    }
    Ok(table)
}

/// The caller holds the table's memory. This holds that of the queue.
pub(super) fn distances_to(
    job: &Job<'_>,
    graph: &CellGraph,
    target: Node,
) -> Result<Distances, StopReason> {
    job.go_on()?;
    let _queue = job.hold(graph.len() * size_of::<Node>())?;
    Distances::to(graph, target, || job.go_on())
}
