//! A plan as an animated picture.
//!
//! The animation is SMIL, which plays inside an `<img>`, where scripts do not. Every attribute's
//! own value is that of step 0, so a viewer that does not animate shows the start.

use std::io::{self, ErrorKind, Write};

use itertools::Itertools;

use crate::floor::Floor;
use crate::floor::cell::Cell;
use crate::floor::plan::Plan;
use crate::review::replay::{BrokenRule, Replay};

/// A cell's side, in the picture's units.
const SIDE: u32 = 40;
const WALL: &str = "#241b35";
const CORRIDOR: &str = "#f6f0e4";
const ALARM: &str = "#ff4d4d";
/// A ghost in a cell centred on the origin.
const GHOST: &str = "M-14 15V-2a14 14 0 0 1 28 0V15l-4.7-4-4.6 4L0 11l-4.7 4-4.6-4z";

/// Writes a self-contained SVG of `floor`: animated if there is a `plan`, which must be for that
/// floor. `out` should be buffered.
///
/// # Errors
///
/// If `out` fails, or with [`ErrorKind::InvalidInput`] if the plan is for other ghosts.
///
/// ```
/// let floor = "5 2 2\nBa.bA\n##.##".parse()?;
/// let mut picture = Vec::new();
/// halloween::write_svg(&mut picture, &floor, halloween::solve(&floor).plan())?;
/// assert!(picture.starts_with(b"<svg"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_svg(out: impl Write, floor: &Floor, plan: Option<&Plan>) -> io::Result<()> {
    write_picture(out, floor, plan.cloned().map(Replay::from).as_ref())
}

/// As [`write_svg`], for a plan that may be illegal. The first rule that it breaks is named, and
/// marked on the floor.
///
/// # Errors
///
/// If `out` fails, or with [`ErrorKind::InvalidInput`] if `replay` is for other ghosts.
pub fn write_replay_svg(out: impl Write, floor: &Floor, replay: &Replay) -> io::Result<()> {
    write_picture(out, floor, Some(replay))
}

pub(super) fn for_another_floor() -> io::Error {
    io::Error::new(ErrorKind::InvalidInput, "the plan is for another floor")
}

fn write_picture(mut out: impl Write, floor: &Floor, replay: Option<&Replay>) -> io::Result<()> {
    if replay.is_some_and(|replay| !replay.is_for(floor)) {
        return Err(for_another_floor());
    }
    let clock = Clock::new(replay.map_or(0, Replay::steps));
    let broken = replay.and_then(Replay::broken_rule);
    let path = |ghost: usize| -> Vec<Cell> {
        let start = floor.ghosts()[ghost].start;
        (0..=clock.steps).map(|step| replay.map_or(start, |it| it.cell(ghost, step))).collect()
    };
    let ghosts = 0..floor.ghosts().len();
    // The caption grows with the floor, since the whole picture is scaled to fit a page.
    let caption = (floor.width().max(floor.height()) * SIDE / 14).max(SIDE);
    let (inner, bottom) = (floor.width() * SIDE, floor.height() * SIDE);
    let (least, lines) = if broken.is_some() { (20, 2) } else { (5, 1) };
    let (width, height) = (inner.max(least * caption) + SIDE, bottom + SIDE / 2 + lines * caption);
    let scale = (900.0 / f64::from(width.max(height))).min(1.0);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{:.0}" height="{:.0}" font-family="sans-serif" font-weight="bold" text-anchor="middle">
<title>Ghosts on their way to their goals</title>
<rect width="{width}" height="{height}" rx="12" fill="{WALL}"/>
<g transform="translate({} {})">"#,
        f64::from(width) * scale,
        f64::from(height) * scale,
        (width - inner) / 2,
        SIDE / 2,
    )?;
    write_corridors(&mut out, floor)?;
    for ghost in ghosts.clone() {
        write_trail(&mut out, ghost, &path(ghost), &clock)?;
    }
    for (ghost, ends) in floor.ghosts().iter().enumerate() {
        write_goal(&mut out, ghost, &floor.name_of(ghost).to_uppercase(), ends.goal)?;
    }
    for ghost in ghosts {
        write_ghost(&mut out, ghost, &floor.name_of(ghost), &path(ghost), &clock)?;
    }
    if let Some((replay, broken)) = replay.zip(broken) {
        for &ghost in broken.ghosts() {
            write_ring(&mut out, replay.cell(ghost, broken.step()))?;
        }
    }
    let (middle, baseline) = (width / 2, height - caption * 2 / 5);
    writeln!(
        out,
        r#"</g><g transform="translate({middle} {baseline})" fill="{CORRIDOR}" font-size="{}">"#,
        caption / 2
    )?;
    if let Some(broken) = broken {
        write_warning(&mut out, broken, caption, width)?;
    }
    match replay {
        Some(_) => write_counter(&mut out, &clock)?,
        None => writeln!(out, "<text>no plan</text>")?,
    }
    writeln!(out, "</g></svg>")
}

/// One loop of the animation: a rest, the steps, and a longer rest. Times are in ticks of a step.
struct Clock {
    steps: usize,
    rest: usize,
    seconds_a_tick: f64,
}

impl Clock {
    fn new(steps: usize) -> Self {
        let seconds_a_tick = (30.0 / steps.max(1) as f64).clamp(0.05, 0.4);
        Self { steps, rest: (1.0 / seconds_a_tick).round() as usize, seconds_a_tick }
    }

    fn ticks(&self) -> usize {
        self.steps + 3 * self.rest
    }

