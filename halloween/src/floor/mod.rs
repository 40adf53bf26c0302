//! Floors, plans and claims about them, as plain data.

pub(crate) mod cell;
pub(crate) mod claim;
pub(crate) mod objective;
pub(crate) mod paths;
pub(crate) mod plan;

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::{self, Write};
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use self::cell::Cell;

/// The most columns or rows that a floor may have.
pub(crate) const MAX_SIDE: u32 = 4096;
/// The most ghosts that a floor may have.
pub(crate) const MAX_GHOSTS: usize = 10_000;
/// The most ghosts that a floor file can name.
pub(crate) const LETTERS: usize = 26;

/// Where a ghost begins and where it must end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ghost {
    /// Its cell before the first step.
    pub start: Cell,
    /// Its cell after the last step.
    pub goal: Cell,
}

/// A grid of walls and corridors, with ghosts on it.
///
/// A floor is always well formed: every start and goal is a corridor cell, and no two ghosts share
/// a start or a goal. It need not meet the contest's guarantees, nor have a solution.
///
/// Parse one from the text of a floor file, or build one:
///
/// ```
/// use halloween::{Cell, Floor, Ghost};
///
/// let ghost = Ghost { start: Cell::new(0, 0), goal: Cell::new(2, 0) };
/// let built = Floor::new(3, 2, |cell| cell != Cell::new(1, 0))?.with_ghosts([ghost])?;
/// assert_eq!(built, "3 2 1\na#A\n...".parse()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Floor {
    width: u32,
    height: u32,
    /// Shared, since the largest take 2 MiB, and a floor is copied to give it other ghosts.
    corridors: Arc<FixedBitSet>,
    ghosts: Vec<Ghost>,
}

/// Why a [`Floor`] could not be built. Ghosts are given by their index, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's text names its fields")]
pub enum FloorError {
    /// The `width` or the `height` is 0 or over 4,096.
    #[non_exhaustive]
    BadSize { width: u32, height: u32 },
    /// There are more than 10,000 ghosts.
    TooManyGhosts,
    /// The start or the goal of `ghost` is `cell`, which is a wall or off the floor.
    #[non_exhaustive]
    NotACorridor { ghost: usize, cell: Cell },
    /// Ghosts `first` and `second` both start on `cell`.
    #[non_exhaustive]
    SharedStart { first: usize, second: usize, cell: Cell },
    /// Ghosts `first` and `second` both end on `cell`.
    #[non_exhaustive]
    SharedGoal { first: usize, second: usize, cell: Cell },
}

impl Floor {
    /// A floor with no ghosts yet, and a corridor wherever `is_corridor` says so.
    ///
    /// # Errors
    ///
    /// If a side is 0 or over 4,096.
    pub fn new(
        width: u32,
        height: u32,
        is_corridor: impl FnMut(Cell) -> bool,
    ) -> Result<Self, FloorError> {
        if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(FloorError::BadSize { width, height });
        }
        let mut corridors = FixedBitSet::with_capacity(width as usize * height as usize);
        cells(width, height)
            .map(is_corridor)
            .enumerate()
            .for_each(|(at, it)| corridors.set(at, it));
        Ok(Self::from_bits(width, height, corridors))
    }

    /// `corridors` has a bit for each cell, in reading order. The sides must be allowed ones.
    pub(crate) fn from_bits(width: u32, height: u32, corridors: FixedBitSet) -> Self {
        Self { width, height, corridors: Arc::new(corridors), ghosts: Vec::new() }
    }

    /// The same walls, with `ghosts` in place of any that were there.
    ///
    /// # Errors
    ///
    /// If the floor would not be well formed, or would have more than 10,000 ghosts.
    pub fn with_ghosts(
        mut self,
        ghosts: impl IntoIterator<Item = Ghost>,
    ) -> Result<Self, FloorError> {
        self.ghosts = ghosts.into_iter().take(MAX_GHOSTS + 1).collect();
        if self.ghosts.len() > MAX_GHOSTS {
            return Err(FloorError::TooManyGhosts);
        }
        let (mut starts, mut goals) = (BTreeMap::new(), BTreeMap::new());
        for (second, &Ghost { start, goal }) in self.ghosts.iter().enumerate() {
            if let Some(cell) = [start, goal].into_iter().find(|&cell| !self.is_corridor(cell)) {
                return Err(FloorError::NotACorridor { ghost: second, cell });
            }
            if let Some(first) = starts.insert(start, second) {
                return Err(FloorError::SharedStart { first, second, cell: start });
            }
            if let Some(first) = goals.insert(goal, second) {
                return Err(FloorError::SharedGoal { first, second, cell: goal });
            }
        }
        Ok(self)
    }

    /// The number of columns.
    #[must_use]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    #[must_use]
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The ghosts, in the order of their letters or rows.
    #[must_use]
    pub fn ghosts(&self) -> &[Ghost] {
        &self.ghosts
    }

    /// Whether a ghost may stand on `cell`: false for a wall, and for a cell off the floor.
    #[inline]
    #[must_use]
    pub fn is_corridor(&self, cell: Cell) -> bool {
        self.contains(cell) && self.corridors[self.index(cell)]
    }

    #[inline]
    pub(crate) fn contains(&self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    /// A cell's place in reading order.
    #[inline]
    pub(crate) fn index(&self, cell: Cell) -> usize {
        cell.y as usize * self.width as usize + cell.x as usize
    }

    /// Every cell, in reading order.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        cells(self.width, self.height)
    }

    pub(crate) fn area(&self) -> usize {
        self.corridors.len()
    }

    pub(crate) fn name_of(&self, ghost: usize) -> String {
        ghost_name(ghost, self.ghosts.len())
    }

    pub(crate) fn corridor_count(&self) -> usize {
        self.corridors.count_ones(..)
    }
}

fn cells(width: u32, height: u32) -> impl Iterator<Item = Cell> {
    (0..height).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
}

/// The small letter of a ghost, if the alphabet reaches that far.
pub(crate) fn letter(ghost: usize) -> Option<char> {
    ('a'..='z').nth(ghost)
}

/// What a person calls one of `count` ghosts: its letter, or in a larger crowd its row, from 1.
pub(crate) fn ghost_name(ghost: usize, count: usize) -> String {
    match letter(ghost) {
        Some(letter) if count <= LETTERS => letter.to_string(),
        _ => (ghost + 1).to_string(),
    }
}

impl fmt::Debug for Floor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Floor {}x{} {:?}", self.width, self.height, self.ghosts)?;
        self.cells().try_for_each(|cell| {
            formatter.write_str(if cell.x == 0 { "\n" } else { "" })?;
            formatter.write_char(if self.is_corridor(cell) { '.' } else { '#' })
        })
    }
}

impl fmt::Display for FloorError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadSize { width, height } => {
                write!(
                    out,
                    "a floor of {width}x{height} is not allowed: each side must be from 1 to {MAX_SIDE}"
                )
            }
            Self::TooManyGhosts => write!(out, "there are more than {MAX_GHOSTS} ghosts"),
            Self::NotACorridor { ghost, cell } => {
                write!(out, "ghost {ghost} is given {cell}, which is not a corridor")
            }
            Self::SharedStart { first, second, cell } => {
                write!(out, "ghosts {first} and {second} both start on {cell}")
            }
            Self::SharedGoal { first, second, cell } => {
                write!(out, "ghosts {first} and {second} both end on {cell}")
            }
        }
    }
}

impl Error for FloorError {}
