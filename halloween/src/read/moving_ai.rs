//! The maps and scenarios of the Moving AI Lab's benchmarks.

use std::io::Read;

use super::error::{ReadError, quoted};
use super::header::whole_number;
use super::lines::{Line, Lines};
use crate::model::cell::Cell;
use crate::model::floor::{Floor, FloorError, Ghost, MAX_GHOSTS, MAX_SIDE};

/// Reads a Moving AI `.map` file as a floor with no ghosts. [`read_scenario`] has an example.
///
/// `.`, `G` and `S` are corridors; `@`, `O`, `T` and `W` are walls. Encodings, line ends and blanks
/// are treated as by [`FloorReader`](crate::FloorReader).
///
/// # Errors
///
/// If the file cannot be read, is not such a map, or has a side over 4,096.
pub fn read_map(reader: impl Read) -> Result<Floor, ReadError> {
    let mut lines = Lines::new(reader);
    let (width, height) = read_size(&mut lines)?;
    let mut corridors = Vec::new();
    for done in 0..height {
        let cut_off = |lines: &Lines<_>| {
            lines.error(format!("the map is cut off after {done} of its {height} rows"))
        };
        let line = lines.next_filled()?.ok_or_else(|| cut_off(&lines))?;
        for (column, mark) in (1..).zip(line.text.trim().chars()) {
            corridors.push(match mark {
                '.' | 'G' | 'S' => true,
                '@' | 'O' | 'T' | 'W' => false,
                _ => return Err(line.error(format!(
                    "unknown character {mark:?} in column {column}; a map has only . G S @ O T W"
                ))),
            });
        }
        let found = corridors.len() - done * width;
        if found != width {
            return Err(
                line.error(format!("the row is {found} wide, but the map's width is {width}"))
            );
        }
    }
    if let Some(line) = lines.next_filled()? {
        return Err(line.error(format!("the map goes on past its height of {height} rows")));
    }
    Floor::new(width as u32, height as u32, |cell| {
        corridors[cell.y as usize * width + cell.x as usize]
    })
    .map_err(|error| lines.error(error.to_string()))
}

fn read_size(lines: &mut Lines<impl Read>) -> Result<(usize, usize), ReadError> {
    const EXPECTED: &str = "expected the lines `height H`, `width W` and `map`";
    let (mut width, mut height) = (None, None);
    loop {
        let line = lines
            .next_filled()?
            .ok_or_else(|| lines.error(format!("the file ends early; {EXPECTED}")))?;
        let side =
            |word| match whole_number(word) {
                Some(side) if (1..=MAX_SIDE as usize).contains(&side) => Ok(Some(side)),
                _ => Err(line
                    .error(format!("a side must be from 1 to {MAX_SIDE}, found {}", quoted(word)))),
            };
        let text = line.text.to_ascii_lowercase();
        match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["type", _] => {}
            ["width", word] => width = side(word)?,
            ["height", word] => height = side(word)?,
            ["map"] => {
                return width
                    .zip(height)
                    .ok_or_else(|| line.error(format!("a side is missing; {EXPECTED}")));
            }
            _ => return Err(line.error(format!("{EXPECTED}, found {}", quoted(&line.text)))),
        }
    }
}

