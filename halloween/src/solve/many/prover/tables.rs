//! Distance tables and pattern databases for the members of a group, alone, in pairs and in threes.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use search_core::{Reservation, StopReason};

use crate::graph::cell_graph::{CellGraph, Node, Trip};
use crate::graph::distances::Distances;
use crate::graph::pattern_database::PatternDatabase;
use crate::solve::few::BitParallelBfs;
use crate::solve::few::group_table;
use crate::solve::job::Job;

/// What limits one member's move, given those of the members before it.
pub(super) struct Bound {
    alone: Rc<Distances>,
    pairs: Vec<(usize, Rc<PatternDatabase>)>,
    trios: Vec<([usize; 2], Rc<PatternDatabase>)>,
}

impl Bound {
    /// The steps needed with this member on `node`, by each table that it closes.
    #[inline(always)]
    pub fn steps(&self, earlier: &[Node], node: Node) -> impl Iterator<Item = u32> {
        let pairs = self.pairs.iter().map(move |(a, table)| table.from(&[earlier[*a], node]));
        let trios = self
            .trios
            .iter()
            .map(move |([a, b], table)| table.from(&[earlier[*a], earlier[*b], node]));
        [self.alone.from(node)].into_iter().chain(pairs).chain(trios)
    }
}

/// The tables made so far, by the cells that they lead to.
pub(super) struct Tables<'j> {
    job: &'j Job<'j>,
    graph: &'j Arc<CellGraph>,
    singles: BTreeMap<Node, Rc<Distances>>,
    groups: BTreeMap<Vec<Node>, Rc<PatternDatabase>>,
    memory: Vec<Reservation>,
    bytes: usize,
}

impl<'j> Tables<'j> {
    pub fn new(job: &'j Job<'j>, graph: &'j Arc<CellGraph>) -> Self {
        Self {
            job,
            graph,
            singles: BTreeMap::new(),
            groups: BTreeMap::new(),
            memory: Vec::new(),
            bytes: 0,
        }
    }

    /// Starts afresh once the tables crowd out the searches. No [`Bound`] may be in use.
    pub fn tidy(&mut self) {
        if self.bytes > self.job.room / 3 {
            *self = Self::new(self.job, self.graph);
        }
    }

    /// Each member's bound on the way to its one of `targets`. Tables of pairs and of threes are
    /// added where they cost less than a search of `work` does.
    pub fn bounds(&mut self, targets: &[Node], work: u64) -> Result<Vec<Bound>, StopReason> {
        let (cells, count) = (self.graph.len(), targets.len());
        let is_bit_parallel =
            BitParallelBfs::fitting(self.graph, &[Trip { start: 0, goal: 0 }; 2]).is_some();
        let entries_for_one_move = if is_bit_parallel { 20 } else { 1 };
        let is_worth = |ghosts: usize, tables: usize| {
            let bytes = PatternDatabase::bytes(cells, ghosts).saturating_mul(2 * tables);
            ghosts < count
                && bytes as u64 / 2 <= work.saturating_mul(entries_for_one_move)
                && bytes <= self.job.room / 4
        };
        let has_pairs = is_worth(2, count * (count - 1) / 2);
        let has_trios = is_worth(3, count * (count - 1) * count.saturating_sub(2) / 6)
            && is_bit_parallel
            && cells <= 256;
        let mut bounds = Vec::new();
        for (member, &target) in targets.iter().enumerate() {
            let mut bound =
                Bound { alone: self.single(target)?, pairs: Vec::new(), trios: Vec::new() };
            for b in (0..member).filter(|_| has_pairs && !(has_trios && member > 1)) {
                bound.pairs.push((b, self.group(&[targets[b], target])?));
            }
            for (a, b) in
                (0..member).flat_map(|b| (0..b).map(move |a| (a, b))).filter(|_| has_trios)
            {
                bound.trios.push(([a, b], self.group(&[targets[a], targets[b], target])?));
            }
            bounds.push(bound);
        }
        Ok(bounds)
    }

    fn single(&mut self, target: Node) -> Result<Rc<Distances>, StopReason> {
        if !self.singles.contains_key(&target) {
            self.hold(Distances::bytes(self.graph))?;
            self.singles
                .insert(target, Rc::new(Distances::to(self.job.budget, self.graph, target)?));
        }
        Ok(Rc::clone(&self.singles[&target]))
    }

    fn group(&mut self, targets: &[Node]) -> Result<Rc<PatternDatabase>, StopReason> {
        if !self.groups.contains_key(targets) {
            self.hold(PatternDatabase::bytes(self.graph.len(), targets.len()))?;
            let trips: Vec<Trip> = targets.iter().map(|&goal| Trip { start: goal, goal }).collect();
            self.groups.insert(
                targets.to_vec(),
                Rc::new(group_table(self.job.budget, self.graph, &trips)?),
            );
        }
        Ok(Rc::clone(&self.groups[targets]))
    }

    fn hold(&mut self, bytes: usize) -> Result<(), StopReason> {
        self.memory.push(self.job.budget.reserve(bytes)?);
        self.bytes += bytes;
        Ok(())
    }
}
