//! A plan as numbered lines of cells, the way that multi-agent solvers write it.

use super::text::{LONGEST_PLAN_BYTES, TOO_LONG};
use crate::floor::MAX_GHOSTS;
use crate::floor::claim::{Claim, Figures};
use crate::floor::paths::{Paths, Point};
use crate::read::error::{ReadError, quoted};
use crate::read::header::whole_number;
use crate::read::lines::Line;

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// `0:(x,y),(x,y),` for each step: mapf-visualizer's format.
    Steps,
    /// `Agent 0: (row,column)->(row,column)->` for each ghost.
    Agents,
}

pub(super) struct Row {
    line: u64,
    bytes: usize,
    layout: Layout,
    number: usize,
    cells: Vec<Point>,
}

impl Row {
    /// Whether a line that begins with `text` may be a row.
    pub fn may_begin(text: &str) -> bool {
        split_label(text).is_some() || text.trim().eq_ignore_ascii_case("agent")
    }

    /// `None` for a line that is not meant as a row.
    pub fn parse(line: &Line) -> Result<Option<Self>, ReadError> {
        let Some((layout, number, mut rest)) = split_label(&line.text) else { return Ok(None) };
        let (mut cells, mut times) = (Vec::new(), Vec::new());
        loop {
            rest = rest.trim_start_matches(|it: char| it.is_whitespace() || ",->→".contains(it));
            if !cells.is_empty() && (rest.is_empty() || rest.starts_with(['#', '/'])) {
                if layout == Layout::Agents && times.len() == cells.len() && skips_steps(&times) {
                    let cause = "the cells' third fields look like times that skip steps";
                    return Err(line.error(format!("{cause}; give a cell for every step")));
                }
                let (line, bytes) = (line.number, line.text.len());
                return Ok(Some(Self { line, bytes, layout, number, cells }));
            }
            let ([first, second], third, after) = split_cell(rest).ok_or_else(|| {
                line.error(format!("expected a cell such as (1,2), found {}", quoted(rest)))
            })?;
            cells.push(if layout == Layout::Steps { [first, second] } else { [second, first] });
            times.extend(third.and_then(whole_number));
            rest = after;
        }
    }
}

fn split_label(text: &str) -> Option<(Layout, usize, &str)> {
    let (label, rest) = text.trim_start().split_once(':')?;
    let (layout, number) = match label.split_at_checked("agent".len()) {
        Some((word, number)) if word.eq_ignore_ascii_case("agent") => (Layout::Agents, number),
        _ => (Layout::Steps, label),
    };
    // A log's line may begin with the time of day.
    let is_time = rest.starts_with(|mark: char| mark.is_ascii_digit());
    whole_number(number.trim()).filter(|_| !is_time).map(|number| (layout, number, rest))
}

/// A cell's two numbers, its third field, and the text after it. A third field is a heading or the time.
fn split_cell(text: &str) -> Option<(Point, Option<&str>, &str)> {
    let (inside, rest) = text.strip_prefix('(')?.split_once(')')?;
    let mut fields = inside.split(',').map(str::trim);
    let point = [fields.next()?.parse().ok()?, fields.next()?.parse().ok()?];
    let third = fields.next();
    (fields.next().is_none() && !inside.contains('(')).then_some((point, third, rest))
}

/// Whether `numbers` always rise, sometimes by more than 1, and are not headings in degrees.
fn skips_steps(numbers: &[usize]) -> bool {
    numbers.is_sorted_by(|earlier, later| earlier < later)
        && numbers.windows(2).any(|pair| pair[1] - pair[0] > 1)
        && numbers.iter().any(|number| number % 90 != 0)
}

/// The lines such as `soc=9` that LaCAM's log has above its plan.
#[derive(Default)]
pub(super) struct LogHead {
    figures: Figures,
    /// The last line was `solution=`, so the figures are those of the plan that follows.
    is_complete: bool,
}

impl LogHead {
    pub fn read(&mut self, remark: &str) {
        let (key, value) = remark.trim().split_once('=').unwrap_or_default();
        self.is_complete = key == "solution";
        let figure = match key {
            "makespan" => &mut self.figures.makespan,
            "makespan_lb" => &mut self.figures.lower_bound,
            "soc" => &mut self.figures.sum_of_costs,
            "soc_lb" => &mut self.figures.sum_of_costs_bound,
            _ => return,
        };
        *figure = whole_number(value);
    }

    pub fn into_figures(self) -> Figures {
        if self.is_complete { self.figures } else { Figures::default() }
    }
}

/// The rows of one plan so far.
pub(super) struct Listing {
    layout: Layout,
    first: usize,
    next: usize,
    bytes: usize,
    paths: Vec<Vec<Point>>,
}

impl Listing {
    pub fn begin(row: Row) -> Result<Self, ReadError> {
        // Some programs count agents from 1. A plan without step 0 would lack its start.
        let first = row.number.min(usize::from(row.layout == Layout::Agents));
        let ghosts = if row.layout == Layout::Steps { row.cells.len() } else { 0 };
        let paths = vec![Vec::new(); ghosts.min(MAX_GHOSTS + 1)];
        let mut listing = Self { layout: row.layout, first, next: first, bytes: 0, paths };
        listing.add(row).map(|()| listing)
    }

    /// Whether `row` begins the next floor's plan.
    pub fn is_ended_by(&self, row: &Row) -> bool {
        row.layout != self.layout || row.number == self.first
    }

    pub fn add(&mut self, row: Row) -> Result<(), ReadError> {
        let refuse = |cause: String| Err(ReadError::new(row.line, cause));
        let (next, number, found) = (self.next, row.number, row.cells.len());
        let (noun, ghosts) = match self.layout {
            Layout::Steps => ("step", found),
            Layout::Agents => ("agent", self.paths.len() + 1),
        };
        (self.next, self.bytes) = (next + 1, self.bytes + row.bytes);
        if number != next {
            return refuse(format!("expected {noun} {next}, found {noun} {number}"));
        } else if self.bytes > LONGEST_PLAN_BYTES {
            return refuse(TOO_LONG.into());
        } else if ghosts > MAX_GHOSTS {
            return refuse(format!("the plan has more than {MAX_GHOSTS} agents"));
        }
        match (self.layout, self.paths.len()) {
            (Layout::Agents, _) => self.paths.push(row.cells),
            (Layout::Steps, wanted) if wanted == found => {
                self.paths.iter_mut().zip(row.cells).for_each(|(path, cell)| path.push(cell));
            }
            (Layout::Steps, wanted) => {
                return refuse(format!(
                    "step {number} has {found} cell(s), but step 0 has {wanted}"
                ));
            }
        }
        Ok(())
    }

    pub fn into_claim(self) -> Claim {
        let first_agent = (self.layout == Layout::Agents).then_some(self.first);
        Claim { first_agent, ..Claim::legal_plan(Paths::Cells(self.paths)) }
    }
}
