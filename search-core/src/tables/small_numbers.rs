//! An array of small numbers that widens when one no longer fits.

use std::ops::Range;

use bytemuck::Zeroable;

use super::bits::ones;
use super::buffer::Buffer;
use super::rank_table::RankArray;
use super::tags::equal_mask;
use crate::limits::Meter;
use crate::prelude::*;

/// A search compares so many numbers at once.
const RUN: usize = 64;

pub(crate) enum SmallNumbers {
    One(Buffer<u8>),
    Two(Buffer<u16>),
    Four(Buffer<u32>),
}

macro_rules! at_any_width {
    ($numbers:expr, $array:ident => $body:expr) => {
        match $numbers {
            SmallNumbers::One($array) => $body,
            SmallNumbers::Two($array) => $body,
            SmallNumbers::Four($array) => $body,
        }
    };
}

pub(crate) use at_any_width;

impl SmallNumbers {
    /// Zeros that are as wide as they would be once `largest` was [allowed](Self::allow).
    pub fn zeros_up_to(largest: usize, len: usize, meter: &Meter) -> Result<Self> {
        match largest {
            ..=0xff => Buffer::zeroed(len, meter).map(Self::One),
            0x100..=0xffff => Buffer::zeroed(len, meter).map(Self::Two),
            _ => Buffer::zeroed(len, meter).map(Self::Four),
        }
    }

    pub fn len(&self) -> usize {
        at_any_width!(self, array => array.len())
    }

    /// 0 past the end.
    #[inline]
    pub fn get(&self, index: usize) -> u32 {
        fn read<T: Copy + Into<u32>>(array: &[T], index: usize) -> u32 {
            array.get(index).map_or(0, |&number| number.into())
        }
        at_any_width!(self, array => read(array, index))
    }

    /// `number` must have been [allowed](Self::allow).
    #[inline]
    pub fn set(&mut self, index: usize, number: u32) {
        at_any_width!(self, array => array[index] = number as _);
    }

    #[inline]
    pub fn rank_array(&self) -> RankArray<'_> {
        at_any_width!(self, array => RankArray::of(array))
    }

    /// `None` if the numbers are wider.
    #[inline]
    pub fn bytes(&self) -> Option<&[u8]> {
        if let Self::One(bytes) = self { Some(bytes) } else { None }
    }

    /// Passes `take` the indices in `range` that have `number`, until it returns false. Returns the index
    /// from which to go on.
    pub fn find(
        &self,
        number: u32,
        range: Range<usize>,
        mut take: impl FnMut(usize) -> bool,
    ) -> usize {
        let mut first = range.start;
        while range.end - first >= RUN {
            let alike = match self {
                Self::One(bytes) => (0..RUN / 16).fold(0, |alike, part| {
                    let sixteen = bytes[first..][..RUN].as_chunks().0[part];
                    alike | u64::from(equal_mask(sixteen, number as u8)) << (16 * part)
                }),
                Self::Two(array) => places_of(&array[first..][..RUN], number as u16),
                Self::Four(array) => places_of(&array[first..][..RUN], number),
            };
            if let Some(refused) = ones(alike).find(|place| !take(first + place)) {
                return first + refused;
            }
            first += RUN;
        }
        let refused = (first..range.end).find(|&index| self.get(index) == number && !take(index));
        refused.unwrap_or(range.end)
    }

    /// Appends zeros until there are `len` numbers.
    #[inline]
    pub fn extend_to(&mut self, len: usize) -> Result<()> {
        at_any_width!(self, array => (array.len()..len).try_for_each(|_| array.push(0)))
    }

    /// Widens the array if it cannot hold `number`. Numbers must be allowed in rising order.
    pub fn allow(&mut self, number: u32) -> Result<()> {
        match self {
            Self::One(array) if number > u32::from(u8::MAX) => *self = Self::Two(widen(array)?),
            Self::Two(array) if number > u32::from(u16::MAX) => *self = Self::Four(widen(array)?),
            _ => {}
        }
        Ok(())
    }
}

/// A bit for each of `run` that is `number`. Most runs have none, which a few vector comparisons show.
fn places_of<T: Copy + Eq>(run: &[T], number: T) -> u64 {
    if !run.iter().fold(false, |has, &it| has | (it == number)) {
        return 0;
    }
    run.iter().rev().fold(0, |places, &it| places << 1 | u64::from(it == number))
}

fn widen<N: Copy + Default + Eq, W: From<N> + Zeroable>(narrow: &Buffer<N>) -> Result<Buffer<W>> {
    let mut wide: Buffer<W> = Buffer::zeroed(narrow.len(), narrow.meter())?;
    // Skipping zeros leaves untouched pages untouched.
    let pairs = wide.iter_mut().zip(narrow.iter()).filter(|(_, it)| **it != N::default());
    pairs.for_each(|(wide, &number)| *wide = number.into());
    Ok(wide)
}
