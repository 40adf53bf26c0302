//! Shares the work between finding plans and raising the bound, until the two are close enough.
//!
//! On a roomy floor the longest single way is nearly always the answer, and LaCAM or the first repair
//! finds a plan that short. Otherwise the methods take turns, in rounds of doubling work.

use search_core::{Reservation, StopReason};

use super::bottleneck::Bottlenecks;
use super::halt::Halt;
use super::instance::Instance;
use super::lacam::RestartingLacam;
use super::lns::Lns;
use super::negotiation::Negotiation;
use super::prover::Prover;
use super::repair::Repair;
use super::sipp::Sipp;
use crate::solve::bounds::bytes_of;

/// The work of the first round: so much, and so much more for each step of the shortest ways.
const FIRST_WORK: u64 = 20_000;
const FIRST_WORK_PER_STEP: u64 = 16;
/// LaCAM gets this many times its share if any plan will do.
const HASTE: u64 = 64;
/// A move takes as long as about twenty of the LNS's units, so this gives it a small share of a round.
const LNS_WORK_PER_MOVE: u64 = 4;
/// How many rounds go on once the prover is out of memory, if no time limit will end them.
const ROUNDS_WITHOUT_PROVER: u32 = 3;

/// The methods, which each go on where they left off. Some are set up only when their turn comes.
pub(super) struct Schedule<'j> {
    instance: &'j Instance<'j>,
    /// `None` once it is out of memory, or another method has the best plan.
    lacam: Option<RestartingLacam<'j>>,
    lacam_steps: Option<u32>,
    /// For LaCAM's plan. The other methods count the plans that they offer.
    plan_memory: Reservation,
    sipp: Sipp<'j>,
    /// Aims straight at the bound, and so also learns which ghosts are in each other's way.
    repair_at_bound: Repair<'j>,
    repair_of_best: Option<Repair<'j>>,
    negotiation: Option<Negotiation<'j>>,
    bottlenecks: Bottlenecks<'j>,
    prover: Prover<'j>,
    rounds_without_prover: u32,
    /// For the next round. `None` before the opening turns.
    work: Option<u64>,
}

impl<'j> Schedule<'j> {
    pub fn new(instance: &'j Instance<'j>) -> Result<Self, StopReason> {
        Ok(Self {
            instance,
            lacam: Some(RestartingLacam::new(instance)),
            lacam_steps: None,
            plan_memory: instance.job.budget.reserve(0)?,
            sipp: Sipp::new(instance)?,
            repair_at_bound: Repair::new(instance)?,
            repair_of_best: None,
            negotiation: None,
            bottlenecks: Bottlenecks::new(instance)?,
            prover: Prover::new(instance),
            rounds_without_prover: 0,
            work: None,
        })
    }

    /// Ends when the job is done, or after so many more `rounds`.
    pub fn run(&mut self, rounds: u32) -> Result<(), StopReason> {
        let ghosts = self.instance.ghosts() as u64;
        let first_work = FIRST_WORK + FIRST_WORK_PER_STEP * self.instance.sum_of_distances();
        let mut work = self.work.unwrap_or(first_work);
        // The fewer the ghosts, the likelier that a search of them all is what settles the floor.
        let for_plans = |work: u64| work * ghosts.min(32) / 32;
        let for_bounds = |work: u64| work * 16 / ghosts.clamp(8, 256);

        if self.work.is_none() {
            self.turn("LaCAM", Self::search_afresh, for_plans(work))?;
            self.turn("repair", Self::aim_at_bound, work)?;
        }
        let job = self.instance.job;
        for _ in (0..rounds).take_while(|_| !job.is_done()) {
            let steps = job.bounds.upper_bound();
            let has_plan = steps.is_some();
            self.turn("LaCAM", Self::search_afresh, if has_plan { for_plans(work) } else { work })?;
            self.turn("repair", Self::shorten_best_plan, for_plans(work))?;
            self.turn("bottlenecks", Self::try_bottlenecks, for_bounds(work) / 2)?;
            self.turn("searches of groups", Self::prove, for_bounds(work))?;
            // Where negotiation fits, it nearly always gets to the bound first.
            let parts = if self.negotiation.is_some() { 4 } else { 2 };
            self.turn("repair", Self::aim_at_bound, for_plans(work) / parts)?;
            // A plan that has lasted a round may be the one that a time limit leaves us with.
            if job.bounds.upper_bound() == steps && !job.is_done() {
                self.polish(LNS_WORK_PER_MOVE * work)?;
            }
            work = (work * 2).min(1 << 48);
        }
        self.work = Some(work);
        Ok(())
    }

