//! One ghost's earliest route among the others, by a breadth-first search in time that moves a whole
//! tile's cells at once.

use std::ops::RangeInclusive;

use fastrand::Rng;
use search_core::{Reservation, Stats, StopReason};

use super::tiles::Tile;
use super::timetable::Timetable;
use crate::floor::plan::drop_final_waits;
use crate::graph::cell_graph::Node;
use crate::graph::distances::{Distances, UNREACHABLE};
use crate::solve::many::instance::Instance;

/// The first search for a route allows so many steps more than the old one took.
const FIRST_SLACK: usize = 8;

/// A search gives up once it has visited so many tiles, which take 64 MiB. Starting from a later step
/// of a long route, it will still succeed.
const MOST_VISITS: usize = 1 << 22;

/// For a ghost that is not in the timetable, and that is to keep its `old` route up to `first_step`.
#[derive(Clone, Copy)]
pub(super) struct Request<'r> {
    pub ghost: usize,
    pub old: &'r [Node],
    pub first_step: usize,
    pub deadline: usize,
}

/// Plans one route after another in the same memory.
pub(super) struct Wavefront<'j> {
    instance: &'j Instance<'j>,
    /// For each ghost, once it has been planned, the least distance from each tile to its goal.
    to_goal: Vec<Vec<u32>>,
    /// The cells that the ghost can be on, by tile, for one step after another.
    reached: Vec<(u32, u64)>,
    /// Where each step begins in `reached`.
    layers: Vec<usize>,
    fronts: [Front; 2],
    memory: Reservation,
}

/// The cells that moves lead to, whether or not they are free.
struct Front {
    cells: Vec<u64>,
    /// The first `len` are the tiles that have any.
    tiles: Vec<u32>,
    len: usize,
}

impl Front {
    #[inline(always)]
    fn add(&mut self, (tile, cells): (Tile, u64)) {
        // With no branch, since a processor could not foresee it.
        self.tiles[self.len] = tile as u32;
        self.len += usize::from((self.cells[tile] == 0) & (cells != 0));
        self.cells[tile] |= cells;
    }

    #[inline(always)]
    fn drain(&mut self) -> impl Iterator<Item = (Tile, u64)> {
        let tiles = self.tiles[..std::mem::take(&mut self.len)].iter();
        tiles.map(|&tile| (tile as Tile, std::mem::take(&mut self.cells[tile as Tile])))
    }
}

impl<'j> Wavefront<'j> {
    pub fn new(instance: &'j Instance<'j>, tiles: usize) -> Result<Self, StopReason> {
        let front = || Front { cells: vec![0; tiles], tiles: vec![0; tiles + 1], len: 0 };
        Ok(Self {
            memory: instance
                .job
                .budget
                .reserve(2 * tiles * (size_of::<u64>() + size_of::<u32>()))?,
            instance,
            to_goal: vec![Vec::new(); instance.ghosts()],
            reached: Vec::new(),
            layers: Vec::new(),
            fronts: [front(), front()],
        })
    }

    /// A random one of the earliest routes, if they meet the deadline.
    pub fn route(
        &mut self,
        table: &Timetable<'_>,
        Request { ghost, old, first_step, deadline }: Request<'_>,
        ties: &mut Rng,
        work: &mut u64,
    ) -> Result<Option<Vec<Node>>, StopReason> {
        let (goal, arrival) = (self.instance.trips[ghost].goal, old.len() - 1);
        let goal_is_free = table.free_from(goal);
        if goal_is_free.max(arrival) <= first_step {
            // It is home by then, and nobody comes by.
            return Ok((arrival <= deadline).then(|| old.to_vec()));
        }
        let earliest = goal_is_free.max(first_step).max(self.instance.distances[ghost] as usize);
        if earliest > deadline {
            return Ok(None);
        }
        if self.to_goal[ghost].is_empty() {
            self.to_goal[ghost] = self.distances_of_tiles(table, goal)?;
            *work = work.saturating_sub(self.instance.graph.len() as u64);
        }
        let start = (old[first_step.min(arrival)], first_step);
        // An early limit keeps the front narrow, and the ghost will likely arrive when it did before.
        let mut limit = deadline.min(earliest.max(arrival) + FIRST_SLACK);
        while !self.spread(table, ghost, start, earliest..=limit, work)? {
            if limit == deadline || self.reached.len() >= MOST_VISITS {
                return Ok(None);
            }
            limit = deadline.min(earliest + 4 * (limit - earliest));
        }
        let mut route = vec![goal; first_step + self.layers.len()];
        route[..first_step.min(arrival)].copy_from_slice(&old[..first_step.min(arrival)]);
        self.walk_back(table, &mut route, ties);
        *work = work.saturating_sub(4 * self.layers.len() as u64);
        drop_final_waits(&mut route);
        Ok(Some(route))
    }

