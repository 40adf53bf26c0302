//! Files of answers: JSON plans, or a judge's numbers.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::iter::FusedIterator;

use serde::Deserialize;

use super::error::{ReadError, quoted};
use super::header::whole_number;
use super::lines::{Decoded, decoded};
use crate::floor::claim::{Assertion, Claim, Point};

const LONGEST_PLAN_BYTES: u64 = 1 << 30;
const LONGEST_WORD_BYTES: usize = 64;

/// Reads answers one at a time, as [`Format::Json`](crate::Format::Json) or
/// [`Format::Judge`](crate::Format::Judge) writes them. [`verify`](crate::verify) has an example.
///
/// Objects may span lines, have unknown keys, and take up to 1 GiB each. One with no `status`
/// claims a shortest plan. Encodings and line ends are treated as by
/// [`FloorReader`](crate::FloorReader). After an error it yields nothing more.
pub struct ClaimReader<R> {
    text: Text<R>,
    has_ended: bool,
}

#[derive(Deserialize)]
struct Object {
    floor: Option<usize>,
    status: Option<String>,
    // Signed, since other programs write -1 for "none".
    steps: Option<i64>,
    lower_bound: Option<i64>,
    paths: Option<Vec<Vec<Point>>>,
}

impl<R: Read> ClaimReader<R> {
    /// Reads from `reader`, which needs no buffering.
    pub fn new(reader: R) -> Self {
        Self { text: Text { reader: decoded(reader), line: 1, last: 0 }, has_ended: false }
    }

    fn read_claim(&mut self) -> Result<Option<Claim>, ReadError> {
        loop {
            if self.text.peek()? == Some(b'{') {
                return self.read_object().map(Some);
            }
            let (line, word) = (self.text.line, self.text.word()?);
            let word = word.trim_matches(|mark: char| mark.is_whitespace() || mark == '\u{feff}');
            return Ok(Some(match (word, whole_number(word)) {
                ("", _) if self.text.peek()?.is_none() => return Ok(None),
                ("", _) => continue,
                ("-1", _) => Claim::bare(Assertion::Unsolvable),
                ("?", _) => Claim::bare(Assertion::Unproved),
                (_, steps @ Some(_)) => Claim { steps, ..Claim::bare(Assertion::FewestSteps) },
                (_, None) => {
                    let expected = "expected a JSON object for each floor, or its steps, -1 or ?";
                    return Err(ReadError::new(
                        line,
                        format!("{expected}; found {}", quoted(word)),
                    ));
                }
            }));
        }
    }

    fn read_object(&mut self) -> Result<Claim, ReadError> {
        let line = self.text.line;
        let mut limited = (&mut self.text).take(LONGEST_PLAN_BYTES);
        let object = Object::deserialize(&mut serde_json::Deserializer::from_reader(&mut limited));
        let is_too_long = limited.limit() == 0;
        let object = object.map_err(|error| match error {
            _ if is_too_long => ReadError::new(line, "the plan is longer than 1 GiB"),
            _ if error.is_eof() => ReadError::new(line, "the JSON object is cut off"),
            _ if error.is_io() => ReadError::io(self.text.line, error.into()),
            _ => {
                // Its own line count starts again at each object.
                let message = error.to_string();
                let cause = message.rsplit_once(" at line ").map_or("", |(cause, _)| cause);
                ReadError::new(self.text.line, format!("bad JSON plan: {cause:.200}"))
            }
        })?;
        let status = object.status.map(|status| status.trim().to_lowercase());
        let assertion = match status.as_deref() {
            Some("optimal") | None => Assertion::ShortestPlan,
            Some("unsolvable") => Assertion::Unsolvable,
            Some("stopped") => Assertion::Unproved,
            Some(other) => {
                let expected = "the status must be optimal, unsolvable or stopped";
                return Err(ReadError::new(line, format!("{expected}, found {}", quoted(other))));
            }
        };
        if let Some(number) = object.steps.into_iter().chain(object.lower_bound).find(|&it| it < -1)
        {
            return Err(ReadError::new(line, format!("{number} is not a number of steps")));
        }
        let known = |number: Option<i64>| usize::try_from(number?).ok();
        Ok(Claim {
            floor: object.floor,
            assertion,
            steps: known(object.steps),
            lower_bound: known(object.lower_bound),
            paths: object
                .paths
                .filter(|paths| assertion == Assertion::ShortestPlan || !paths.is_empty()),
        })
    }
}

impl<R: Read> Iterator for ClaimReader<R> {
    type Item = Result<Claim, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = if self.has_ended { None } else { self.read_claim().transpose() };
        self.has_ended = !matches!(item, Some(Ok(_)));
        item
    }
}

impl<R: Read> FusedIterator for ClaimReader<R> {}

impl<R> fmt::Debug for ClaimReader<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("ClaimReader").finish_non_exhaustive()
    }
}

/// Text that knows its line. A plan is too long to be read as whole lines.
struct Text<R> {
    reader: BufReader<Decoded<R>>,
    line: u64,
    last: u8,
}

impl<R: Read> Text<R> {
    fn peek(&mut self) -> Result<Option<u8>, ReadError> {
        let buffer = self.reader.fill_buf().map_err(|error| ReadError::io(self.line, error))?;
        Ok(buffer.first().copied())
    }

    /// The text up to an object, or up to and with a blank.
    fn word(&mut self) -> Result<String, ReadError> {
        let mut word = Vec::new();
        while let Some(byte) = self.peek()?.filter(|&byte| byte != b'{') {
            self.reader.consume(1);
            self.pass(byte);
            word.push(byte);
            if byte.is_ascii_whitespace() {
                break;
            } else if word.len() > LONGEST_WORD_BYTES {
                let found = quoted(&String::from_utf8_lossy(&word));
                return Err(ReadError::new(self.line, format!("too long for an answer: {found}")));
            }
        }
        Ok(String::from_utf8_lossy(&word).into_owned())
    }

    fn pass(&mut self, byte: u8) {
        self.line += u64::from(byte == b'\r' || (byte == b'\n' && self.last != b'\r'));
        self.last = byte;
    }
}

impl<R: Read> Read for Text<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        buffer[..count].iter().for_each(|&byte| self.pass(byte));
        Ok(count)
    }
}
