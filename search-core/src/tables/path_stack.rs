//! The path that a depth-first search is on, which can say at once whether it holds a state.

use std::borrow::Borrow;
use std::hash::Hash;

use super::buffer::Buffer;
use super::hash::quick_hash_of;
use super::id_table::home;
use crate::limits::Meter;
use crate::prelude::*;

const FIRST_SLOTS: usize = 1024;

/// A stack of states, with a linear-probing hash table from states to their depths.
///
/// Each step remembers its slot. A slot counts as used only if the step at the depth that it holds
/// points back to it, so popping a step need not touch the table. The newest steps leave first, so
/// no gap opens in the probe sequence of an older one.
pub(crate) struct PathStack<S> {
    steps: Buffer<Step<S>>,
    depths: Buffer<usize>,
}

struct Step<S> {
    state: S,
    slot: usize,
}

impl<S> Borrow<S> for Step<S> {
    fn borrow(&self) -> &S {
        &self.state
    }
}

impl<S: Eq + Hash> PathStack<S> {
    pub fn new(meter: &Meter) -> Self {
        Self { steps: Buffer::new(meter), depths: Buffer::new(meter) }
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn get(&self, depth: usize) -> &S {
        &self.steps[depth].state
    }

    pub fn states_from(&self, depth: usize) -> impl Iterator<Item = &S> {
        self.steps.iter().skip(depth).map(|step| &step.state)
    }

    /// The path must not be empty.
    pub fn contains(&self, state: &S) -> bool {
        free_slot(&self.steps, &self.depths, state).is_none()
    }

    /// Returns false, and drops `state`, if it is on the path already.
    #[inline(always)]
    pub fn push<P: SearchProblem<State = S>>(&mut self, problem: &P, state: S) -> Result<bool> {
        if self.steps.len() * 4 >= self.depths.len() {
            self.grow()?;
        }
        let Some(slot) = free_slot(&self.steps, &self.depths, &state) else {
            return Ok(false);
        };
        self.depths[slot] = self.steps.len();
        self.steps.push_state(problem, Step { state, slot })?;
        Ok(true)
    }

    pub fn truncate<P: SearchProblem<State = S>>(&mut self, problem: &P, len: usize) {
        self.steps.truncate_states(problem, len);
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        self.depths = Buffer::zeroed(FIRST_SLOTS.max(self.depths.len() * 2), self.depths.meter())?;
        for depth in 0..self.steps.len() {
            if let Some(slot) = free_slot(&self.steps[..depth], &self.depths, self.get(depth)) {
                (self.steps[depth].slot, self.depths[slot]) = (slot, depth);
            }
        }
        Ok(())
    }
}

/// `None` if `state` is among `steps`.
#[inline(always)]
fn free_slot<S: Eq + Hash>(steps: &[Step<S>], depths: &[usize], state: &S) -> Option<usize> {
    let mut slot = home(quick_hash_of(state), depths.len());
    loop {
        // Clamping a stale depth spares a branch that cannot be predicted.
        match steps.get(depths[slot].min(steps.len().wrapping_sub(1))) {
            Some(step) if step.slot == slot && step.state == *state => return None,
            Some(step) if step.slot == slot => slot = (slot + 1) % depths.len(),
            _ => return Some(slot),
        }
    }
}
