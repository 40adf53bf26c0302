//! Floor files: the contest's format, as people really save it.

use std::fmt;
use std::io::Read;
use std::iter::FusedIterator;
use std::str::FromStr;

use super::error::{Note, ReadError};
use super::header::{self, Header};
use super::lines::Lines;
use super::rows::{Rows, could_be_row, could_begin_row};
use super::skipped::Skipped;
use crate::floor::Floor;

/// Reads the floors of a file one at a time, each as soon as its last row arrives. One with a row
/// of nothing but spaces waits for the next line, which tells that row from a blank line.
///
/// A floor is a line that begins with three whole numbers, and the rows below it. All other text is
/// skipped with a [note](Self::take_notes), unless it is plainly a piece of a floor: a broken
/// header, one row too many, or rows that lost their header.
///
/// It accepts UTF-8, or UTF-16 with a byte order mark; any line ends; blank lines, indentation and
/// trailing blanks; dots or any kind of space for corridors; and no closing `0 0 0`. After an error
/// it yields nothing more.
///
/// ```
/// use halloween::FloorReader;
///
/// let mut reader = FloorReader::new("Sample\r\n\r\n3 1 1\r\na.A\r\n0 0 0\r\n".as_bytes());
/// assert_eq!(reader.next().unwrap()?.width(), 3);
/// assert!(reader.next().is_none());
/// assert_eq!(reader.take_notes()[0].line(), 1); // the title was skipped
/// # Ok::<(), halloween::ReadError>(())
/// ```
pub struct FloorReader<R> {
    lines: Lines<R>,
    notes: Vec<Note>,
    /// The header of the floor before.
    last: Option<Header>,
    has_ended: bool,
}

impl<R: Read> FloorReader<R> {
    /// Reads from `reader`, which needs no buffering.
    pub fn new(reader: R) -> Self {
        Self { lines: Lines::new(reader), notes: Vec::new(), last: None, has_ended: false }
    }

    /// Notes for a person on the text skipped since the last call.
    pub fn take_notes(&mut self) -> Vec<Note> {
        std::mem::take(&mut self.notes)
    }

    fn read_floor(&mut self) -> Result<Option<Floor>, ReadError> {
        let Some(header) = self.read_header()? else { return Ok(None) };
        self.last = Some(header);
        let mut rows = Rows::new(header);
        while !rows.is_complete() {
            let line = self.lines.next()?.ok_or_else(|| self.lines.error(rows.cut_off()))?;
            rows.push(&line)?;
            if rows.is_complete() && rows.has_blanks() {
                self.settle_blanks(&mut rows, header)?;
            }
        }
        rows.into_floor().map(Some)
    }

    /// Only what follows a floor tells its rows of corridors from stray lines of spaces.
    fn settle_blanks(&mut self, rows: &mut Rows, header: Header) -> Result<(), ReadError> {
        let Some(below) = self.lines.next()? else { return Ok(()) };
        let doubt = rows.check_no_spare_blank(&below);
        self.lines.put_back(below);
        let Some(next) = self.lines.next_filled()? else { return doubt };
        let has_more_rows = could_begin_row(&next, header);
        self.lines.put_back(next);
        if has_more_rows {
            rows.drop_blanks();
            return Ok(());
        }
        doubt
    }

    fn read_header(&mut self) -> Result<Option<Header>, ReadError> {
        let mut skipped = Skipped::default();
        while let Some(line) = self.lines.next_filled()? {
            if header::is_meant(&line.text) {
                self.notes.extend(skipped.note());
                let header = header::parse(&line)?;
                if header.is_none() && self.lines.has_text_at_hand() {
                    self.notes.push(line.note("skipped the text after 0 0 0"));
                }
                return Ok(header);
            }
            if let (Some(last), None) = (self.last, skipped.first())
                && could_be_row(&line, last)
            {
                let hint = "; the header is missing, or the one before gives too few rows";
                return Err(header::expected(&line, hint));
            }
            skipped.push(line)?;
        }
        match (self.last, skipped.first()) {
            (Some(_), _) => self.notes.extend(skipped.note()),
            (None, Some(first)) => return Err(header::expected(first, "")),
            (None, None) => {
                let cause = "the input is empty; expected a header: width, height, ghosts";
                return Err(self.lines.error(cause));
            }
        }
        Ok(None)
    }
}

impl<R: Read> Iterator for FloorReader<R> {
    type Item = Result<Floor, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = if self.has_ended { None } else { self.read_floor().transpose() };
        self.has_ended = !matches!(item, Some(Ok(_)));
        item
    }
}

impl<R: Read> FusedIterator for FloorReader<R> {}

impl<R> fmt::Debug for FloorReader<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("FloorReader").finish_non_exhaustive()
    }
}

/// Parses the text of a floor file that holds exactly one floor.
impl FromStr for Floor {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        let mut reader = FloorReader::new(text.as_bytes());
        let floor = reader.read_floor()?.ok_or_else(|| reader.lines.error("expected a floor"))?;
        match reader.read_header()? {
            Some(second) => Err(ReadError::new(second.line, "expected only one floor")),
            None => Ok(floor),
        }
    }
}
