//! The k cheapest paths that repeat no state.
//!
//! Yen's algorithm alone would search the space again from each state of each path, and in an
//! infinite space one such search may never end. So, as in K* (Aljazzar and Leue, 2011), A* explores
//! the space once, and the paths are taken from the [`subgraph`] that it has closed. That holds every
//! path below the least open f. If [`yen`] finds too few there, A* doubles its nodes and it tries again.

mod subgraph;
mod yen;

use std::convert::Infallible;

use self::subgraph::Subgraph;
use self::yen::Yen;
use super::astar::BestFirst;
use super::order::Order;
use super::rewards::{self, Claim};
use crate::engine::context::Context;
use crate::engine::driver::Driver;
use crate::engine::evaluator::Heuristic;
use crate::engine::{Engine, Step};
use crate::problem::cost::{Cost, Ordered};
use crate::problem::traits::SearchProblem;
use crate::report::path::PathOf;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::meter::Charge;

pub(crate) fn find<P: SearchProblem>(
    driver: &mut Driver<'_, '_, P>,
    k: usize,
    mut heuristic: impl Heuristic<P::State, P::Cost>,
) -> Result<Vec<PathOf<P>>, StopReason> {
    if k == 0 {
        return Ok(Vec::new());
    }
    let (context, meter) = (&driver.context, driver.context.meter);
    let mut search = BestFirst::empty(meter);
    search.start_from(context, context.starts(), &mut heuristic, &mut OneByOne)?;
    let mut growth = Growth { search, goals: Buffer::new(meter), steps: 0, quota: 0 };
    let found = grow_until_found(driver, &mut growth, k, &mut heuristic);
    let claim = match &found {
        // Fewer than `k` paths are said to be all that there are within the cost limit.
        Ok(paths) => Claim {
            below: paths.last().map_or_else(P::Cost::zero, |last| last.cost()),
            within: driver.context.max_cost.filter(|_| paths.len() < k),
        },
        Err(StopReason::CostLimit) => Claim::past(driver.context.max_cost),
        Err(_) => return found,
    };
    rewards::confirm(driver, growth.search.evaluator.negative_estimates(heuristic), claim)?;
    found
}

fn grow_until_found<P: SearchProblem>(
    driver: &mut Driver<'_, '_, P>,
    growth: &mut Growth<P::State, P::Cost>,
    k: usize,
    heuristic: &mut impl Heuristic<P::State, P::Cost>,
) -> Result<Vec<PathOf<P>>, StopReason> {
    let (meter, starts) = (driver.context.meter, growth.search.nodes.len());
    loop {
        driver.run(growth, heuristic)?;
        let Growth { search, goals, .. } = growth;
        if goals.is_empty() {
            return search.evaluator.exhausted::<()>().map(|_| Vec::new());
        }
        let frontier = search.best_open::<OneByOne>().map(|(_, f)| f);
        let graph = Subgraph::list(driver, &search.nodes, starts, goals)?;
        let mut yen = Yen::new(&graph, &driver.context)?;
        let mut routes = Buffer::new(meter);
        while routes.len() < k
            && let Some(route) = yen.next(driver, frontier)?
        {
            routes.push(route)?;
        }
        if routes.len() < k {
            if frontier.is_some() {
                growth.quota = 2 * growth.steps;
                driver.restart_pace();
                continue;
            }
            // A path whose cost overflows is past any limit, but without one it is a missing answer.
            let is_whole = search.evaluator.has_dropped_none() && yen.has_dropped_none();
            if !is_whole && driver.context.max_cost.is_none() {
                return Err(StopReason::CostOverflow);
            } else if routes.is_empty() {
                return Err(StopReason::CostLimit);
            }
        }
        // The paths are plain vectors, since they outlive the meter.
        let (mut paths, mut charge) = (Buffer::new(meter), Charge::new(meter));
        for &route in &*routes {
            driver.poll()?;
            paths.push(graph.path(&driver.context, yen.edges(route), &mut charge)?)?;
        }
        // Floats were added up from the other end, which can swap two paths that nearly tie.
        paths.sort_by_key(|path| Ordered(path.cost()));
        return Ok(paths.into_vec());
    }
}

/// A*, on past its goals until it has one and has taken `quota` steps.
struct Growth<S, C> {
    search: BestFirst<S, C>,
    /// One may be listed several times.
    goals: Buffer<u32>,
    steps: u64,
    quota: u64,
}

/// A*'s order, but it proves nothing and has no batches: f is no lower bound after the first goal.
struct OneByOne;

impl<S, C> Order<S, C> for OneByOne {}

impl<P, H> Engine<P, H> for Growth<P::State, P::Cost>
where
    P: SearchProblem,
    H: Heuristic<P::State, P::Cost>,
{
    type Goal = Infallible;

    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        heuristic: &mut H,
    ) -> Result<Step<Infallible>, StopReason> {
        match self.search.best_open::<OneByOne>() {
            Some((_, f)) if self.goals.is_empty() => context.prove(f),
            Some(_) if self.steps < self.quota => {}
            _ => return Ok(Step::Exhausted),
        }
        if let Step::Goal(goal) = self.search.advance(context, heuristic, &mut OneByOne)? {
            self.goals.push(goal)?;
            self.search.skip(context.domain, heuristic, &mut OneByOne)?;
        }
        self.steps += 1;
        Ok(Step::Continue)
    }

    fn stored(&self) -> usize {
        self.search.nodes.registry.len()
    }
}
