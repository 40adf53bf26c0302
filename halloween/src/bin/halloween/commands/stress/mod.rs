//! `halloween stress`.

mod astar_traps;
mod diagnosis;
mod mistakes;
mod program;
mod shrink;
mod slips;
mod suite;
mod trial;

use std::ffi::OsStr;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use itertools::Itertools;

use crate::args::Stress;
use crate::ending::{Ending, Failure, printable, say};
use crate::meter;
use crate::signals::EndSignals;
use program::{End, MOST_OUTPUT_BYTES, Program};
use shrink::shrink;
use suite::Suite;
use trial::{Case, Fault, Trial, input_of};

/// No run begins after these times, so that a slow program gets its report too.
const SHRINKING_TIME: Duration = Duration::from_secs(30);
const DIAGNOSIS_TIME: Duration = Duration::from_secs(10);
const LEAST_HASTY_LIMIT: Duration = Duration::from_millis(200);
/// How often progress is told where there is no terminal to keep a line on.
const PROGRESS_LINES: usize = 10;
const SHOWN_CHARACTERS: usize = 200;
const SHOWN_ERROR_LINES: usize = 12;

pub fn run(args: &Stress, ending: &mut Ending) -> Result<(), Failure> {
    let signals = &EndSignals::catch()?;
    let (name, arguments) = (&args.program[0], &args.program[1..]);
    let program = &Program { name, arguments, time_limit: args.time_limit, signals };
    let mut suite = Suite::new(args.seed);
    let mut slowest = Duration::ZERO;
    let failed =
        meter::during(|| first_failure(program, &mut suite, args.count.get(), &mut slowest))?;
    let Some(mut failed) = failed else {
        ending.raise(if signals.has_come() { Ending::Interrupted } else { Ending::Done });
        return Ok(());
    };
    ending.raise(Ending::Fault);
    let shrunk = meter::during(|| make_small(program, &mut failed, slowest));
    // The floors are worth having even if the program has vanished, or nobody reads them.
    let printed = io::stdout().write_all(&input_of(&failed.cases));
    report(program, &failed);
    if !shrunk? {
        say("shrinking was cut short, so a smaller file may fail too");
    }
    let mut retry = retry_for(DIAGNOSIS_TIME, program, "looking for the mistake");
    if let Some(mistake) = meter::during(|| diagnosis::diagnose(&failed, &mut suite, &mut retry))? {
        say(mistake);
    }
    if signals.has_come() {
        ending.raise(Ending::Interrupted);
    }
    Ok(printed?)
}

fn first_failure(
    program: &Program<'_>,
    suite: &mut Suite,
    count: usize,
    slowest: &mut Duration,
) -> Result<Option<Trial>, Failure> {
    let (mut floors, mut has_exact_lines) = (0, true);
    for number in 1..=count {
        let cases = suite.file(number - 1, count);
        meter::show_text(&format!("file {number} of {count}: {}", summary(&cases)));
        let trial = Trial::hold(program, cases)?;
        if trial.run.end == End::Interrupted {
            say(format!("interrupted; {} of {count} files passed", number - 1));
            return Ok(None);
        } else if trial.fault().is_some() {
            say(format!("file {number} of {count} fails: {}; shrinking it", summary(&trial.cases)));
            return Ok(Some(trial));
        } else if !meter::is_available()
            && number < count
            && number % count.div_ceil(PROGRESS_LINES) == 0
        {
            say(format!("{number} of {count} files passed"));
        }
        (floors, *slowest) = (floors + trial.cases.len(), trial.run.time.max(*slowest));
        has_exact_lines &= trial.has_exact_lines();
    }
    say(format!(
        "all {count} files passed, with {floors} floor(s); the slowest took {slowest:.2?}"
    ));
    if !has_exact_lines {
        say(
            "a strict judge also wants each number on a line of its own, with a line end and no other blanks",
        );
    }
    Ok(None)
}

/// Says whether shrinking got to its end. `slowest` is the longest run that passed.
fn make_small(
    program: &Program<'_>,
    failed: &mut Trial,
    slowest: Duration,
) -> Result<bool, Failure> {
    let mut retry = retry_for(SHRINKING_TIME, program, "shrinking");
    // A hang shows long before the time limit. So a short one is tried first, and its result confirmed.
    let hasty = Program { time_limit: (10 * slowest).max(LEAST_HASTY_LIMIT), ..*program };
    if failed.fault() == Some(Fault::TimeOut) && 2 * hasty.time_limit < program.time_limit {
        let mut small = failed.clone();
        let is_whole = shrink(&mut small, &mut retry_for(SHRINKING_TIME / 2, &hasty, "shrinking"))?;
        if input_of(&small.cases) == input_of(&failed.cases) {
            return Ok(is_whole);
        } else if let Some(trial) = retry(small.cases)?.filter(|it| it.fault() == failed.fault()) {
            *failed = trial;
            return Ok(is_whole);
        }
    }
    shrink(failed, &mut retry)
}

fn retry_for(
    time: Duration,
    program: &Program<'_>,
    purpose: &str,
) -> impl FnMut(Vec<Case>) -> Result<Option<Trial>, Failure> {
    // The clock starts with the first run, since finding the suspects on a large floor is slow.
    let mut started = None;
    move |cases| {
        let started = started.get_or_insert_with(Instant::now);
        if started.elapsed() > time || program.signals.has_come() {
            return Ok(None);
        }
        meter::show_text(&format!("{purpose}: {}", summary(&cases)));
        Ok(Some(Trial::hold(program, cases)?).filter(|trial| trial.run.end != End::Interrupted))
    }
}

fn summary(cases: &[Case]) -> String {
    match cases {
        [Case { floor, .. }] => {
            format!("{}x{}, {} ghost(s)", floor.width(), floor.height(), floor.ghosts().len())
        }
        _ => format!("{} floors", cases.len()),
    }
}

fn report(program: &Program<'_>, failed: &Trial) {
    let fault = match failed.run.end {
        End::Exited(status) if failed.fault() == Some(Fault::Crash) => format!("crash ({status})"),
        End::TimedOut => format!("time-out after {:?}", program.time_limit),
        End::TooMuchOutput => format!("more than {} of output", ByteSize(MOST_OUTPUT_BYTES)),
        _ => "wrong answer".into(),
    };
    say(format!("{fault} on {}", summary(&failed.cases)));
    say(format!("expected: {}", failed.answers().join(" ")));
    let printed = failed.words().take(SHOWN_CHARACTERS).join(" ");
    say(format!(
        "it printed: {}",
        if printed.is_empty() { "nothing".into() } else { shown(&printed) }
    ));
    let errors = failed.run.errors.lines().filter(|line| !line.trim().is_empty());
    errors.tail(SHOWN_ERROR_LINES).for_each(|line| say(format!("it said: {}", shown(line))));
}

fn shown(text: &str) -> String {
    let start: String = text.chars().take(SHOWN_CHARACTERS).collect();
    printable(OsStr::new(&start)) + if start.len() < text.len() { "..." } else { "" }
}
