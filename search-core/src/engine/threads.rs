//! The threads of one search.

use std::cell::OnceCell;
use std::ops::Range;
use std::thread::available_parallelism;
use std::time::Duration;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::limits::Pace;
use crate::report::stop_reason::StopReason;
use crate::store::meter::Meter;

pub(crate) const BATCH_STATES: usize = 1 << 16;
/// Enough chunks that a thread which falls behind costs the others little.
pub(crate) const CHUNKS_PER_THREAD: usize = 16;
/// More threads gain nothing, and tens of thousands abort the process.
const MOST_THREADS_PER_CORE: usize = 16;
/// Fewer states than this are not worth waking the threads for.
const FEW_STATES: usize = 64;

pub(crate) struct Threads {
    pub count: usize,
    /// Started by the first batch that needs it.
    pool: OnceCell<Option<ThreadPool>>,
}

impl Threads {
    /// Each look at the clock ends a batch, so they come less often than on one thread.
    pub const PACE: Pace =
        Pace { slice: Duration::from_millis(10), longest_stride: BATCH_STATES as u64 };

    /// 0 means one for each core.
    pub fn new(count: usize) -> Self {
        let cores = available_parallelism().map_or(1, usize::from);
        let count = if count == 0 { cores } else { count.min(cores * MOST_THREADS_PER_CORE) };
        Self { count, pool: OnceCell::new() }
    }

    /// The pool, if it is worth using on so many `states`. Its threads may then charge `meter`.
    pub fn pool_for(
        &self,
        states: usize,
        meter: &Meter,
    ) -> Result<Option<&ThreadPool>, StopReason> {
        if states < FEW_STATES || self.count == 1 {
            return Ok(None);
        }
        meter.share();
        let start = || ThreadPoolBuilder::new().num_threads(self.count).build().ok();
        self.pool.get_or_init(start).as_ref().map(Some).ok_or(StopReason::OutOfResources)
    }
}

/// Cuts `range` into chunks for the threads of `pool`, and returns their results in order.
pub(crate) fn in_chunks<T: Send>(
    pool: &ThreadPool,
    range: Range<usize>,
    work: impl Fn(Range<usize>) -> T + Sync,
) -> Vec<T> {
    let size = range.len().div_ceil(pool.current_num_threads() * CHUNKS_PER_THREAD).max(1);
    let firsts = range.clone().into_par_iter().step_by(size).with_max_len(1);
    pool.install(|| firsts.map(|first| work(first..range.end.min(first + size))).collect())
}
