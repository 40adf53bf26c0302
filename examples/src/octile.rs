//! A grid for moving in eight directions.

use std::f64::consts::SQRT_2;

use anyhow::{Result, ensure};
use halloween::Floor;

const MAX_SIDE: u32 = 2048;
/// The four straight steps, then the four diagonal ones.
const STEPS: [(i32, i32); 8] =
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)];

/// A place on a map: its row times the width, plus its column.
pub type Cell = u32;

/// A grid of open and blocked cells.
#[derive(Debug)]
pub struct Map {
    width: u32,
    /// For each cell, a bit for each of the steps that may be taken from it.
    exits: Vec<u8>,
    offsets: [i32; 8],
}

impl Map {
    /// The corridors of `floor`.
    ///
    /// # Errors
    ///
    /// If a side is over 2048.
    pub fn new(floor: &Floor) -> Result<Self> {
        let (width, height) = (floor.width(), floor.height());
        ensure!(width.max(height) <= MAX_SIDE, "a side may be at most {MAX_SIDE}");
        let exits = (0..width * height).map(|cell| exits(floor, cell % width, cell / width));
        let offsets = STEPS.map(|(dx, dy)| dy * width as i32 + dx);
        Ok(Self { width, exits: exits.collect(), offsets })
    }

    /// The place of a floor's cell.
    #[must_use]
    pub fn cell(&self, cell: halloween::Cell) -> Cell {
        cell.y * self.width + cell.x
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
        let width = self.width;
        let (dx, dy) = ((from % width).abs_diff(to % width), (from / width).abs_diff(to / width));
        f64::from(dx.max(dy)) + f64::from(dx.min(dy)) * (SQRT_2 - 1.0)
    }
}

fn exits(floor: &Floor, x: u32, y: u32) -> u8 {
    let is_open = |(dx, dy)| {
        floor
            .is_corridor(halloween::Cell::new(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)))
    };
    // A diagonal step may cut no corner.
    let is_clear = |(dx, dy)| [(0, 0), (dx, 0), (0, dy), (dx, dy)].into_iter().all(is_open);
    (0..8).map(|step| u8::from(is_clear(STEPS[step])) << step).sum()
}
