//! Works through a batch of a scanning search on several threads, while nobody writes to the marks.

use super::ManyThreads;
use crate::breadth_first::batch::OneThread;
use crate::breadth_first::scan::scanner::{Batch, Found, Scanner};
use crate::engine::context::Context;
use crate::problem::cost::lower;
use crate::problem::direction::Forward;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;

impl<P> Scanner<P> for ManyThreads<P::State>
where
    P: SearchProblem<State: Send + Sync, Cost: Send + Sync> + Sync,
{
    const BATCH: usize = 1 << 14;

    fn find(
        &mut self,
        context: &mut Context<'_, P>,
        batch: Batch<'_, P>,
        found: &mut Found<P>,
    ) -> Result<(), StopReason> {
        let Some(pool) = self.threads.pool_for(batch.ranks.len(), context.meter)? else {
            return OneThread(Forward).find(context, batch, found);
        };
        let chunks = pool.in_chunks(0..batch.ranks.len(), |chunk| {
            let (mut fork, batch) = (context.fork(), Batch { ranks: &batch.ranks[chunk], ..batch });
            let mut part = Found { successors: Buffer::new(fork.meter), cheapest_move: None };
            OneThread(Forward).find(&mut fork, batch, &mut part).map(|()| (part, fork.work()))
        })?;
        for chunk in chunks {
            let (mut part, work) = chunk?;
            context.add_work(work);
            part.cheapest_move.into_iter().for_each(|cost| lower(&mut found.cheapest_move, cost));
            found.successors.reserve(part.successors.len())?;
            found.successors.append_reserved(&mut part.successors);
        }
        Ok(())
    }
}
