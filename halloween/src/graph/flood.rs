//! A flood fill, as a problem for search-core.

use search_core::{Budget, Ranked, Search, SearchProblem, StopReason};

/// Calls `visit` with each of the places `0..len` that can be reached from `origin`. `sides` gives
/// a place's neighbours, with the place itself for a side that is blocked.
pub(crate) fn flood(
    budget: &Budget<'_>,
    len: usize,
    origin: u32,
    sides: impl Fn(u32) -> [u32; 4],
    mut visit: impl FnMut(u32),
) -> Result<(), StopReason> {
    let search = Search::new(Flood { len, origin, sides }).dense().within(budget);
    search.explore(|&place, _| visit(place)).stopped.map_or(Ok(()), Err)
}

struct Flood<F> {
    len: usize,
    origin: u32,
    sides: F,
}

impl<F: Fn(u32) -> [u32; 4]> SearchProblem for Flood<F> {
    type State = u32;
    type Action = ();
    type Cost = u32;

    fn start(&self) -> u32 {
        self.origin
    }

    fn is_goal(&self, _: &u32) -> bool {
        false
    }

    #[inline]
    fn successors(&self, &place: &u32, mut emit: impl FnMut((), u32, u32)) {
        (self.sides)(place).into_iter().for_each(|next| emit((), next, 1));
    }
}

impl<F: Fn(u32) -> [u32; 4]> Ranked for Flood<F> {
    fn rank_count(&self) -> usize {
        self.len
    }

    #[inline]
    fn rank(&self, &place: &u32) -> usize {
        place as usize
    }
}
