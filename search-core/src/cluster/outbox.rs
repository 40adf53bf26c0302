//! Encodes the states that a process sends in one round, and decodes them at the receiver.

use std::hash::Hash;

use super::codec;
use super::prelude::*;
use crate::limits::{Charge, Meter};
use crate::tables::hash_of;

/// A process stops expanding for the round once it has this many bytes to send.
const ROUND_BYTES: usize = 256 << 10;
/// In a large cluster that limit is raised, so that each receiver gets about this many bytes.
const PAYLOAD_BYTES: usize = 16 << 10;

/// The states that one process sends to another.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Payload {
    /// The encoded states. If paths are kept, each is preceded by its parent's id.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    pub tally: Tally,
}

/// A count of states and a checksum of their keys. The receiver computes its own tally and compares
/// the two, which detects a state whose hash or rank differs between the processes.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Tally {
    pub states: u64,
    checksum: u64,
}

impl Tally {
    #[inline]
    pub fn add(&mut self, key: u64) {
        self.states += 1;
        self.checksum = hash_of(&(self.checksum, key));
    }
}

pub(super) struct Outbox {
    pub payloads: Vec<Payload>,
    keeps_paths: bool,
    filled: usize,
    pub charge: Charge,
}

impl Outbox {
    pub fn new(processes: usize, keeps_paths: bool, meter: &Meter) -> Self {
        let payloads = vec![Payload::default(); processes];
        Self { payloads, keeps_paths, filled: 0, charge: Charge::new(meter) }
    }

    pub fn is_full(&self) -> bool {
        self.filled >= ROUND_BYTES.max(PAYLOAD_BYTES * self.payloads.len())
    }

    /// Adds `state` to the payload for `receiver`. Fails if it does not survive a serde round trip.
    pub fn pack<S: Eq + Hash + Serialize + DeserializeOwned>(
        &mut self,
        receiver: usize,
        parent: u32,
        key: u64,
        state: &S,
    ) -> Result<(), Halt> {
        let Payload { bytes, tally } = &mut self.payloads[receiver];
        let (len, capacity) = (bytes.len(), bytes.capacity());
        if self.keeps_paths {
            codec::append(bytes, &parent.to_le_bytes())?;
        }
        codec::append_state(bytes, state)?;
        tally.add(key);
        self.filled += bytes.len() - len;
        Ok(self.charge.add(bytes.capacity() - capacity)?)
    }
}

/// Takes the next state, and its parent's id, from the front of a payload's bytes.
pub(super) fn unpack<S: DeserializeOwned>(
    payload: &mut &[u8],
    keeps_paths: bool,
) -> Result<(u32, S), Failure> {
    let parent = if keeps_paths { u32::from_le_bytes(codec::take(payload)?) } else { 0 };
    Ok((parent, codec::take(payload)?))
}
