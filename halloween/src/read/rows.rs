//! The rows of one floor: which blanks are corridors, and where the letters are.

use fixedbitset::FixedBitSet;

use super::error::ReadError;
use super::header::{self, Header};
use super::lines::Line;
use crate::floor::cell::Cell;
use crate::floor::{Floor, Ghost, LETTERS, letter};

const SPACES_HINT: &str = "copying from a web page often collapses runs of spaces, and editors \
                           drop those at the end of a line; dots can stand for corridors";

/// What one character of a row stands for.
pub(super) enum Mark {
    Wall,
    Corridor,
    Letter(char),
}

impl Mark {
    pub fn of(mark: char) -> Option<Self> {
        match mark {
            '#' => Some(Self::Wall),
            '.' | ' ' => Some(Self::Corridor),
            'a'..='z' | 'A'..='Z' => Some(Self::Letter(mark)),
            // A tab is left out, since its width is unknown.
            _ => (mark.is_whitespace() && !mark.is_control()).then_some(Self::Corridor),
        }
    }
}

/// A letter's place in the order a, A, b, B and so on.
pub(super) fn letter_index(letter: char) -> usize {
    2 * usize::from(letter.to_ascii_lowercase() as u8 - b'a')
        + usize::from(letter.is_ascii_uppercase())
}

/// Whether `line` would fit in the floor under `header`.
pub(super) fn could_be_row(line: &Line, header: Header) -> bool {
    line.text.chars().count() >= header.width && could_begin_row(line, header)
}

/// Whether `line` is a row of the floor under `header`, or one that was cut short.
pub(super) fn could_begin_row(line: &Line, header: Header) -> bool {
    let marks = line.text.trim();
    let fits = |mark: char| match Mark::of(mark) {
        Some(Mark::Letter(letter)) => letter_index(letter) < 2 * header.ghosts,
        other => other.is_some(),
    };
    marks.chars().count() <= header.width && marks.chars().all(fits)
}

/// A row without the blanks at its ends, which may be corridors, indentation or nothing.
struct Row {
    line: u64,
    before: usize,
    marks: usize,
    after: usize,
    has_wall_at_each_end: bool,
}

impl Row {
    fn is_blank(&self) -> bool {
        self.marks == 0
    }

    fn end(&self) -> usize {
        self.before + self.marks
    }

    fn len(&self) -> usize {
        self.end() + self.after
    }
}

/// Where a letter was found: its line, and its place among that row's marks.
#[derive(Clone, Copy)]
struct Place {
    line: u64,
    offset: usize,
}

pub(super) struct Rows {
    header: Header,
    rows: Vec<Row>,
    /// Whether each mark is a wall, with the header's width for each row that is not blank. The
    /// floor is made of these bits, so that the largest is not held twice.
    walls: FixedBitSet,
    filled_rows: usize,
    letters: [Option<Place>; 2 * LETTERS],
    is_walled: bool,
    skips_blanks: bool,
}

