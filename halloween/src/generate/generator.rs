//! The generator's settings, and its attempts at a floor.

use std::error::Error;
use std::fmt;

use super::dice::Dice;
use super::maze::Maze;
use super::{detour, scatter};
use crate::floor::{Floor, LETTERS, MAX_SIDE};

const MIN_SIDE: u32 = 4;
const ATTEMPTS: usize = 500;

/// Makes solvable floors that meet the contest's guarantees, unless asked for a larger size or
/// more ghosts.
///
/// A seed and settings give the same floors on every machine and in every release.
///
/// ```
/// use halloween::Generator;
///
/// let floor = Generator::new(7).size(12, 8).ghosts(2).hard(true).generate()?;
/// assert!(halloween::check(&floor).is_empty());
/// halloween::write_floor(std::io::stdout(), &floor)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    dice: Dice,
    size: (u32, u32),
    ghosts: usize,
    is_hard: bool,
}

/// Why a [`Generator`] cannot make the floor that its settings ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GenerateError {
    /// A side is not from 4 to 4,096.
    BadSize,
    /// The number of ghosts is not from 1 to 26.
    BadGhostCount,
    /// A hard floor was asked for with one ghost, which never has to make way.
    HardAlone,
    /// Many attempts found no floor of this size with room for the ghosts.
    TooCrowded,
}

impl Generator {
    /// A generator of ordinary 16x16 floors with three ghosts.
    pub fn new(seed: u64) -> Self {
        Self { dice: Dice::new(seed), size: (16, 16), ghosts: 3, is_hard: false }
    }

    /// Makes floors of this size, the wall all round included.
    pub fn size(mut self, width: u32, height: u32) -> Self {
        self.size = (width, height);
        self
    }

    /// Puts `count` ghosts on each floor.
    pub fn ghosts(mut self, count: usize) -> Self {
        self.ghosts = count;
        self
    }

    /// Whether the ghosts must go far out of their way to pass each other.
    pub fn hard(mut self, is_hard: bool) -> Self {
        self.is_hard = is_hard;
        self
    }

    /// The next floor.
    ///
    /// # Errors
    ///
    /// If the settings are out of range, or leave the ghosts too little room.
    pub fn generate(&mut self) -> Result<Floor, GenerateError> {
        let Self { ref mut dice, size: (width, height), ghosts, is_hard } = *self;
        if ![width, height].iter().all(|side| (MIN_SIDE..=MAX_SIDE).contains(side)) {
            return Err(GenerateError::BadSize);
        } else if !(1..=LETTERS).contains(&ghosts) {
            return Err(GenerateError::BadGhostCount);
        } else if is_hard && ghosts == 1 {
            return Err(GenerateError::HardAlone);
        }
        let mut attempts = (0..ATTEMPTS).filter_map(|_| match is_hard {
            true => detour::attempt((width, height), ghosts, dice),
            false => scatter::attempt(Maze::solid(width, height), ghosts, dice),
        });
        let (floor, ghosts) = attempts.next().ok_or(GenerateError::TooCrowded)?;
        Ok(floor.with_ghosts(ghosts).expect("ghosts are put on distinct corridor cells"))
    }
}

impl fmt::Display for GenerateError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadSize => write!(out, "each side must be from {MIN_SIDE} to {MAX_SIDE}"),
            Self::BadGhostCount => write!(out, "there must be from 1 to {LETTERS} ghosts"),
            Self::HardAlone => write!(out, "a hard floor needs at least two ghosts"),
            Self::TooCrowded => write!(
                out,
                "found no room for so many ghosts; ask for a larger floor or fewer ghosts"
            ),
        }
    }
}

impl Error for GenerateError {}