/// Puts on `map` a ghost for each of the first `agents` rows of a Moving AI `.scen` file, or for
/// every row if `agents` is `None`. The rows' buckets, map names and lengths are ignored.
///
/// # Errors
///
/// If the file cannot be read, has too few rows, does not fit the map, or gives more than 10,000
/// agents, or two with one start or one goal.
///
/// ```
/// let map = halloween::read_map("height 2\nwidth 3\nmap\n@.@\n...\n".as_bytes())?;
/// let rows = "version 1\n0 tee.map 3 2 0 1 2 1 2\n0 tee.map 3 2 2 1 0 1 2\n";
/// let floor = halloween::read_scenario(rows.as_bytes(), map, None)?;
/// assert_eq!(halloween::solve(&floor).steps(), Some(4));
/// # Ok::<(), halloween::ReadError>(())
/// ```
pub fn read_scenario(
    reader: impl Read,
    map: Floor,
    agents: Option<usize>,
) -> Result<Floor, ReadError> {
    let mut lines = Lines::new(reader);
    let too_many = format!("there may be at most {MAX_GHOSTS} agents");
    if agents.is_some_and(|agents| agents > MAX_GHOSTS) {
        return Err(lines.error(too_many));
    }
    let (mut ghosts, mut places) = (Vec::new(), Vec::new());
    while Some(ghosts.len()) != agents
        && let Some(line) = lines.next_filled()?
    {
        if ghosts.is_empty() && is_version(&line)? {
            continue;
        }
        let row = ghosts.len() + 1;
        if row > MAX_GHOSTS {
            return Err(line.error(format!("row {row}: {too_many}")));
        }
        ghosts.push(
            parse_agent(&line.text, &map)
                .map_err(|cause| line.error(format!("row {row}: {cause}")))?,
        );
        places.push(line.number);
    }
    match (agents, ghosts.len()) {
        (Some(agents), rows) if rows < agents => {
            return Err(lines.error(format!(
                "{agents} agents were asked for, but the scenario ends after row {rows}"
            )));
        }
        (None, 0) => return Err(lines.error("the scenario has no rows")),
        _ => {}
    }
    map.with_ghosts(ghosts).map_err(|error| {
        let (end, first, second, cell) = match error {
            FloorError::SharedStart { first, second, cell } => ("start", first, second, cell),
            FloorError::SharedGoal { first, second, cell } => ("goal", first, second, cell),
            other => return lines.error(other.to_string()),
        };
        let cause =
            format!("row {}: the {end} {cell} is also the {end} of row {}", second + 1, first + 1);
        ReadError::new(places[second], cause)
    })
}

fn is_version(line: &Line) -> Result<bool, ReadError> {
    match line.text.to_ascii_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        ["version", "1" | "1.0"] => Ok(true),
        ["version", ..] => {
            Err(line.error(format!("only version 1 is known, found {}", quoted(&line.text))))
        }
        _ => Ok(false),
    }
}

fn parse_agent(text: &str, map: &Floor) -> Result<Ghost, String> {
    // Counted from the right, since a map's path may hold spaces.
    let words: Vec<&str> = text.split_whitespace().collect();
    let has_extra_number = words.len() > 9 && words[words.len() - 8].parse::<f64>().is_ok();
    let ([_bucket, _map, .., width, height, start_x, start_y, goal_x, goal_y, _length], false) =
        (&words[..], has_extra_number)
    else {
        return Err(format!(
            "expected nine fields (bucket, map, width, height, start x and y, goal x and y, length), found {}",
            words.len()
        ));
    };
    let number = |word: &str| {
        let number = whole_number(word)
            .ok_or_else(|| format!("expected a whole number, found {}", quoted(word)))?;
        u32::try_from(number).map_err(|_| format!("the number {} is too large", quoted(word)))
    };
    let (size, map_size) = ((number(width)?, number(height)?), (map.width(), map.height()));
    if (size.0 != 0 && size.0 != map_size.0) || (size.1 != 0 && size.1 != map_size.1) {
        let hint =
            if (size.1, size.0) == map_size { "; width and height look swapped" } else { "" };
        return Err(format!(
            "the scenario is for a {}x{} map, but the map is {}x{}{hint}",
            size.0, size.1, map_size.0, map_size.1
        ));
    }
    let start = Cell::new(number(start_x)?, number(start_y)?);
    let goal = Cell::new(number(goal_x)?, number(goal_y)?);
    let Some((end, cell)) =
        [("start", start), ("goal", goal)].into_iter().find(|&(_, cell)| !map.is_corridor(cell))
    else {
        return Ok(Ghost { start, goal });
    };
    let fault = if map.contains(cell) { "on a wall" } else { "off the map" };
    let fits_swapped = [start, goal].iter().all(|cell| map.is_corridor(Cell::new(cell.y, cell.x)));
    let hint = if fits_swapped { "; x and y look swapped (x is the column)" } else { "" };
    Err(format!("the {end} {cell} is {fault}{hint}"))
}