impl Rows {
    pub fn new(header: Header) -> Self {
        let letters = [None; 2 * LETTERS];
        let walls = FixedBitSet::with_capacity(header.width * header.height);
        Self {
            header,
            rows: Vec::new(),
            walls,
            filled_rows: 0,
            letters,
            is_walled: true,
            skips_blanks: false,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.rows.len() == self.header.height
    }

    pub fn has_blanks(&self) -> bool {
        self.rows.iter().any(Row::is_blank)
    }

    pub fn drop_blanks(&mut self) {
        self.rows.retain(|row| !row.is_blank());
        self.is_walled = self.rows.iter().all(|row| row.has_wall_at_each_end);
        self.skips_blanks = true;
    }

    /// Fails if the line below the floor could as well be a row as a blank one further up.
    pub fn check_no_spare_blank(&self, below: &Line) -> Result<(), ReadError> {
        let is_spare = below.is_blank() && self.blank_is_row(below.text.chars().count());
        let mut inner = self.rows.iter().rev().skip_while(|row| row.is_blank());
        match inner.find(|row| is_spare && row.is_blank()) {
            Some(row) => Err(below.error(format!(
                "either this line of spaces or line {} is a row of corridors, but not both; \
                 write that row with dots",
                row.line
            ))),
            None => Ok(()),
        }
    }

    pub fn cut_off(&self) -> String {
        let Header { line, height, .. } = self.header;
        format!(
            "the floor from line {line} is cut off after {} of its {height} rows",
            self.rows.len()
        )
    }

    pub fn push(&mut self, line: &Line) -> Result<(), ReadError> {
        if header::is_meant(&line.text) {
            return Err(line.error(self.cut_off()));
        }
        let text = line.text.trim();
        let before = line.text.chars().take_while(|mark| mark.is_whitespace()).count();
        let (marks, width) = (text.chars().count(), self.header.width);
        for (offset, mark) in text.chars().enumerate() {
            match Mark::of(mark) {
                Some(Mark::Wall) if offset < width => {
                    self.walls.insert(self.filled_rows * width + offset)
                }
                Some(Mark::Wall | Mark::Corridor) => {}
                Some(Mark::Letter(name)) => {
                    self.place(name, Place { line: line.number, offset })?
                }
                None => {
                    return Err(line.error(format!(
                        "unknown character {mark:?} in column {}; a row has only '#', spaces or \
                         dots, and the ghosts' letters",
                        before + offset + 1
                    )));
                }
            }
        }
        let after = line.text.chars().count() - before - marks;
        let has_wall_at_each_end = text.starts_with('#') && text.ends_with('#');
        let row = Row { line: line.number, before, marks, after, has_wall_at_each_end };
        if marks > width {
            return Err(self.wrong_width(&row, row.marks));
        }
        if !row.is_blank() || (!self.skips_blanks && self.blank_is_row(row.len())) {
            self.is_walled &= row.has_wall_at_each_end;
            self.filled_rows += usize::from(!row.is_blank());
            self.rows.push(row);
        }
        Ok(())
    }

    fn place(&mut self, name: char, place: Place) -> Result<(), ReadError> {
        let Header { line, ghosts, .. } = self.header;
        let fault = match self.letters[..2 * ghosts].get_mut(letter_index(name)) {
            None => format!("is past the {ghosts} ghost(s) that the header on line {line} gives"),
            Some(Some(first)) => format!("is repeated; it is first on line {}", first.line),
            Some(free) => {
                *free = Some(place);
                return Ok(());
            }
        };
        Err(ReadError::new(place.line, format!("the letter {name:?} {fault}")))
    }

    /// A line of blanks is a row of corridors if it is wide enough and the floor can have one there.
    fn blank_is_row(&self, len: usize) -> bool {
        let Header { width, indent, .. } = self.header;
        match self.rows.last() {
            None => len == width || len >= indent + width,
            Some(above) => len >= width && (len == above.len() || !self.is_walled),
        }
    }

    pub fn into_floor(mut self) -> Result<Floor, ReadError> {
        let Header { line, width, height, .. } = self.header;
        let margin = self.margin()?;
        let first_column = |row: &Row| margin.map_or(0, |margin| row.before.saturating_sub(margin));
        let ghosts = self.ghosts(first_column)?;
        // A mark's place on the floor is never before its place here, so they move from the last.
        for (y, row) in self.rows.iter().enumerate().rev() {
            self.filled_rows -= usize::from(!row.is_blank());
            for x in (0..width).rev() {
                let offset = x.wrapping_sub(first_column(row));
                let is_wall = offset < row.marks && self.walls[self.filled_rows * width + offset];
                self.walls.set(y * width + x, is_wall);
            }
        }
        self.walls.toggle_range(..);
        Floor::from_bits(width as u32, height as u32, self.walls)
            .with_ghosts(ghosts)
            .map_err(|error| ReadError::new(line, error.to_string()))
    }

    /// How many blanks on the left are indentation, or `None` if no blank at a row's end counts.
    fn margin(&self) -> Result<Option<usize>, ReadError> {
        let Header { width, indent, .. } = self.header;
        let Some(narrow) = self.rows.iter().find(|row| row.marks != width) else {
            return Ok(None);
        };
        let is_rectangle = self.rows.iter().all(|row| row.len() == narrow.len());
        if self.is_walled && !is_rectangle {
            return Err(self.wrong_width(narrow, narrow.marks));
        }
        let filled = || self.rows.iter().filter(|row| !row.is_blank());
        let left = filled().map(|row| row.before).min().unwrap_or(0);
        let right = filled().map(Row::end).max().unwrap_or(0);
        // With a whole column blank, the header's indentation is the best guide to the rows'.
        let shortest = self.rows.iter().map(Row::len).min().unwrap_or(0);
        let margin =
            indent.min(shortest.saturating_sub(width)).max(right.saturating_sub(width)).min(left);
        for row in &self.rows {
            if !row.is_blank() && row.end() > margin + width {
                return Err(self.wrong_width(row, row.end() - margin));
            }
            if row.len() < margin + width {
                return Err(self.wrong_width(row, row.len().saturating_sub(margin)));
            }
        }
        Ok(Some(margin))
    }

    fn wrong_width(&self, row: &Row, found: usize) -> ReadError {
        let Header { line, width, height, .. } = self.header;
        let hint = if found == height && row.line == self.rows.first().unwrap_or(row).line {
            "the header gives the width first, then the height"
        } else {
            SPACES_HINT
        };
        let cause =
            format!("the row is {found} wide, but the header on line {line} says {width} ({hint})");
        ReadError::new(row.line, cause)
    }

    fn ghosts(&self, first_column: impl Fn(&Row) -> usize) -> Result<Vec<Ghost>, ReadError> {
        let find = |role: &str, name: char| {
            let Some(Place { line, offset }) = self.letters[letter_index(name)] else {
                let cause = format!("the {role} {name:?} is missing from this floor");
                return Err(ReadError::new(self.header.line, cause));
            };
            let y = self.rows.partition_point(|row| row.line < line);
            Ok(Cell::new((first_column(&self.rows[y]) + offset) as u32, y as u32))
        };
        let ghost = |name: char| {
            Ok(Ghost {
                start: find("ghost", name)?,
                goal: find("goal", name.to_ascii_uppercase())?,
            })
        };
        (0..self.header.ghosts).filter_map(letter).map(ghost).collect()
    }
}
