//! The fewest coins that make up a sum, with masks and without. All the coins below 32 are one mask, and so on.

use anyhow::Result;
use fastrand::Rng;
use search_core::{Masked, Ranked, Search, SearchProblem, Unranked};

use crate::Job;
use crate::side::{Side, ours};

const SUM: usize = 10_000_000;
const KINDS: usize = 24;
const DEAREST: usize = 127;

/// A state is what has been paid.
struct Change {
    /// In rising order.
    coins: Vec<usize>,
    masks: [u32; DEAREST / 32 + 1],
}

impl SearchProblem for Change {
    type State = usize;
    type Action = usize;
    type Cost = u32;

    fn start(&self) -> usize {
        0
    }
    fn is_goal(&self, &paid: &usize) -> bool {
        paid == SUM
    }
    #[inline]
    fn successors(&self, &paid: &usize, mut emit: impl FnMut(usize, usize, u32)) {
        if paid < SUM {
            self.coins.iter().for_each(|&coin| emit(coin, paid + coin, 1));
        }
    }
}

impl Ranked for Change {
    fn rank_count(&self) -> usize {
        SUM + DEAREST
    }
    fn rank(&self, &paid: &usize) -> usize {
        paid
    }
}

impl Unranked for Change {
    fn unrank(&self, rank: usize) -> usize {
        rank
    }
}

impl Masked for Change {
    #[inline]
    fn successor_masks(&self, &paid: &usize, mut emit: impl FnMut(usize, u32)) {
        if paid < SUM {
            (0..).zip(self.masks).for_each(|(run, mask)| emit(paid + 32 * run, mask));
        }
    }
}

pub fn fewest_coins(side: Side) -> Result<Job> {
    let mut coins = Rng::with_seed(1).choose_multiple(1..=DEAREST, KINDS);
    coins.sort_unstable();
    let mask =
        |run: usize| coins.iter().filter(|&it| it / 32 == run).map(|it| 1 << (it % 32)).sum();
    let search = Search::new(Change { masks: std::array::from_fn(mask), coins });
    let search = if side == Side::Masked { search.masked() } else { search.dense() };
    Ok(Box::new(move || vec![ours(&search.bfs())]))
}
