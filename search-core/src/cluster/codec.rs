//! Encodes and decodes values for the wire. No other module depends on the format, which is postcard.

use std::hash::Hash;

use super::prelude::*;
use crate::tables::quick_hash_of;

pub(super) fn append(bytes: &mut Vec<u8>, value: &impl Serialize) -> Result<(), Failure> {
    postcard::to_io(value, bytes).map(drop).map_err(|error| failure("encode", &error))
}

/// Appends `state`, and checks that it can be read back unchanged. Returns the copy that was read.
pub(super) fn append_state<S: Eq + Hash + Serialize + DeserializeOwned>(
    bytes: &mut Vec<u8>,
    state: &S,
) -> Result<S, Failure> {
    let start = bytes.len();
    append(bytes, state)?;
    let mut unread = &bytes[start..];
    let copy: S = take(&mut unread)?;
    // The hashes are compared too, since a state may cache its hash in a field that `Eq` ignores.
    if unread.is_empty() && copy == *state && quick_hash_of(&copy) == quick_hash_of(state) {
        Ok(copy)
    } else {
        Err(changed_state())
    }
}

#[cold]
pub(super) fn changed_state() -> Failure {
    let detail = "found a state that serde does not give back unchanged";
    Failure::here(ClusterErrorKind::Encoding, detail)
}

pub(super) fn encode(value: &impl Serialize) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    append(&mut bytes, value).map(|()| bytes)
}

/// Reads one value from the front of `bytes`, and moves past it.
pub(super) fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, Failure> {
    let (value, rest) = postcard::take_from_bytes(bytes).map_err(|it| failure("decode", &it))?;
    *bytes = rest;
    Ok(value)
}

pub(super) fn decode<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<T, Failure> {
    take(&mut bytes)
}

#[cold]
fn failure(verb: &str, error: &postcard::Error) -> Failure {
    let detail = format!("cannot {verb} a state in the postcard format: {error}");
    Failure::here(ClusterErrorKind::Encoding, detail)
}
