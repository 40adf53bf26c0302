//! The maps of the Moving AI Lab's benchmarks.

use std::io::Read;

use fixedbitset::FixedBitSet;

use super::error::{ReadError, quoted};
use super::header::whole_number;
use super::lines::{Line, Lines};
use crate::floor::cell::Cell;
use crate::floor::{Floor, MAX_SIDE};

/// Reads a Moving AI `.map` file as a floor with no ghosts.
/// [`read_scenario`](crate::read_scenario) has an example.
///
/// `.`, `G`, `S` and `E` are corridors; `@`, `O`, `T` and `W` are walls; small letters will do.
/// mapf-visualizer's `h` and `b` are corridors too, and CBSH2-RTC's line `rows,columns` may stand for
/// the header. Text above and below the map is skipped, and so are comments after `#` or `//`. Encodings, line ends
/// and blanks are treated as by [`FloorReader`](crate::FloorReader). To keep the water (`W`), use
/// [`read_terrain`].
///
/// # Errors
///
/// If the file cannot be read, is not such a map, or has a side over 4,096.
pub fn read_map(reader: impl Read) -> Result<Floor, ReadError> {
    read_floor(reader, |_, ground| ground == Ground::Land)
}

/// A Moving AI map in which water and trees are not yet taken for walls. [`read_terrain`] has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terrain {
    land_and_water: Floor,
    /// A bit for each cell, up to the last water.
    water: FixedBitSet,
    /// A bit for each cell, up to the last tree.
    trees: FixedBitSet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ground {
    Land,
    Water,
    Tree,
    Wall,
}

impl Terrain {
    /// A floor with no ghosts, whose corridors are the land and the water. A
    /// [`ScenarioReader`](crate::ScenarioReader) for it accepts starts and goals on either.
    #[must_use]
    pub fn land_and_water(&self) -> Floor {
        self.land_and_water.clone()
    }

    /// Whether `cell` is marked `W`: false for a cell off the map.
    #[inline]
    #[must_use]
    pub fn is_water(&self, cell: Cell) -> bool {
        self.land_and_water.contains(cell) && self.water.contains(self.land_and_water.index(cell))
    }

    /// Whether `cell` is marked `T`: false for a cell off the map.
    #[inline]
    #[must_use]
    pub fn is_tree(&self, cell: Cell) -> bool {
        self.land_and_water.contains(cell) && self.trees.contains(self.land_and_water.index(cell))
    }
}

/// Reads the same files as [`read_map`], but tells water and trees from walls.
///
/// # Errors
///
/// As for [`read_map`].
///
/// ```
/// use halloween::Cell;
///
/// let terrain = halloween::read_terrain("height 1\nwidth 3\nmap\n.WT\n".as_bytes())?;
/// let (floor, row) = (terrain.land_and_water(), [0, 1, 2].map(|x| Cell::new(x, 0)));
/// assert_eq!(row.map(|cell| terrain.is_water(cell)), [false, true, false]);
/// assert_eq!(row.map(|cell| terrain.is_tree(cell)), [false, false, true]);
/// assert_eq!(row.map(|cell| floor.is_corridor(cell)), [true, true, false]);
/// # Ok::<(), halloween::ReadError>(())
/// ```
pub fn read_terrain(reader: impl Read) -> Result<Terrain, ReadError> {
    let (mut water, mut trees) = (FixedBitSet::new(), FixedBitSet::new());
    let land_and_water = read_floor(reader, |index, ground| {
        match ground {
            Ground::Water => water.grow_and_insert(index),
            Ground::Tree => trees.grow_and_insert(index),
            Ground::Land | Ground::Wall => {}
        }
        matches!(ground, Ground::Land | Ground::Water)
    })?;
    Ok(Terrain { land_and_water, water, trees })
}

/// `is_corridor` is asked about each cell, with its place in reading order.
fn read_floor(
    reader: impl Read,
    mut is_corridor: impl FnMut(usize, Ground) -> bool,
) -> Result<Floor, ReadError> {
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
            if row.chars().all(|mark| ground_of(mark).is_some()) {
                return Err(line.error(format!("the map goes on past its height of {height} rows")));
            }
            continue;
        }
        let found = row.chars().count();
        for (x, mark) in row.chars().take(width).enumerate() {
            let ground = ground_of(mark).or(matches!(mark, 'h' | 'b').then_some(Ground::Land));
            let (index, ground) =
                (done * width + x, ground.ok_or_else(|| unknown(&line, mark, x))?);
            corridors.set(index, is_corridor(index, ground));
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
    Ok(Floor::from_bits(width as u32, height as u32, corridors))
}

fn ground_of(mark: char) -> Option<Ground> {
    match mark.to_ascii_uppercase() {
        '.' | 'G' | 'S' | 'E' => Some(Ground::Land),
        '@' | 'O' => Some(Ground::Wall),
        'T' => Some(Ground::Tree),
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
        if let Some((rows, columns)) = text.trim().split_once(',')
            && [rows, columns.trim()].iter().all(|word| whole_number(word).is_some())
            && let Some(next) = lines.next_filled()?
        {
            // Above anything but a row, such a line is a title.
            let is_row = next.text.trim().chars().all(|it| ground_of(it).is_some());
            lines.put_back(next);
            if is_row {
                return Ok((side(columns.trim())?, side(rows)?));
            }
        }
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
