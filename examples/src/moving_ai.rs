//! The Moving AI Lab's maps and scenarios, for moving in eight directions.

use std::f64::consts::SQRT_2;

use anyhow::{Context, Result, bail, ensure};

use crate::text;

const MAX_SIDE: usize = 2048;
/// The four straight steps, then the four diagonal ones.
const STEPS: [(isize, isize); 8] =
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)];

/// A place on a map: its row times the width, plus its column.
pub type Cell = u32;

/// A grid of open and blocked cells.
#[derive(Debug)]
pub struct Map {
    width: usize,
    is_open: Vec<bool>,
    /// For each cell, a bit for each of the steps that may be taken from it.
    exits: Vec<u8>,
    offsets: [i32; 8],
}

impl Map {
    /// Reads a `.map` file with sides of up to 2048.
    ///
    /// # Errors
    ///
    /// The line and the cause of the first fault.
    pub fn parse(file: &str) -> Result<Self> {
        let mut lines = text::lines(file);
        let (width, height) = header(&mut lines)?;
        let mut is_open = Vec::new();
        for (number, row) in lines {
            ensure!(is_open.len() < width * height, "line {number}: more than {height} rows");
            let found = row.chars().count();
            ensure!(found == width, "line {number}: the row has {found} cells, not {width}");
            for terrain in row.chars() {
                ensure!(".GS@OTW".contains(terrain), "line {number}: unknown terrain {terrain:?}");
                is_open.push(".GS".contains(terrain));
            }
        }
        let rows = is_open.len() / width;
        ensure!(rows == height, "the file ends after {rows} of its {height} rows");

        let offsets = STEPS.map(|(dx, dy)| (dy * width as isize + dx) as i32);
        let mut map = Self { width, is_open, exits: Vec::new(), offsets };
        map.exits =
            (0..width * height).map(|cell| map.exits_at(cell % width, cell / width)).collect();
        Ok(map)
    }

    /// How many cells there are, open or not.
    #[must_use]
    pub fn area(&self) -> usize {
        self.exits.len()
    }

    /// Calls `emit` with each cell one step from `cell`, and the step's length.
    #[inline]
    pub fn steps(&self, cell: Cell, mut emit: impl FnMut(Cell, f64)) {
        let exits = self.exits[cell as usize];
        for step in (0..8).filter(|step| exits >> step & 1 != 0) {
            emit(cell.wrapping_add_signed(self.offsets[step]), if step < 4 { 1.0 } else { SQRT_2 });
        }
    }

    /// The distance between two cells if nothing stood in the way.
    #[inline]
    #[must_use]
    pub fn octile(&self, from: Cell, to: Cell) -> f64 {
        let width = self.width as Cell;
        let (dx, dy) = ((from % width).abs_diff(to % width), (from / width).abs_diff(to / width));
        f64::from(dx.max(dy)) + f64::from(dx.min(dy)) * (SQRT_2 - 1.0)
    }

    /// The start and the goal of each row of a `.scen` file, or the row's line and fault.
    pub fn trips(&self, file: &str) -> impl Iterator<Item = Result<(Cell, Cell)>> {
        let rows = text::lines(file).filter(|(_, line)| !line.starts_with("version"));
        rows.map(|(number, row)| self.trip(row).with_context(|| format!("line {number}")))
    }

    fn trip(&self, row: &str) -> Result<(Cell, Cell)> {
        // Counted from the end, since the map's name may hold spaces.
        let fields: Vec<_> = row.split_whitespace().collect();
        let [_, _, .., width, height, start_x, start_y, goal_x, goal_y, _] = fields[..] else {
            bail!("expected 9 fields, found {}", fields.len());
        };
        let size = (text::number(width, "a width")?, text::number(height, "a height")?);
        let is_this_map = size == (0, 0) || size == (self.width, self.area() / self.width);
        ensure!(is_this_map, "the row is for another map, of {}x{}", size.0, size.1);
        let cell = |x, y| {
            let (x, y) = (text::number(x, "a column")?, text::number(y, "a row")?);
            self.open_cell(x, y).with_context(|| format!("({x}, {y}) is blocked or off the map"))
        };
        Ok((cell(start_x, start_y)?, cell(goal_x, goal_y)?))
    }

    fn open_cell(&self, x: usize, y: usize) -> Option<Cell> {
        let cell = y.checked_mul(self.width)?.checked_add(x)?;
        (x < self.width && *self.is_open.get(cell)?).then_some(cell as Cell)
    }

    fn exits_at(&self, x: usize, y: usize) -> u8 {
        let is_open = |(dx, dy)| {
            self.open_cell(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)).is_some()
        };
        // A diagonal step may cut no corner.
        let is_clear = |(dx, dy)| [(0, 0), (dx, 0), (0, dy), (dx, dy)].into_iter().all(is_open);
        (0..8).map(|step| u8::from(is_clear(STEPS[step])) << step).sum()
    }
}

/// The width and the height, from the lines up to `map`.
fn header<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<(usize, usize)> {
    let (mut width, mut height) = (None, None);
    for (number, line) in lines {
        let side = |field: &str| {
            let side = field.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
            side.with_context(|| format!("line {number}: a side must be from 1 to {MAX_SIDE}"))
        };
        match line.split_whitespace().take(3).collect::<Vec<_>>()[..] {
            ["type", _] => {}
            ["width", field] => width = Some(side(field)?),
            ["height", field] => height = Some(side(field)?),
            ["map"] => {
                let size = width.zip(height);
                return size.with_context(|| format!("line {number}: no width and height above"));
            }
            _ => bail!("line {number}: expected `type`, `height`, `width` or `map`"),
        }
    }
    bail!("the file ends before the line `map`")
}
