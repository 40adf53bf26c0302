//! Each storage as a value, so that one test runs on them all.

use search_core::{Ranked, Search, Unranked};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The builder's settings of these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Storage {
    Hashed,
    Dense,
    /// This leaves small plain states as they are. [`Boxed`](crate::boxed::Boxed) ones are packed.
    Packed,
    Scan,
}

impl Storage {
    /// Every storage.
    pub const ALL: [Self; 4] = [Self::Hashed, Self::Dense, Self::Packed, Self::Scan];
    /// Only `explore` and `distances` tell a scan from dense storage.
    pub const FOR_PATHS: [Self; 3] = [Self::Hashed, Self::Dense, Self::Packed];

    /// A search of `problem` in this storage.
    pub fn search<'a, P>(self, problem: P) -> Search<'a, P>
    where
        P: Unranked<State: Serialize + DeserializeOwned>,
    {
        match self {
            Self::Hashed => Search::new(problem),
            Self::Dense => Search::new(problem).dense(),
            Self::Packed => Search::new(problem).packed(),
            Self::Scan => Search::new(problem).scan(),
        }
    }

    /// Each storage in turn, as `number` counts up.
    #[must_use]
    pub fn nth(number: u64) -> Self {
        Self::ALL[number as usize % Self::ALL.len()]
    }
}

/// A search, dense or hashed, of a problem that allows no other storage.
pub fn stored<'a, P: Ranked>(problem: P, is_dense: bool) -> Search<'a, P> {
    if is_dense { Search::new(problem).dense() } else { Search::new(problem) }
}
