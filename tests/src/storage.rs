//! Either storage behind a flag, so that one test runs on both.

use search_core::{Ranked, Search};

/// A search of `problem`, dense or hashed.
pub fn stored<'a, P: Ranked>(problem: P, is_dense: bool) -> Search<'a, P> {
    if is_dense { Search::new(problem).dense() } else { Search::new(problem) }
}
