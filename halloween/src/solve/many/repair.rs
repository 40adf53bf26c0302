//! Repair, by the conflict optimizer (Crombez et al., 2021): each ghost that has no route within the
//! deadline takes the one that crosses fewest others, and evicts those.
//!
//! A ghost's penalty grows with its evictions, so others learn to go round it. This finds plans fast
//! on floors of any size, but proves nothing when it finds none.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use search_core::{Reservation, StopReason};

use super::instance::Instance;
use super::sipp::{ReservationTable, Sipp};
use crate::graph::cell_graph::Node;
use crate::solve::bounds::Routes;

/// After this many evictions of one ghost, its penalty varies at random, which breaks cycles.
const EVICTIONS_BEFORE_NOISE: u32 = 30;
/// Keeps the sum of a route's penalties within 32 bits, for any route that is likely.
const MOST_COUNTED_EVICTIONS: u32 = 4096;
/// The gap from the best plan to the target is cut in so many slices. The next deadline takes off one.
const SLICES: u32 = 16;
/// Leaves room to add to a time.
const LATEST_DEADLINE: u32 = 1 << 31;
const CONFLICT_BYTES: usize = 40;

pub(super) struct Repair<'j> {
    instance: &'j Instance<'j>,
    table: ReservationTable,
    /// The ghosts that have no route.
    waiting: VecDeque<usize>,
    evictions: Vec<u32>,
    /// How often each two ghosts have evicted each other, under both orders.
    conflicts: BTreeMap<[usize; 2], u32>,
    penalties: Vec<u32>,
    noise: fastrand::Rng,
    conflict_memory: Reservation,
}

impl<'j> Repair<'j> {
    /// No ghost has a route yet.
    pub fn new(instance: &'j Instance<'j>) -> Result<Self, StopReason> {
        let (budget, ghosts) = (instance.job.budget, instance.ghosts());
        let mut waiting: Vec<usize> = (0..ghosts).collect();
        waiting.sort_by_key(|&ghost| Reverse(instance.distances[ghost]));
        Ok(Self {
            instance,
            table: ReservationTable::new(budget, instance.graph.len(), ghosts)?,
            waiting: waiting.into(),
            evictions: vec![0; ghosts],
            conflicts: BTreeMap::new(),
            penalties: vec![1; ghosts],
            noise: fastrand::Rng::with_seed(instance.job.seed),
            conflict_memory: budget.reserve(0)?,
        })
    }

    /// Starts from the job's best plan, if there is one.
    pub fn from_best_plan(instance: &'j Instance<'j>) -> Result<Self, StopReason> {
        let mut repair = Self::new(instance)?;
        if let Some(best) = &*instance.job.bounds.incumbent.borrow() {
            repair.adopt(&Vec::from_iter(0..instance.ghosts()), best)?;
        }
        Ok(repair)
    }

    /// Takes over routes that a sorted `group` of ghosts has found together.
    pub fn adopt(&mut self, group: &[usize], routes: &Routes) -> Result<(), StopReason> {
        group.iter().for_each(|&ghost| self.lift(ghost));
        self.waiting.retain(|ghost| group.binary_search(ghost).is_err());
        group.iter().zip(routes).try_for_each(|(&ghost, route)| {
            self.instance.job.budget.check()?;
            self.place(ghost, route.clone())
        })
    }

    /// Works on until it has offered a plan within `deadline`, or `work` is spent.
    pub fn pursue(
        &mut self,
        sipp: &mut Sipp<'j>,
        deadline: u32,
        work: &mut u64,
    ) -> Result<(), StopReason> {
        let job = self.instance.job;
        let deadline = deadline.min(LATEST_DEADLINE);
        for ghost in 0..self.instance.ghosts() {
            if self.table.routes()[ghost].len() > deadline as usize + 1 {
                self.lift(ghost);
            }
        }
        while let Some(&ghost) = self.waiting.front() {
            if *work == 0 {
                return Ok(());
            }
            let route = sipp.plan(&self.table, (ghost, deadline), &self.penalties, work)?;
            self.waiting.pop_front();
            self.place(ghost, route)?;
        }
        job.bounds.offer(self.table.routes().clone());
        Ok(())
    }

    /// Offers ever shorter plans, until one is good enough or `work` is spent.
    pub fn shorten(&mut self, sipp: &mut Sipp<'j>, mut work: u64) -> Result<(), StopReason> {
        let Instance { job, graph, .. } = self.instance;
        // Time for nearly any plan. With no deadline at all, routes would wait ever longer.
        let ample = job.bounds.lower_bound().saturating_mul(4).saturating_add(graph.len() as u32);
        while work > 0 && !job.is_done() {
            let shorter = |steps: u32| steps - (steps - job.target()).div_ceil(SLICES);
            self.pursue(sipp, job.bounds.upper_bound().map_or(ample, shorter), &mut work)?;
        }
        Ok(())
    }

    /// Up to `count` ghosts: the most evicted, and then always the one with most conflicts with those.
    pub fn most_entangled(&self, count: usize) -> Vec<usize> {
        let mut candidates: Vec<(usize, u32)> =
            (0..self.instance.ghosts()).map(|ghost| (ghost, 0)).collect();
        let mut ranking = Vec::new();
        while ranking.len() < count
            && let Some(best) = (0..candidates.len()).min_by_key(|&index| {
                let (ghost, with_group) = candidates[index];
                Reverse((with_group, self.evictions[ghost]))
            })
        {
            let (member, _) = candidates.remove(best);
            ranking.push(member);
            for (ghost, with_group) in &mut candidates {
                *with_group += self.conflicts.get(&[member, *ghost]).copied().unwrap_or(0);
            }
        }
        ranking
    }

    fn place(&mut self, ghost: usize, route: Vec<Node>) -> Result<(), StopReason> {
        let mut crossed = self.table.crossed_by(&route);
        crossed.sort_by_key(|&other| self.instance.distances[other]);
        for other in crossed {
            self.lift(other);
            for pair in [[ghost, other], [other, ghost]] {
                *self.conflicts.entry(pair).or_default() += 1;
            }
            self.evictions[other] += 1;
            let count = self.evictions[other].min(MOST_COUNTED_EVICTIONS);
            let penalty = 1 + count * count;
            let least = if count > EVICTIONS_BEFORE_NOISE { penalty / 2 } else { penalty };
            self.penalties[other] = self.noise.u32(least..=penalty);
        }
        self.conflict_memory.resize(self.conflicts.len() * CONFLICT_BYTES)?;
        self.table.insert(ghost, route)
    }

    fn lift(&mut self, ghost: usize) {
        if !self.table.remove(ghost).is_empty() {
            // Evicted ghosts go first: a conflict is easier to settle before more ghosts crowd in.
            self.waiting.push_front(ghost);
        }
    }
}
