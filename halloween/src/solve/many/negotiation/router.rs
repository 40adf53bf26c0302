//! One ghost's cheapest route in the time-expanded grid, by dynamic programming on vector registers.
//!
//! In a dense crowd a best-first search visits most of that grid anyway, at a far greater cost a cell.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u16x16};
use search_core::{Reservation, StopReason};

use super::congestion::{BLOCKED, Congestion, side_mask};
use super::layout::{LANES, Layout, Spot};
use crate::graph::cell_graph::Node;
use crate::graph::distances::{Distances, UNREACHABLE};
use crate::solve::many::instance::Instance;

pub(super) struct Router<'j> {
    instance: &'j Instance<'j>,
    layout: Layout,
    /// The least cost of each spot at each step. Only what the ghost can reach in time is filled in.
    costs: Vec<u16>,
    /// For each ghost, once it has been routed, and each vector of spots.
    windows: Vec<Vec<Window>>,
    ties: fastrand::Rng,
    _memory: Reservation,
}

/// The fewest steps from a ghost's start to any spot of a vector, and from any to its goal.
#[derive(Clone, Copy)]
struct Window {
    from_start: u32,
    to_goal: u32,
}

impl<'j> Router<'j> {
    pub fn bytes(layout: Layout, rows: usize, ghosts: usize) -> usize {
        let windows = ghosts.saturating_mul(layout.len / LANES * size_of::<Window>());
        windows.saturating_add((rows + 6) * layout.len * size_of::<u16>())
    }

    pub fn new(
        instance: &'j Instance<'j>,
        layout: Layout,
        rows: usize,
    ) -> Result<Self, StopReason> {
        Ok(Self {
            _memory: instance.job.budget.reserve(Self::bytes(layout, rows, instance.ghosts()))?,
            instance,
            layout,
            costs: vec![0; rows * layout.len],
            windows: vec![Vec::new(); instance.ghosts()],
            ties: fastrand::Rng::with_seed(instance.job.seed),
        })
    }

    /// The ghost's node at each step up to `deadline`, unless every route costs too much to count.
    pub fn route(
        &mut self,
        congestion: &Congestion<'_>,
        (ghost, deadline): (usize, u32),
        work: &mut u64,
    ) -> Result<Option<Vec<Node>>, StopReason> {
        if self.windows[ghost].is_empty() {
            self.windows[ghost] = self.windows_of(ghost)?;
        }
        let vectors = dispatch!(Level::new(), simd => self.fill(simd, congestion, ghost, deadline));
        *work = work.saturating_sub(vectors / 32 + u64::from(deadline));
        Ok(self.walk_back(congestion, ghost, deadline))
    }

    fn windows_of(&self, ghost: usize) -> Result<Vec<Window>, StopReason> {
        let Instance { job, graph, trips, .. } = self.instance;
        let _tables = job.budget.reserve(2 * Distances::bytes(graph))?;
        let from_start = Distances::to(job.budget, graph, trips[ghost].start)?;
        let to_goal = Distances::to(job.budget, graph, trips[ghost].goal)?;
        let never = Window { from_start: UNREACHABLE, to_goal: UNREACHABLE };
        let mut windows = vec![never; self.layout.len / LANES];
        for node in 0..graph.len() as Node {
            let window = &mut windows[self.layout.spot(graph, node) as usize / LANES];
            window.from_start = window.from_start.min(from_start.from(node));
            window.to_goal = window.to_goal.min(to_goal.from(node));
        }
        Ok(windows)
    }

