//! The thread pool of one search.

use std::ops::Range;
use std::panic::resume_unwind;
use std::thread;

use rayon::prelude::*;
use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

use crate::prelude::*;

/// Enough chunks that a thread which falls behind costs the others little.
const CHUNKS_PER_THREAD: usize = 16;

/// A search's own threads. Whoever waits for them runs no other job meanwhile.
pub(crate) struct Pool(ThreadPool);

impl Pool {
    /// `None` if the system refuses the threads.
    pub fn start(size: usize) -> Option<Self> {
        ThreadPoolBuilder::new().num_threads(size).build().ok().map(Self)
    }

    /// Runs `job`, and waits for the jobs that it spawns on the pool.
    pub fn scope<'s>(&self, job: impl FnOnce(&Scope<'s>) + Send) -> Result<()> {
        if rayon::current_thread_index().is_some() {
            // If the problem uses rayon, that work must come to this pool: the user's may be all blocked.
            return outside_rayon(|| self.0.scope(job));
        }
        // Running it here saves waking a thread.
        self.0.in_place_scope(job);
        Ok(())
    }

    /// Runs `job` once for each thread, all at the same time.
    pub fn on_every_thread(&self, job: impl Fn() + Sync) -> Result<()> {
        self.scope(|scope| {
            (1..self.0.current_num_threads()).for_each(|_| scope.spawn(|_| job()));
            job();
        })
    }

    /// How many chunks to cut a batch into.
    pub fn chunks(&self) -> usize {
        self.0.current_num_threads() * CHUNKS_PER_THREAD
    }

    /// Cuts `0..len` into chunks for the threads, and returns their results in order.
    pub fn in_chunks<T: Send>(
        &self,
        len: usize,
        work: impl Fn(Range<usize>) -> T + Sync,
    ) -> Result<Vec<T>> {
        let size = len.div_ceil(self.chunks()).max(1);
        let firsts = (0..len).into_par_iter().step_by(size).with_max_len(1);
        let chunks = firsts.map(|first| work(first..len.min(first + size)));
        outside_rayon(|| self.0.install(|| chunks.collect()))
    }
}

/// A worker of the user's rayon pool would run that pool's other jobs while it waited for ours: inside
/// this search, and on its clock. So a plain thread does the waiting, and the worker only blocks.
fn outside_rayon<T: Send>(job: impl FnOnce() -> T + Send) -> Result<T> {
    if rayon::current_thread_index().is_none() {
        return Ok(job());
    }
    thread::scope(|scope| {
        let thread = thread::Builder::new().spawn_scoped(scope, job);
        let ended = thread.or(Err(StopReason::OutOfResources))?.join();
        Ok(ended.unwrap_or_else(|panic| resume_unwind(panic)))
    })
}
