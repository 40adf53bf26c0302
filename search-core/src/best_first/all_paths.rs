//! Finds all cheapest paths: A* run past the first goal, then the edges that keep to its costs.

use std::convert::Infallible;

use super::astar::BestFirst;
use super::order::LeastF;
use super::rewards::{self, Claim};
use crate::engine::context::Context;
use crate::engine::driver::Driver;
use crate::engine::evaluator::Heuristic;
use crate::engine::{Engine, Step};
use crate::problem::cost::Cost;
use crate::problem::direction::Forward;
use crate::problem::traits::SearchProblem;
use crate::report::all_paths::{AllPaths, COUNTING_BYTES, PathNode, count_paths};
use crate::report::stats::Stats;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::meter::Charge;
use crate::store::search_space::SearchSpace;

type AllPathsOf<P> =
    AllPaths<<P as SearchProblem>::State, <P as SearchProblem>::Action, <P as SearchProblem>::Cost>;

/// The statistics are left for the caller to fill in.
pub(crate) fn find<P: SearchProblem>(
    driver: &mut Driver<'_, '_, P>,
    mut heuristic: impl Heuristic<P::State, P::Cost>,
) -> Result<AllPathsOf<P>, StopReason> {
    let (context, meter) = (&driver.context, driver.context.meter);
    let mut search = BestFirst::empty(meter);
    search.start_from(context, context.starts(), &mut heuristic, &mut LeastF)?;
    let start_count = search.nodes.len();
    let mut past_goals = PastGoals { search, goals: Buffer::new(meter) };
    let ended = driver.run(&mut past_goals, &mut heuristic);

    let PastGoals { search: BestFirst { nodes, evaluator, .. }, mut goals } = past_goals;
    let estimates = evaluator.negative_estimates(heuristic);
    if let Err(StopReason::CostLimit) = ended {
        rewards::confirm(driver, estimates, Claim::past(driver.context.max_cost))?;
        return Err(StopReason::CostLimit);
    }
    ended?;
    // The search ran on by a generous margin, so some of the goals may be dearer than the best.
    let best = goals.iter().copied().min_by_key(|&goal| nodes.g(goal));
    goals.retain(|&goal| best.is_some_and(|best| nodes.ties_with(best, nodes.g(goal), Some(goal))));
    goals.sort_unstable();
    let cost = best.map(|best| nodes.g(best).value);
    if let Some(below) = cost {
        rewards::confirm(driver, estimates, Claim { below, within: None })?;
    }

    let mut tight = TightEdges { nodes, expanded: 0, edges: Buffer::new(meter) };
    driver.run(&mut tight, &mut ())?;
    let (numbers, kept) = tight.number_useful(&goals)?;
    let number = |id: u32| (numbers[id as usize] as usize).checked_sub(1);
    let mut nodes = Buffer::new(meter);
    for &id in &*kept {
        let node = PathNode { state: tight.nodes.state(id)?.into_owned(), moves: Vec::new() };
        nodes.push_state(driver.context.domain.problem, node)?;
    }
    // The moves go into plain vectors, since the result outlives the meter.
    let mut charge = Charge::new(meter);
    tight.edges.drain_with(|mut edges| {
        edges.try_for_each(|(from, to, action)| {
            let (Some(from), Some(to)) = (number(from), number(to)) else { return Ok(()) };
            let moves = &mut nodes[from].moves;
            if moves.len() == moves.capacity() {
                let more = moves.len().max(1);
                let bytes = more * size_of::<(P::Action, usize)>();
                charge.allocate(bytes, || moves.try_reserve_exact(more).ok())?;
            }
            moves.push((action, to));
            Ok(())
        })
    })?;
    let starts: Vec<usize> = (0..start_count).filter_map(number).collect();
    charge.add(nodes.len() * COUNTING_BYTES)?;
    let count = count_paths(&nodes, &starts);
    Ok(AllPaths { nodes: nodes.into_vec(), starts, cost, count, stats: Stats::default() })
}

