//! Bidirectional frontier search with delayed duplicate detection (Korf, 2004), under a deadline.
//!
//! Each configuration is kept only at the earliest time that it is reached, when it has all the moves
//! of any later one. Steps can be undone, so a new layer can repeat only the last two.

use search_core::engine::{Algorithm, Context, Ending, Step};
use search_core::{Reservation, Stats, StopReason};

use super::meta_agent::{Configuration, MetaAgent};
use super::next_layer::NextLayer;
use crate::solve::bounds::Routes;
use crate::solve::many::halt::Halt;

/// A layer's own header and the allocator's.
const LAYER_BYTES: usize = 64;

/// Searches forward and backward by turns, and raises the job's lower bound as it goes.
pub(super) struct FrontierSearch<'a> {
    /// The search's problem is the agent that goes forward.
    pub backward: MetaAgent<'a>,
}

/// The configurations that one side first reaches at each time, sorted.
pub(super) struct Side<'a> {
    agent: MetaAgent<'a>,
    layers: Vec<Vec<Configuration>>,
    memory: Reservation,
}

impl<'a> Algorithm<MetaAgent<'a>> for FrontierSearch<'a> {
    type Tables = [Side<'a>; 2];
    /// The shortest routes, or `None` for a proof that none meet the deadline.
    type Output = Result<Option<Routes>, Halt>;

    fn start(&mut self, context: &mut Context<MetaAgent<'a>>) -> Result<Self::Tables, StopReason> {
        Ok([*context.problem(), self.backward].map(|agent| Side {
            agent,
            layers: vec![vec![agent.origin]],
            memory: context.reservation(),
        }))
    }

    /// Adds a layer to the side whose newest one is smaller.
    fn step(
        &mut self,
        [forward, backward]: &mut Self::Tables,
        context: &mut Context<MetaAgent<'a>>,
    ) -> Result<Step<MetaAgent<'a>>, StopReason> {
        let (agent, steps) = (context.problem(), forward.time() + backward.time());
        agent.job.bounds.prove(steps);
        if forward.meeting(backward).is_some() {
            // No path is copied, since `output` makes the routes.
            return Ok(Step::Done);
        } else if steps == agent.deadline {
            return Ok(Step::Exhausted);
        }
        let is_forward = forward.newest().len() <= backward.newest().len();
        let side = if is_forward { forward } else { backward };
        side.advance(context)?;
        Ok(if side.newest().is_empty() { Step::Exhausted } else { Step::Continue })
    }

    fn output(&mut self, ending: Ending<MetaAgent<'a>, Self::Tables>) -> Self::Output {
        if let Some(reason) = ending.stopped() {
            return Err(self.backward.tally.halt_for(reason));
        }
        let [forward, backward] = ending.tables.expect("only a stop leaves no tables");
        let Some(meeting) = forward.meeting(backward) else { return Ok(None) };
        let mut path = forward.path_back(meeting);
        path.reverse();
        path.extend(&backward.path_back(meeting)[1..]);
        Ok(Some(forward.agent.routes(&path)))
    }
}

impl Side<'_> {
    /// The time of the newest layer.
    fn time(&self) -> u32 {
        self.layers.len() as u32 - 1
    }

    fn newest(&self) -> &[Configuration] {
        &self.layers[self.layers.len() - 1]
    }

    fn advance(&mut self, context: &mut Context<MetaAgent<'_>>) -> Result<(), StopReason> {
        let mut next =
            NextLayer::new(context, &self.layers[self.layers.len().saturating_sub(2)..])?;
        for &configuration in self.newest() {
            let (mut generated, mut added) = (0, Ok(()));
            self.agent.steps(configuration, self.time(), |successor| {
                generated += 1;
                added = added.and_then(|()| next.add(successor));
            });
            added.and(context.count_expansion(generated))?;
            if self.agent.tally.halt.get().is_some() {
                return Err(StopReason::ProblemFailed);
            }
        }
        let layer = next.finish();
        let mut stats = Stats::default();
        stats.stored = layer.len() as u64;
        self.agent.job.budget.count(stats);
        self.memory.grow(size_of_val(&layer[..]) + LAYER_BYTES)?;
        self.layers.push(layer);
        Ok(())
    }

    /// The least configuration that the newest layers of both sides have.
    fn meeting(&self, other: &Self) -> Option<Configuration> {
        let (one, other) = (self.newest(), other.newest());
        let (small, large) = if one.len() < other.len() { (one, other) } else { (other, one) };
        small.iter().copied().find(|it| large.binary_search(it).is_ok())
    }

    /// The configurations from one of the newest layer back to the origin.
    fn path_back(&self, end: Configuration) -> Vec<Configuration> {
        let mut path = vec![end];
        for layer in self.layers.iter().rev().skip(1) {
            let previous = self.agent.neighbour_among(path[path.len() - 1], layer);
            path.push(previous.expect("each layer is made from the one before"));
        }
        path
    }
}
