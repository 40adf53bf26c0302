//! A file's answers in order, from one thread or from several.
//!
//! Threads share the memory limit. A floor that outgrows its share is solved again, alone.

use std::cmp::Reverse;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;
use std::{iter, mem, thread};

use halloween::search_core::StopReason;
use halloween::{Algorithm, Solution, Solver};
use rayon_core::ThreadPoolBuilder;

use crate::args::{Aim, Objective};
use crate::ending::Failure;
use crate::input::{Task, Tasks};
use crate::session::Session;

/// Threads start only once this much searching shows that the input is not a small one.
const TIME_ALONE: Duration = Duration::from_millis(10);
/// How far reading may run ahead of printing.
const WAITING_PER_THREAD: usize = 8;
/// The memory limit for each cell of the floors that wait. They and their plans are not counted,
/// so this keeps them to a small part of it.
const BYTES_PER_WAITING_CELL: usize = 128;

type Answer = Result<(usize, Solution), Failure>;

/// What the command line asks of each floor, besides its limits.
#[derive(Clone, Copy)]
pub struct Settings {
    pub algorithm: Algorithm,
    pub aim: Aim,
}

impl Settings {
    fn solver<'s>(self, session: &'s Session, task: &Task) -> Solver<'s> {
        self.aim.apply_to(session.solver(task).algorithm(self.algorithm))
    }
}

pub struct Answers {
    session: Arc<Session>,
    settings: Settings,
    threads: usize,
    tasks: Tasks,
    time_alone: Duration,
    /// Once threads have started: where each answer will arrive, in the order of the floors.
    /// A large floor takes up further places, which are empty.
    arrivals: Option<Receiver<Option<Receiver<Answer>>>>,
}

impl Answers {
    /// 0 threads means one for each core.
    pub fn new(tasks: Tasks, session: &Arc<Session>, settings: Settings, threads: usize) -> Self {
        let session = Arc::clone(session);
        Self { session, settings, threads, tasks, time_alone: TIME_ALONE, arrivals: None }
    }

    /// `None` if the floor should be left to the threads.
    fn solve_alone(&mut self, task: &Task) -> Option<Solution> {
        let session = &self.session;
        let solver = self.settings.solver(session, task);
        if self.threads == 1 {
            return Some(session.attend(|| solver.solve(&task.floor)));
        }
        // The sum of costs is improved for as long as a time limit allows, so a trial would change the plan.
        if self.settings.aim.objective == Objective::SumOfCosts {
            return None;
        }
        let time = self.time_alone.min(session.limits.time_limit.unwrap_or(Duration::MAX));
        // A time limit changes how a solver goes on after a lack of memory, but a share ends it.
        let solver = solver.time_limit(time).memory_share(session.memory.limit);
        let solution = session.attend(|| solver.solve(&task.floor));
        let elapsed = solution.stats().elapsed;
        self.time_alone = self.time_alone.saturating_sub(elapsed);
        match solution.stop_reason() {
            // Even a proved plan may have had its last touches cut short.
            None | Some(StopReason::GoodEnough) if elapsed < time => Some(solution),
            Some(StopReason::Cancelled) => Some(solution),
            _ => None,
        }
    }

    /// The threads are never joined: the reader may be waiting for input that nobody needs.
    fn start_threads(&mut self, first: Task) -> Result<(), Box<dyn std::error::Error>> {
        let memory = &self.session.memory;
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let size = memory.share_among(if self.threads == 0 { cores() } else { self.threads });
        let pool = ThreadPoolBuilder::new().num_threads(size).build()?;
        let crew = Arc::new(Crew {
            session: Arc::clone(&self.session),
            settings: self.settings,
            size,
            memory: RwLock::default(),
        });
        let places = size * WAITING_PER_THREAD;
        let cells_per_place = memory.limit / BYTES_PER_WAITING_CELL / places + 1;
        let (queue, arrivals) = mpsc::sync_channel(places);
        let rest = mem::replace(&mut self.tasks, Box::new(iter::empty()));
        thread::Builder::new().spawn(move || {
            for task in iter::once(Ok(first)).chain(rest) {
                let cells = task.as_ref().map_or(0, |it| it.floor.width() * it.floor.height());
                let further = (cells as usize / cells_per_place).min(places + 1);
                let ((answer, arrival), crew) = (mpsc::channel(), Arc::clone(&crew));
                pool.spawn_fifo(move || drop(answer.send(task.map(|task| crew.solve(task)))));
                let mut taken = iter::once(Some(arrival)).chain((0..further).map(|_| None));
                if taken.any(|place| queue.send(place).is_err()) {
                    break;
                }
            }
        })?;
        self.arrivals = Some(arrivals);
        Ok(())
    }
}

impl Iterator for Answers {
    type Item = Answer;

    fn next(&mut self) -> Option<Answer> {
        if let Some(arrivals) = &self.arrivals {
            let arrival = arrivals.iter().flatten().next()?;
            return self.session.attend(|| arrival.recv().ok());
        }
        let task = match self.tasks.next()? {
            Ok(task) => task,
            Err(failure) => return Some(Err(failure)),
        };
        if let Some(solution) = self.solve_alone(&task) {
            return Some(Ok((task.number, solution)));
        }
        match self.start_threads(task) {
            Ok(()) => self.next(),
            Err(error) => Some(Err(Failure::Message(format!("cannot start threads: {error}")))),
        }
    }
}

struct Crew {
    session: Arc<Session>,
    settings: Settings,
    size: usize,
    /// Read to use a share of the memory, and written to use all of it.
    memory: RwLock<()>,
}

impl Crew {
    /// A floor that outgrows its share starts again alone, so threads never change an answer.
    fn solve(&self, mut task: Task) -> (usize, Solution) {
        let solver = |task: &Task| self.settings.solver(&self.session, task);
        let share = self.memory.read().unwrap_or_else(PoisonError::into_inner);
        let bytes = self.session.memory.limit / self.size;
        let shared = solver(&task).memory_share(bytes).solve(&task.floor);
        drop(share);
        if !matches!(
            shared.stop_reason(),
            Some(StopReason::MemoryLimit | StopReason::OutOfResources)
        ) {
            return (task.number, shared);
        }
        task.spent += shared.stats().elapsed;
        let _all = self.memory.write().unwrap_or_else(PoisonError::into_inner);
        let alone = solver(&task).solve(&task.floor);
        let is_answer = matches!(alone.stop_reason(), None | Some(StopReason::GoodEnough));
        let merit = |it: &Solution| {
            (it.plan().map(|plan| Reverse(it.objective().cost_of(plan))), it.lower_bound())
        };
        let gained = is_answer || merit(&alone) >= merit(&shared);
        (task.number, if gained { alone } else { shared })
    }
}
