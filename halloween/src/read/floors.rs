//! Floor files: the contest's format, as people really save it.

use std::fmt;
use std::io::Read;
use std::iter::FusedIterator;
use std::str::FromStr;

use super::error::{Note, ReadError};
use super::header::{self, Header};
use super::lines::Lines;
use super::rows::Rows;
use crate::model::floor::Floor;

/// Reads the floors of a file one at a time, each as soon as its last row arrives.
///
/// It accepts UTF-8, or UTF-16 with a byte order mark; any line ends; blank lines, indentation and
/// trailing blanks; dots or no-break spaces for corridors; a title; and no closing `0 0 0`.
/// After an error it yields nothing more.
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
    has_begun: bool,
    has_ended: bool,
}

impl<R: Read> FloorReader<R> {
    /// Reads from `reader`, which needs no buffering.
    pub fn new(reader: R) -> Self {
        Self { lines: Lines::new(reader), notes: Vec::new(), has_begun: false, has_ended: false }
    }

    /// Notes for a person on the text skipped since the last call.
    pub fn take_notes(&mut self) -> Vec<Note> {
        std::mem::take(&mut self.notes)
    }

    fn read_floor(&mut self) -> Result<Option<Floor>, ReadError> {
        let Some(header) = self.read_header()? else { return Ok(None) };
        let mut rows = Rows::new(header);
        while !rows.is_complete() {
            let line = self.lines.next()?.ok_or_else(|| self.lines.error(rows.cut_off()))?;
            rows.push(&line)?;
            // Only the next line tells a blank line that has spaces in it from a row of corridors.
            if rows.is_complete()
                && rows.has_doubtful_blanks()
                && let Some(next) = self.lines.next_filled()?
            {
                if next.text.trim_start().starts_with('#') {
                    rows.drop_blanks();
                }
                self.lines.put_back(next);
            }
        }
        rows.into_floor().map(Some)
    }

    fn read_header(&mut self) -> Result<Option<Header>, ReadError> {
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        let mut title = None;
        while let Some(line) = self.lines.next_filled()? {
            if is_first && header::is_title(&line.text) {
                title.get_or_insert(line);
                continue;
            }
            if let Some(title) = title {
                self.notes
                    .push(Note { line: title.number, what: "skipped text above the first header" });
            }
            let header = header::parse(&line)?;
            if header.is_none() && self.lines.has_text_at_hand() {
                self.notes.push(Note { line: line.number, what: "skipped the text after 0 0 0" });
            }
            return Ok(header);
        }
        match title {
            // No header ever came, so say what is wrong with the line that stood in its place.
            Some(title) => header::parse(&title),
            None if is_first => Err(self
                .lines
                .error("the input is empty; expected a header: width, height, ghosts")),
            None => Ok(None),
        }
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
