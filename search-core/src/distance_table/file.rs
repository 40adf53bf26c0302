//! The format of a saved table. `docs/compatibility.md` describes it.

use std::io::{self, ErrorKind, Read, Write};

use bytemuck::Pod;
use crc32fast::Hasher;

use super::error::TableError;
use crate::context::Context;
use crate::prelude::*;
use crate::store::{Entries, EntriesOf};
use crate::tables::SmallNumbers;

const MAGIC: [u8; 8] = *b"distable";
const VERSION: u32 = 2;
/// It has no identity.
const FIRST_VERSION: u32 = 1;
/// Few enough to be checked while they are in the cache.
const CHUNK_BYTES: usize = 1 << 17;

/// A reader or a writer, and the checksum of all that has passed through it.
struct Checked<T>(T, Hasher);

pub(super) fn write<S, C: Cost>(
    entries: &Entries<S, C>,
    ranks: usize,
    identity: Option<Identity>,
    writer: impl Write,
) -> Result<(), TableError> {
    let Saved { name, to_bits, .. } = C::PRIMITIVE.ok_or(TableError::Unsupported)?.saved;
    let mut out = Checked(writer, Hasher::new());
    let counts = [ranks, entries.len, entries.distances.len()].map(|count| count as u64);
    out.write(&MAGIC)?;
    out.write_numbers(&[VERSION])?;
    out.write(&padded(name))?;
    out.write_numbers(&counts)?;
    out.write_checksum()?;
    out.write_numbers(&[identity.map_or(0, |it| it.0)])?;
    for distances in entries.distances.chunks(CHUNK_BYTES / size_of::<u128>()) {
        out.write_numbers(&distances.iter().map(|it| to_bits(it.value)).collect::<Vec<_>>())?;
    }
    match &entries.numbers {
        SmallNumbers::One(numbers) => out.write_numbers(numbers)?,
        SmallNumbers::Two(numbers) => out.write_numbers(numbers)?,
        SmallNumbers::Four(numbers) => out.write_numbers(numbers)?,
    }
    out.write_checksum()?;
    Ok(out.0.flush()?)
}

/// It allocates for the problem's own `ranks`, and for what it has read, but never on the file's word.
pub(crate) fn read<P: SearchProblem>(
    context: &mut Context<P>,
    ranks: usize,
    reader: impl Read,
) -> Result<(EntriesOf<P>, Option<Identity>), TableError> {
    let Saved { name, from_bits, .. } = P::Cost::PRIMITIVE.ok_or(TableError::Unsupported)?.saved;
    let mut input = Checked(reader, Hasher::new());
    let (version, [len, distances]) = read_header(&mut input, name, ranks)?;
    let mut identity = [0_u128];
    if version > FIRST_VERSION {
        input.read_numbers(&mut identity)?;
    }
    let mut entries = Entries::dense(0, context.meter)?;
    let (mut bits, mut all_fit) = ([0_u128; 256], true);
    for first in (0..distances).step_by(bits.len()) {
        let bits = &mut bits[..(distances - first).min(256) as usize];
        input.read_numbers(bits)?;
        for distance in bits.iter().map(|&bits| from_bits(bits)) {
            all_fit &= distance.is_some();
            entries.distances.push(Sum::exact(distance.unwrap_or_else(P::Cost::zero)))?;
        }
        context.poll()?;
    }
    entries.numbers = SmallNumbers::zeros_up_to(entries.distances.len(), ranks, context.meter)?;
    match &mut entries.numbers {
        SmallNumbers::One(numbers) => input.read_entries(&mut numbers[..], context)?,
        SmallNumbers::Two(numbers) => input.read_entries(&mut numbers[..], context)?,
        SmallNumbers::Four(numbers) => input.read_entries(&mut numbers[..], context)?,
    }
    input.read_checksum()?;
    entries.len = usize::try_from(len).ok().filter(|_| all_fit).ok_or_else(|| {
        TableError::OtherProblem { difference: "its numbers are too large for this machine".into() }
    })?;
    Ok((entries, (identity != [0]).then_some(Identity(identity[0]))))
}

/// Returns the version, how many states have a distance, and how many distances there are.
fn read_header(
    input: &mut Checked<impl Read>,
    costs: &str,
    ranks: usize,
) -> Result<(u32, [u64; 2]), TableError> {
    let (mut byte, mut version, mut name, mut counts) = ([0], [0_u32], [0; 8], [0_u64; 3]);
    for expected in MAGIC {
        input.read(&mut byte)?;
        if byte != [expected] {
            return Err(TableError::NotATable);
        }
    }
    input.read_numbers(&mut version)?;
    input.read(&mut name)?;
    input.read_numbers(&mut counts)?;
    input.read_checksum()?;
    let [saved_ranks, len, distances] = counts;
    let difference = if !(FIRST_VERSION..=VERSION).contains(&version[0]) {
        return Err(TableError::NewerVersion(version[0]));
    } else if name != padded(costs) {
        format!("its costs are {}, not {costs}", name.trim_ascii_end().escape_ascii())
    } else if saved_ranks != ranks as u64 {
        format!("it has {saved_ranks} ranks, not {ranks}")
    } else {
        return Ok((version[0], [len, distances]));
    };
    Err(TableError::OtherProblem { difference })
}

fn padded(name: &str) -> [u8; 8] {
    std::array::from_fn(|at| name.as_bytes().get(at).copied().unwrap_or(b' '))
}

/// Changes numbers from this machine's order of bytes to the file's, or back.
fn swap_if_big_endian<T: Pod>(numbers: &mut [T]) {
    if cfg!(target_endian = "big") {
        numbers.iter_mut().for_each(|number| bytemuck::bytes_of_mut(number).reverse());
    }
}

impl<W: Write> Checked<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.1.update(bytes);
        self.0.write_all(bytes)
    }

    fn write_numbers<T: Pod>(&mut self, numbers: &[T]) -> io::Result<()> {
        numbers.chunks(CHUNK_BYTES / size_of::<T>()).try_for_each(|numbers| {
            let mut numbers = numbers.to_vec();
            swap_if_big_endian(&mut numbers);
            self.write(bytemuck::cast_slice(&numbers))
        })
    }

    fn write_checksum(&mut self) -> io::Result<()> {
        self.write_numbers(&[self.1.clone().finalize()])
    }
}

impl<R: Read> Checked<R> {
    fn read(&mut self, bytes: &mut [u8]) -> Result<(), TableError> {
        self.0.read_exact(bytes).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => TableError::CutShort,
            _ => error.into(),
        })?;
        self.1.update(bytes);
        Ok(())
    }

    fn read_numbers<T: Pod>(&mut self, numbers: &mut [T]) -> Result<(), TableError> {
        self.read(bytemuck::cast_slice_mut(numbers))?;
        swap_if_big_endian(numbers);
        Ok(())
    }

    fn read_entries<T: Pod, P: SearchProblem>(
        &mut self,
        numbers: &mut [T],
        context: &mut Context<P>,
    ) -> Result<(), TableError> {
        numbers.chunks_mut(CHUNK_BYTES / size_of::<T>()).try_for_each(|numbers| {
            context.poll()?;
            self.read_numbers(numbers)
        })
    }

    fn read_checksum(&mut self) -> Result<(), TableError> {
        let (expected, mut found) = ([self.1.clone().finalize()], [0]);
        self.read_numbers(&mut found)?;
        if found == expected { Ok(()) } else { Err(TableError::Damaged) }
    }
}
