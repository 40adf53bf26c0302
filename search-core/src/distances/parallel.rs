//! Lists predecessors on several threads.
//!
//! Threads take chunks of a batch and drop the predecessors that improve nothing, while nobody
//! writes to the table. The caller's thread then relaxes what is left in the order of the chunks.

use std::ops::Range;

use super::entries::PredecessorsOf;
use super::expander::{Expander, Layer, OneThread};
use super::scan::{Frontier, LookBack};
use crate::engine::context::Context;
use crate::engine::threads::{BATCH_STATES, Threads};
use crate::problem::traits::Reversible;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::pool::Pool;

impl<P> Expander<P> for Threads
where
    P: Reversible<State: Send + Sync, Cost: Send + Sync> + Sync,
{
    const BATCH: usize = BATCH_STATES;

    fn list(
        &mut self,
        context: &mut Context<'_, P>,
        layer: &Layer<'_, P::State, P::Cost>,
        states: &[P::State],
        predecessors: &mut PredecessorsOf<P>,
    ) -> Result<(), StopReason> {
        let Some(pool) = self.pool_for(states.len(), context.meter)? else {
            return OneThread.list(context, layer, states, predecessors);
        };
        gather(pool, context, 0..states.len(), predecessors, |fork, chunk| {
            useful_predecessors(fork, layer, &states[chunk])
        })
    }

    fn look_back(
        &mut self,
        context: &mut Context<'_, P>,
        (look_back, frontier): (LookBack<P>, &Frontier<'_>),
        ranks: Range<usize>,
        predecessors: &mut PredecessorsOf<P>,
    ) -> Result<(), StopReason> {
        let Some(pool) = self.pool_for(ranks.len(), context.meter)? else {
            return look_back(context, frontier, ranks, predecessors);
        };
        gather(pool, context, ranks, predecessors, |fork, chunk| {
            let mut found = Buffer::new(fork.meter);
            look_back(fork, frontier, chunk, &mut found).map(|()| found)
        })
    }
}

/// Appends what `list` gives for each chunk of `range`, and counts its work.
fn gather<'a, P: Reversible<State: Send + Sync, Cost: Send + Sync> + Sync>(
    pool: &Pool,
    context: &mut Context<'a, P>,
    range: Range<usize>,
    predecessors: &mut PredecessorsOf<P>,
    list: impl Fn(&mut Context<'a, P>, Range<usize>) -> Result<PredecessorsOf<P>, StopReason> + Sync,
) -> Result<(), StopReason> {
    let chunks = pool.in_chunks(range, |chunk| {
        let mut fork = context.fork();
        list(&mut fork, chunk).map(|listed| (listed, fork.work()))
    })?;
    for chunk in chunks {
        let (mut listed, work) = chunk?;
        context.add_work(work);
        predecessors.reserve(listed.len())?;
        predecessors.append_reserved(&mut listed);
    }
    Ok(())
}

fn useful_predecessors<P: Reversible>(
    context: &mut Context<'_, P>,
    layer: &Layer<'_, P::State, P::Cost>,
    states: &[P::State],
) -> Result<PredecessorsOf<P>, StopReason> {
    let (mut useful, mut listed) = (Buffer::new(context.meter), Buffer::new(context.meter));
    for states in states.chunks(<OneThread as Expander<P>>::BATCH) {
        OneThread.list(context, layer, states, &mut listed)?;
        listed.drain_with(|listed| {
            listed
                .filter(|it| layer.entries.is_improved_by(it, layer.distance))
                .try_for_each(|it| useful.push_state(context.domain.problem, it))
        })?;
    }
    Ok(useful)
}
