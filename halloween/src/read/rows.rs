//! The rows of one floor: which blanks are corridors, and where the letters are.

use super::error::ReadError;
use super::header::{Header, looks_like_numbers};
use super::lines::Line;
use crate::model::cell::Cell;
use crate::model::floor::{Floor, Ghost, letter};

const SPACES_HINT: &str = "copying from a web page often collapses runs of spaces, and editors \
                           drop those at the end of a line; dots can stand for corridors";

/// A row without the blanks at its ends, which may be corridors, indentation or nothing.
struct Row {
    line: u64,
    before: usize,
    marks: Vec<u8>,
    after: usize,
}

impl Row {
    fn end(&self) -> usize {
        self.before + self.marks.len()
    }

    fn len(&self) -> usize {
        self.end() + self.after
    }

    fn has_wall_at_each_end(&self) -> bool {
        self.marks.first() == Some(&b'#') && self.marks.last() == Some(&b'#')
    }
}

pub(super) struct Rows {
    header: Header,
    rows: Vec<Row>,
    is_walled: bool,
    skips_blanks: bool,
}

impl Rows {
    pub fn new(header: Header) -> Self {
        Self { header, rows: Vec::new(), is_walled: true, skips_blanks: false }
    }

    pub fn is_complete(&self) -> bool {
        self.rows.len() == self.header.height
    }

    /// Whether rows of blanks are all that keeps this from having a wall at each side.
    pub fn has_doubtful_blanks(&self) -> bool {
        !self.is_walled
            && self.rows.iter().all(|row| row.marks.is_empty() || row.has_wall_at_each_end())
    }

    pub fn drop_blanks(&mut self) {
        self.rows.retain(|row| !row.marks.is_empty());
        (self.is_walled, self.skips_blanks) = (true, true);
    }

    pub fn cut_off(&self) -> String {
        let Header { line, height, .. } = self.header;
        format!(
            "the floor from line {line} is cut off after {} of its {height} rows",
            self.rows.len()
        )
    }

    pub fn push(&mut self, line: &Line) -> Result<(), ReadError> {
        let text = line.text.trim();
        if looks_like_numbers(text) && !text.contains(['#', '.']) {
            return Err(line.error(self.cut_off()));
        }
        let before = line.text.chars().take_while(|mark| mark.is_whitespace()).count();
        let marks = text.chars().zip(before + 1..).map(|(mark, column)| match mark {
            ' ' | '.' | '\u{a0}' | '\u{2007}' | '\u{202f}' => Ok(b'.'),
            '#' | 'a'..='z' | 'A'..='Z' => Ok(mark as u8),
            _ => Err(line.error(format!(
                "unknown character {mark:?} in column {column}; a row has only '#', spaces or dots, and the ghosts' letters"
            ))),
        });
        let marks: Vec<u8> = marks.collect::<Result<_, _>>()?;
        let after = line.text.chars().count() - before - marks.len();
        let row = Row { line: line.number, before, marks, after };
        if row.marks.len() > self.header.width {
            return Err(self.wrong_width(&row, row.marks.len()));
        }
        if !row.marks.is_empty() || (!self.skips_blanks && self.blank_is_row(row.len())) {
            self.is_walled &= row.has_wall_at_each_end();
            self.rows.push(row);
        }
        Ok(())
    }

    /// A line of blanks is a row of corridors if it is wide enough and the floor can have one there.
    fn blank_is_row(&self, len: usize) -> bool {
        let Header { width, indent, .. } = self.header;
        match self.rows.last() {
            None => len == width || len >= indent + width,
            Some(above) => len >= width && (len == above.len() || !self.is_walled),
        }
    }

    pub fn into_floor(self) -> Result<Floor, ReadError> {
        let Header { line, width, height, .. } = self.header;
        let margin = self.margin()?;
        let first_column = |row: &Row| margin.map_or(0, |margin| row.before.saturating_sub(margin));
        let is_corridor = |cell: Cell| {
            let row = &self.rows[cell.y as usize];
            row.marks.get((cell.x as usize).wrapping_sub(first_column(row))) != Some(&b'#')
        };
        let ghosts = self.ghosts(first_column)?;
        Floor::new(width as u32, height as u32, is_corridor)
            .and_then(|floor| floor.with_ghosts(ghosts))
            .map_err(|error| ReadError::new(line, error.to_string()))
    }

    /// How many blanks on the left are indentation, or `None` if no blank at a row's end counts.
    fn margin(&self) -> Result<Option<usize>, ReadError> {
        let Header { width, indent, .. } = self.header;
        let Some(narrow) = self.rows.iter().find(|row| row.marks.len() != width) else {
            return Ok(None);
        };
        let is_rectangle = self.rows.iter().all(|row| row.len() == narrow.len());
        if self.is_walled && !is_rectangle {
            return Err(self.wrong_width(narrow, narrow.marks.len()));
        }
        let filled = || self.rows.iter().filter(|row| !row.marks.is_empty());
        let left = filled().map(|row| row.before).min().unwrap_or(0);
        let right = filled().map(Row::end).max().unwrap_or(0);
        // With a whole column blank, the header's indentation is the best guide to the rows'.
        let shortest = self.rows.iter().map(Row::len).min().unwrap_or(0);
        let margin =
            indent.min(shortest.saturating_sub(width)).max(right.saturating_sub(width)).min(left);
        for row in &self.rows {
            if !row.marks.is_empty() && row.end() > margin + width {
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
        let Header { line, ghosts: count, .. } = self.header;
        let mut places = vec![[None; 2]; count];
        for (y, row) in (0..).zip(&self.rows) {
            let marks = (first_column(row) as u32..).zip(&row.marks);
            for (x, &mark) in marks.filter(|(_, mark)| mark.is_ascii_alphabetic()) {
                let name = char::from(mark);
                let Some(ends) = places.get_mut(usize::from(mark.to_ascii_lowercase() - b'a'))
                else {
                    let cause = format!(
                        "the letter {name:?} is past the {count} ghost(s) that the header on line {line} gives"
                    );
                    return Err(ReadError::new(row.line, cause));
                };
                let end = &mut ends[usize::from(mark.is_ascii_uppercase())];
                if let Some((_, first)) = end.replace((Cell::new(x, y), row.line)) {
                    return Err(ReadError::new(
                        row.line,
                        format!("the letter {name:?} is repeated; it is first on line {first}"),
                    ));
                }
            }
        }
        let ghost = |(index, ends): (usize, &[Option<(Cell, u64)>; 2])| {
            let name = letter(index).unwrap_or('?');
            match *ends {
                [Some((start, _)), Some((goal, _))] => Ok(Ghost { start, goal }),
                [None, _] => Err(ReadError::new(
                    line,
                    format!("the ghost {name:?} is missing from this floor"),
                )),
                [_, None] => Err(ReadError::new(
                    line,
                    format!("the goal {:?} is missing from this floor", name.to_ascii_uppercase()),
                )),
            }
        };
        places.iter().enumerate().map(ghost).collect()
    }
}
