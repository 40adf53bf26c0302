//! The states that a process sends in one round, and how they are read again.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::codec;
use super::error::{Failure, Halt};
use crate::control::budget::Budget;

/// A round ends once it has this much to send, or this much for each process if that is more.
const ROUND_BYTES: usize = 256 << 10;
const CARGO_BYTES: usize = 16 << 10;

/// A cargo is a row of states, each after its parent's id if paths are kept.
pub(super) struct Outbox {
    pub cargoes: Vec<Vec<u8>>,
    keeps_paths: bool,
    filled: usize,
    /// What the budget was charged for the cargoes.
    pub charged: usize,
}

impl Outbox {
    pub fn new(processes: usize, keeps_paths: bool) -> Self {
        Self { cargoes: vec![Vec::new(); processes], keeps_paths, filled: 0, charged: 0 }
    }

    pub fn is_full(&self) -> bool {
        self.filled >= ROUND_BYTES.max(CARGO_BYTES * self.cargoes.len())
    }

    #[inline(always)]
    pub fn pack(
        &mut self,
        budget: &Budget,
        owner: usize,
        (parent, state): (u32, &impl Serialize),
    ) -> Result<(), Halt> {
        let cargo = &mut self.cargoes[owner];
        let (len, capacity) = (cargo.len(), cargo.capacity());
        if self.keeps_paths {
            codec::append(cargo, &parent.to_le_bytes())?;
        }
        codec::append(cargo, state)?;
        self.filled += cargo.len() - len;
        self.charged += cargo.capacity() - capacity;
        Ok(budget.charge(cargo.capacity() - capacity)?)
    }
}

/// Takes the next state, and its parent's id, from the front of a cargo.
#[inline(always)]
pub(super) fn unpack<S: DeserializeOwned>(
    cargo: &mut &[u8],
    keeps_paths: bool,
) -> Result<(u32, S), Failure> {
    let parent = if keeps_paths { u32::from_le_bytes(codec::take(cargo)?) } else { 0 };
    Ok((parent, codec::take(cargo)?))
}
