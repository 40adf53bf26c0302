//! The text between floors. All of it is skipped, unless it holds a floor that lost its header.

use std::collections::VecDeque;

use super::error::{Note, ReadError};
use super::header;
use super::lines::Line;
use super::rows::{Mark, letter_index};
use crate::floor::LETTERS;

#[derive(Default)]
pub(super) struct Skipped {
    first: Option<Line>,
    /// Where the header would be, if the latest lines are rows.
    suspect: Option<Line>,
    /// The letters of those lines, a bit for each, newest first.
    letters: VecDeque<u64>,
}

impl Skipped {
    /// Fails once some lines in a row have each ghost and each goal exactly once, as no prose has.
    pub fn push(&mut self, line: Line) -> Result<(), ReadError> {
        self.first.get_or_insert_with(|| line.clone());
        let Some(letters) = letters_of_row(&line.text) else {
            self.letters.clear();
            self.suspect = line.text.contains(char::is_numeric).then_some(line);
            return Ok(());
        };
        let suspect = self.suspect.get_or_insert(line);
        if letters != 0 {
            self.letters.push_front(letters);
            self.letters.truncate(2 * LETTERS);
        }
        let mut sets = self.letters.iter().scan(0, |set, &more| {
            *set = disjoint_union(*set, more)?;
            Some(*set)
        });
        if sets.any(is_whole_cast) {
            return Err(header::expected(suspect, "; the header is missing or broken"));
        }
        Ok(())
    }

    pub fn first(&self) -> Option<&Line> {
        self.first.as_ref()
    }

    pub fn note(&self) -> Option<Note> {
        self.first().map(|line| line.note("skipped text that is not part of a floor"))
    }
}

/// `None` if no floor could have this row.
fn letters_of_row(text: &str) -> Option<u64> {
    text.trim().chars().try_fold(0, |set, mark| match Mark::of(mark)? {
        Mark::Letter(letter) => disjoint_union(set, 1 << letter_index(letter)),
        Mark::Wall | Mark::Corridor => Some(set),
    })
}

fn disjoint_union(a: u64, b: u64) -> Option<u64> {
    (a & b == 0).then_some(a | b)
}

/// Whether these are the first few letters of the alphabet, each as a ghost and as a goal.
fn is_whole_cast(letters: u64) -> bool {
    (letters + 1).is_power_of_two() && letters.count_ones().is_multiple_of(2)
}