    fn distances_of_tiles(
        &mut self,
        table: &Timetable<'_>,
        goal: Node,
    ) -> Result<Vec<u32>, StopReason> {
        let Instance { job, graph, .. } = self.instance;
        self.memory.grow(table.tiles.len * size_of::<u32>())?;
        let _memory = job.budget.reserve(Distances::bytes(graph))?;
        let distances = Distances::to(job.budget, graph, goal)?;
        let mut least = vec![UNREACHABLE; table.tiles.len];
        for node in 0..graph.len() as Node {
            let least = &mut least[table.tiles.locate(node).0];
            *least = distances.from(node).min(*least);
        }
        Ok(least)
    }

    /// Whether the ghost can get from `start` to its goal at one of the steps of `arrival`. If so, the
    /// last layer is that of the first such step.
    fn spread(
        &mut self,
        table: &Timetable<'_>,
        ghost: usize,
        (start, first_step): (Node, usize),
        arrival: RangeInclusive<usize>,
        work: &mut u64,
    ) -> Result<bool, StopReason> {
        let Self { instance, to_goal, reached, layers, fronts: [now, next], memory } = self;
        let (goal_tile, goal_bit) = table.tiles.locate(instance.trips[ghost].goal);
        let (mut now, mut next, to_goal) = (now, next, &to_goal[ghost]);
        reached.clear();
        layers.clear();
        now.add(table.tiles.locate(start));
        let mut has_arrived = false;
        for step in first_step..=*arrival.end() {
            layers.push(reached.len());
            has_arrived = arrival.contains(&step) && now.cells[goal_tile] & goal_bit != 0;
            if has_arrived || now.len == 0 || reached.len() >= MOST_VISITS {
                break;
            }
            if reached.len() + now.len > reached.capacity() {
                instance.job.budget.check()?;
                let more = reached.capacity().min(MOST_VISITS - reached.len()) + now.len;
                // A layer has at least one entry, which pays for its place in `layers` too.
                memory.grow(more * 3 * size_of::<u64>())?;
                reached.reserve_exact(reached.capacity() + more - reached.len());
            }
            let steps_left = (arrival.end() - step) as u32;
            for (tile, cells) in now.drain().filter(|&(tile, _)| to_goal[tile] <= steps_left) {
                let slot = table.slot(tile, step);
                let cells = cells & !slot.taken;
                reached.push((tile as u32, cells));
                let (inside, beside) = table.tiles.shift(tile, slot.entered.map(|it| cells & !it));
                next.add((tile, cells | inside));
                beside.into_iter().for_each(|it| next.add(it));
            }
            std::mem::swap(&mut now, &mut next);
        }
        now.drain().for_each(drop);
        let mut stats = Stats::default();
        stats.expanded = reached.len() as u64;
        instance.job.budget.count(stats);
        *work = work.saturating_sub(stats.expanded + layers.len() as u64);
        Ok(has_arrived)
    }

