//! The maps of the Moving AI Lab's benchmarks.

use std::io::Read;

use super::error::{ReadError, quoted};
use super::header::whole_number;
use super::lines::{Line, Lines};
use crate::floor::cell::Cell;
use crate::floor::{Floor, MAX_SIDE};

/// Reads a Moving AI `.map` file as a floor with no ghosts.
/// [`read_scenario`](crate::read_scenario) has an example.
///
/// `.`, `G`, `S` and `E` are corridors; `@`, `O`, `T` and `W` are walls; small letters will do. Text
/// above and below the map is skipped, and so are comments after `#` or `//`. Encodings, line ends
/// and blanks are treated as by [`FloorReader`](crate::FloorReader). To keep the water (`W`), use
/// [`read_terrain`].
///
/// # Errors
///
/// If the file cannot be read, is not such a map, or has a side over 4,096.
pub fn read_map(reader: impl Read) -> Result<Floor, ReadError> {
    read_terrain(reader).map(|terrain| terrain.floor_where(|ground| ground == Ground::Land))
}

/// A Moving AI map in which water is not yet taken for a wall. [`read_terrain`] has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terrain {
    width: u32,
    height: u32,
    cells: Vec<Ground>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ground {
    Land,
    Water,
    Wall,
}

impl Terrain {
    /// A floor with no ghosts, whose corridors are the land and the water. A
    /// [`ScenarioReader`](crate::ScenarioReader) for it accepts starts and goals on either.
    #[must_use]
    pub fn land_and_water(&self) -> Floor {
        self.floor_where(|ground| ground != Ground::Wall)
    }

    /// Whether `cell` is marked `W`: false for a cell off the map.
    #[inline]
    #[must_use]
    pub fn is_water(&self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height && self.ground(cell) == Ground::Water
    }

    #[inline]
    fn ground(&self, cell: Cell) -> Ground {
        self.cells[(cell.y * self.width + cell.x) as usize]
    }

    fn floor_where(&self, is_corridor: impl Fn(Ground) -> bool) -> Floor {
        Floor::new(self.width, self.height, |cell| is_corridor(self.ground(cell)))
            .expect("the reader checked the sides")
    }
}

/// Reads the same files as [`read_map`], but tells water from walls.
///
/// # Errors
///
/// As for [`read_map`].
///
/// ```
/// use halloween::Cell;
///
/// let terrain = halloween::read_terrain("height 1\nwidth 3\nmap\n.W@\n".as_bytes())?;
/// let (floor, row) = (terrain.land_and_water(), [0, 1, 2].map(|x| Cell::new(x, 0)));
/// assert_eq!(row.map(|cell| terrain.is_water(cell)), [false, true, false]);
/// assert_eq!(row.map(|cell| floor.is_corridor(cell)), [true, true, false]);
/// # Ok::<(), halloween::ReadError>(())
/// ```
pub fn read_terrain(reader: impl Read) -> Result<Terrain, ReadError> {
    let mut lines = Lines::new(reader);
    let (width, height) = read_size(&mut lines)?;
    let mut cells = Vec::with_capacity(width * height);
    let mut done = 0;
    while let Some(line) = lines.next_filled()? {
        let row = row_of(&line, width);
        if row.is_empty() {
            continue;
        }
        if done == height {
            if row.chars().all(|mark| ground_of(mark).is_some()) {
                return Err(line.error(format!("the map goes on past its height of {height} rows")));
            }
            continue;
        }
        let found = row.chars().count();
        for (x, mark) in row.chars().take(width).enumerate() {
            cells.push(ground_of(mark).ok_or_else(|| unknown(&line, mark, x))?);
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
    Ok(Terrain { width: width as u32, height: height as u32, cells })
}

fn ground_of(mark: char) -> Option<Ground> {
    match mark.to_ascii_uppercase() {
        '.' | 'G' | 'S' | 'E' => Some(Ground::Land),
        '@' | 'O' | 'T' => Some(Ground::Wall),
        'W' => Some(Ground::Water),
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
    let is_row = text.len() == width && text.chars().all(|it| it == '#' || ground_of(it).is_some());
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
                if text.trim().chars().all(|it| ground_of(it).is_some()) =>
            {
                return Err(line.error(format!("{EXPECTED}, found {}", quoted(&line.text))));
            }
            _ => {}
        }
    }
    Err(lines.error(format!("the file ends early; {EXPECTED}")))
}
