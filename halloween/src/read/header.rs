//! The line `w h n` that opens a floor.

use super::error::{ReadError, quoted};
use super::lines::Line;
use crate::model::floor::{LETTERS, MAX_SIDE};

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub line: u64,
    pub indent: usize,
    pub width: usize,
    pub height: usize,
    pub ghosts: usize,
}

/// `None` for `0 0 0`.
pub(super) fn parse(line: &Line) -> Result<Option<Header>, ReadError> {
    let numbers: Option<Vec<usize>> = line.text.split_whitespace().map(whole_number).collect();
    let Some(&[width, height, ghosts]) = numbers.as_deref() else {
        let hint = if looks_like_row(&line.text) {
            "; the header is missing, or the one before gives too few rows"
        } else {
            ""
        };
        let found = quoted(&line.text);
        return Err(line.error(format!(
            "expected a header of three whole numbers (width, height, ghosts), found {found}{hint}"
        )));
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

/// Digits too many for the type give its largest value, which every limit then refuses.
pub(super) fn whole_number(word: &str) -> Option<usize> {
    word.bytes().all(|byte| byte.is_ascii_digit()).then(|| word.parse().unwrap_or(usize::MAX))
}

/// Whether a line above the first header is prose, and not a broken header or a row that lost one.
pub(super) fn is_title(text: &str) -> bool {
    let numbers = text.split_whitespace().map_while(whole_number).count();
    numbers < 2 && !looks_like_numbers(text) && !looks_like_row(text)
}

pub(super) fn looks_like_numbers(text: &str) -> bool {
    text.contains(|mark: char| mark.is_ascii_digit()) && !text.contains(char::is_alphabetic)
}

fn looks_like_row(text: &str) -> bool {
    let text = text.trim();
    let is_mark = |mark: char| {
        matches!(mark, '#' | '.') || mark.is_ascii_alphabetic() || mark.is_whitespace()
    };
    // A Markdown heading has a wall at one end only, and words.
    let has_word = text.split(|mark: char| !mark.is_ascii_lowercase()).any(|run| run.len() > 2);
    text.chars().all(is_mark) && text.contains(['#', '.']) && !has_word
}
