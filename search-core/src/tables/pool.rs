//! The thread pool of one search.

use std::ops::Range;
use std::panic::resume_unwind;
use std::thread;

use rayon::prelude::*;
use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

use crate::prelude::*;

/// Enough chunks that a thread which falls behind costs the others little.
pub(crate) const CHUNKS_PER_THREAD: usize = 16;

/// A search's own threads. Whoever waits for them runs no other job meanwhile.
pub(crate) struct Pool(ThreadPool);

impl Pool {
    /// `None` if the system refuses the threads.
    pub fn start(size: usize) -> Option<Self> {
        ThreadPoolBuilder::new().num_threads(size).build().ok().map(Self)
    }

    pub fn size(&self) -> usize {
        self.0.current_num_threads()
    }

    /// Runs `job`, which may use rayon's parallel iterators, on the pool.
    pub fn install<T: Send>(&self, job: impl FnOnce() -> T + Send) -> Result<T> {
        outside_rayon(|| self.0.install(job))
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

    /// Cuts `range` into chunks for the threads, and returns their results in order.
    pub fn in_chunks<T: Send>(
        &self,
        range: Range<usize>,
        work: impl Fn(Range<usize>) -> T + Sync,
    ) -> Result<Vec<T>> {
        let size = range.len().div_ceil(self.size() * CHUNKS_PER_THREAD).max(1);
        let firsts = range.clone().into_par_iter().step_by(size).with_max_len(1);
        self.install(|| firsts.map(|first| work(first..range.end.min(first + size))).collect())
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
