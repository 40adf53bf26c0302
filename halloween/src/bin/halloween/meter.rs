//! The line that shows a long search's progress.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use bytesize::ByteSize;
use halloween::Progress;
use indicatif::{HumanCount, ProgressBar};

pub const INTERVAL: Duration = Duration::from_millis(100);
const QUIET_START: Duration = Duration::from_secs(1);

/// The bar is made on first need, since most runs are over in milliseconds.
#[derive(Default)]
pub struct Meter(Mutex<Option<ProgressBar>>);

impl Meter {
    pub fn show(&self, floor: usize, Progress { stats, lower_bound, upper_bound, .. }: &Progress) {
        if stats.elapsed >= QUIET_START {
            let mut bar = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let best = upper_bound.map(|steps| format!(" (best plan {steps})")).unwrap_or_default();
            bar.get_or_insert_with(new_bar).set_message(format!(
                "floor {floor}: at least {lower_bound} steps{best}, {} states, {}, {} s",
                HumanCount(stats.stored),
                ByteSize(stats.peak_bytes as u64),
                stats.elapsed.as_secs(),
            ));
            bar.iter().for_each(ProgressBar::tick);
        }
    }

    /// Keeps the line off the screen while `print` runs.
    pub fn hidden<T>(&self, print: impl FnOnce() -> T) -> T {
        let mut bar = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        bar.take().iter().for_each(ProgressBar::finish_and_clear);
        print()
    }
}

fn new_bar() -> ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{spinner} {wide_msg}");
    ProgressBar::new_spinner().with_style(style.expect("the template is fixed"))
}
