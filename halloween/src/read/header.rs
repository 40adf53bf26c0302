//! The line `w h n` that opens a floor.

use super::error::{ReadError, quoted};
use super::lines::Line;
use crate::floor::{LETTERS, MAX_SIDE};

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub line: u64,
    pub indent: usize,
    pub width: usize,
    pub height: usize,
    pub ghosts: usize,
}

/// Whether a line begins with two numbers, and so is meant as a header even if it is a broken one.
pub(super) fn is_meant(text: &str) -> bool {
    let is_number = |word: &&str| whole_number(word.trim_start_matches(['-', '+'])).is_some();
    text.split_whitespace().take(2).filter(is_number).count() == 2
}

/// `None` for `0 0 0`.
pub(super) fn parse(line: &Line) -> Result<Option<Header>, ReadError> {
    let numbers: Option<Vec<usize>> =
        without_comment(&line.text).split_whitespace().map(whole_number).collect();
    let Some(&[width, height, ghosts]) = numbers.as_deref() else {
        return Err(expected(line, ""));
    };
    if (width, height, ghosts) == (0, 0, 0) {
        return Ok(None);
    }
    if ![width, height].iter().all(|side| (1..=MAX_SIDE as usize).contains(side)) {
        return Err(line.error(format!(
            "the width and the height must each be from 1 to {MAX_SIDE}, found {}",
            quoted(&line.text)
        )));
    }
    if !(1..=LETTERS).contains(&ghosts) {
        return Err(line.error(format!(
            "the number of ghosts must be from 1 to {LETTERS}, found {}",
            quoted(&line.text)
        )));
    }
    let indent = line.text.chars().take_while(|mark| mark.is_whitespace()).count();
    Ok(Some(Header { line: line.number, indent, width, height, ghosts }))
}

/// The error for a line that stands where a header should.
pub(super) fn expected(line: &Line, hint: &str) -> ReadError {
    let found = quoted(&line.text);
    line.error(format!(
        "expected a header of three whole numbers (width, height, ghosts), found {found}{hint}"
    ))
}

/// The numbers at the start of a line. A damaged one, such as `2.5` or `2x`, is kept whole.
fn without_comment(text: &str) -> &str {
    let rest = text.trim_start_matches(|mark: char| mark.is_ascii_digit() || mark.is_whitespace());
    let numbers = &text[..text.len() - rest.len()];
    let goes_on = rest.trim_start_matches(['.', ',']).starts_with(char::is_alphanumeric);
    if goes_on && !numbers.ends_with(char::is_whitespace) { text } else { numbers }
}

/// Digits too many for the type give its largest value, which every limit then refuses.
pub(super) fn whole_number(word: &str) -> Option<usize> {
    let is_digits = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    is_digits.then(|| word.parse().unwrap_or(usize::MAX))
}