/// A*, until no open node can lead to a goal as cheaply as the first.
struct PastGoals<S, C> {
    search: BestFirst<S, C>,
    goals: Buffer<u32>,
}

impl<P, H> Engine<P, H> for PastGoals<P::State, P::Cost>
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
        let search = &mut self.search;
        if let Some(cost) = self.goals.first().map(|&first| search.nodes.g(first).value)
            && search.best_open::<LeastF>().is_none_or(|(_, f)| cost.is_clearly_below(f))
        {
            return Ok(Step::Exhausted);
        }
        match search.advance(context, heuristic, &mut LeastF)? {
            Step::Goal(goal) => {
                self.goals.push(goal)?;
                search.skip(context.domain, heuristic, &mut LeastF)?;
                Ok(Step::Continue)
            }
            Step::Continue => Ok(Step::Continue),
            Step::Exhausted => Ok(Step::Exhausted),
        }
    }

    fn stored(&self) -> usize {
        self.search.nodes.registry.len()
    }
}

/// Expands the closed nodes again, for the edges that reach their ends at the least cost.
struct TightEdges<P: SearchProblem> {
    nodes: SearchSpace<P::State, P::Cost>,
    expanded: u32,
    /// From, to, and the action.
    edges: Buffer<(u32, u32, P::Action)>,
}

impl<P: SearchProblem> Engine<P, ()> for TightEdges<P> {
    type Goal = Infallible;

    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        (): &mut (),
    ) -> Result<Step<Infallible>, StopReason> {
        let (domain, nodes, from) = (context.domain, &self.nodes, self.expanded);
        if from == nodes.len() {
            return Ok(Step::Exhausted);
        }
        if nodes.is_closed(from)
            && let state = nodes.state(from)?
            && !context.is_goal(&state)
        {
            context.expand::<Forward>(&state, |action, next, cost| {
                if let Some(g) = nodes.g(from).plus(cost)
                    && let Ok(to) = nodes.registry.find(domain.packing, domain.key(&next)?, &next)
                    && (g <= nodes.g(to) || nodes.ties_with(to, g, Some(from)))
                    // However wide the ties are, only free moves may form a cycle.
                    && (nodes.g(from) < nodes.g(to) || g == nodes.g(from))
                {
                    self.edges.push((from, to, action))?;
                }
                Ok(())
            })?;
        }
        self.expanded += 1;
        Ok(Step::Continue)
    }

    fn stored(&self) -> usize {
        self.nodes.registry.len()
    }
}

impl<P: SearchProblem> TightEdges<P> {
    /// Numbers from 1 the nodes from which the edges reach a goal, and lists them in that order.
    fn number_useful(&self, goals: &[u32]) -> Result<(Buffer<u32>, Buffer<u32>), StopReason> {
        let meter = self.edges.meter();
        let mut inward: Buffer<[u32; 2]> = Buffer::zeroed(self.edges.len(), meter)?;
        inward.iter_mut().zip(&*self.edges).for_each(|(pair, &(from, to, _))| *pair = [to, from]);
        inward.sort_unstable();
        let mut numbers: Buffer<u32> = Buffer::zeroed(self.nodes.len() as usize, meter)?;
        let mut kept = Buffer::new(meter);
        let mut keep = |kept: &mut Buffer<u32>, id: u32| {
            if numbers[id as usize] == 0 {
                kept.push(id)?;
                numbers[id as usize] = kept.len() as u32;
            }
            Ok(())
        };
        goals.iter().try_for_each(|&goal| keep(&mut kept, goal))?;
        let mut done = 0;
        while let Some(&id) = kept.get(done) {
            done += 1;
            let first = inward.partition_point(|&[to, _]| to < id);
            let mut edges = inward[first..].iter().take_while(|&&[to, _]| to == id);
            edges.try_for_each(|&[_, from]| keep(&mut kept, from))?;
        }
        Ok((numbers, kept))
    }
}
