//! A floor in the contest's format.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Write};

use crate::floor::cell::Cell;
use crate::floor::{Floor, LETTERS};

/// Writes the header and the rows of `floor`, for a [`FloorReader`](crate::FloorReader) to read.
///
/// Corridors are spaces, or dots if the floor is open at the left or the right, where spaces
/// would be lost. [`Generator`](crate::Generator) has an example.
///
/// # Errors
///
/// If `out` fails. Also, with [`ErrorKind::InvalidInput`] and nothing written, if letters cannot
/// show the floor: it has no ghost, more than 26, or a cell that is both a start and a goal.
pub fn write_floor(mut out: impl Write, floor: &Floor) -> io::Result<()> {
    let (width, height, ghosts) = (floor.width(), floor.height(), floor.ghosts());
    let mut letters = BTreeMap::new();
    for (letter, ghost) in (b'a'..=b'z').zip(ghosts) {
        letters.extend([(ghost.start, letter), (ghost.goal, letter.to_ascii_uppercase())]);
    }
    if ghosts.is_empty() || letters.len() < 2 * ghosts.len() {
        let cause = format!("a floor file holds 1 to {LETTERS} ghosts, and one letter in a cell");
        return Err(io::Error::new(ErrorKind::InvalidInput, cause));
    }
    let is_open = |y| [0, width - 1].iter().any(|&x| floor.is_corridor(Cell::new(x, y)));
    let corridor = if (0..height).any(is_open) { b'.' } else { b' ' };
    writeln!(out, "{width} {height} {}", ghosts.len())?;
    for y in 0..height {
        let mark = |cell| match floor.is_corridor(cell) {
            true => letters.get(&cell).copied().unwrap_or(corridor),
            false => b'#',
        };
        let row: Vec<u8> = (0..width).map(|x| mark(Cell::new(x, y))).chain([b'\n']).collect();
        out.write_all(&row)?;
    }
    Ok(())
}
