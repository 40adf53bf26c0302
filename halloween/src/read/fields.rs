//! The fields of one line of a scenario, as a program or a spreadsheet writes them.

use super::error::quoted;
use super::header::whole_number;

/// A comment that follows a row is only looked for past this, since a map's path may look like one.
const FEWEST_FIELDS: usize = 7;
/// In a row of version 1: the map's size, the start, the goal and the length.
const NUMBERS_AFTER_NAME: usize = 7;

/// Splits at whatever follows the first field: commas, semicolons or blanks. Quotes, empty fields
/// at the end and a closing comment are dropped.
pub(super) fn split(text: &str) -> Vec<&str> {
    let is_delimiter = |mark: char| matches!(mark, ',' | ';');
    let after_first =
        text.trim().trim_start_matches(|it: char| !it.is_whitespace() && !is_delimiter(it));
    let fields: Vec<&str> = match after_first.trim_start().chars().next() {
        Some(delimiter) if is_delimiter(delimiter) => {
            let mut is_quoted = false;
            let ends_field = |mark: char| {
                is_quoted ^= mark == '"';
                mark == delimiter && !is_quoted
            };
            text.split(ends_field).collect()
        }
        _ => text.split_whitespace().collect(),
    };
    let fields = fields.into_iter().map(|field| field.trim().trim_matches('"').trim()).enumerate();
    let mut fields: Vec<&str> = fields
        .take_while(|&(at, field)| at < FEWEST_FIELDS || !always_opens_comment(field))
        .map(|(_, field)| field)
        .collect();
    while fields.pop_if(|field| field.is_empty()).is_some() {}
    fields
}

fn always_opens_comment(field: &str) -> bool {
    field.starts_with('#') || field.starts_with("//")
}

/// Whether a line is a comment, in any language's style.
pub(super) fn is_comment(first: &str, rest: &[&str]) -> bool {
    first.starts_with(|mark: char| mark.is_ascii_punctuation())
        && !is_number(first)
        && !stands_for_bucket(first, rest)
}

/// Whether a mark such as `-` stands in place of a row's bucket, and not in front of it.
fn stands_for_bucket(mark: &str, rest: &[&str]) -> bool {
    !mark.contains(char::is_alphanumeric)
        && !always_opens_comment(mark)
        && rest.first().is_some_and(|name| !is_number(name))
        && rest.iter().rev().take_while(|field| is_number(field)).count() == NUMBERS_AFTER_NAME
}

pub(super) fn is_number(field: &str) -> bool {
    field.parse::<f64>().is_ok()
}

/// A whole number, which a spreadsheet may write as `3.0` or `3,00`.
pub(super) fn whole(field: &str) -> Result<u32, String> {
    let digits = match field.split_once(['.', ',']) {
        // Three zeros could be a thousand.
        Some((digits, "0" | "00")) => digits,
        _ => field,
    };
    let number = whole_number(digits)
        .ok_or_else(|| format!("expected a whole number, found {}", quoted(field)))?;
    u32::try_from(number).map_err(|_| format!("the number {} is too large", quoted(field)))
}
