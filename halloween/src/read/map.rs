//! The maps of the Moving AI Lab's benchmarks.

use std::io::Read;

use fixedbitset::FixedBitSet;

use super::error::{ReadError, quoted};
use super::header::whole_number;
use super::lines::{Line, Lines};
use crate::floor::{Floor, MAX_SIDE};

/// Reads a Moving AI `.map` file as a floor with no ghosts.
/// [`read_scenario`](crate::read_scenario) has an example.
///
/// `.`, `G`, `S` and `E` are corridors; `@`, `O`, `T` and `W` are walls; small letters will do. Text
/// above and below the map is skipped, and so are comments after `#` or `//`. Encodings, line ends
/// and blanks are treated as by [`FloorReader`](crate::FloorReader).
///
/// # Errors
///
/// If the file cannot be read, is not such a map, or has a side over 4,096.
pub fn read_map(reader: impl Read) -> Result<Floor, ReadError> {
    let mut lines = Lines::new(reader);
    let (width, height) = read_size(&mut lines)?;
    let mut corridors = FixedBitSet::with_capacity(width * height);
    let mut done = 0;
    while let Some(line) = lines.next_filled()? {
        let row = row_of(&line, width);
        if row.is_empty() {
            continue;
        }
        if done == height {
            if row.chars().all(|mark| is_corridor(mark).is_some()) {
                return Err(line.error(format!("the map goes on past its height of {height} rows")));
            }
            continue;
        }
        let found = row.chars().count();
        for (x, mark) in row.chars().take(width).enumerate() {
            corridors
                .set(done * width + x, is_corridor(mark).ok_or_else(|| unknown(&line, mark, x))?);
        }
        if found != width {
            let cause = format!("the row is {found} wide, but the map's width is {width}");
            return Err(line.error(cause));
        }
        done += 1;
    }
    if done < height {
        return Err(lines.error(format!("the map is cut off after {done} of its {height} rows")));
    }
    Floor::new(width as u32, height as u32, |cell| {
        corridors[cell.y as usize * width + cell.x as usize]
    })
    .map_err(|error| lines.error(error.to_string()))
}

fn is_corridor(terrain: char) -> Option<bool> {
    match terrain.to_ascii_uppercase() {
        '.' | 'G' | 'S' | 'E' => Some(true),
        '@' | 'O' | 'T' | 'W' => Some(false),
        _ => None,
    }
}

fn unknown(line: &Line, mark: char, x: usize) -> ReadError {
    let column = x + 1;
    line.error(format!(
        "unknown character {mark:?} in column {column}; a map has only . G S E @ O T W"
    ))
}

/// A `#` in a line that is otherwise a whole row is a mistaken wall, and no comment.
fn row_of(line: &Line, width: usize) -> &str {
    let text = line.text.trim();
    let is_row =
        text.len() == width && text.chars().all(|it| it == '#' || is_corridor(it).is_some());
    if is_row { text } else { without_comment(text) }
}

fn without_comment(text: &str) -> &str {
    let starts = [text.find('#'), text.find("//")];
    text[..starts.into_iter().flatten().min().unwrap_or(text.len())].trim_end()
}

/// The width and the height, from the lines up to `map`.
fn read_size(lines: &mut Lines<impl Read>) -> Result<(usize, usize), ReadError> {
    const EXPECTED: &str = "expected the lines `height H`, `width W` and `map`";
    let (mut width, mut height) = (None, None);
    while let Some(line) = lines.next_filled()? {
        let side = |word: &str| {
            let side = whole_number(word).filter(|side| (1..=MAX_SIDE as usize).contains(side));
            side.ok_or_else(|| {
                line.error(format!("a side must be from 1 to {MAX_SIDE}, found {}", quoted(word)))
            })
        };
        let text = without_comment(&line.text).to_ascii_lowercase();
        match (&text.split_whitespace().collect::<Vec<_>>()[..], width, height) {
            (["width", word], ..) => width = Some(side(word)?),
            (["height", word], ..) => height = Some(side(word)?),
            (["map"], Some(width), Some(height)) => return Ok((width, height)),
            (["map"], Some(_), None) | (["map"], None, Some(_)) => {
                let side = if width.is_none() { "width" } else { "height" };
                return Err(line.error(format!("the {side} is missing; {EXPECTED}")));
            }
            ([_, ..], Some(_), Some(_))
                if text.trim().chars().all(|it| is_corridor(it).is_some()) =>
            {
                return Err(line.error(format!("{EXPECTED}, found {}", quoted(&line.text))));
            }
            _ => {}
        }
    }
    Err(lines.error(format!("the file ends early; {EXPECTED}")))
}
