//! The one place that names the format of values on the wire.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::{ClusterErrorKind, Failure};

#[inline]
pub(super) fn append(bytes: &mut Vec<u8>, value: &impl Serialize) -> Result<(), Failure> {
    postcard::to_io(value, bytes).map(drop).map_err(|error| failure("encode", &error))
}

pub(super) fn encode(value: &impl Serialize) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    append(&mut bytes, value).map(|()| bytes)
}

/// Reads one value from the front of `bytes`, and moves past it.
#[inline]
pub(super) fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, Failure> {
    let value;
    (value, *bytes) =
        postcard::take_from_bytes(bytes).map_err(|error| failure("decode", &error))?;
    Ok(value)
}

pub(super) fn decode<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<T, Failure> {
    take(&mut bytes)
}

#[cold]
fn failure(verb: &str, error: &postcard::Error) -> Failure {
    let predicate = format!("cannot {verb} a state in the postcard format: {error}");
    Failure::here(ClusterErrorKind::Encoding, predicate)
}