    /// The attributes of an animation that takes `value(step)` at each step.
    fn looping(&self, value: impl Fn(usize) -> String) -> String {
        let step = |tick: usize| tick.saturating_sub(self.rest).min(self.steps);
        let values = (0..=self.ticks()).map(|tick| value(step(tick)));
        format!(r#"values="{}" {}"#, values.format(";"), self.timing())
    }

    fn timing(&self) -> String {
        format!(
            r#"dur="{:.2}s" repeatCount="indefinite""#,
            self.ticks() as f64 * self.seconds_a_tick
        )
    }
}

/// Hues a golden angle apart stay distinct however many there are.
fn colour(ghost: usize) -> String {
    format!("hsl({},78%,40%)", (215 + ghost * 137) % 360)
}

fn centre(cell: Cell) -> String {
    format!("{} {}", cell.x * SIDE + SIDE / 2, cell.y * SIDE + SIDE / 2)
}

fn label(name: &str, fill: &str) -> String {
    let size = [18, 14, 11].get(name.len() - 1).unwrap_or(&8);
    format!(r#"<text y="{}" font-size="{size}" fill="{fill}">{name}</text>"#, size / 3)
}

fn write_corridors(mut out: impl Write, floor: &Floor) -> io::Result<()> {
    write!(out, r#"<path fill="{CORRIDOR}" transform="scale({SIDE})" d=""#)?;
    for y in 0..floor.height() {
        let row: Vec<bool> =
            (0..floor.width()).map(|x| floor.is_corridor(Cell::new(x, y))).collect();
        let mut x = 0;
        for run in row.chunk_by(PartialEq::eq) {
            if run[0] {
                write!(out, "M{x} {y}h{0}v1h-{0}z", run.len())?;
            }
            x += run.len();
        }
    }
    writeln!(out, r#""/>"#)
}

/// The whole way faintly, and the part walked so far more strongly.
fn write_trail(mut out: impl Write, ghost: usize, path: &[Cell], clock: &Clock) -> io::Result<()> {
    let mut walked = vec![0];
    let mut line = format!("M{}", centre(path[0]));
    for pair in path.windows(2) {
        let has_moved = pair[0] != pair[1];
        walked.push(walked[walked.len() - 1] + u64::from(has_moved) * u64::from(SIDE));
        if has_moved {
            line += &format!("L{}", centre(pair[1]));
        }
    }
    let length = walked[walked.len() - 1];
    if length == 0 {
        return Ok(());
    }
    // Side by side, so that trails along one corridor do not hide each other.
    let shift = [0, 7, -7, 13, -13][ghost % 5];
    writeln!(
        out,
        r#"<g fill="none" stroke="{}" stroke-width="4" stroke-linejoin="round" transform="translate({shift} {shift})">
<path opacity=".18" d="{line}"/>
<path opacity=".7" d="{line}" stroke-dasharray="{length} {length}" stroke-dashoffset="{length}"><animate attributeName="stroke-dashoffset" {}/></path></g>"#,
        colour(ghost),
        clock.looping(|step| (length - walked[step]).to_string()),
    )
}

fn write_goal(mut out: impl Write, ghost: usize, name: &str, goal: Cell) -> io::Result<()> {
    let colour = colour(ghost);
    writeln!(
        out,
        r#"<g transform="translate({})"><rect x="-18" y="-18" width="36" height="36" rx="7" fill="white" stroke="{colour}" stroke-width="3"/>{}</g>"#,
        centre(goal),
        label(name, &colour),
    )
}

fn write_ghost(
    mut out: impl Write,
    ghost: usize,
    name: &str,
    path: &[Cell],
    clock: &Clock,
) -> io::Result<()> {
    writeln!(
        out,
        r#"<g transform="translate({})"><path d="{GHOST}" fill="{}" stroke="white" stroke-width="1.5"/>{}<animateTransform attributeName="transform" type="translate" {}/></g>"#,
        centre(path[0]),
        colour(ghost),
        label(name, "white"),
        clock.looping(|step| centre(path[step])),
    )
}

fn write_ring(mut out: impl Write, cell: Cell) -> io::Result<()> {
    writeln!(
        out,
        r#"<circle transform="translate({})" r="25" fill="none" stroke="{ALARM}" stroke-width="5"/>"#,
        centre(cell)
    )
}

/// The message has only our own words and numbers, so it needs no escaping.
fn write_warning(
    mut out: impl Write,
    broken: &BrokenRule,
    caption: u32,
    width: u32,
) -> io::Result<()> {
    let message = broken.to_string();
    // A bold letter is about three fifths as wide as the font is high.
    let size = (caption / 2).min(width * 5 / 3 / message.len() as u32);
    writeln!(out, r#"<text y="-{caption}" font-size="{size}" fill="{ALARM}">{message}</text>"#)
}

/// SMIL cannot change text, so there is a line for each step, shown in its turn.
fn write_counter(mut out: impl Write, clock: &Clock) -> io::Result<()> {
    let steps = clock.steps;
    let begins = |step: usize| match step {
        0 => 0.0,
        _ if step > steps => 1.0,
        _ => ((clock.rest + step) as f64 - 0.5) / clock.ticks() as f64,
    };
    (0..=steps).try_for_each(|step| {
        writeln!(
            out,
            r#"<text display="{}">step {step} of {steps}<animate attributeName="display" calcMode="discrete" values="none;inline;none" keyTimes="0;{:.7};{:.7}" {}/></text>"#,
            if step == 0 { "inline" } else { "none" },
            begins(step),
            begins(step + 1),
            clock.timing(),
        )
    })
}
