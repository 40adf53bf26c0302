//! Lets the table be its own queue: the states at a crowded distance are found by scanning for its
//! code.
//!
//! Once such a layer outnumbers the states that are left, it is cheaper to ask each of those for a move
//! into the layer. That is direction-optimizing search (Beamer, Asanović and Patterson, 2012).

use std::ops::Range;

use super::entries::{Entries, PredecessorsOf};
use crate::engine::context::Context;
use crate::problem::direction::Forward;
use crate::problem::traits::{SearchProblem, Unranked};
use crate::report::stop_reason::StopReason;
use crate::store::bits::ones;
use crate::store::successor::Successor;

/// What this search needs of [`Unranked`], as a value.
pub(crate) struct Scanning<P: SearchProblem> {
    pub unrank: fn(&P, usize) -> P::State,
    /// `None` unless every rank may be unranked.
    pub look_back: Option<LookBack<P>>,
}

pub(crate) type LookBack<P> = fn(
    &mut Context<'_, P>,
    &Frontier<'_>,
    Range<usize>,
    &mut PredecessorsOf<P>,
) -> Result<(), StopReason>;

impl<P: Unranked> Scanning<P> {
    pub fn of(problem: &P) -> Self {
        Self { unrank: P::unrank, look_back: problem.uses_every_rank().then_some(look_back) }
    }
}

/// The layer that is being expanded, in a table of bytes.
pub(crate) struct Frontier<'a> {
    codes: &'a [u8],
    code: u8,
    /// For each code, whether its states are not yet known to be as near as the layer.
    is_beyond: [bool; 256],
}

impl<'a> Frontier<'a> {
    /// `None` if the codes are wider.
    pub fn of<P: SearchProblem>(
        entries: &'a Entries<P::State, P::Cost>,
        code: u32,
    ) -> Option<Self> {
        let distance = entries.distance(code);
        let is_beyond =
            |other: usize| entries.distance(other as u32).is_none_or(|it| Some(it) > distance);
        Some(Self {
            codes: entries.codes.bytes()?,
            code: code as u8,
            is_beyond: std::array::from_fn(is_beyond),
        })
    }

    pub fn first_beyond(&self, ranks: Range<usize>) -> Option<usize> {
        self.beyond(ranks).next()
    }

    /// The states among `ranks` that are beyond the layer. A mask for 64 at a time spares a branch
    /// for each, which could not be predicted.
    #[inline]
    fn beyond(&self, ranks: Range<usize>) -> impl Iterator<Item = usize> {
        let blocks = ranks.clone().step_by(64).zip(self.codes[ranks].chunks(64));
        blocks.flat_map(|(first, codes)| {
            let bits = codes.iter().rev().map(|&code| u64::from(self.is_beyond[usize::from(code)]));
            ones(bits.fold(0, |mask, bit| mask << 1 | bit)).map(move |place| first + place)
        })
    }
}

/// Appends each state among `ranks` that is beyond the frontier and has a move into it.
fn look_back<P: Unranked>(
    context: &mut Context<'_, P>,
    frontier: &Frontier<'_>,
    ranks: Range<usize>,
    predecessors: &mut PredecessorsOf<P>,
) -> Result<(), StopReason> {
    let (problem, &Frontier { codes, code, .. }) = (context.domain.problem, frontier);
    for rank in frontier.beyond(ranks) {
        let (state, mut cheapest) = (problem.unrank(rank), None);
        context.expand_or_discard::<Forward>(
            &state,
            #[inline(always)]
            |_, next, cost| {
                if cheapest.is_none_or(|least| cost < least)
                    && codes.get(problem.rank(&next)) == Some(&code)
                {
                    cheapest = Some(cost);
                }
                Ok(())
            },
        )?;
        if let Some(edge) = cheapest {
            predecessors.push_state(problem, Successor { state, key: rank as u64, edge })?;
        }
    }
    Ok(())
}
