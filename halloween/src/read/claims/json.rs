//! One plan in JSON: an object, or just its paths.

use std::io::Read;

use serde::de::DeserializeOwned;

use super::object::Object;
use super::text::{LONGEST_PLAN_BYTES, TOO_LONG, Text};
use crate::floor::claim::{Assertion, Claim};
use crate::floor::paths::Paths;
use crate::read::error::ReadError;

/// Paths are a list for each ghost, of a list for each cell, all in one list.
const PATHS_OPENING: &[u8] = b"[[[";

/// `unstated` is what an object with no status asserts.
pub(super) fn read_object(
    text: &mut Text<impl Read>,
    unstated: Assertion,
) -> Result<Claim, ReadError> {
    let line = text.line;
    let object: Object = read_value(text, b"")?;
    object.into_claim(unstated).map_err(|cause| ReadError::new(line, cause))
}

/// `brackets` of the opening ones are already taken.
pub(super) fn read_paths(text: &mut Text<impl Read>, brackets: usize) -> Result<Claim, ReadError> {
    read_value(text, &PATHS_OPENING[..brackets]).map(Paths::Cells).map(Claim::legal_plan)
}

fn read_value<T: DeserializeOwned>(
    text: &mut Text<impl Read>,
    taken: &[u8],
) -> Result<T, ReadError> {
    let line = text.line;
    let mut limited = taken.chain(&mut *text).take(LONGEST_PLAN_BYTES as u64);
    let value = T::deserialize(&mut serde_json::Deserializer::from_reader(&mut limited));
    let is_too_long = limited.limit() == 0;
    let kind = if taken.is_empty() { "object" } else { "array" };
    value.map_err(|error| match error {
        _ if is_too_long => ReadError::new(line, TOO_LONG),
        _ if error.is_eof() => ReadError::new(line, format!("the JSON {kind} is cut off")),
        _ if error.is_io() => ReadError::io(text.line, error.into()),
        _ => {
            // Its own line count starts again at each value.
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or("", |(cause, _)| cause);
            text.error(format!("bad JSON plan: {cause:.200}"))
        }
    })
}
