//! Negotiated congestion, as PathFinder (McMurchie and Ebeling, 1995) routes wires on a chip.
//!
//! Every ghost has a route within the deadline, but routes may overlap. In each pass the ghosts that
//! have conflicts take their cheapest routes, and a cell that was fought over at some time stays dearer
//! at that time. In a dense crowd this ends far sooner than evictions do. It proves nothing.

mod congestion;
mod layout;
mod router;

use search_core::{Reservation, StopReason};

use self::congestion::Congestion;
use self::layout::Layout;
use self::router::Router;
use super::instance::Instance;
use crate::graph::cell_graph::Node;
use crate::solve::bounds::Routes;

/// With more cells times steps, a route takes too long to find.
const MOST_CELL_STEPS: usize = 8 << 20;
/// A route's cost has 16 bits, and each move takes 1 of that.
const MOST_STEPS: usize = 1 << 14;
/// How many passes may at first go by with no fewer conflicts, before the deadline is given up.
const FIRST_PATIENCE: u32 = 64;

pub(super) struct Negotiation<'j> {
    instance: &'j Instance<'j>,
    congestion: Congestion<'j>,
    router: Router<'j>,
    /// Each runs up to the deadline. Empty for a ghost that has none.
    routes: Routes,
    /// Whether those routes are the job's best plan.
    is_settled: bool,
    /// The last deadline that was given up.
    too_tight: u32,
    patience: u32,
    order: fastrand::Rng,
    attempt: Option<Attempt>,
    _memory: Reservation,
}

/// The passes under one deadline.
struct Attempt {
    deadline: u32,
    fewest_rerouted: usize,
    passes_since_fewest: u32,
}

impl<'j> Negotiation<'j> {
    /// Starts from the job's best plan, if there is one and its floor is small enough.
    pub fn fitting(instance: &'j Instance<'j>) -> Result<Option<Self>, StopReason> {
        let Instance { job, graph, .. } = instance;
        let Some(steps) = job.bounds.upper_bound() else { return Ok(None) };
        let (layout, rows, ghosts) = (Layout::of(graph), steps as usize, instance.ghosts());
        let entries = layout.len.saturating_mul(rows);
        if entries > MOST_CELL_STEPS || rows > MOST_STEPS {
            return Ok(None);
        }
        // The routes count three times: for the copy that is handed out, and for the last such copy.
        let route_bytes = 3 * ghosts * rows * size_of::<Node>();
        let bytes = route_bytes + entries * Congestion::BYTES_PER_ENTRY;
        if bytes.saturating_add(Router::bytes(layout, rows, ghosts)) > job.room / 4 {
            return Ok(None);
        }
        Ok(Some(Self {
            _memory: job.budget.reserve(route_bytes)?,
            instance,
            congestion: Congestion::new(instance, layout, rows)?,
            router: Router::new(instance, layout, rows)?,
            routes: vec![Vec::new(); instance.ghosts()],
            is_settled: false,
            too_tight: 0,
            patience: FIRST_PATIENCE,
            order: fastrand::Rng::with_seed(job.seed),
            attempt: None,
        }))
    }

    /// Offers ever shorter plans, until one is good enough or `work` is spent.
    pub fn shorten(&mut self, mut work: u64) -> Result<(), StopReason> {
        let job = self.instance.job;
        while work > 0 && !job.is_done() {
            let useful = job.target()..job.bounds.upper_bound().unwrap_or(0);
            let mut attempt = match self.attempt.take() {
                Some(attempt) if useful.contains(&attempt.deadline) => attempt,
                _ => self.begin()?,
            };
            let rerouted = self.pass(attempt.deadline, &mut work)?;
            attempt.passes_since_fewest += 1;
            if rerouted < attempt.fewest_rerouted {
                (attempt.fewest_rerouted, attempt.passes_since_fewest) = (rerouted, 0);
            }
            self.is_settled = rerouted == 0;
            if self.is_settled {
                job.bounds.offer(self.routes.clone());
            } else if attempt.passes_since_fewest > self.patience {
                self.too_tight = attempt.deadline;
            } else {
                self.attempt = Some(attempt);
            }
        }
        Ok(())
    }

    /// Picks a deadline by bisection, and keeps those of the best plan's routes that meet it.
    fn begin(&mut self) -> Result<Attempt, StopReason> {
        let job = self.instance.job;
        let steps = job.bounds.upper_bound().unwrap_or(0);
        if self.too_tight + 1 >= steps {
            (self.too_tight, self.patience) = (0, self.patience.saturating_mul(2));
        }
        let least = job.target().max(self.too_tight + 1);
        // Going straight to the target is the quickest way there, but gives nothing until it ends.
        let is_near = self.too_tight == 0 && steps - least <= least / 2;
        let deadline = if is_near { least } else { least.midpoint(steps) };
        self.routes.iter().enumerate().for_each(|(ghost, it)| self.congestion.remove(ghost, it));
        if !self.is_settled {
            self.congestion.forget_history();
        }
        let best = job.bounds.incumbent.borrow();
        for (ghost, (route, best)) in self.routes.iter_mut().zip(best.iter().flatten()).enumerate()
        {
            job.budget.check()?;
            route.clear();
            if best.len() <= deadline as usize + 1 {
                route.extend(best);
                route.resize(deadline as usize + 1, route[best.len() - 1]);
                self.congestion.add(ghost, route);
            }
        }
        Ok(Attempt { deadline, fewest_rerouted: usize::MAX, passes_since_fewest: 0 })
    }

    /// Reroutes each ghost that has a conflict or no route, and returns how many that were.
    fn pass(&mut self, deadline: u32, work: &mut u64) -> Result<usize, StopReason> {
        let mut ghosts: Vec<usize> = (0..self.routes.len()).collect();
        // A Fisher-Yates shuffle. fastrand's own draws other numbers on a 32-bit target.
        for last in 1..ghosts.len() {
            ghosts.swap(last, self.order.u64(..=last as u64) as usize);
        }
        *work = work.saturating_sub(ghosts.len() as u64 / 16 + 1);
        let mut rerouted = 0;
        for ghost in ghosts {
            let route = &mut self.routes[ghost];
            if route.is_empty() || self.congestion.charge_for_conflicts(ghost, route) {
                self.instance.job.budget.check()?;
                self.congestion.remove(ghost, route);
                let cheapest = self.router.route(&self.congestion, (ghost, deadline), work)?;
                *route = cheapest.unwrap_or_default();
                self.congestion.add(ghost, route);
                rerouted += 1;
            }
        }
        Ok(rerouted)
    }
}
