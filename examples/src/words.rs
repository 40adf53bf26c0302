//! Word ladders: from one word to another, changing a letter at a time.

use std::collections::HashMap;
use std::ops::Range;

use search_core::{Reversible, SearchProblem};

/// Borrowed words, in families whose members differ only at one place.
#[derive(Debug)]
pub struct Dictionary<'a> {
    /// One family after another.
    members: Vec<&'a str>,
    /// Where each word's relatives are among the members.
    relatives: HashMap<&'a str, Vec<Range<usize>>>,
}

impl<'a> Dictionary<'a> {
    /// Sorts `words` into families.
    pub fn new(words: impl IntoIterator<Item = &'a str>) -> Self {
        let keyed = |word| gaps(word).map(move |gap| (gap, word));
        let mut entries: Vec<_> = words.into_iter().flat_map(keyed).collect();
        entries.sort_unstable();
        entries.dedup();
        let (mut members, mut relatives) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for family in entries.chunk_by(|a, b| a.0 == b.0).filter(|family| family.len() > 1) {
            let (start, end) = (members.len(), members.len() + family.len());
            for &(_, word) in family {
                let others = [start..members.len(), members.len() + 1..end].into_iter();
                relatives.entry(word).or_default().extend(others.filter(|it| !it.is_empty()));
                members.push(word);
            }
        }
        Self { members, relatives }
    }

    /// The words that differ in one letter from `word`, if that is in the dictionary.
    pub fn neighbours<'d>(&'d self, word: &str) -> impl Iterator<Item = &'d str> + use<'d, 'a> {
        let places = self.relatives.get(word).into_iter().flatten();
        places.flat_map(|places| &self.members[places.clone()]).copied()
    }
}

/// The text before and after each letter.
fn gaps(word: &str) -> impl Iterator<Item = (&str, &str)> {
    word.char_indices().map(|(at, letter)| (&word[..at], &word[at + letter.len_utf8()..]))
}

/// The way between two words of a dictionary.
#[derive(Clone, Copy, Debug)]
pub struct Ladder<'a> {
    /// The words that may be used.
    pub dictionary: &'a Dictionary<'a>,
    /// The first word.
    pub from: &'a str,
    /// The last word.
    pub to: &'a str,
}

impl Ladder<'_> {
    /// How many letters of `word` are still wrong: a consistent heuristic.
    #[must_use]
    pub fn wrong_letters(&self, word: &str) -> u32 {
        word.chars().zip(self.to.chars()).map(|(has, needs)| u32::from(has != needs)).sum()
    }
}

impl SearchProblem for Ladder<'_> {
    type State = String;
    type Action = ();
    type Cost = u32;

    fn start(&self) -> String {
        self.from.to_owned()
    }

    fn is_goal(&self, word: &String) -> bool {
        word == self.to
    }

    fn successors(&self, word: &String, mut emit: impl FnMut((), String, u32)) {
        self.dictionary.neighbours(word).for_each(|next| emit((), next.to_owned(), 1));
    }
}

impl Reversible for Ladder<'_> {
    fn goals(&self) -> impl IntoIterator<Item = String> {
        [self.to.to_owned()]
    }

    fn predecessors(&self, word: &String, mut emit: impl FnMut(String, u32)) {
        self.successors(word, |(), before, cost| emit(before, cost));
    }
}
