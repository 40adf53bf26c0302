//! What all of a command's searches share: the limits, Ctrl-C and the progress line.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use halloween::Solver;

use crate::args::Limits;
use crate::ending::Failure;
use crate::input::Task;
use crate::memory::Memory;
use crate::{meter, signals};

pub struct Session {
    pub limits: Limits,
    pub memory: Memory,
    shows_progress: bool,
    is_interrupted: Arc<AtomicBool>,
    /// Outside a search nothing looks at the flag, and Ctrl-C ends the program at once.
    is_idle: Arc<AtomicBool>,
}

impl Session {
    pub fn start(limits: Limits) -> Result<Self, Failure> {
        let (is_interrupted, is_idle) = (Arc::default(), Arc::new(AtomicBool::new(true)));
        signals::catch_interrupt(&is_interrupted, Arc::clone(&is_idle))?;
        Ok(Self {
            limits,
            memory: Memory::set_up(limits.memory_limit),
            shows_progress: meter::is_available(),
            is_interrupted,
            is_idle,
        })
    }

    pub fn solver(&self, task: &Task) -> Solver<'_> {
        let mut solver =
            Solver::new().memory_limit(self.memory.limit).cancel_on(&self.is_interrupted);
        if let Some(limit) = self.limits.time_limit {
            solver = solver.time_limit(limit.saturating_sub(task.spent));
        }
        if self.shows_progress {
            let number = task.number;
            solver = solver.on_progress(meter::INTERVAL, move |now| meter::show(number, now));
        }
        solver
    }

    /// Runs `work`, which must end soon after Ctrl-C, and clears the progress line.
    pub fn attend<T>(&self, work: impl FnOnce() -> T) -> T {
        self.is_idle.store(false, SeqCst);
        let result = meter::during(work);
        self.is_idle.store(true, SeqCst);
        result
    }

    pub fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(SeqCst)
    }
}
