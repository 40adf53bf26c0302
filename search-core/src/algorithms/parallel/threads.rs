//! The threads of one search.

use std::thread::available_parallelism;
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::algorithms::run::Run;
use crate::contract::problem::SearchProblem;
use crate::contract::stop_reason::StopReason;
use crate::control::monitor::Pace;

pub(super) const BATCH_STATES: usize = 1 << 16;
/// Enough chunks that a thread which falls behind costs the others little.
pub(super) const CHUNKS_PER_THREAD: usize = 16;
/// More threads gain nothing, and tens of thousands abort the process.
const MOST_THREADS_PER_CORE: usize = 16;
/// Each look at the clock ends a batch, so they come less often than on one thread.
const PACE: Pace = Pace { slice: Duration::from_millis(10), longest_stride: BATCH_STATES as u64 };

pub(crate) struct Threads {
    pub(super) pool: ThreadPool,
}

impl Threads {
    /// 0 means one for each core.
    pub fn start<P: SearchProblem>(run: &mut Run<'_, P>, count: usize) -> Result<Self, StopReason> {
        let cores = available_parallelism().map_or(1, usize::from);
        let count = if count == 0 { cores } else { count.min(cores * MOST_THREADS_PER_CORE) };
        let pool = ThreadPoolBuilder::new().num_threads(count).build();
        let threads = Self { pool: pool.map_err(|_| StopReason::OutOfResources)? };
        if threads.count() > 1 {
            run.monitor.pace = PACE;
            run.space.budget.share();
        }
        Ok(threads)
    }

    pub(super) fn count(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// Whether so few states are not worth waking the threads for.
    pub(super) fn is_trifle(&self, states: usize) -> bool {
        states < 64 || self.count() == 1
    }

    /// Runs `work` once for each thread, with the caller as one of them, who need not be woken.
    /// A panic in it is passed on.
    pub(super) fn on_each(&self, work: impl Fn() + Sync) {
        self.pool.in_place_scope(|scope| {
            (1..self.count()).for_each(|_| scope.spawn(|_| work()));
            work();
        });
    }
}
