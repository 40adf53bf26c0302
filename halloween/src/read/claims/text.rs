//! Text that knows its line. A JSON plan is too long to be read as whole lines.

use std::io::{self, BufRead, BufReader, Read};

use crate::read::error::ReadError;
use crate::read::lines::{Decoded, decoded};

pub(super) const LONGEST_PLAN_BYTES: usize = 1 << 30;
pub(super) const TOO_LONG: &str = "the plan is longer than 1 GiB";

pub(super) struct Text<R> {
    reader: BufReader<Decoded<R>>,
    pub line: u64,
    last: u8,
}

impl<R: Read> Text<R> {
    pub fn new(reader: R) -> Self {
        Self { reader: decoded(reader), line: 1, last: 0 }
    }

    pub fn error(&self, cause: impl Into<String>) -> ReadError {
        ReadError::new(self.line, cause)
    }

    /// Takes the next byte, if it is wanted.
    pub fn next_if(&mut self, is_wanted: impl Fn(u8) -> bool) -> Result<Option<u8>, ReadError> {
        let byte = self.peek()?.filter(|&byte| is_wanted(byte));
        self.consume(usize::from(byte.is_some()));
        Ok(byte)
    }

    /// Skips blanks, and gives the byte after them without taking it.
    pub fn skip_blanks(&mut self) -> Result<Option<u8>, ReadError> {
        while self.next_if(|byte| byte.is_ascii_whitespace())?.is_some() {}
        self.peek()
    }

    /// Takes `mark`, if only blanks come before it.
    pub fn skip_past(&mut self, mark: u8) -> Result<bool, ReadError> {
        self.skip_blanks()?;
        Ok(self.next_if(|byte| byte == mark)?.is_some())
    }

    /// Skips blanks on this line, and says whether a letter comes next.
    pub fn is_word_next(&mut self) -> Result<bool, ReadError> {
        while self.next_if(|byte| byte == b' ' || byte == b'\t')?.is_some() {}
        Ok(self.peek()?.is_some_and(|byte| byte.is_ascii_alphabetic()))
    }

    /// Adds to `bytes` until one of `ends` comes, or there are more than `most`.
    pub fn take_until(
        &mut self,
        ends: &[u8],
        most: usize,
        bytes: &mut Vec<u8>,
    ) -> Result<(), ReadError> {
        while bytes.len() <= most
            && let Some(byte) = self.next_if(|byte| !ends.contains(&byte))?
        {
            bytes.push(byte);
        }
        Ok(())
    }

    /// The bytes that have arrived, without taking them. There are none only at the end.
    pub fn at_hand(&mut self) -> Result<&[u8], ReadError> {
        self.reader.fill_buf().map_err(|error| ReadError::io(self.line, error))
    }

    /// Takes `count` of the bytes at hand.
    pub fn consume(&mut self, count: usize) {
        for &byte in &self.reader.buffer()[..count] {
            self.line += u64::from(byte == b'\r' || (byte == b'\n' && self.last != b'\r'));
            self.last = byte;
        }
        self.reader.consume(count);
    }

    fn peek(&mut self) -> Result<Option<u8>, ReadError> {
        Ok(self.at_hand()?.first().copied())
    }
}

impl<R: Read> Read for Text<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}
