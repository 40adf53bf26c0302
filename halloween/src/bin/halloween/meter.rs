//! The line that shows the progress of long work.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bytesize::ByteSize;
use crossterm::execute;
use crossterm::style::Print;
use crossterm::terminal::{Clear, ClearType, DisableLineWrap, EnableLineWrap};
use halloween::Progress;

pub const INTERVAL: Duration = Duration::from_millis(100);
const QUIET_START: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq)]
enum Line {
    /// Ctrl-C would end the program at once, and leave the line behind.
    Forbidden,
    Hidden,
    Shown,
}

static LINE: Mutex<Line> = Mutex::new(Line::Forbidden);

pub fn is_available() -> bool {
    io::stderr().is_terminal() && !is_dumb_terminal()
}

pub fn is_dumb_terminal() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

/// Lets the line show while `work` runs, and erases it afterwards.
pub fn during<T>(work: impl FnOnce() -> T) -> T {
    *lock() = Line::Hidden;
    let result = work();
    *erased() = Line::Forbidden;
    result
}

pub fn show(floor: usize, now: &Progress) {
    let Progress { stats, lower_bound, upper_bound, sum_of_costs, .. } = *now;
    if stats.elapsed >= QUIET_START {
        let best = upper_bound.zip(sum_of_costs);
        let best = best.map(|(steps, sum)| format!(" (best plan {steps}, sum of costs {sum})"));
        show_text(&format!(
            "floor {floor}: at least {lower_bound} steps{}, {:.1} million states, {}, {} s",
            best.unwrap_or_default(),
            stats.stored as f64 / 1e6,
            ByteSize(stats.peak_bytes as u64),
            stats.elapsed.as_secs(),
        ));
    }
}

pub fn show_text(text: &str) {
    let mut line = lock();
    if *line != Line::Forbidden && is_available() {
        draw(text);
        *line = Line::Shown;
    }
}

/// Writes `text` to standard error in place of the line.
pub fn write_over(text: &str) {
    let _line = erased();
    let _ = io::stderr().write_all(text.as_bytes());
}

fn lock() -> MutexGuard<'static, Line> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn erased() -> MutexGuard<'static, Line> {
    let mut line = lock();
    if *line == Line::Shown {
        draw("");
        *line = Line::Hidden;
    }
    line
}

/// The cursor is left at the start, so that the echo of Ctrl-C cannot wrap onto another line.
fn draw(text: &str) {
    let (start, clear) = (Print('\r'), Clear(ClearType::UntilNewLine));
    let mut out = io::BufWriter::new(io::stderr().lock());
    let _ = execute!(out, start, DisableLineWrap, Print(text), clear, EnableLineWrap, start);
}
