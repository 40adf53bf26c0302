//! The scenarios of the Moving AI Lab's benchmarks: a start and a goal in each row.

use std::fmt;
use std::io::Read;
use std::iter::FusedIterator;

use super::error::{Note, ReadError, quoted};
use super::fields::{self, is_number};
use super::header::whole_number;
use super::lines::{Line, Lines};
use crate::floor::cell::Cell;
use crate::floor::{Floor, FloorError, Ghost, MAX_GHOSTS};

/// Puts on `map` a ghost for each of the first `agents` rows of a Moving AI `.scen` file, or for
/// every row if `agents` is `None`. This is short for [`ScenarioReader::read_floor`].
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
    ScenarioReader::new(reader, &map).read_floor(agents)
}

/// Reads the rows of a Moving AI `.scen` file of version 0 or 1, and checks each against a map.
///
/// Fields may be split by blanks, commas or semicolons. Buckets, lengths and any further columns are
/// ignored. Titles, column headings and comments are skipped with a [note](Self::take_notes). After
/// an error it yields nothing more.
///
/// It also reads CBSH2-RTC's counted form: the number of agents, and then for each its start row,
/// start column, goal row and goal column.
///
/// ```
/// use halloween::{Cell, ScenarioReader};
///
/// let map = halloween::read_map("height 2\nwidth 3\nmap\n@.@\n...\n".as_bytes())?;
/// let rows = "0,maps/tee.map,8,8,0,1,2,1,2";
/// let mut reader = ScenarioReader::new(rows.as_bytes(), &map).map_name("tee.map");
/// assert_eq!(reader.next().unwrap()?.goal, Cell::new(2, 1));
/// assert_eq!(reader.take_notes().len(), 1); // the map is not 8x8
/// # Ok::<(), halloween::ReadError>(())
/// ```
pub struct ScenarioReader<'m, R> {
    lines: Lines<R>,
    map: &'m Floor,
    map_name: Option<String>,
    version: Option<Version>,
    /// The last line above the rows that held nothing but a number, which may be their count.
    count: Option<usize>,
    /// How many fields follow the map's name in the first row.
    columns: Option<usize>,
    rows: usize,
    notes: Vec<Note>,
    has_noted_size: bool,
    has_noted_name: bool,
    has_ended: bool,
}

#[derive(Clone, Copy)]
enum Version {
    Zero,
    /// Adds the map's width and height to each row.
    One,
    /// This many rows, of nothing but the start and the goal.
    Counted(usize),
}

impl<'m, R: Read> ScenarioReader<'m, R> {
    /// Reads from `reader`, which needs no buffering.
    pub fn new(reader: R, map: &'m Floor) -> Self {
        Self {
            lines: Lines::new(reader),
            map,
            map_name: None,
            version: None,
            count: None,
            columns: None,
            rows: 0,
            notes: Vec::new(),
            has_noted_size: false,
            has_noted_name: false,
            has_ended: false,
        }
    }

    /// Gives the name or path of the map's file. A row that names another file then gets a note. A
    /// row that gives another size than the map's is an error, but only gets a note if it names this
    /// file.
    #[must_use]
    pub fn map_name(mut self, name: &str) -> Self {
        self.map_name = Some(bare_name(name));
        self
    }

    /// Notes for a person on what was skipped or overlooked since the last call.
    pub fn take_notes(&mut self) -> Vec<Note> {
        std::mem::take(&mut self.notes)
    }

    /// The map with a ghost for each of the next `agents` rows, or for all if that is `None`.
    ///
    /// # Errors
    ///
    /// As for [`read_scenario`].
    pub fn read_floor(&mut self, agents: Option<usize>) -> Result<Floor, ReadError> {
        let too_many = format!("there may be at most {MAX_GHOSTS} agents");
        if agents.is_some_and(|agents| agents > MAX_GHOSTS) {
            return Err(self.lines.error(too_many));
        }
        let (mut ghosts, mut places) = (Vec::new(), Vec::new());
        while Some(ghosts.len()) != agents
            && let Some(ghost) = self.next().transpose()?
        {
            if ghosts.len() == MAX_GHOSTS {
                return Err(self.lines.error(format!("row {}: {too_many}", self.rows)));
            }
            ghosts.push(ghost);
            places.push((self.lines.number(), self.rows));
        }
        if let Some(agents) = agents.filter(|&agents| ghosts.len() < agents) {
            return Err(self.lines.error(format!(
                "{agents} agents were asked for, but the scenario ends after row {}",
                self.rows
            )));
        }
        self.map.clone().with_ghosts(ghosts).map_err(|error| {
            let (end, first, second, cell) = match error {
                FloorError::SharedStart { first, second, cell } => ("start", first, second, cell),
                FloorError::SharedGoal { first, second, cell } => ("goal", first, second, cell),
                other => return self.lines.error(other.to_string()),
            };
            let ((_, first), (line, row)) = (places[first], places[second]);
            let cause = format!("row {row}: the {end} {cell} is also the {end} of row {first}");
            ReadError::new(line, cause)
        })
    }

