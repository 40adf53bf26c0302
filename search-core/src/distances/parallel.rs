//! Lists predecessors on several threads.
//!
//! Threads take chunks of a batch and drop the predecessors that improve nothing, while nobody
//! writes to the table. The caller's thread then relaxes what is left in the order of the chunks.

use super::dijkstra::{Expander, Layer, OneThread, Predecessors};
use crate::engine::context::Context;
use crate::engine::threads::{BATCH_STATES, Threads, in_chunks};
use crate::problem::traits::Reversible;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;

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
        predecessors: &mut Predecessors<P::State, P::Cost>,
    ) -> Result<(), StopReason> {
        let Some(pool) = self.pool_for(states.len(), context.meter)? else {
            return OneThread.list(context, layer, states, predecessors);
        };
        let chunks = in_chunks(pool, 0..states.len(), |chunk| {
            let mut fork = context.fork();
            useful_predecessors(&mut fork, layer, &states[chunk]).map(|it| (it, fork.work()))
        });
        for chunk in chunks {
            let (mut useful, work) = chunk?;
            context.add_work(work);
            predecessors.reserve(useful.len())?;
            predecessors.append_reserved(&mut useful);
        }
        Ok(())
    }
}

fn useful_predecessors<P: Reversible>(
    context: &mut Context<'_, P>,
    layer: &Layer<'_, P::State, P::Cost>,
    states: &[P::State],
) -> Result<Predecessors<P::State, P::Cost>, StopReason> {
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
