//! The MAPF tracker's CSV files: a heading, and then a record for each plan.

use std::io::Read;

use csv_core::{ReadFieldResult, ReaderBuilder};
use serde::Deserialize;
use serde_json::Value;

use super::object::Object;
use super::text::{LONGEST_PLAN_BYTES, TOO_LONG, Text};
use crate::floor::claim::{Assertion, Claim};
use crate::read::error::ReadError;

const PLAN_KEY: &str = "solution_plan";

pub(super) struct Table {
    keys: Vec<String>,
    parser: csv_core::Reader,
}

impl Table {
    /// The table that begins with this line, if it is the tracker's heading.
    pub fn under(heading: &str) -> Option<Self> {
        let delimiter = heading.bytes().find(|byte| b",;\t".contains(byte))?;
        let keys = heading.split(char::from(delimiter)).map(|key| {
            match key.trim().trim_matches('"').to_lowercase() {
                // The download of a single instance has this name for it.
                key if key == "path" => PLAN_KEY.into(),
                key => key,
            }
        });
        let keys: Vec<String> = keys.collect();
        let is_heading = ["agents", PLAN_KEY].iter().all(|&it| keys.iter().any(|key| key == it));
        is_heading.then(|| Self { keys, parser: ReaderBuilder::new().delimiter(delimiter).build() })
    }

    /// `None` for a record that holds no answer: an empty one, or the heading again.
    pub fn read_claim(&mut self, text: &mut Text<impl Read>) -> Result<Option<Claim>, ReadError> {
        let line = text.line;
        let fields = self.read_record(text)?;
        let is_filled = |field: &String| !field.trim().is_empty();
        let (found, wanted) = (fields.len(), self.keys.len());
        if !fields.iter().any(is_filled) || fields.iter().any(|field| field == "agents") {
            return Ok(None);
        } else if found < wanted || fields[wanted..].iter().any(is_filled) {
            let cause = format!("the record has {found} field(s), but the heading has {wanted}");
            return Err(ReadError::new(line, cause));
        }
        let record: Value = self.keys.iter().cloned().zip(fields).collect();
        let object =
            Object::deserialize(record).map_err(|error| format!("bad record: {error:.200}"));
        let claim = object.and_then(|object| object.into_claim(Assertion::LegalPlan));
        claim.map(Some).map_err(|cause| ReadError::new(line, cause))
    }

    fn read_record(&mut self, text: &mut Text<impl Read>) -> Result<Vec<String>, ReadError> {
        let (mut fields, mut field, mut piece) = (Vec::new(), Vec::new(), [0; 1024]);
        let (line, mut bytes) = (text.line, 0);
        while bytes <= LONGEST_PLAN_BYTES {
            let (result, taken, given) = self.parser.read_field(text.at_hand()?, &mut piece);
            text.consume(taken);
            field.extend(&piece[..given]);
            bytes += taken;
            match result {
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::End => return Ok(fields),
                ReadFieldResult::Field { record_end } => {
                    let lines = String::from_utf8_lossy(&field);
                    fields.push(lines.replace("\r\n", "\n").replace('\r', "\n"));
                    field.clear();
                    bytes += size_of::<String>();
                    if record_end {
                        return Ok(fields);
                    }
                }
            }
        }
        Err(ReadError::new(line, TOO_LONG))
    }
}
