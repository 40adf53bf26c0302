//! Looks for a plan within a deadline, by placing one ghost at a time and evicting those it crosses.
//!
//! A ghost's toll grows with its evictions, so others learn to go round it. This finds plans fast,
//! but proves nothing when it finds none.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use search_core::{Reservation, StopReason};

use super::errand::Errand;
use super::guides::Guides;
use super::router::Router;
use super::timetable::Timetable;
use crate::graph::cell_graph::{CellGraph, Node, Trip};
use crate::solve::bounds::Routes;
use crate::solve::job::Job;

/// After this many evictions of one ghost, its toll varies at random, which breaks cycles.
const EVICTIONS_BEFORE_NOISE: u32 = 30;
/// Keeps the sum of a route's tolls within 32 bits, for any route that is likely.
const MOST_COUNTED_EVICTIONS: u32 = 4096;
const QUARREL_BYTES: usize = 40;

#[derive(Clone, Copy)]
pub(super) struct Scene<'j> {
    pub job: &'j Job<'j>,
    pub graph: &'j CellGraph,
    pub trips: &'j [Trip],
    pub guides: &'j Guides<'j>,
}

pub(super) struct Repair<'j> {
    scene: Scene<'j>,
    timetable: Timetable,
    /// Empty for a ghost that is waiting.
    routes: Routes,
    waiting: VecDeque<usize>,
    pub evictions: Vec<u32>,
    /// How often each two ghosts have evicted each other, under both orders.
    pub quarrels: BTreeMap<[usize; 2], u32>,
    tolls: Vec<u32>,
    noise: fastrand::Rng,
    placed_steps: usize,
    memory: Reservation,
}

impl<'j> Repair<'j> {
    pub fn new(scene: Scene<'j>) -> Result<Self, StopReason> {
        let memory = scene.job.budget.reserve(Timetable::bytes_when_new(scene.graph.len()))?;
        let count = scene.trips.len();
        let mut waiting: Vec<usize> = (0..count).collect();
        waiting.sort_by_key(|&ghost| Reverse(scene.guides.ways[ghost]));
        Ok(Self {
            scene,
            timetable: Timetable::new(scene.graph.len()),
            routes: vec![Vec::new(); count],
            waiting: waiting.into(),
            evictions: vec![0; count],
            quarrels: BTreeMap::new(),
            tolls: vec![1; count],
            noise: fastrand::Rng::with_seed(0),
            placed_steps: 0,
            memory,
        })
    }

    /// Works on until there is a plan within `deadline`, or `budget` is spent.
    pub fn pursue(
        &mut self,
        router: &mut Router<'j>,
        deadline: u32,
        budget: &mut u64,
    ) -> Result<Option<Routes>, StopReason> {
        let Scene { graph, trips, guides, .. } = self.scene;
        for ghost in 0..trips.len() {
            if self.routes[ghost].len() > deadline as usize + 1 {
                self.lift(ghost);
            }
        }
        while let Some(&ghost) = self.waiting.front() {
            if *budget == 0 {
                return Ok(None);
            }
            let (distances, trip) = (&*guides.of(ghost)?, trips[ghost]);
            let errand = Errand {
                graph,
                timetable: &self.timetable,
                distances,
                tolls: &self.tolls,
                trip,
                deadline,
            };
            let (route, work) = router.run(&errand)?;
            *budget = budget.saturating_sub(work + route.len() as u64);
            self.waiting.pop_front();
            self.place(ghost, route)?;
        }
        Ok(Some(self.routes.clone()))
    }

    /// Takes over routes that a group of ghosts has found together.
    pub fn adopt(&mut self, group: &[usize], routes: &Routes) -> Result<(), StopReason> {
        group.iter().for_each(|&ghost| self.lift(ghost));
        self.waiting.retain(|ghost| !group.contains(ghost));
        group.iter().zip(routes).try_for_each(|(&ghost, route)| self.place(ghost, route.clone()))
    }

    fn place(&mut self, ghost: usize, route: Vec<Node>) -> Result<(), StopReason> {
        let mut crossed = self.timetable.crossed_by(&route);
        crossed.sort_by_key(|&other| self.scene.guides.ways[other]);
        for other in crossed {
            self.lift(other);
            for pair in [[ghost, other], [other, ghost]] {
                *self.quarrels.entry(pair).or_default() += 1;
            }
            self.evictions[other] += 1;
            let count = self.evictions[other].min(MOST_COUNTED_EVICTIONS);
            let toll = 1 + count * count;
            self.tolls[other] =
                if count > EVICTIONS_BEFORE_NOISE { self.noise.u32(toll / 2..=toll) } else { toll };
        }
        self.placed_steps += route.capacity();
        // The routes count three times: for the copy that is handed out, and for the last such copy.
        let others =
            3 * self.placed_steps * size_of::<Node>() + self.quarrels.len() * QUARREL_BYTES;
        let mut hold = |timetable| self.memory.resize(others + timetable);
        hold(self.timetable.bytes())?;
        self.timetable.add(ghost, &route, hold)?;
        self.routes[ghost] = route;
        Ok(())
    }

    fn lift(&mut self, ghost: usize) {
        let route = std::mem::take(&mut self.routes[ghost]);
        if !route.is_empty() {
            self.timetable.remove(ghost, &route);
            self.placed_steps -= route.capacity();
            // Evicted ghosts go first: a quarrel is easier to settle before more ghosts crowd in.
            self.waiting.push_front(ghost);
        }
    }
}