    /// Fills in the end of `route`, from the goal back through the layers.
    fn walk_back(&self, table: &Timetable<'_>, route: &mut [Node], ties: &mut Rng) {
        // A byte for each side, and one for a wait. With a bias for the whole route, the routes differ
        // more than with noise alone, which would keep them all near the middle of the way.
        let bias = ties.u64(..);
        // Half of the routes make haste first, and wait as near to the goal as they can.
        let haste = if ties.bool() { 1 << 9 } else { 0 };
        for (step, layer) in (0..route.len() - 1).rev().zip(self.layers.windows(2).rev()) {
            let (to, layer) = (route[step + 1], &self.reached[layer[0]..layer[1]]);
            let cells_of =
                |tile: Tile| layer.iter().find(|it| it.0 as Tile == tile).map_or(0, |it| it.1);
            let (own_tile, own_bit) = table.tiles.locate(to);
            let (own_cells, noise) = (cells_of(own_tile), ties.u64(..));
            let merit = |byte: usize| (noise >> (8 * byte) & 0xff) + (bias >> (8 * byte) & 0xff);
            let mut best = (own_cells & own_bit != 0).then(|| (haste + merit(4), to));
            for (side, from) in self.instance.graph.sides(to).into_iter().enumerate() {
                let (tile, bit) = table.tiles.locate(from);
                let cells = if tile == own_tile { own_cells } else { cells_of(tile) };
                if from != to && cells & bit != 0 && !table.is_swap(from, 3 - side, step) {
                    best = best.max(Some((merit(side), from)));
                }
            }
            route[step] = best.expect("each layer is made from the one before").1;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::graph::cell_graph::{CellGraph, Hop};
    use crate::graph::rules::are_in_conflict;
    use crate::graph::samples::sample;
    use crate::solve::job::Job;
    use crate::solve::many::lacam::RestartingLacam;

    /// The first step from which the last ghost can stay home, by a plain search of cells and steps.
    fn earliest_arrival(graph: &CellGraph, routes: &[Vec<Node>], first_step: usize) -> usize {
        let at = |route: &[Node], step: usize| route[step.min(route.len() - 1)];
        let (own, others) = routes.split_last().unwrap();
        let goal = own[own.len() - 1];
        let mut layer = BTreeSet::from([at(own, first_step)]);
        let is_home = |step: usize, layer: &BTreeSet<Node>| {
            layer.contains(&goal)
                && others.iter().all(|it| !it.iter().skip(step).any(|&it| it == goal))
        };
        let mut step = first_step;
        while !is_home(step, &layer) {
            let hops = layer
                .iter()
                .flat_map(|&from| graph.moves(from).iter().map(move |&to| Hop { from, to }));
            let theirs = others.iter().map(|it| Hop { from: at(it, step), to: at(it, step + 1) });
            layer = hops
                .filter(|&hop| !theirs.clone().any(|it| are_in_conflict(hop, it)))
                .map(|it| it.to)
                .collect();
            step += 1;
        }
        step
    }

    #[test]
    fn a_route_is_as_early_as_a_plain_search_finds() {
        for seed in 0..30 {
            let (budget, bounds) = Default::default();
            let (job, (graph, trips)) =
                (Job::unlimited(&budget, &bounds), sample(seed, 19, 18, 90));
            if crate::solve::feasibility::obstacle(&budget, &graph, &trips).unwrap().is_some() {
                continue;
            }
            let instance = Instance::new(&job, &graph, &trips).unwrap();
            let routes = RestartingLacam::new(&instance).search(&mut { u64::MAX }).unwrap();
            let mut table = Timetable::new(&budget, &graph).unwrap();
            routes.iter().chain([&routes[89]]).for_each(|route| table.toggle(route).unwrap());
            let mut wavefront = Wavefront::new(&instance, table.tiles.len).unwrap();
            for first_step in [0, routes[89].len() / 2] {
                let expected = earliest_arrival(&graph, &routes, first_step);
                let [late, in_time, ample] =
                    [expected.saturating_sub(1), expected, 1000].map(|deadline| {
                        let request = Request { ghost: 89, old: &routes[89], first_step, deadline };
                        let route =
                            wavefront.route(&table, request, &mut Rng::with_seed(seed), &mut 0);
                        route.unwrap().map(|route| route.len() - 1)
                    });
                assert_eq!([in_time, ample], [Some(expected); 2], "seed {seed}");
                assert!(late.is_none() || expected == 0, "seed {seed}");
            }
        }
    }
}