    fn read_row(&mut self) -> Result<Option<Ghost>, ReadError> {
        let mut skipped = None;
        while let Some(line) = self.lines.next_filled()? {
            let fields = fields::split(&line.text);
            if let Some(version) = declared_version(&line)? {
                self.version = Some(version);
            } else if self.is_row(&fields) {
                self.rows += 1;
                if self.rows == 1 && self.version.is_none() && fields.len() == 4 {
                    self.version = self.count.map(Version::Counted);
                }
                // The count was only taken for a title.
                let is_counted = matches!(self.version, Some(Version::Counted(_)));
                self.notes.extend(skipped.filter(|_| !is_counted || self.rows > 1));
                let ghost = self.parse_row(&line, &fields);
                return ghost
                    .map(Some)
                    .map_err(|it| line.error(format!("row {}: {it}", self.rows)));
            } else if !fields.is_empty() {
                skipped.get_or_insert_with(|| line.note("skipped text that is not a row"));
                if let [word] = fields[..] {
                    self.count = whole_number(word).or(self.count);
                }
            }
        }
        self.notes.extend(skipped);
        match self.version {
            _ if self.rows == 0 => Err(self.lines.error("the scenario has no rows")),
            Some(Version::Counted(count)) if self.rows < count => Err(self
                .lines
                .error(format!("the scenario is cut off after {} of its {count} rows", self.rows))),
            _ => Ok(None),
        }
    }

    /// A broken row counts too, so that it gets an error. Above the rows, a title may begin with a
    /// number.
    fn is_row(&self, fields: &[&str]) -> bool {
        let [first, rest @ ..] = fields else { return false };
        if fields::is_comment(first, rest) {
            return false;
        }
        let numbers = fields.iter().filter(|field| is_number(field)).count();
        let names_map = rest.first().is_some_and(|name| name.ends_with(".map"));
        numbers >= 4 || (is_number(first) && (self.version.is_some() || names_map))
    }

    fn parse_row(&mut self, line: &Line, fields: &[&str]) -> Result<Ghost, String> {
        if let Some(Version::Counted(count)) = self.version {
            return self.parse_counted_row(fields, count);
        } else if self.version.is_none() && fields.len() == 4 && is_number(fields[1]) {
            return Err("a counted scenario needs the number of agents above its rows".into());
        }
        let fields = self.without_further_columns(fields);
        // Fields are counted from the right, since a map's path may hold spaces.
        let has_size = fields.len() > 7 && is_number(fields[fields.len() - 6]);
        let version = if has_size { Version::One } else { Version::Zero };
        let (count, layout) = match self.version.get_or_insert(version) {
            Version::Zero => (5, "seven fields (bucket, map"),
            _ => (7, "nine fields (bucket, map, width, height"),
        };
        let (name, numbers) = fields[1..].split_at(fields.len().saturating_sub(count + 1));
        let (size, [start_x, start_y, goal_x, goal_y, _length]) = numbers
            .split_last_chunk()
            .filter(|_| name.len() == 1 || name.last().is_some_and(|last| !is_number(last)))
            .ok_or_else(|| {
                let found = fields.len();
                format!("expected {layout}, start x and y, goal x and y, length), found {found}")
            })?;
        if let [width, height] = size {
            self.check_size(line, name, (fields::whole(width)?, fields::whole(height)?))?;
        }
        self.check_name(line, &name.join(" "));
        let start = Cell::new(fields::whole(start_x)?, fields::whole(start_y)?);
        let goal = Cell::new(fields::whole(goal_x)?, fields::whole(goal_y)?);
        placed(Ghost { start, goal }, self.map, "x and y look swapped (x is the column)")
    }

    fn parse_counted_row(&self, fields: &[&str], count: usize) -> Result<Ghost, String> {
        let [start_y, start_x, goal_y, goal_x] = fields else {
            let layout = "four fields (start row and column, goal row and column)";
            return Err(format!("expected {layout}, found {}", fields.len()));
        };
        if self.rows > count {
            return Err(format!("the scenario goes on past its count of {count} agent(s)"));
        }
        let start = Cell::new(fields::whole(start_x)?, fields::whole(start_y)?);
        let goal = Cell::new(fields::whole(goal_x)?, fields::whole(goal_y)?);
        placed(Ghost { start, goal }, self.map, "the row must come before the column")
    }

