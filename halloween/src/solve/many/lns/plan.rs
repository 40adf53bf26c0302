//! The plan that is being changed. Whenever it is the best so far, the job gets a copy.

use fastrand::Rng;
use fixedbitset::FixedBitSet;
use search_core::{Reservation, StopReason};

use super::neighbourhood::Neighbourhood;
use super::timetable::Timetable;
use super::wavefront::{Request, Wavefront};
use crate::graph::cell_graph::Node;
use crate::solve::bounds::{Routes, bytes_of};
use crate::solve::many::instance::Instance;

pub(super) struct WorkingPlan<'j> {
    instance: &'j Instance<'j>,
    pub routes: Routes,
    pub table: Timetable<'j>,
    wavefront: Wavefront<'j>,
    most_steps: usize,
    sum: u64,
    /// That of the job's plan.
    pub best_sum: u64,
    /// The ghosts whose routes are not those of the job's plan.
    changed: FixedBitSet,
    _memory: Reservation,
}

impl<'j> WorkingPlan<'j> {
    pub fn new(instance: &'j Instance<'j>, most_steps: usize) -> Result<Self, StopReason> {
        let Instance { job, graph, .. } = instance;
        let best = job.bounds.incumbent.borrow();
        let best = best.as_ref().expect("the job has a plan");
        // Ours, the job's, and as much again for the gaps that replaced routes leave in the heap.
        let memory = job.budget.reserve(3 * bytes_of(best))?;
        let mut table = Timetable::new(job.budget, graph)?;
        best.iter().try_for_each(|route| job.budget.check().and_then(|()| table.toggle(route)))?;
        let sum = job.bounds.sum_of_costs().unwrap_or(0);
        Ok(Self {
            instance,
            routes: best.clone(),
            wavefront: Wavefront::new(instance, table.tiles.len)?,
            table,
            most_steps,
            sum,
            best_sum: sum,
            changed: FixedBitSet::with_capacity(instance.ghosts()),
            _memory: memory,
        })
    }

    #[inline]
    pub fn place(&self, ghost: usize, step: usize) -> Node {
        let route = &self.routes[ghost];
        route[step.min(route.len() - 1)]
    }

    /// How much later `ghost` arrives than it would alone.
    pub fn delay(&self, ghost: usize) -> usize {
        self.routes[ghost].len() - 1 - self.instance.distances[ghost] as usize
    }

    /// Routes the ghosts in turn, and keeps the result if its sum is at most `allowance` larger.
    pub fn reroute(
        &mut self,
        Neighbourhood { ghosts, first_step }: &Neighbourhood,
        allowance: usize,
        rng: &mut Rng,
        work: &mut u64,
    ) -> Result<(), StopReason> {
        let mut spare = allowance + ghosts.iter().map(|&ghost| self.delay(ghost)).sum::<usize>();
        let old = ghosts.iter().map(|&ghost| &self.routes[ghost]);
        old.clone().try_for_each(|route| self.table.toggle(route))?;
        *work = work.saturating_sub(old.clone().map(|route| route.len() as u64).sum());
        let mut new = Vec::with_capacity(ghosts.len());
        for (&ghost, old) in ghosts.iter().zip(old.clone()) {
            self.instance.job.budget.check()?;
            let distance = self.instance.distances[ghost] as usize;
            let deadline = self.most_steps.min(distance + spare);
            let request = Request { ghost, old, first_step: *first_step, deadline };
            let Some(route) = self.wavefront.route(&self.table, request, rng, work)? else { break };
            spare -= route.len() - 1 - distance;
            self.table.toggle(&route)?;
            new.push(route);
        }
        if new.len() < ghosts.len() {
            return new.iter().chain(old).try_for_each(|route| self.table.toggle(route));
        }
        for (&ghost, route) in ghosts.iter().zip(new) {
            self.routes[ghost] = route;
            self.changed.insert(ghost);
        }
        self.sum = self.sum + allowance as u64 - spare as u64;
        if self.sum < self.best_sum {
            self.publish();
        }
        Ok(())
    }

    fn publish(&mut self) {
        if let Some(best) = &mut *self.instance.job.bounds.incumbent.borrow_mut() {
            self.changed.ones().for_each(|ghost| best[ghost] = self.routes[ghost].clone());
        }
        self.changed.clear();
        self.best_sum = self.sum;
    }
}
