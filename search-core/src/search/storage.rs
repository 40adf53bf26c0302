//! The builder's settings for how states are stored.

use super::builder::Search;
use crate::problem::traits::{Ranked, SearchProblem};
use crate::store::domain::Ranking;

/// # Storage
///
/// By default, states are kept as they are and found by their hashes. Each of these settings
/// replaces the others. None changes a cost or a proof.
impl<P: SearchProblem> Search<'_, P> {
    /// Looks states up by [rank](Ranked) in arrays, in place of hashing them.
    ///
    /// The arrays take, for each rank, one bit in the breadth-first searches, one byte in a
    /// distance table, and four bytes in the others. Bidirectional searches have two; IDA* and branch
    /// and bound have none. An array too large for the limit or the machine stops the search.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// assert_eq!(Search::new(&Line).dense().bfs().path().unwrap().states(), [0, 3, 6, 9]);
    /// ```
    pub fn dense(mut self) -> Self
    where
        P: Ranked,
    {
        (self.ranking, self.packing) = (Some(Ranking::of(&self.problem)), None);
        self
    }

    /// Stores states as bytes, all in one arena. Needs the feature `serde`.
    ///
    /// For states that own a `Vec` or a `String`, that takes a fraction of the memory, and usually
    /// less time. A small state that owns nothing is better left as it is. A stored state takes its
    /// size in the postcard format plus five bytes, and eight more if sizes vary. It serves every
    /// search but IDA* and branch and bound, and gives the result that hashing would.
    ///
    /// Each state must come back equal to what it was, or the search stops with
    /// [`PackingFailed`](crate::StopReason::PackingFailed). So no field that matters may be skipped.
    /// The format does not describe itself, which rules out serde's `untagged`, `flatten` and
    /// `skip_serializing_if`. [`Checker::packed`](crate::Checker::packed) finds such a state. Equal
    /// states may have different bytes, as sets do, but are then slower to recognise.
    ///
    /// ```
    /// use search_core::{Search, from_fn};
    ///
    /// let flips = |stack: &Vec<u8>| {
    ///     let flip = |count| stack[..count].iter().rev().chain(&stack[count..]).copied().collect();
    ///     (2..=stack.len()).map(|count| (flip(count), 1)).collect::<Vec<_>>()
    /// };
    /// let pancakes = from_fn(vec![2, 0, 4, 1, 3], flips, |stack| stack.is_sorted());
    /// assert_eq!(Search::new(&pancakes).packed().bfs().outcome, Search::new(&pancakes).bfs().outcome);
    /// ```
    #[cfg(feature = "serde")]
    pub fn packed(mut self) -> Self
    where
        P::State: serde::Serialize + serde::de::DeserializeOwned,
    {
        (self.ranking, self.packing) = (None, Some(crate::store::packing::Packing::postcard()));
        self
    }
}
