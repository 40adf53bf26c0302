//! `halloween verify`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};

use halloween::{ClaimReader, verify};

use crate::args::Verify;
use crate::ending::{Ending, Failure};
use crate::input::{self, Task, Tasks};
use crate::session::Session;

pub fn run(args: &Verify, ending: &mut Ending) -> Result<(), Failure> {
    let session = Session::start(args.limits)?;
    let tasks = input::tasks(&args.source, Some(&args.plans))?;
    let mut floors = Unanswered { passed: BTreeMap::new(), read: 0, tasks };
    let mut out = io::stdout().lock();
    let mut number = 0_usize;
    for claim in ClaimReader::new(input::open(&args.plans)?) {
        let claim = claim.map_err(|error| Failure::in_file(&args.plans, error))?;
        number = claim.floor_number().unwrap_or(number.saturating_add(1));
        let Some(task) = floors.take(number)? else {
            let is_repeat = (1..=floors.read).contains(&number);
            let fault = if is_repeat { "answered twice" } else { "there is no such floor" };
            report_fault(&mut out, ending, number, fault)?;
            continue;
        };
        let verdict = session.attend(|| verify(&task.floor, &claim, &session.solver(&task)));
        if verdict.is_fault() {
            report_fault(&mut out, ending, number, &verdict)?;
        } else {
            ending.raise(if verdict.is_confirmed() { Ending::Done } else { Ending::Stopped });
            writeln!(out, "floor {number}: {verdict}")?;
        }
        if session.is_interrupted() {
            ending.raise(Ending::Interrupted);
            return Ok(());
        }
    }
    for task in floors.passed.into_values().map(Ok).chain(floors.tasks) {
        report_fault(&mut out, ending, task?.number, "its answer is missing")?;
    }
    Ok(())
}

fn report_fault(
    mut out: impl Write,
    ending: &mut Ending,
    number: usize,
    fault: impl Display,
) -> io::Result<()> {
    ending.raise(Ending::Fault);
    writeln!(out, "floor {number}: FAULT: {fault}")
}

/// The floors that no claim has named yet. Claims may come in any order.
struct Unanswered {
    passed: BTreeMap<usize, Task>,
    read: usize,
    tasks: Tasks,
}

impl Unanswered {
    fn take(&mut self, number: usize) -> Result<Option<Task>, Failure> {
        while self.read < number
            && let Some(task) = self.tasks.next()
        {
            self.read += 1;
            self.passed.insert(self.read, task?);
        }
        Ok(self.passed.remove(&number))
    }
}
