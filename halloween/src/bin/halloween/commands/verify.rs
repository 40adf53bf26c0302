//! `halloween verify`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use halloween::{Claim, Status, verify};

use crate::args::{Source, Verify};
use crate::claims::{self, Fit};
use crate::ending::{Ending, Failure};
use crate::input::{self, Task, Tasks};
use crate::session::Session;

const MISSING: &str = "its answer is missing";
const RIGHTLY_MISSING: &str = "no plan was given, and there is none";

pub fn run(args: &Verify, ending: &mut Ending) -> Result<(), Failure> {
    let (source, plans) = &args.source.and_last(args.plans.as_deref(), "PLANS")?;
    let session = Session::start(args.limits)?;
    let tasks = input::tasks(source, Some(plans))?;
    let mut review = Review { source, plans, session: &session, ending };
    match args.floor {
        Some(number) => review.one_floor(&input::pick(tasks, number)?)?,
        None => review.all_floors(Unanswered { passed: BTreeMap::new(), read: 0, tasks })?,
    }
    if session.is_interrupted() {
        ending.raise(Ending::Interrupted);
    }
    Ok(())
}

struct Review<'a> {
    source: &'a Source,
    plans: &'a Path,
    session: &'a Session,
    ending: &'a mut Ending,
}

impl Review<'_> {
    fn one_floor(&mut self, task: &Task) -> Result<(), Failure> {
        let Some(claim) = claims::pick(self.plans, self.source, task)? else {
            return self.fault(task.number, MISSING);
        };
        match claims::own_task(self.plans, self.source, &claim, task)? {
            Some(own) => self.weigh(&own, &claim),
            None => self.weigh(task, &claim),
        }
    }

    fn all_floors(&mut self, mut floors: Unanswered) -> Result<(), Failure> {
        let (mut number, mut has_plans_only) = (0_usize, false);
        let mut has_own_tasks = false;
        for claim in claims::read(self.plans, self.source)? {
            let claim = claim?;
            if self.session.is_interrupted() {
                return Ok(());
            } else if let Some(task) = floors.peek(1)?
                && let Some(own) = claims::own_task(self.plans, self.source, &claim, task)?
            {
                self.weigh(&own, &claim)?;
                has_own_tasks = true;
                continue;
            }
            has_plans_only = claim.is_plan_only() && claim.floor_number().is_none();
            number = claim.floor_number().unwrap_or(number.saturating_add(1));
            if has_plans_only {
                let next = number;
                number = self.floor_of(&claim, next, &mut floors)?;
                for skipped in next..number {
                    floors.take(skipped)?;
                    self.report(skipped, Ending::Done, RIGHTLY_MISSING)?;
                }
            }
            match floors.take(number)? {
                Some(task) => self.weigh(&task, &claim)?,
                None if (1..=floors.read).contains(&number) => {
                    self.fault(number, "answered twice")?
                }
                None => self.fault(number, "there is no such floor")?,
            }
            if self.session.is_interrupted() {
                return Ok(());
            }
        }
        if has_own_tasks {
            return Ok(());
        }
        for task in floors.passed.into_values().map(Ok).chain(floors.tasks) {
            let task = task?;
            match has_plans_only && self.is_unsolvable(&task) {
                _ if self.session.is_interrupted() => break,
                true => self.report(task.number, Ending::Done, RIGHTLY_MISSING)?,
                false => self.fault(task.number, MISSING)?,
            }
        }
        Ok(())
    }

    fn weigh(&mut self, task: &Task, claim: &Claim) -> Result<(), Failure> {
        let session = self.session;
        let verdict = session.attend(|| verify(&task.floor, claim, &session.solver(task)));
        // A file may have a plan for each number of agents.
        let agents =
            claim.agent_count().map(|it| format!("; for {it} agent(s)")).unwrap_or_default();
        if verdict.is_fault() {
            claims::suggest_agents(self.source, claim, task);
            return self.fault(task.number, format_args!("{verdict}{agents}"));
        }
        let ending = if verdict.is_confirmed() { Ending::Done } else { Ending::Stopped };
        self.report(task.number, ending, format_args!("{verdict}{agents}"))
    }

    /// A format that holds only plans has nothing to write for an unsolvable floor. So a plan is for
    /// floor `next`, unless it suits one better that has only unsolvable ones before it.
    fn floor_of(
        &self,
        claim: &Claim,
        next: usize,
        floors: &mut Unanswered,
    ) -> Result<usize, Failure> {
        let (mut best, mut number) = ((Fit::None, next), next);
        while let Some(task) = floors.peek(number)? {
            let fit = Fit::of(claim, task);
            if fit > best.0 {
                best = (fit, number);
            }
            if fit == Fit::StartsAndGoals || self.source.scen.is_some() || !self.is_unsolvable(task)
            {
                break;
            }
            number += 1;
        }
        Ok(best.1)
    }

    fn is_unsolvable(&self, task: &Task) -> bool {
        let solve = || self.session.solver(task).first(true).solve(&task.floor);
        self.session.attend(solve).status() == Status::Unsolvable
    }

    fn fault(&mut self, number: usize, fault: impl Display) -> Result<(), Failure> {
        self.report(number, Ending::Fault, format_args!("FAULT: {fault}"))
    }

    fn report(&mut self, number: usize, ending: Ending, what: impl Display) -> Result<(), Failure> {
        self.ending.raise(ending);
        Ok(writeln!(io::stdout(), "floor {number}: {what}")?)
    }
}

/// The floors that no claim has named yet. Claims may come in any order.
struct Unanswered {
    passed: BTreeMap<usize, Task>,
    read: usize,
    tasks: Tasks,
}

impl Unanswered {
    fn take(&mut self, number: usize) -> Result<Option<Task>, Failure> {
        self.peek(number)?;
        Ok(self.passed.remove(&number))
    }

    fn peek(&mut self, number: usize) -> Result<Option<&Task>, Failure> {
        while self.read < number
            && let Some(task) = self.tasks.next()
        {
            self.read += 1;
            self.passed.insert(self.read, task?);
        }
        Ok(self.passed.get(&number))
    }
}
