//! A state registry that many threads read while one at a time adds to it.
//!
//! Its memory is viewed as atomic words for as long as that lasts, so the searches on one thread
//! pay nothing. A reader may miss a state that is being added, but never finds one that is not
//! there. Writers hand over through a lock, so each sees all that the last one wrote.

use std::hash::Hash;
use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use prefetch_index::prefetch_index;
use rayon::prelude::*;
use zerocopy::FromBytes;

use super::bitmap::Bitmap;
use super::buffer::Buffer;
use super::group::shared::{GroupWords, SharedGroup};
use super::group::{Group, add_to_group, is_full};
use super::hash::hash_of;
use super::id_table::home;
use super::pool::Pool;
use super::registry::{Index, Registry};
use crate::prelude::*;

/// Each thread that rebuilds a table hashes every state, so more than a few gain nothing.
const MOST_BUILDERS: usize = 8;

pub(crate) struct Shared<'a, S> {
    /// The states from before the sharing began. The writers keep later ones aside.
    pub states: &'a [S],
    /// How many more fit without growing anything.
    pub room: usize,
    index: SharedIndex<'a>,
}

#[derive(Clone, Copy)]
enum SharedIndex<'a> {
    Hashed(&'a [GroupWords]),
    Dense(&'a [AtomicU64]),
}

impl<S: Eq + Hash> Registry<S, Bitmap> {
    /// Call [`grow_table`](Self::grow_table) first, since only a table of groups can be shared.
    /// `None` if the allocator did not align the memory for atomic words.
    pub fn share(&mut self) -> Option<Shared<'_, S>> {
        let states = &self.states;
        let mut room = states.spare();
        let index = match &mut self.index {
            Index::Hashed(table) => {
                room = room.min(table.capacity.saturating_sub(states.len()));
                let bytes = bytemuck::cast_slice_mut(&mut table.pages[..]);
                let words = <[AtomicU64]>::mut_from_bytes(bytes).ok()?;
                SharedIndex::Hashed(&words.as_chunks().0[..table.len])
            }
            Index::Dense(bitmap) => {
                let bytes = bytemuck::cast_slice_mut(&mut bitmap.words[..]);
                SharedIndex::Dense(<[AtomicU64]>::mut_from_bytes(bytes).ok()?)
            }
        };
        Some(Shared { states, room, index })
    }

    /// Takes in the states that were claimed while the registry was shared.
    pub fn append_claimed(&mut self, claimed: &mut Buffer<S>) {
        self.states.append_reserved(claimed);
    }

    /// Grows a hash table that has no groups yet, or no room for `more` states, on the threads of `pool`.
    pub fn grow_table(&mut self, more: usize, pool: &Pool) -> Result<()>
    where
        S: Sync,
    {
        let Self { states, index: Index::Hashed(table), .. } = self else {
            return Ok(());
        };
        if table.len > 0 && states.len() + more <= table.capacity {
            return Ok(());
        }
        table.enlarge(states.len().max(table.capacity))?;
        let len = table.len;
        let groups = &mut table.groups_mut()[..len];
        let part_len = len.div_ceil(pool.size().min(MOST_BUILDERS));
        let states = &states[..];
        let parts = groups.par_chunks_mut(part_len).enumerate();
        let spilled = parts.flat_map_iter(|(part, own)| fill(own, part * part_len, len, states));
        for (hash, id) in pool.install(|| spilled.collect::<Vec<_>>())? {
            table.insert(table.vacancy(hash), hash, id);
        }
        Ok(())
    }
}

