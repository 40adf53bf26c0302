//! `halloween show`.

mod frame;
mod player;

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use halloween::{Floor, Plan, Status, write_svg};
use same_file::Handle;

use crate::args::{Show, Source};
use crate::ending::{Ending, Failure, say};
use crate::input;
use crate::meter;
use crate::session::Session;
use frame::{Frames, Look};

pub fn run(args: &Show, ending: &mut Ending) -> Result<(), Failure> {
    let session = Session::start(args.limits)?;
    if let Some(out) = args.svg.as_deref().filter(|out| is_input(out, &args.source)) {
        return Err(Failure::in_file(out, "the picture would overwrite this input"));
    }
    let task = input::pick(input::tasks(&args.source, None)?, args.floor)?;
    let solution = session.attend(|| session.solver(&task).solve(&task.floor));
    if solution.status() != Status::Optimal {
        say(format!("floor {}: {solution}", task.number));
    }
    ending.raise(Ending::after(solution.stop_reason()));
    match (&args.svg, solution.plan()) {
        _ if session.is_interrupted() => ending.raise(Ending::Interrupted),
        (Some(path), plan) => save_svg(path, &task.floor, plan)?,
        (None, Some(plan)) if io::stdout().is_terminal() && !meter::is_dumb_terminal() => {
            ending.raise(player::play(&session, &Frames::new(&task.floor, plan))?);
        }
        (None, Some(plan)) => print_frames(&Frames::new(&task.floor, plan))?,
        (None, None) => {}
    }
    Ok(())
}

/// Whether the floor is read from the file `out`, under any name or as standard input.
fn is_input(out: &Path, Source { file, map, scen, .. }: &Source) -> bool {
    let stream = Path::new("-");
    // Opening a named pipe to compare it would wait for its other end.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(out) = Some(out).filter(|&out| out != stream).and_then(open) else { return false };
    let first = map.as_deref().or(file.as_deref()).unwrap_or(stream);
    let inputs = [first].into_iter().chain(scen.as_deref());
    inputs
        .filter_map(|path| if path == stream { Handle::stdin().ok() } else { open(path) })
        .any(|input| input == out)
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
