//! Opens a file of another program's answers, and finds the one for a floor.

use std::path::Path;

use halloween::{Claim, ClaimReader, Replay};

use crate::args::Source;
use crate::ending::{Failure, printable, say};
use crate::input::{self, Task};

/// The MAPF tracker keeps the plans of many instances in one file. Those that name another than
/// the command line does are left out.
pub fn read(
    path: &Path,
    source: &Source,
) -> Result<impl Iterator<Item = Result<Claim, Failure>>, Failure> {
    let mut has_skipped = false;
    let claims = ClaimReader::new(input::open(path)?).filter(move |claim| {
        let other = claim.as_ref().ok().and_then(|claim| other_instance(claim, source));
        if let Some(other) = &other
            && !std::mem::replace(&mut has_skipped, true)
        {
            say(format!("skipped the plans for other instances; the first is for {other:.100}"));
        }
        other.is_none()
    });
    Ok(claims.map(move |claim| claim.map_err(|error| Failure::in_file(path, error))))
}

/// What `claim` says it is for, if that is not what the command line names.
fn other_instance(claim: &Claim, source: &Source) -> Option<String> {
    let names = claim.scenario_name().zip(source.scen.as_deref().and_then(benchmark_name));
    match (names, claim.agent_count().zip(source.agents)) {
        (Some((theirs, ours)), _) if !theirs.eq_ignore_ascii_case(ours) => {
            Some(printable(theirs.as_ref()))
        }
        (_, Some((theirs, ours))) if theirs != usize::from(ours) => {
            Some(format!("{theirs} agent(s)"))
        }
        _ => None,
    }
}

/// The name of a scenario's file, if it has the benchmarks' form, as `den312d-even-1` has.
fn benchmark_name(scen: &Path) -> Option<&str> {
    let name = scen.file_stem()?.to_str()?;
    let kind = name.trim_end_matches(|it: char| it.is_ascii_digit());
    (kind.ends_with("-even-") || kind.ends_with("-random-")).then_some(name)
}

/// The floor of a plan that chooses its own ghosts: by its paths' ends if there is no scenario, or
/// as the scenario's first rows if it says how many. `None` for any other claim.
pub fn own_task(
    path: &Path,
    source: &Source,
    claim: &Claim,
    task: &Task,
) -> Result<Option<Task>, Failure> {
    let floor = match (&source.map, &source.scen, claim.agent_count()) {
        (Some(_), None, _) => {
            let cause = "without --scen, a plan must give starts on different corridors of the map";
            let floor = Replay::floor_for(&task.floor, claim);
            let floor = floor.ok_or_else(|| Failure::in_file(path, cause))?;
            say("there is no --scen, so each ghost's goal is taken to be where its path ends");
            floor
        }
        (_, Some(_), Some(count @ 1..)) => {
            let ghosts = task.floor.ghosts().iter().take(count).copied();
            task.floor.clone().with_ghosts(ghosts).expect("they were all on it before")
        }
        _ => return Ok(None),
    };
    Ok(Some(Task { floor, ..*task }))
}

/// Which ends of a plan are those of a floor.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    None,
    Starts,
    StartsAndGoals,
}

impl Fit {
    pub fn of(claim: &Claim, task: &Task) -> Self {
        let wanted = task.floor.ghosts();
        let Some(found) = claim.ghosts() else {
            // Strings of moves have no ends until they are played.
            let is_legal = |replay: Replay| replay.broken_rule().is_none();
            let fits = Replay::new(&task.floor, claim).is_some_and(is_legal);
            return if fits { Self::StartsAndGoals } else { Self::None };
        };
        if found == wanted {
            Self::StartsAndGoals
        } else if found.iter().map(|it| it.start).eq(wanted.iter().map(|it| it.start)) {
            Self::Starts
        } else {
            Self::None
        }
    }
}

/// The claim that has the floor's number. Most formats have no numbers, and a file may leave floors
/// out. So failing that, it is the plan that fits best; else the claim in the floor's place; else the only one.
pub fn pick(path: &Path, source: &Source, task: &Task) -> Result<Option<Claim>, Failure> {
    let (mut best, mut count) = (None, 0);
    for claim in read(path, source)? {
        let claim = claim?;
        count += 1;
        let (fit, is_in_place) = (Fit::of(&claim, task), count == task.number);
        match claim.floor_number() {
            Some(number) if number == task.number => return Ok(Some(claim)),
            None if is_in_place && fit == Fit::StartsAndGoals => return Ok(Some(claim)),
            None if best.as_ref().is_none_or(|(rank, _)| (fit, is_in_place) > *rank) => {
                best = Some(((fit, is_in_place), claim));
            }
            _ => {}
        }
    }
    Ok(best.filter(|(rank, _)| *rank > (Fit::None, false) || count == 1).map(|(_, claim)| claim))
}

/// Solvers are told how many of a scenario's rows to take, and it is easy to forget to tell us.
pub fn suggest_agents(source: &Source, claim: &Claim, task: &Task) {
    if let Some(count) = claim.ghosts().map(|ghosts| ghosts.len())
        && source.scen.is_some()
        && (1..task.floor.ghosts().len()).contains(&count)
    {
        say(format!("if the plan is for the scenario's first rows, give --agents {count}"));
    }
}
