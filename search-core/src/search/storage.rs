//! The builder's settings for how states are stored.

use super::builder::Search;
use crate::prelude::*;
use crate::queue::push_successors;
use crate::store::Frontier;
use crate::tables::{Masking, Ranking, Unranking};

/// # Storage
///
/// By default, states are kept as they are and found by their hashes. Each of these settings
/// replaces the others. None changes a cost or a proof.
impl<P: SearchProblem> Search<'_, P> {
    /// Looks states up by [rank](Ranked) in arrays, in place of hashing them.
    ///
    /// The arrays take, for each rank, one bit in the breadth-first searches, one byte in a
    /// distance table, and four bytes in the others. Bidirectional searches have two; IDA* has none, nor
    /// has branch and bound unless it prunes. An array too large for the limit or the machine stops the search.
    ///
    /// The states are kept as well, but [`dijkstra`](Self::dijkstra) usually keeps only the open ones. For that,
    /// costs must be integers, and below 1,024 at the start. States must own no memory, and have 4,096 ranks or
    /// more. There must be no workspace, pruning or symmetry.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// assert_eq!(Search::new(&Line).dense().bfs().path().unwrap().states(), [0, 3, 6, 9]);
    /// ```
    pub fn dense(mut self) -> Self
    where
        P: Ranked,
    {
        self.driver.settings.ranking = Some(Ranking::of(&self.problem));
        if const { Frontier::<P>::MAY_SERVE } {
            self.driver.settings.push_successors = Some(push_successors);
        }
        (self.driver.settings.packing, self.driver.settings.unranking) = (None, None);
        self
    }

    /// [`dense`](Self::dense), but [`explore`](Self::explore) and [`distances`](Self::distances) keep no
    /// queue. They scan their array for each layer, and [make its states again](Unranked).
    ///
    /// `explore` then takes two bits a rank, and visits the states of a layer in another order.
    /// `distances` takes its table alone. The results are the same for any moves and costs. Time stays
    /// linear in a deep space, since a layer with less than one state in 2,048 ranks is queued after all.
    /// So are the ends of free moves. On a cluster this is the same as `dense`.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// impl search_core::Unranked for Line {
    ///     fn unrank(&self, rank: usize) -> u32 {
    ///         rank as u32
    ///     }
    /// }
    ///
    /// assert_eq!(Search::new(&Line).scan().explore(|_, _| ()).layers, [1, 2, 3, 3, 1]);
    /// assert_eq!(Search::new(&Line).scan().distances()?.get(&4), Some(5));
    /// # Ok::<(), StopReason>(())
    /// ```
    pub fn scan(self) -> Self
    where
        P: Unranked,
    {
        let mut search = self.dense();
        search.driver.settings.unranking = Some(Unranking::of(&search.problem));
        search
    }

    /// [`dense`](Self::dense), but the breadth-first searches test [many ranks at once](Masked), and make only the
    /// successors that are new. It pays where a state has many successors, most of them known.
    ///
    /// Symmetric searches, clusters and states that own memory gain nothing from it. One state in a
    /// few hundred also has its moves listed. If they differ from its masks, the search stops with
    /// [`WrongMasks`](crate::StopReason::WrongMasks). The [`Checker`](crate::Checker::masked) compares them all.
    ///
    /// ```
    /// use search_core::{Masked, Ranked, Search, SearchProblem, Unranked};
    ///
    /// /// The fewest coins that make up a sum. A state is what is left to pay.
    /// struct Change(usize);
    /// const COINS: [usize; 4] = [25, 10, 5, 1];
    ///
    /// impl SearchProblem for Change {
    ///     type State = usize;
    ///     type Action = usize;
    ///     type Cost = u32;
    ///     fn start(&self) -> usize { self.0 }
    ///     fn is_goal(&self, &left: &usize) -> bool { left == 0 }
    ///     fn successors(&self, &left: &usize, mut emit: impl FnMut(usize, usize, u32)) {
    ///         COINS.into_iter().filter(|&coin| coin <= left).for_each(|coin| emit(coin, left - coin, 1));
    ///     }
    /// }
    /// impl Ranked for Change {
    ///     fn rank_count(&self) -> usize { self.0 + 1 }
    ///     fn rank(&self, &left: &usize) -> usize { left }
    /// }
    /// impl Unranked for Change {
    ///     fn unrank(&self, rank: usize) -> usize { rank }
    /// }
    /// impl Masked for Change {
    ///     fn successor_masks(&self, &left: &usize, mut emit: impl FnMut(usize, u32)) {
    ///         let mask: u32 = COINS.iter().map(|coin| 1 << (25 - coin)).sum();
    ///         emit(left.saturating_sub(25), mask >> 25_usize.saturating_sub(left));
    ///     }
    /// }
    ///
    /// assert!(search_core::Checker::new(Change(99)).masked().run().is_ok());
    /// assert_eq!(Search::new(Change(99)).masked().bfs().path().unwrap().cost(), 9);
    /// ```
    pub fn masked(self) -> Self
    where
        P: Masked,
    {
        let mut search = self.dense();
        if let Some(ranking) = &mut search.driver.settings.ranking {
            ranking.masking = Some(Masking::of(&search.problem));
        }
        search
    }

    /// Stores states as bytes, all in one arena. Needs the feature `serde`.
    ///
    /// For states that own a `Vec` or a `String`, that takes a fraction of the memory, and usually less
    /// time. A stored state takes its size in the postcard format plus five bytes, and eight more if sizes
    /// vary. In a large search, long states whose halves recur take 11 bytes each, and each distinct half is kept
    /// once. A state of up to 16 bytes that owns nothing could not gain, and is left as it is. This serves
    /// every search that stores its states, and gives the result that hashing would.
    ///
    /// Each state must come back equal to what it was, so no field that matters may be skipped. The format
    /// does not describe itself, which rules out serde's `untagged`, `flatten` and `skip_serializing_if`.
    /// If serde fails, or a state comes back with another hash, the search stops with
    /// [`PackingFailed`](crate::StopReason::PackingFailed). [`Checker::packed`](crate::Checker::packed)
    /// compares whole states. Equal ones may have different bytes, as sets do, but are then slower to find.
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
        self.driver.settings.packing = Some(crate::tables::Packing::postcard());
        (self.driver.settings.ranking, self.driver.settings.unranking) = (None, None);
        self
    }
}
