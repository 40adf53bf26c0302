//! Reading text files as people save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

const MAX_MIB: u64 = 64;

/// The text of a UTF-8 or UTF-16 file of up to 64 MiB, with `\n` for every kind of line end.
///
/// # Errors
///
/// If it cannot be read, is larger, or is no such text.
pub fn read(path: &Path) -> Result<String> {
    let decode = || {
        let mut bytes = Vec::new();
        File::open(path)?.take((MAX_MIB << 20) + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= MAX_MIB << 20, "the file is larger than {MAX_MIB} MiB");
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        ensure!(
            !is_malformed && !text.contains('\0'),
            "the file is neither UTF-8 text nor UTF-16 with a byte order mark"
        );
        ensure!(!text.trim().is_empty(), "the file is empty");
        Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
    };
    decode().with_context(|| path.display().to_string())
}

/// The lines that are not blank, trimmed, each with its number from 1.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// A field as a number.
///
/// # Errors
///
/// If it is none, or does not fit.
pub fn number<T: std::str::FromStr>(field: &str, meaning: &str) -> Result<T> {
    field.parse().ok().with_context(|| format!("{} is not {meaning}", quoted(field)))
}

/// The start of `text`, in quotes, for a message.
#[must_use]
pub fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
}