    /// Fills in the costs, step by step, and returns how many vectors that took.
    #[inline(always)]
    fn fill<S: Simd>(
        &mut self,
        simd: S,
        congestion: &Congestion<'_>,
        ghost: usize,
        deadline: u32,
    ) -> u64 {
        let Layout { len, stride, .. } = self.layout;
        let open: Vec<(usize, u32, u32)> = (0..)
            .zip(&self.windows[ghost])
            .filter_map(|(vector, it)| {
                Some((vector, it.from_start, deadline.checked_sub(it.to_goal)?))
            })
            .filter(|(_, first, last)| first <= last)
            .collect();
        // The last step's costs and this one's, with a margin of walls. A vector whose time is past
        // keeps old costs, but those spread only to spots that are too far from the goal as well.
        let [mut before, mut after] = [(); 2].map(|()| vec![BLOCKED; len + 2 * stride]);
        let start =
            self.layout.spot(self.instance.graph, self.instance.trips[ghost].start) as usize;
        before[stride + start] = 0;
        self.costs[..len].copy_from_slice(&before[stride..][..len]);
        let mut vectors = 0;
        for step in 1..=deadline {
            let (last, this) = ((step as usize - 1) * len, step as usize * len);
            let row = |array, from| vectors_of(array, from, len);
            let (up, down) = (row(&before, 0), row(&before, 2 * stride));
            let (left, right) = (row(&before, stride - 1), row(&before, stride + 1));
            let (stayed, departures) = (row(&before, stride), row(&congestion.departures, last));
            let (old_prices, prices) =
                (row(&congestion.prices, last), row(&congestion.prices, this));
            let results = after[stride..][..len].as_chunks_mut::<LANES>().0;
            let costs = self.costs[this..][..len].as_chunks_mut::<LANES>().0;
            for &(vector, first, last) in &open {
                if step.wrapping_sub(first) > last - first {
                    continue;
                }
                let load = |row: &[[u16; LANES]]| u16x16::load_array_ref(simd, &row[vector]);
                let (departures, old_price) = (load(departures), load(old_prices));
                let (zero, mut moved) = (u16x16::splat(simd, 0), u16x16::splat(simd, BLOCKED));
                for (side, neighbours) in [up, left, right, down].into_iter().enumerate() {
                    // Coming from a side that another ghost leaves by is a swap.
                    let swap = (departures & side_mask(side)).simd_eq(0).select(zero, old_price);
                    moved = moved.min(load(neighbours).saturating_add(swap));
                }
                let cost = moved.saturating_add(1).min(load(stayed)).saturating_add(load(prices));
                (results[vector], costs[vector]) = (cost.to_array(), cost.to_array());
                vectors += 1;
            }
            std::mem::swap(&mut before, &mut after);
        }
        vectors
    }

    /// Of equal ways it waits if it can, so the ghost is home early, and otherwise picks at random.
    fn walk_back(
        &mut self,
        congestion: &Congestion<'_>,
        ghost: usize,
        deadline: u32,
    ) -> Option<Vec<Node>> {
        let (graph, layout) = (&**self.instance.graph, self.layout);
        let cost = |step: usize, spot: Spot| {
            let is_filled = self.windows[ghost][spot as usize / LANES].from_start as usize <= step;
            if is_filled { self.costs[congestion.entry(step, spot)] } else { BLOCKED }
        };
        let mut route = vec![self.instance.trips[ghost].goal; deadline as usize + 1];
        if cost(deadline as usize, layout.spot(graph, route[0])) == BLOCKED {
            return None;
        }
        for step in (0..deadline as usize).rev() {
            let (node, mut noise) = (route[step + 1], self.ties.u64(..));
            let to = layout.spot(graph, node);
            let price = congestion.prices[congestion.entry(step, to)];
            let mut best = (u32::from(cost(step, to)) << 9, node);
            for neighbour in graph.neighbours(node) {
                let from = layout.spot(graph, neighbour);
                let swap = if congestion.is_swap(step, from, to) { price } else { 0 };
                let total = u32::from(cost(step, from)) + u32::from(swap) + 1;
                best = best.min((total << 9 | 1 << 8 | noise as u32 & 0xff, neighbour));
                noise >>= 8;
            }
            route[step] = best.1;
        }
        Some(route)
    }
}

#[inline(always)]
fn vectors_of(array: &[u16], from: usize, len: usize) -> &[[u16; LANES]] {
    array[from..][..len].as_chunks().0
}