/// Enters the states whose home is in `part`, which begins at `first` in a table of `len` groups.
/// Returns the hash and the id of those few that spill past its end.
fn fill<S: Hash>(part: &mut [Group], first: usize, len: usize, states: &[S]) -> Vec<(u64, usize)> {
    const BATCH: usize = 1024;
    const AHEAD: usize = 16;
    let place = |hash| home(hash, len).wrapping_sub(first);
    let (mut own, mut spilled) = ([(0, 0); BATCH], Vec::new());
    for (batch, states) in states.chunks(BATCH).enumerate() {
        let mut count = 0;
        for (offset, state) in states.iter().enumerate() {
            own[count] = (hash_of(state), batch * BATCH + offset);
            count += usize::from(place(own[count].0) < part.len());
        }
        for (next, &(hash, id)) in own[..count].iter().enumerate() {
            if let Some(&(later, _)) = own[..count].get(next + AHEAD) {
                prefetch_index(&*part, place(later));
            }
            match part[place(hash)..].iter_mut().find(|group| !is_full(group)) {
                Some(group) => add_to_group(group, hash, id),
                None => spilled.push((hash, id)),
            }
        }
    }
    spilled
}

impl<S: Clone + Eq> Shared<'_, S> {
    pub fn is_dense(&self) -> bool {
        matches!(self.index, SharedIndex::Dense(_))
    }

    pub fn prefetch(&self, key: u64) {
        match self.index {
            SharedIndex::Hashed(groups) => prefetch_index(groups, home(key, groups.len())),
            SharedIndex::Dense(words) => prefetch_index(words, (key / 64) as usize),
        }
    }

    /// As [`Registry::prefetch_match`], among `states` whose ids count from `first`.
    pub fn prefetch_match(&self, key: u64, states: &[S], first: usize) {
        if let SharedIndex::Hashed(groups) = self.index {
            let id = SharedGroup::read(&groups[home(key, groups.len())]).guess(key);
            let offset = id.wrapping_sub(first);
            prefetch_index(states, select_unpredictable(offset < states.len(), offset, 0));
        }
    }

    /// True only for a state that was added; it may be false for one added since the sharing began.
    #[inline(always)]
    pub fn knows(&self, key: u64, state: &S) -> bool {
        match self.index {
            SharedIndex::Hashed(groups) => {
                vacancy(groups, key, |id| self.states.get(id) == Some(state)).is_none()
            }
            SharedIndex::Dense(words) => {
                words[(key / 64) as usize].load(Relaxed) >> (key % 64) & 1 != 0
            }
        }
    }

    /// For the writer: marks a state that [`knows`](Self::knows) has missed and appends it to
    /// `added`, unless it is one of those. Returns whether it was new. There must be room.
    #[inline(always)]
    pub fn claim<P: SearchProblem<State = S>>(
        &self,
        problem: &P,
        key: u64,
        state: S,
        added: &mut Buffer<S>,
    ) -> Result<bool> {
        match self.index {
            SharedIndex::Hashed(groups) => {
                let first = self.states.len();
                let is_match = |id: usize| added.get(id.wrapping_sub(first)) == Some(&state);
                let Some(group) = vacancy(groups, key, is_match) else { return Ok(false) };
                added.push_state(problem, added.shrunk(state))?;
                group.append(key, first + added.len() - 1);
            }
            SharedIndex::Dense(words) => {
                let (word, bit) = (&words[(key / 64) as usize], 1 << (key % 64));
                let before = word.load(Relaxed);
                if before & bit != 0 {
                    return Ok(false);
                }
                added.push_state(problem, added.shrunk(state))?;
                word.store(before | bit, Relaxed);
            }
        }
        Ok(true)
    }
}

/// The group where a state belongs; `None` if an equal state is on the way there.
#[inline(always)]
fn vacancy(
    groups: &[GroupWords],
    hash: u64,
    is_match: impl Fn(usize) -> bool,
) -> Option<SharedGroup<'_>> {
    let mut index = home(hash, groups.len());
    loop {
        let group = SharedGroup::read(&groups[index]);
        if group.has(hash, &is_match) {
            return None;
        }
        if !group.is_full() {
            return Some(group);
        }
        index = if index + 1 == groups.len() { 0 } else { index + 1 };
    }
}
