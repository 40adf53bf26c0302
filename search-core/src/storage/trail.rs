//! The path that a depth-first search is on, which can say at once whether it holds a state.

use std::hash::Hash;
use std::mem;

use super::hash::hash_of;
use crate::contract::stop_reason::StopReason;
use crate::control::budget::Budget;

const FIRST_SLOTS: usize = 1024;

/// A stack, with a linear-probing table of its depths. A slot is in use only while the step that
/// it names also names it, so going back writes nothing. The newest steps leave first, so no gap
/// opens in an older one's run of slots.
pub(crate) struct Trail<S> {
    steps: Vec<Step<S>>,
    depths: Vec<usize>,
}

struct Step<S> {
    state: S,
    slot: usize,
}

impl<S: Eq + Hash> Trail<S> {
    pub fn new(budget: &Budget) -> Result<Self, StopReason> {
        Ok(Self { steps: Vec::new(), depths: budget.zeroed(FIRST_SLOTS)? })
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    #[inline(always)]
    pub fn get(&self, depth: usize) -> &S {
        &self.steps[depth].state
    }

    #[inline(always)]
    pub fn states_from(&self, depth: usize) -> impl Iterator<Item = &S> {
        self.steps.iter().skip(depth).map(|step| &step.state)
    }

    /// Gives `state` back if it is on the trail already.
    #[inline(always)]
    pub fn push(&mut self, state: S, budget: &Budget) -> Result<Option<S>, StopReason> {
        if self.steps.len() * 4 >= self.depths.len() {
            self.grow(budget)?;
        }
        let Some(slot) = free_slot(&self.steps, &self.depths, &state) else {
            return Ok(Some(state));
        };
        self.depths[slot] = self.steps.len();
        budget.push(&mut self.steps, Step { state, slot })?;
        Ok(None)
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.steps.truncate(len);
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<(), StopReason> {
        let larger = budget.zeroed(self.depths.len() * 2)?;
        budget.free(mem::replace(&mut self.depths, larger));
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
    let mut slot = (hash_of(state) >> 32) as usize;
    loop {
        slot &= depths.len() - 1;
        // Clamping a stale depth spares a branch that cannot be predicted.
        match steps.get(depths[slot].min(steps.len().saturating_sub(1))) {
            Some(step) if step.slot == slot && step.state == *state => return None,
            Some(step) if step.slot == slot => slot += 1,
            _ => return Some(slot),
        }
    }
}