    /// Drops the columns that a user added after the length. A further number could as well be a
    /// slip that shifts the row, so it must follow a size, and be in the first row too.
    fn without_further_columns<'f, 't>(&mut self, fields: &'f [&'t str]) -> &'f [&'t str] {
        let name = fields.iter().rposition(|field| field.ends_with(".map")).unwrap_or(1);
        let after_name = fields.get(name + 1..).unwrap_or_default();
        let wholes = after_name.iter().take_while(|field| fields::whole(field).is_ok()).count();
        let is_like_first = *self.columns.get_or_insert(after_name.len()) == after_name.len();
        let count = match self.version {
            None | Some(Version::One) if wholes >= 6 => 7,
            None | Some(Version::Zero) if wholes >= 4 => 5,
            _ => return fields,
        };
        match after_name.get(count) {
            Some(next) if !is_number(next) || (count == 7 && is_like_first) => {
                &fields[..=name + count]
            }
            _ => fields,
        }
    }

    fn check_name(&mut self, line: &Line, name: &str) {
        if !self.has_noted_name && self.map_name.as_ref().is_some_and(|it| *it != bare_name(name)) {
            self.has_noted_name = true;
            let name = quoted(file_name(name));
            self.notes.push(line.note(format!("the scenario names another map, {name}")));
        }
    }

    fn check_size(&mut self, line: &Line, name: &[&str], size: (u32, u32)) -> Result<(), String> {
        let (width, height) = (self.map.width(), self.map.height());
        if [0, width].contains(&size.0) && [0, height].contains(&size.1) {
            return Ok(());
        }
        let hint = if size == (height, width) { "; width and height look swapped" } else { "" };
        let cause = format!(
            "the scenario is for a {}x{} map, but the map is {width}x{height}{hint}",
            size.0, size.1
        );
        if self.map_name != Some(bare_name(&name.join(" "))) {
            return Err(cause);
        }
        if !std::mem::replace(&mut self.has_noted_size, true) {
            self.notes
                .push(line.note(format!("{cause}; it names this map, so its size is ignored")));
        }
        Ok(())
    }
}

fn declared_version(line: &Line) -> Result<Option<Version>, ReadError> {
    let is_gap = |mark: char| mark.is_whitespace() || matches!(mark, ',' | ';' | '"');
    let mut words = line.text.split(is_gap).filter(|word| !word.is_empty());
    if !words.next().is_some_and(|word| word.eq_ignore_ascii_case("version")) {
        return Ok(None);
    }
    match words.next().map(fields::whole) {
        Some(Ok(0)) => Ok(Some(Version::Zero)),
        Some(Ok(1)) => Ok(Some(Version::One)),
        _ => {
            Err(line
                .error(format!("only versions 0 and 1 are known, found {}", quoted(&line.text))))
        }
    }
}

/// The last part of a path, whichever system wrote it.
fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A map's name without its folders and its extension. Marks all count as one, since
/// [`write_scenario`](crate::write_scenario) replaces some.
fn bare_name(path: &str) -> String {
    let name = file_name(path).to_lowercase();
    name.trim_end_matches(".map").replace(|it: char| !it.is_alphanumeric(), "_")
}

fn placed(ghost: Ghost, map: &Floor, swap_hint: &str) -> Result<Ghost, String> {
    let ends = [("start", ghost.start), ("goal", ghost.goal)];
    let Some((end, cell)) = ends.into_iter().find(|&(_, cell)| !map.is_corridor(cell)) else {
        return Ok(ghost);
    };
    let fault = if map.contains(cell) { "on a wall" } else { "off the map" };
    let fits_swapped = ends.iter().all(|(_, cell)| map.is_corridor(Cell::new(cell.y, cell.x)));
    let hint = if fits_swapped { format!("; {swap_hint}") } else { String::new() };
    Err(format!("the {end} {cell} is {fault}{hint}"))
}

impl<R: Read> Iterator for ScenarioReader<'_, R> {
    type Item = Result<Ghost, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = if self.has_ended { None } else { self.read_row().transpose() };
        self.has_ended = !matches!(item, Some(Ok(_)));
        item
    }
}

impl<R: Read> FusedIterator for ScenarioReader<'_, R> {}

impl<R> fmt::Debug for ScenarioReader<'_, R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("ScenarioReader").finish_non_exhaustive()
    }
}
