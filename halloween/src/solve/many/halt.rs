//! Why a method's turn has ended with no answer.

use search_core::StopReason;

#[derive(Clone, Copy, Debug)]
pub(super) enum Halt {
    /// The turn's work is spent. The method gets more in the next round.
    OutOfWork,
    /// One of the job's limits was met.
    Stopped(StopReason),
}

impl From<StopReason> for Halt {
    fn from(reason: StopReason) -> Self {
        Self::Stopped(reason)
    }
}