    fn turn(
        &mut self,
        name: &'static str,
        method: fn(&mut Self, u64) -> Result<(), StopReason>,
        work: u64,
    ) -> Result<(), StopReason> {
        if self.instance.job.is_done() {
            return Ok(());
        }
        self.instance.job.bounds.method.set(name);
        method(self, work)
    }

    /// Finds the first plan. LaCAM's plans vary much by chance, so until another method has beaten
    /// them it is worth trying again.
    fn search_afresh(&mut self, work: u64) -> Result<(), StopReason> {
        let job = self.instance.job;
        let is_first = self.lacam_steps.is_none();
        self.lacam.take_if(|_| job.bounds.upper_bound() != self.lacam_steps);
        let mut work = if job.takes_any_plan() { HASTE * work } else { work };
        while let Some(lacam) = &mut self.lacam {
            match lacam.search(&mut work) {
                Ok(routes) => {
                    self.plan_memory.resize(bytes_of(&routes))?;
                    job.bounds.offer(routes);
                }
                Err(Halt::OutOfWork) => break,
                Err(Halt::Stopped(reason)) if self.instance.job.can_do_without(reason) => {
                    self.lacam = None
                }
                Err(Halt::Stopped(reason)) => return Err(reason),
            }
            if self.lacam.is_some() && self.lacam_steps != job.bounds.upper_bound() {
                (self.lacam_steps, self.repair_of_best) = (job.bounds.upper_bound(), None);
            }
            if is_first || job.is_done() {
                break;
            }
        }
        Ok(())
    }

    fn aim_at_bound(&mut self, mut work: u64) -> Result<(), StopReason> {
        let job = self.instance.job;
        // Until there is a plan, a wide gap is no reason for long routes.
        let deadline = job.target().min(job.bounds.lower_bound().saturating_mul(4));
        self.repair_at_bound.pursue(&mut self.sipp, deadline, &mut work)
    }

    fn shorten_best_plan(&mut self, work: u64) -> Result<(), StopReason> {
        if self.negotiation.is_none() {
            self.negotiation = match Negotiation::fitting(self.instance) {
                Err(reason) if self.instance.job.can_do_without(reason) => None,
                negotiation => negotiation?,
            };
        }
        if let Some(negotiation) = &mut self.negotiation {
            self.instance.job.bounds.method.set("negotiation");
            self.repair_of_best = None;
            return negotiation.shorten(2 * work);
        }
        let repair = match &mut self.repair_of_best {
            Some(repair) => repair,
            none => none.insert(Repair::from_best_plan(self.instance)?),
        };
        repair.shorten(&mut self.sipp, work)
    }

    fn polish(&mut self, work: u64) -> Result<(), StopReason> {
        let job = self.instance.job;
        let is_lacams = self.lacam_steps == job.bounds.upper_bound();
        match Lns::polish(self.instance, work) {
            Err(reason) if !job.can_do_without(reason) => return Err(reason),
            // A step that this saves by chance is no sign that LaCAM has been outdone.
            _ if is_lacams => self.lacam_steps = job.bounds.upper_bound(),
            _ => {}
        }
        Ok(())
    }

    fn try_bottlenecks(&mut self, work: u64) -> Result<(), StopReason> {
        match self.bottlenecks.raise_bound(work) {
            Err(reason) if !self.instance.job.can_do_without(reason) => Err(reason),
            _ => Ok(()),
        }
    }

    fn prove(&mut self, work: u64) -> Result<(), StopReason> {
        let has_rounds_left =
            self.instance.job.has_time_limit || self.rounds_without_prover < ROUNDS_WITHOUT_PROVER;
        match self.prover.raise_bound(&self.repair_at_bound, work) {
            Ok(()) => return Ok(()),
            Err(Halt::OutOfWork) => {}
            Err(Halt::Stopped(reason))
                if self.instance.job.can_do_without(reason) && has_rounds_left =>
            {
                self.rounds_without_prover += 1;
            }
            Err(Halt::Stopped(reason)) => return Err(reason),
        }
        if let Some((group, routes)) = self.prover.largest_group.take() {
            self.repair_at_bound.adopt(&group, &routes)?;
        }
        Ok(())
    }
}
