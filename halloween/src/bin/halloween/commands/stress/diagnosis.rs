//! Names the mistake that a fault comes from.
//!
//! On one small file many mistakes give the same output. So a suspect is tried on other files, the
//! probes. It is dropped if it fails to predict one, and is likely only if enough of them bear it out.

use itertools::Itertools;

use super::mistakes::{Finding, Mistake};
use super::shrink::Retry;
use super::slips::Slip;
use super::suite::Suite;
use super::trial::{Case, Fault, Trial};
use crate::ending::Failure;

const FEWEST_PROBES: usize = 10;
const MOST_PROBES: usize = 2 * Mistake::ALL.len();
/// A right answer says little for a suspect, so this many probes must go wrong as it predicts.
const FEWEST_HITS: usize = 3;

type Diagnosis = Result<Option<String>, Failure>;

pub fn diagnose(failed: &Trial, suite: &mut Suite, retry: &mut Retry<'_>) -> Diagnosis {
    if let Some(slip) = in_the_output(failed, suite, retry)? {
        Ok(Some(slip))
    } else if failed.cases.len() > 1 {
        between_floors(failed, suite, retry)
    } else if failed.fault() == Some(Fault::WrongAnswer) {
        Ok(in_the_rules(failed, suite, retry)?.or_else(|| in_the_search(failed)))
    } else {
        Ok(None)
    }
}

/// `hits` of the `probes` went wrong as the mistake predicts, and none spoke against it.
fn verdict(mistake: &str, probes: usize, hits: usize) -> String {
    if probes >= FEWEST_PROBES && hits >= FEWEST_HITS {
        format!(
            "likely mistake: {mistake}. That explains what it does here and on {probes} other files"
        )
    } else {
        format!(
            "possible mistake: {mistake}. That explains this file, but too few others showed it"
        )
    }
}

fn in_the_output(failed: &Trial, suite: &mut Suite, retry: &mut Retry<'_>) -> Diagnosis {
    let mut suspects = Vec::from_iter(Slip::ALL.into_iter().filter(|it| it.explains(failed)));
    let mut probes = 0;
    while !suspects.is_empty()
        && probes < FEWEST_PROBES
        && let Some(probe) = retry(suite.small_mixture())?
    {
        suspects.retain(|slip| slip.explains(&probe));
        probes += 1;
    }
    Ok(suspects.first().map(|slip| verdict(slip.describe(), probes, probes)))
}

/// The suspect is that floors which pass alone fail together.
fn between_floors(failed: &Trial, suite: &mut Suite, retry: &mut Retry<'_>) -> Diagnosis {
    if passes_alone(failed, retry)? != Some(true) {
        return Ok(None);
    }
    let (mut probes, mut hits) = (0, 0);
    while probes < FEWEST_PROBES
        && let Some(probe) = retry(suite.small_mixture())?
    {
        if probe.fault().is_some() {
            match passes_alone(&probe, retry)? {
                Some(true) => hits += 1,
                Some(false) => return Ok(None),
                None => break,
            }
        }
        probes += 1;
    }
    let mistake = match failed.fault() {
        Some(Fault::TimeOut) => "it is too slow for a whole file, or hangs between floors",
        _ => "it keeps something from one floor to the next, such as a table or a line end",
    };
    Ok(Some(verdict(mistake, probes, hits) + ". Alone, each of these floors passes"))
}

/// Whether each floor passes in a file of its own, or `None` if the time ran out.
fn passes_alone(trial: &Trial, retry: &mut Retry<'_>) -> Result<Option<bool>, Failure> {
    for case in &trial.cases {
        match retry(vec![case.clone()])? {
            Some(alone) if alone.fault().is_none() => {}
            alone => return Ok(alone.map(|_| false)),
        }
    }
    Ok(Some(true))
}

fn in_the_rules(failed: &Trial, suite: &mut Suite, retry: &mut Retry<'_>) -> Diagnosis {
    let mut suspects = Vec::from_iter(Mistake::ALL.into_iter().filter(|&it| explains(it, failed)));
    let (mut others, mut probes, mut hits) = (Mistake::ALL.into_iter(), 0, 0);
    while let Some(&first) = suspects.first()
        && probes < MOST_PROBES
        && let Some(case) = (others.find_map(|it| suite.trap(it)))
            .or_else(|| suite.small_floors().find(|case| tells_apart(&suspects, case)))
            .or_else(|| (hits < FEWEST_HITS).then(|| suite.trap_of_any_size(first))?)
        && let Some(probe) = retry(vec![case])?
    {
        suspects.retain(|&mistake| explains(mistake, &probe));
        probes += 1;
        hits += usize::from(probe.fault().is_some());
    }
    // Finding no solution would explain any output, so such a suspect needs a hit to be named.
    let gives_number = |it: &Mistake| it.finding(&failed.cases[0]) != Finding::NoSolution;
    let named = suspects.iter().find(|it| hits > 0 || gives_number(it));
    Ok(named.map(|mistake| verdict(&mistake.describe(), probes, hits)))
}

fn tells_apart(suspects: &[Mistake], case: &Case) -> bool {
    let findings = suspects.iter().map(|mistake| mistake.finding(case));
    !findings.filter(|finding| matches!(finding, Finding::Steps(_))).all_equal()
}

fn explains(mistake: Mistake, trial: &Trial) -> bool {
    match mistake.finding(&trial.cases[0]) {
        Finding::Steps(steps) => trial.number() == Some(steps),
        // The contest has no such floor, so a program may then do anything but find the answer.
        Finding::NoSolution => trial.fault().is_some(),
        Finding::Unknown => false,
    }
}

/// The number that a faulty search gives depends on its every detail, so no probe can bear this out.
fn in_the_search(failed: &Trial) -> Option<String> {
    (failed.number()? > failed.cases[0].answer).then(|| {
        "possible mistake: its search misses the shortest plan. An A* does so if it marks a state \
         when it queues it, and not when it expands it, or if its estimate can be too large"
            .into()
    })
}
