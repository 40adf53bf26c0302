//! The states that a process sends in one round, and how they are read again.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::codec;
use super::error::{Failure, Halt};
use crate::store::meter::{Charge, Meter};

/// A round ends once it has this much to send.
const ROUND_BYTES: usize = 256 << 10;
/// In a large cluster a round is longer, to leave this much for each process.
const PAYLOAD_BYTES: usize = 16 << 10;

/// A payload is a row of states, each after its parent's id if paths are kept.
pub(super) struct Outbox {
    pub payloads: Vec<Vec<u8>>,
    keeps_paths: bool,
    filled: usize,
    pub charge: Charge,
}

impl Outbox {
    pub fn new(processes: usize, keeps_paths: bool, meter: &Meter) -> Self {
        Self {
            payloads: vec![Vec::new(); processes],
            keeps_paths,
            filled: 0,
            charge: Charge::new(meter),
        }
    }

    pub fn is_full(&self) -> bool {
        self.filled >= ROUND_BYTES.max(PAYLOAD_BYTES * self.payloads.len())
    }

    #[inline]
    pub fn pack(
        &mut self,
        owner: usize,
        (parent, state): (u32, &impl Serialize),
    ) -> Result<(), Halt> {
        let payload = &mut self.payloads[owner];
        let (len, capacity) = (payload.len(), payload.capacity());
        if self.keeps_paths {
            codec::append(payload, &parent.to_le_bytes())?;
        }
        codec::append(payload, state)?;
        self.filled += payload.len() - len;
        Ok(self.charge.add(payload.capacity() - capacity)?)
    }
}

/// Takes the next state, and its parent's id, from the front of a payload.
#[inline]
pub(super) fn unpack<S: DeserializeOwned>(
    payload: &mut &[u8],
    keeps_paths: bool,
) -> Result<(u32, S), Failure> {
    let parent = if keeps_paths { u32::from_le_bytes(codec::take(payload)?) } else { 0 };
    Ok((parent, codec::take(payload)?))
}
