//! `halloween show`.

mod frame;
mod player;
mod view;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use halloween::{Replay, Status, write_html, write_replay_svg, write_svg};

use crate::args::{Aim, Show, Source};
use crate::ending::{Ending, Failure, say};
use crate::input::{self, Task};
use crate::output::{self, Picture, PictureTarget};
use crate::session::Session;
use crate::{claims, meter};
use frame::{Frames, Look};
use view::View;

pub fn run(args: &Show, ending: &mut Ending) -> Result<(), Failure> {
    let session = Session::start(args.limits)?;
    let plans = args.plans.as_deref();
    let [svg, page] = [(&args.svg, Picture::Svg), (&args.html, Picture::Page)]
        .map(|(path, kind)| path.as_deref().map(|path| (path, kind)));
    let picture = svg.or(page);
    if let Some((path, kind)) = picture {
        // A refusal should come before the search, which may be long.
        PictureTarget::at(path, kind)?;
    }
    let mut task = input::pick(input::tasks(&args.source, plans)?, args.floor)?;
    let replay = match plans {
        Some(path) => Some(their_plan(path, &args.source, &mut task, ending)?),
        None => own_plan(&session, args.aim, &task, ending),
    };
    let floor = &task.floor;
    match (picture, &replay) {
        _ if session.is_interrupted() => ending.raise(Ending::Interrupted),
        (Some(picture), replay) => {
            output::save_picture(&session, picture, |out| match (picture.1, replay) {
                (Picture::Page, _) => write_html(out, &title(args), floor, replay.as_ref()),
                (Picture::Svg, Some(replay)) => write_replay_svg(out, floor, replay),
                (Picture::Svg, None) => write_svg(out, floor, None),
            })?
        }
        (None, Some(replay)) if io::stdout().is_terminal() && !meter::is_dumb_terminal() => {
            ending.raise(player::play(&session, &Frames::new(floor, replay))?);
        }
        (None, Some(replay)) => print_frames(&Frames::new(floor, replay))?,
        (None, None) => {}
    }
    Ok(())
}

/// The names of the files, without their folders, since a page may be passed on.
fn title(args: &Show) -> String {
    let paths =
        input::paths(&args.source, args.plans.as_deref()).filter(|&path| path != Path::new("-"));
    let names = paths.filter_map(Path::file_name).map(|name| name.to_string_lossy().into_owned());
    let number = args.source.map.is_none().then(|| format!("floor {}", args.floor));
    Vec::from_iter(names.chain(number)).join(", ")
}

fn own_plan(session: &Session, aim: Aim, task: &Task, ending: &mut Ending) -> Option<Replay> {
    let solution = session.attend(|| aim.apply_to(session.solver(task)).solve(&task.floor));
    if solution.status() != Status::Optimal {
        say(format!("floor {}: {solution}", task.number));
    }
    ending.raise(Ending::after(solution.stop_reason()));
    solution.plan().cloned().map(Replay::from)
}

fn their_plan(
    path: &Path,
    source: &Source,
    task: &mut Task,
    ending: &mut Ending,
) -> Result<Replay, Failure> {
    let number = task.number;
    let missing = || Failure::in_file(path, format!("there is no plan for floor {number}"));
    let claim = claims::pick(path, source, task)?.ok_or_else(missing)?;
    if let Some(own) = claims::own_task(path, source, &claim, task)? {
        *task = own;
    }
    let replay = Replay::new(&task.floor, &claim).ok_or_else(missing)?;
    if let Some(broken) = replay.broken_rule() {
        claims::suggest_agents(source, &claim, task);
        say(format!("floor {}: FAULT: {broken}", task.number));
        ending.raise(Ending::Fault);
    } else {
        let (steps, costs) = (replay.steps(), replay.sum_of_costs());
        say(format!("floor {}: legal, {steps} steps, sum of costs {costs}", task.number));
    }
    Ok(replay)
}

fn print_frames(frames: &Frames<'_>) -> io::Result<()> {
    let (mut out, view) = (BufWriter::new(io::stdout().lock()), View::whole(frames.floor));
    for step in 0..=frames.steps() {
        writeln!(out, "step {step} of {}", frames.steps())?;
        frames.rows(step, Look::PLAIN, &view).try_for_each(|row| writeln!(out, "{row}"))?;
        frames.broken_at(step).iter().try_for_each(|broken| writeln!(out, "FAULT: {broken}"))?;
        writeln!(out)?;
    }
    out.flush()
}
