//! The format of a saved table. `docs/compatibility.md` describes it.

use std::io::{self, ErrorKind, Read, Write};

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use crc32fast::Hasher;

use super::error::TableError;
use crate::context::Context;
use crate::prelude::*;
use crate::store::{Entries, EntriesOf};
use crate::tables::SmallNumbers;

const MAGIC: [u8; 8] = *b"distable";
const VERSION: u32 = 2;
/// Files of this version have no identity field.
const FIRST_VERSION: u32 = 1;
/// Small enough that a chunk is still in the cache when its checksum is computed.
const CHUNK_BYTES: usize = 1 << 17;

/// A reader or a writer, and the checksum of all that has passed through it.
struct Checked<T>(T, Hasher);

pub(super) fn write<S, C: Cost>(
    entries: &Entries<S, C>,
    ranks: usize,
    identity: Option<Identity>,
    writer: impl Write,
) -> Result<(), TableError> {
    let Primitive { name, to_bits, .. } = C::PRIMITIVE.ok_or(TableError::Unsupported)?;
    let mut out = Checked(writer, Hasher::new());
    out.write(&MAGIC)?;
    out.write(&[VERSION])?;
    out.write(&padded(name))?;
    out.write(&[ranks, entries.len, entries.distances.len()].map(|count| count as u64))?;
    out.write_checksum()?;
    out.write(&[identity.map_or(0, |it| it.0)])?;
    for distances in entries.distances.chunks(CHUNK_BYTES / size_of::<u128>()) {
        out.write(&distances.iter().map(|it| to_bits(it.value)).collect::<Vec<_>>())?;
    }
    match &entries.numbers {
        SmallNumbers::One(numbers) => out.write(numbers)?,
        SmallNumbers::Two(numbers) => out.write(numbers)?,
        SmallNumbers::Four(numbers) => out.write(numbers)?,
    }
    out.write_checksum()?;
    Ok(out.0.flush()?)
}

/// Allocations are sized by the problem's own `ranks` or by data already read, never by a count in the
/// file. So a corrupt count cannot exhaust memory.
pub(crate) fn read<P: SearchProblem>(
    context: &mut Context<P>,
    ranks: usize,
    reader: impl Read,
) -> Result<(EntriesOf<P>, Option<Identity>), TableError> {
    let Primitive { name, from_bits, .. } = P::Cost::PRIMITIVE.ok_or(TableError::Unsupported)?;
    let mut input = Checked(reader, Hasher::new());
    let (version, len, distances) = input.read_header(name, ranks)?;
    let identity: u128 = if version > FIRST_VERSION { input.read_one()? } else { 0 };
    let mut entries = Entries::dense(0, context.meter)?;
    let (mut bits, mut all_fit) = ([0_u128; 256], true);
    for first in (0..distances).step_by(bits.len()) {
        let bits = &mut bits[..(distances - first).min(256) as usize];
        input.read(bits)?;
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
    let too_large = || TableError::other_problem("its numbers are too large for this machine");
    entries.len = usize::try_from(len).ok().filter(|_| all_fit).ok_or_else(too_large)?;
    Ok((entries, (identity != 0).then_some(Identity(identity))))
}

fn padded(name: &str) -> [u8; 8] {
    std::array::from_fn(|at| name.as_bytes().get(at).copied().unwrap_or(b' '))
}

/// Converts between native byte order and the file's, which is little-endian.
fn swap_if_big_endian<T: Pod>(numbers: &mut [T]) {
    if cfg!(target_endian = "big") {
        numbers.iter_mut().for_each(|number| bytemuck::bytes_of_mut(number).reverse());
    }
}

impl<W: Write> Checked<W> {
    fn write<T: Pod>(&mut self, numbers: &[T]) -> io::Result<()> {
        numbers.chunks(CHUNK_BYTES / size_of::<T>()).try_for_each(|numbers| {
            let mut numbers = numbers.to_vec();
            swap_if_big_endian(&mut numbers);
            self.1.update(cast_slice(&numbers));
            self.0.write_all(cast_slice(&numbers))
        })
    }

    fn write_checksum(&mut self) -> io::Result<()> {
        self.write(&[self.1.clone().finalize()])
    }
}

impl<R: Read> Checked<R> {
    fn read<T: Pod>(&mut self, numbers: &mut [T]) -> Result<(), TableError> {
        self.0.read_exact(cast_slice_mut(numbers)).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => TableError::CutShort,
            _ => error.into(),
        })?;
        self.1.update(cast_slice(numbers));
        swap_if_big_endian(numbers);
        Ok(())
    }

    fn read_one<T: Pod>(&mut self) -> Result<T, TableError> {
        let mut number = [T::zeroed()];
        self.read(&mut number).map(|()| number[0])
    }

    /// Returns the version, how many states have a distance, and how many distinct distances there are.
    fn read_header(&mut self, costs: &str, ranks: usize) -> Result<(u32, u64, u64), TableError> {
        // One byte at a time, so that a short file of another kind is `NotATable` and not `CutShort`.
        for expected in MAGIC {
            if self.read_one::<u8>()? != expected {
                return Err(TableError::NotATable);
            }
        }
        let (version, mut name, mut counts) = (self.read_one()?, [0_u8; 8], [0_u64; 3]);
        self.read(&mut name)?;
        self.read(&mut counts)?;
        self.read_checksum()?;
        let [saved_ranks, len, distances] = counts;
        if !(FIRST_VERSION..=VERSION).contains(&version) {
            Err(TableError::NewerVersion(version))
        } else if name != padded(costs) {
            let name = name.trim_ascii_end().escape_ascii();
            Err(TableError::other_problem(format!("its costs are {name}, not {costs}")))
        } else if saved_ranks != ranks as u64 {
            Err(TableError::other_problem(format!("it has {saved_ranks} ranks, not {ranks}")))
        } else {
            Ok((version, len, distances))
        }
    }

    fn read_entries<T: Pod>(
        &mut self,
        numbers: &mut [T],
        context: &mut Context<impl SearchProblem>,
    ) -> Result<(), TableError> {
        numbers.chunks_mut(CHUNK_BYTES / size_of::<T>()).try_for_each(|numbers| {
            context.poll()?;
            self.read(numbers)
        })
    }

    fn read_checksum(&mut self) -> Result<(), TableError> {
        let expected = self.1.clone().finalize();
        if self.read_one::<u32>()? == expected { Ok(()) } else { Err(TableError::Damaged) }
    }
}
