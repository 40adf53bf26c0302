//! The time since a search began, where the platform can tell.

use std::time::Duration;

#[cfg(not(all(target_family = "wasm", target_os = "unknown", feature = "web-time")))]
use std::time::Instant;
#[cfg(all(target_family = "wasm", target_os = "unknown", feature = "web-time"))]
use web_time::Instant;

/// On bare WebAssembly the standard library's clock panics.
const HAS_CLOCK: bool =
    cfg!(any(not(all(target_family = "wasm", target_os = "unknown")), feature = "web-time"));

#[derive(Clone, Copy)]
pub(crate) struct Clock(Option<Instant>);

impl Clock {
    /// For work that is timed elsewhere.
    pub const NONE: Self = Self(None);

    pub fn start() -> Self {
        Self(HAS_CLOCK.then(Instant::now))
    }

    pub fn elapsed(self) -> Option<Duration> {
        self.0.map(|started| started.elapsed())
    }
}
