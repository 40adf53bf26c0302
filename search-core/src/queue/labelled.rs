//! A queue of ranked states for Dijkstra's algorithm, with a four-byte *label* for each rank.
//!
//! While a state is open, its label tells its cost, so that dearer paths to it are not queued. Once it is closed no
//! path can improve it, so its cost is dropped, and its label becomes the rank of its parent.

use std::mem::replace;

use super::dial::Dial;
use super::ring::SLOTS;
use crate::limits::Meter;
use crate::prelude::*;
use crate::tables::Buffer;

// A label only ever rises, in this order. So one comparison tells whether a path is needed.
const UNSEEN: u32 = 0;
/// An open state whose cost is too great for a label. Every path to it is queued.
const DEAR: u32 = 1;
/// The label of any other open state is this less its cost.
const FREE: u32 = CLOSED - 1;
const CLOSED: u32 = 1 << 31;

pub(crate) const MOST_LABELS: usize = CLOSED as usize;
/// The greatest cost that a label can tell.
const MOST_TOLD: u64 = (FREE - DEAR - 1) as u64;

/// Its costs must be integers.
pub(crate) struct LabelledQueue<S> {
    labels: Buffer<u32>,
    dial: Dial<Open<S>>,
    /// How many ranks have been reached.
    pub seen: u64,
}

pub(crate) struct Open<S> {
    pub state: S,
    pub rank: u32,
    /// A root is its own parent.
    pub parent: u32,
}

impl<S> LabelledQueue<S> {
    pub fn new(ranks: usize, meter: &Meter) -> Result<Self> {
        Ok(Self {
            labels: Buffer::zeroed(ranks, meter)?,
            // With states of one word, the spare buffers then take about half of what the labels do.
            dial: Dial::new(ranks / 8, meter)?,
            seen: 0,
        })
    }

    pub fn has_seen(&self, rank: u32) -> bool {
        self.labels[rank as usize] != UNSEEN
    }

    /// Whether a path of this `cost` may be the cheapest to `rank`.
    #[inline(always)]
    pub fn needs<C: Cost>(&self, rank: u32, cost: C) -> bool {
        let label = self.labels[rank as usize];
        label <= DEAR || label < label_of(cost)
    }

    /// Queues a path that it [needs](Self::needs).
    #[inline(always)]
    pub fn push<C: Cost>(&mut self, Open { state, rank, parent }: Open<S>, cost: C) -> Result<()> {
        self.dial.push(whole(cost), || Open { state, rank, parent })?;
        let before = replace(&mut self.labels[rank as usize], label_of(cost));
        self.seen += u64::from(before == UNSEEN);
        Ok(())
    }

    /// Closes the cheapest open state, and returns it with its cost.
    #[inline(always)]
    pub fn pop<C: Cost>(&mut self) -> Option<(Open<S>, C)> {
        let (cost, open) = self.dial.pop(|it| self.labels[it.rank as usize] < CLOSED)?;
        self.labels[open.rank as usize] = CLOSED | open.parent;
        C::KEYS.map(|Keys { to_key, from_key }| (open, from_key(cost + to_key(C::zero()))))
    }

    /// The parent of a closed state. `None` for a root.
    pub fn parent(&self, rank: u32) -> Option<u32> {
        Some(self.labels[rank as usize] & !CLOSED).filter(|&parent| parent != rank)
    }
}

/// Whether the end of a move of this `cost` would be queued the slow way.
pub(crate) fn is_beyond_buckets<C: Cost>(cost: C) -> bool {
    whole(cost) >= SLOTS as u64
}

/// A cost as a `u64`. One that is negative comes out above all others.
#[inline(always)]
fn whole<C: Cost>(cost: C) -> u64 {
    C::KEYS.map_or(0, |Keys { to_key, .. }| to_key(cost).wrapping_sub(to_key(C::zero())))
}

#[inline(always)]
fn label_of<C: Cost>(cost: C) -> u32 {
    FREE - whole(cost).min(MOST_TOLD + 1) as u32
}

/// [`push_successors`] as a pointer, since only the callers of `.dense()` know that a problem is `Ranked`.
pub(crate) type PushSuccessors<P, S, C> =
    fn(&P, &mut LabelledQueue<S>, &Open<S>, C, Option<C>) -> Option<u64>;

/// Queues the successors of `from`, which costs `g`, and returns how many moves it has. This is the inner loop, and
/// handles only the usual case. After any other, such as a cost above `max_cost`, it returns `None`.
pub(crate) fn push_successors<P: Ranked>(
    problem: &P,
    queue: &mut LabelledQueue<P::State>,
    from: &Open<P::State>,
    g: P::Cost,
    max_cost: Option<P::Cost>,
) -> Option<u64> {
    let g = whole(g);
    // Once costs are too great for labels, it gives up before it has listed any move.
    let slack = whole(max_cost.or_else(greatest)?).min(MOST_TOLD).checked_sub(g)?;
    let (labels, dial, parent) = (&mut queue.labels[..], &mut queue.dial, from.rank);
    let (mut moves, mut is_usual) = (0, true);
    Forward::moves(
        problem,
        &from.state,
        #[inline(always)]
        |_, state, cost| {
            let (rank, cost) = (problem.rank(&state), whole(cost));
            moves += 1;
            let Some(label) = labels.get_mut(rank).filter(|_| cost <= slack) else {
                return is_usual = false;
            };
            let new_label = FREE - (g + cost) as u32;
            if *label >= new_label {
                return;
            }
            if dial.push(g + cost, || Open { state, rank: rank as u32, parent }).is_ok() {
                queue.seen += u64::from(replace(label, new_label) == UNSEEN);
            } else {
                is_usual = false;
            }
        },
    );
    (is_usual && !problem.has_failed()).then_some(moves)
}
