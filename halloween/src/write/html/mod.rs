//! A plan as a web page that plays it.
//!
//! The page is `page.html` with `player.js` and the plan as JSON inside it. It asks for nothing
//! else, and its content security policy would refuse to.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;

use super::svg::for_another_floor;
use crate::floor::Floor;
use crate::floor::cell::Cell;
use crate::review::replay::Replay;

/// `player.js` describes the fields. A cell is its number in reading order.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    title: &'a str,
    width: u32,
    height: u32,
    runs: Vec<usize>,
    steps: Option<usize>,
    sum_of_costs: Option<u64>,
    ghosts: Vec<Ghost>,
    fault: Option<Fault<'a>>,
}

#[derive(Serialize)]
struct Ghost {
    name: String,
    goal: i32,
    moves: Vec<i32>,
}

#[derive(Serialize)]
struct Fault<'a> {
    step: usize,
    ghosts: &'a [usize],
    message: String,
}

/// Writes one web page that plays `replay` on `floor`, and needs no other file and no network. With no
/// replay it shows the starts and the goals. `title` is shown as text, whatever it holds.
///
/// # Errors
///
/// If `out` fails, or with [`InvalidInput`](io::ErrorKind::InvalidInput) if `replay` is for another floor.
///
/// ```
/// use halloween::{Replay, solve, write_html};
///
/// let floor = "5 2 2\nBa.bA\n##.##".parse()?;
/// let replay = solve(&floor).plan().cloned().map(Replay::from);
/// let mut page = Vec::new();
/// write_html(&mut page, "Two ghosts", &floor, replay.as_ref())?;
/// assert!(page.starts_with(b"<!doctype html>"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_html(
    mut out: impl Write,
    title: &str,
    floor: &Floor,
    replay: Option<&Replay>,
) -> io::Result<()> {
    if replay.is_some_and(|replay| !replay.is_for(floor)) {
        return Err(for_another_floor());
    }
    let data = Data {
        title,
        width: floor.width(),
        height: floor.height(),
        runs: runs(floor),
        steps: replay.map(Replay::steps),
        sum_of_costs: replay.map(Replay::sum_of_costs),
        ghosts: (0..floor.ghosts().len()).map(|ghost| trip_of(floor, replay, ghost)).collect(),
        fault: replay.and_then(Replay::broken_rule).map(|broken| Fault {
            step: broken.step(),
            ghosts: broken.ghosts(),
            message: broken.to_string(),
        }),
    };
    // Only a `<` can end a script or open a comment in it, and JSON has it only inside strings.
    let data = serde_json::to_string(&data)?.replace('<', r"\u003c");
    write!(out, include_str!("page.html"), data = data, style = STYLE, player = PLAYER)
}

const STYLE: &str = include_str!("style.css");
const PLAYER: &str = include_str!("player.js");

fn runs(floor: &Floor) -> Vec<usize> {
    let cells = (0..floor.height()).cartesian_product(0..floor.width());
    let cells = cells.map(|(y, x)| floor.is_corridor(Cell::new(x, y)));
    // The first run is of walls, and may be empty.
    let mut runs =
        [false].into_iter().chain(cells).dedup_with_count().map(|run| run.0).collect_vec();
    runs[0] -= 1;
    runs
}

fn trip_of(floor: &Floor, replay: Option<&Replay>, ghost: usize) -> Ghost {
    let (number, ends) =
        (|cell: Cell| (cell.y * floor.width() + cell.x) as i32, floor.ghosts()[ghost]);
    let steps = 0..=replay.map_or(0, |replay| replay.moves.arrival(ghost));
    let cells = steps.map(|step| number(replay.map_or(ends.start, |it| it.cell(ghost, step))));
    let moves = [0].into_iter().chain(cells).tuple_windows().map(|(from, to)| to - from).collect();
    Ghost { name: floor.name_of(ghost), goal: number(ends.goal), moves }
}
