//! Opens what the command line names, and numbers its floors.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use halloween::{Floor, FloorReader, Note, ScenarioReader, read_map};

use crate::args::Source;
use crate::ending::{Failure, name_of, say};

pub struct Task {
    /// From 1.
    pub number: usize,
    pub floor: Floor,
    /// The part of the time limit that is already used.
    pub spent: Duration,
}

pub type Tasks = Box<dyn Iterator<Item = Result<Task, Failure>> + Send>;

pub fn open(path: &Path) -> Result<Box<dyn Read + Send>, Failure> {
    if path != Path::new("-") {
        let file = File::open(path).map_err(|error| Failure::in_file(path, error))?;
        return Ok(Box::new(file));
    }
    if io::stdin().is_terminal() {
        say("reading standard input; --help shows the usage");
    }
    Ok(Box::new(io::stdin()))
}

/// Every file that is read, with `-` for standard input.
pub fn paths<'a>(source: &'a Source, other: Option<&'a Path>) -> impl Iterator<Item = &'a Path> {
    [Some(first_path(source)), source.scen.as_deref(), other].into_iter().flatten()
}

fn first_path(source: &Source) -> &Path {
    source.map.as_deref().or(source.file.as_deref()).unwrap_or(Path::new("-"))
}

/// Refuses to read two of `source` and `plans` from standard input. Beside plans, a map may come
/// with no scenario, and is then a floor with no ghosts.
pub fn tasks(source: &Source, plans: Option<&Path>) -> Result<Tasks, Failure> {
    let file = first_path(source);
    if paths(source, plans).filter(|&path| path == Path::new("-")).count() > 1 {
        return Err(Failure::Message("only one file can come from standard input".into()));
    }
    match (&source.map, source.scen.as_deref()) {
        (None, _) => floor_file(file.to_owned()),
        (Some(_), None) if plans.is_none() => Err(Failure::Message("--map needs --scen".into())),
        (Some(map), scen) => moving_ai(map, scen, source.agents.map(usize::from)),
    }
}

/// All the floors, or just the one with this number.
pub fn only(tasks: Tasks, number: Option<NonZeroUsize>) -> Tasks {
    match number {
        Some(number) => Box::new(std::iter::once(pick(tasks, number))),
        None => tasks,
    }
}

/// The floor with this number. Those after it are not read.
pub fn pick(tasks: Tasks, number: NonZeroUsize) -> Result<Task, Failure> {
    let mut count = 0;
    for task in tasks {
        let task = task?;
        if task.number == number.get() {
            return Ok(task);
        }
        count = task.number;
    }
    Err(Failure::Message(format!("there is no floor {number}: the input has {count}")))
}

fn moving_ai(map: &Path, scen: Option<&Path>, agents: Option<usize>) -> Result<Tasks, Failure> {
    let started = Instant::now();
    let mut floor = read_map(open(map)?).map_err(|error| Failure::in_file(map, error))?;
    if let Some(scen) = scen {
        let mut reader = ScenarioReader::new(open(scen)?, &floor);
        // A pipe's name says nothing about the map.
        if map.is_file() {
            reader = reader.map_name(&map.to_string_lossy());
        }
        let crowd = reader.read_floor(agents);
        pass_on(scen, reader.take_notes());
        floor = crowd.map_err(|error| Failure::in_file(scen, error))?;
    }
    let spent = reading_time(started, map.is_file() && scen.is_none_or(Path::is_file));
    Ok(Box::new([Ok(Task { number: 1, floor, spent })].into_iter()))
}

fn floor_file(path: PathBuf) -> Result<Tasks, Failure> {
    let mut reader = FloorReader::new(open(&path)?);
    let is_file = path.is_file();
    Ok(Box::new((1..).map_while(move |number| {
        let started = Instant::now();
        let floor = reader.next();
        pass_on(&path, reader.take_notes());
        Some(match floor? {
            Ok(floor) => Ok(Task { number, floor, spent: reading_time(started, is_file) }),
            Err(error) if path.extension().is_some_and(|it| it == "map" || it == "scen") => {
                Err(Failure::in_file(
                    &path,
                    format!("{error}; Moving AI files go after --map and --scen"),
                ))
            }
            Err(error) => Err(Failure::in_file(&path, error)),
        })
    })))
}

fn pass_on(path: &Path, notes: Vec<Note>) {
    notes.iter().for_each(|note| say(format!("{}: {note}", name_of(path))));
}

/// Reading a file is part of the set-up. Waiting for another program or a person is not.
fn reading_time(started: Instant, is_file: bool) -> Duration {
    if is_file { started.elapsed() } else { Duration::ZERO }
}
