//! `halloween show`.

mod frame;
mod player;

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use halloween::{Floor, Plan, Status, write_svg};

use crate::args::{Show, Source};
use crate::ending::{Ending, Failure, say};
use crate::input::{self, Task};
use crate::session::Session;
use frame::{Frames, Look};

pub fn run(args: &Show, ending: &mut Ending) -> Result<(), Failure> {
    let session = Session::start(args.limits)?;
    let Source { file, map, scen, .. } = &args.source;
    if let Some(out) = args.svg.as_ref().and_then(|path| path.canonicalize().ok())
        && [file, map, scen]
            .into_iter()
            .flatten()
            .any(|it| it.canonicalize().is_ok_and(|it| it == out))
    {
        return Err(Failure::in_file(&out, "the picture would overwrite this input"));
    }
    let task = find_floor(args)?;
    let solution = session.attend(|| session.solver(&task).solve(&task.floor));
    if solution.status() != Status::Optimal {
        say(format!("floor {}: {solution}", task.number));
    }
    ending.raise(Ending::after(solution.stop_reason()));
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    match (&args.svg, solution.plan()) {
        _ if session.is_interrupted() => ending.raise(Ending::Interrupted),
        (Some(path), plan) => save_svg(path, &task.floor, plan)?,
        (None, Some(plan)) if io::stdout().is_terminal() && !is_dumb => {
            ending.raise(player::play(&session, &Frames::new(&task.floor, plan))?);
        }
        (None, Some(plan)) => print_frames(&Frames::new(&task.floor, plan))?,
        (None, None) => {}
    }
    Ok(())
}

fn find_floor(args: &Show) -> Result<Task, Failure> {
    let mut count = 0;
    for task in input::tasks(&args.source, None)? {
        let task = task?;
        if task.number == args.floor.get() {
            return Ok(task);
        }
        count = task.number;
    }
    Err(Failure::Message(format!("there is no floor {}: the input has {count}", args.floor)))
}

fn save_svg(path: &Path, floor: &Floor, plan: Option<&Plan>) -> Result<(), Failure> {
    let write = |out: &mut dyn Write| {
        let mut out = BufWriter::new(out);
        write_svg(&mut out, floor, plan).and_then(|()| out.flush())
    };
    if path == Path::new("-") {
        return Ok(write(&mut io::stdout().lock())?);
    }
    let saved = File::create(path).and_then(|mut file| write(&mut file));
    saved.map_err(|error| Failure::in_file(path, error))
}

fn print_frames(frames: &Frames<'_>) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    for step in 0..=frames.steps() {
        writeln!(out, "step {step} of {}", frames.steps())?;
        frames.rows(step, Look::PLAIN).try_for_each(|row| writeln!(out, "{row}"))?;
        writeln!(out)?;
    }
    out.flush()
}
