//! The threads of one search.

use std::cell::OnceCell;
use std::thread::available_parallelism;
use std::time::Duration;

use super::limits::Pace;
use crate::report::stop_reason::StopReason;
use crate::store::meter::Meter;
use crate::store::pool::Pool;

pub(crate) const BATCH_STATES: usize = 1 << 16;
/// More threads gain nothing, and tens of thousands abort the process.
const MOST_THREADS_PER_CORE: usize = 16;
/// Fewer states than this are not worth waking the threads for.
const FEW_STATES: usize = 64;

pub(crate) struct Threads {
    pub count: usize,
    /// Started by the first batch that needs it.
    pool: OnceCell<Option<Pool>>,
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
    pub fn pool_for(&self, states: usize, meter: &Meter) -> Result<Option<&Pool>, StopReason> {
        if states < FEW_STATES || self.count == 1 {
            return Ok(None);
        }
        meter.share();
        let pool = self.pool.get_or_init(|| Pool::start(self.count));
        pool.as_ref().map(Some).ok_or(StopReason::OutOfResources)
    }
}
