//! Lists a distance table's offers on several threads.
//!
//! Threads take chunks of a batch and drop the offers that the table would refuse, while nobody
//! writes to it. The caller's thread then takes what is left in the order of the chunks.

use rayon::prelude::*;

use super::threads::{BATCH_STATES, CHUNKS_PER_THREAD, Threads};
use crate::algorithms::distances::{Gatherer, InTurn, Level, Offers};
use crate::contract::problem::Reversible;
use crate::contract::stop_reason::StopReason;

impl<P> Gatherer<P> for Threads
where
    P: Reversible<State: Send + Sync, Cost: Send + Sync> + Sync,
{
    const BATCH: usize = BATCH_STATES;

    fn gather(
        &self,
        level: &Level<'_, P>,
        states: &[P::State],
        offers: &mut Offers<P>,
    ) -> Result<u64, StopReason> {
        if self.is_trifle(states.len()) {
            return InTurn.gather(level, states, offers);
        }
        let budget = level.space.budget;
        let size = states.len().div_ceil(self.count() * CHUNKS_PER_THREAD);
        let chunks = states.par_chunks(size).with_max_len(1);
        let chunks = chunks.map(|states| useful_offers(level, states));
        let chunks: Vec<_> = self.pool.install(|| chunks.collect());
        let mut generated = 0;
        for chunk in chunks {
            let (mut useful, count) = chunk?;
            generated += count;
            useful.drain(..).try_for_each(|offer| budget.push(offers, offer))?;
            budget.free(useful);
        }
        Ok(generated)
    }
}

fn useful_offers<P: Reversible>(
    level: &Level<'_, P>,
    states: &[P::State],
) -> Result<(Offers<P>, u64), StopReason> {
    let (mut useful, mut pending, mut generated) = (Vec::new(), Vec::new(), 0);
    for states in states.chunks(<InTurn as Gatherer<P>>::BATCH) {
        generated += InTurn.gather(level, states, &mut pending)?;
        for offer in pending.drain(..) {
            if level.entries.would_take(&offer, level.distance) {
                level.space.budget.push(&mut useful, offer)?;
            } else {
                level.space.let_go(&offer.state);
            }
        }
    }
    level.space.budget.free(pending);
    Ok((useful, generated))
}
