//! A grid of several classes of terrain, for moving in eight directions.
//!
//! A step keeps to one class, and so do both cells at the corners of a diagonal step. That is the
//! rule of HOG2, which gave the Moving AI benchmarks their lengths.

use anyhow::{Result, ensure};
use halloween::{Floor, Terrain};

const MAX_SIDE: u32 = 2048;

/// The length of a straight step. Whole lengths are faster to search with than floats.
pub const STRAIGHT: u64 = 1_311_738_121;
/// The ratio of the two is a convergent of √2: no fraction with a smaller denominator lies between
/// them. So paths of under a thousand million steps compare just as their true lengths do.
const DIAGONAL: u64 = 1_855_077_841;
const _: () = assert!(DIAGONAL.pow(2).abs_diff(2 * STRAIGHT.pow(2)) == 1);

/// One of the eight directions, from 0 for east, clockwise. The odd ones are diagonal.
pub(crate) type Direction = usize;

const STEPS: [(i16, i16); 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

/// `direction` turned clockwise by `eighths` of a circle.
#[inline]
pub(crate) fn turned(direction: Direction, eighths: isize) -> Direction {
    direction.wrapping_add_signed(eighths) % 8
}

/// A column and a row of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    x: i16,
    y: i16,
}

impl From<halloween::Cell> for Cell {
    fn from(cell: halloween::Cell) -> Self {
        Self { x: cell.x as i16, y: cell.y as i16 }
    }
}

impl Cell {
    /// The distance to `other` if nothing stood in the way, with [`STRAIGHT`] to a cell.
    #[inline]
    #[must_use]
    pub fn octile(self, other: Self) -> u64 {
        let (dx, dy) = (self.x.abs_diff(other.x), self.y.abs_diff(other.y));
        u64::from(dx.abs_diff(dy)) * STRAIGHT + u64::from(dx.min(dy)) * DIAGONAL
    }

    #[inline]
    pub(crate) fn moved(self, direction: Direction, steps: u16) -> Self {
        let (dx, dy) = STEPS[direction];
        Self { x: self.x + dx * steps as i16, y: self.y + dy * steps as i16 }
    }

    /// The first leg of the direct way to `other`, which takes its diagonal steps first.
    #[inline]
    pub(crate) fn leg_towards(self, other: Self) -> Option<(Direction, u16)> {
        const BY_SIGNS: [[Direction; 3]; 3] = [[5, 6, 7], [4, 0, 0], [3, 2, 1]];
        let (dx, dy) = (other.x - self.x, other.y - self.y);
        let direction = BY_SIGNS[(dy.signum() + 1) as usize][(dx.signum() + 1) as usize];
        let (dx, dy) = (dx.unsigned_abs(), dy.unsigned_abs());
        (self != other)
            .then_some((direction, if direction % 2 == 1 { dx.min(dy) } else { dx + dy }))
    }
}

/// The classes of terrain. Nothing moves on a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Ground {
    Water,
    Land,
    Trees,
    Wall,
}

/// A floor whose corridors are the cells where a path may start or end: all but the walls.
#[must_use]
pub fn in_bounds(terrain: &Terrain) -> Floor {
    let floor = terrain.land_and_water();
    let is_in_bounds = |cell| floor.is_corridor(cell) || terrain.is_tree(cell);
    Floor::new(floor.width(), floor.height(), is_in_bounds).expect("a floor has this size")
}

/// The ground of each cell, row by row, inside a border of walls.
#[derive(Debug)]
pub struct Map {
    grounds: Vec<Ground>,
    stride: usize,
}

impl Map {
    /// The map of `terrain`.
    ///
    /// # Errors
    ///
    /// If a side is over 2048.
    pub fn new(terrain: &Terrain) -> Result<Self> {
        let floor = terrain.land_and_water();
        let (width, height) = (floor.width(), floor.height());
        ensure!(width.max(height) <= MAX_SIDE, "a side may be at most {MAX_SIDE}");
        let stride = width as usize + 2;
        let mut map = Self { grounds: vec![Ground::Wall; stride * (height as usize + 2)], stride };
        for y in 0..height {
            for cell in (0..width).map(|x| halloween::Cell::new(x, y)) {
                let place = map.place(cell.into());
                map.grounds[place] = match cell {
                    _ if terrain.is_tree(cell) => Ground::Trees,
                    _ if terrain.is_water(cell) => Ground::Water,
                    _ if floor.is_corridor(cell) => Ground::Land,
                    _ => Ground::Wall,
                };
            }
        }
        Ok(map)
    }

    /// The index of `cell` in a table with an entry for each cell, border included.
    #[inline]
    pub(crate) fn place(&self, cell: Cell) -> usize {
        (cell.y as usize + 1) * self.stride + cell.x as usize + 1
    }

    /// What a step in `direction` adds to a place.
    #[inline]
    pub(crate) fn offset(&self, direction: Direction) -> isize {
        let (dx, dy) = STEPS[direction];
        isize::from(dy) * self.stride as isize + isize::from(dx)
    }

    /// For each place, a bit for each direction in which a step may be taken.
    pub(crate) fn exits(&self) -> Vec<u8> {
        let (mut alike, first) = (vec![0_u8; self.grounds.len()], self.stride + 1);
        for direction in 0..8 {
            let beside = &self.grounds[first.wrapping_add_signed(self.offset(direction))..];
            let pairs = self.grounds[first..].iter().zip(beside);
            for (set, (&from, &to)) in alike[first..].iter_mut().zip(pairs) {
                *set |= u8::from(from == to && to != Ground::Wall) << direction;
            }
        }
        // A diagonal step also needs the straight ones on both sides of it.
        let exits = |set: u8| set & (0b0101_0101 | set.rotate_left(1) & set.rotate_right(1));
        alike.into_iter().map(exits).collect()
    }
}
