//! What all of a command's searches share: the limits, Ctrl-C and the progress line.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use halloween::{Solution, Solver};
use signal_hook::consts::SIGINT;
use signal_hook::flag;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::args::Limits;
use crate::ending::{Failure, INTERRUPTED};
use crate::input::Task;
use crate::meter::{self, Meter};

const DEFAULT_MEMORY_BYTES: u64 = 2 << 30;

pub struct Session {
    pub limits: Limits,
    pub memory: usize,
    pub meter: Meter,
    shows_progress: bool,
    is_interrupted: Arc<AtomicBool>,
    /// Outside a search nothing looks at the flag, and Ctrl-C ends the program at once.
    is_idle: Arc<AtomicBool>,
}

impl Session {
    pub fn start(limits: Limits) -> Result<Self, Failure> {
        let (is_interrupted, is_idle) = (Arc::default(), Arc::new(AtomicBool::new(true)));
        flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), Arc::clone(&is_idle))
            .and_then(|_| flag::register(SIGINT, Arc::clone(&is_interrupted)))
            .map_err(|error| Failure::Message(format!("cannot catch Ctrl-C: {error}")))?;
        Ok(Self {
            limits,
            memory: limits.memory_limit.unwrap_or_else(default_memory),
            meter: Meter::default(),
            shows_progress: io::stderr().is_terminal(),
            is_interrupted,
            is_idle,
        })
    }

    pub fn solver(&self, task: &Task) -> Solver<'_> {
        let mut solver = Solver::new().memory_limit(self.memory).cancel_on(&self.is_interrupted);
        if let Some(limit) = self.limits.time_limit {
            solver = solver.time_limit(limit.saturating_sub(task.spent));
        }
        if self.shows_progress {
            let number = task.number;
            solver = solver.on_progress(meter::INTERVAL, move |now| self.meter.show(number, now));
        }
        solver
    }

    /// Searches only until there is some plan, which for a crowd may be far sooner than a proof.
    pub fn find_any_plan(&self, task: &Task) -> Solution {
        let is_over = AtomicBool::new(false);
        let solver = self.solver(task).cancel_on(&is_over).on_progress(meter::INTERVAL, |now| {
            is_over.store(now.upper_bound.is_some() || self.is_interrupted(), SeqCst);
            if self.shows_progress {
                self.meter.show(task.number, now);
            }
        });
        self.attend(|| solver.solve(&task.floor))
    }

    /// Runs `work`, which must end soon after Ctrl-C, and clears the progress line.
    pub fn attend<T>(&self, work: impl FnOnce() -> T) -> T {
        self.is_idle.store(false, SeqCst);
        let result = work();
        self.meter.hidden(|| self.is_idle.store(true, SeqCst));
        result
    }

    pub fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(SeqCst)
    }
}

/// The kernel kills a process that outgrows its container, so stay well inside that too.
fn default_memory() -> usize {
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(memory);
    let sizes = [Some(system.total_memory()), system.cgroup_limits().map(|it| it.total_memory)];
    let halves = sizes.into_iter().flatten().filter(|&size| size > 0).map(|size| size / 2);
    halves.fold(DEFAULT_MEMORY_BYTES, u64::min) as usize
}
