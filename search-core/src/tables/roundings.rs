//! What a list of [`Sum`]s holds besides their values. It stays empty unless costs hold floats.

use super::buffer::Buffer;
use crate::limits::Meter;
use crate::prelude::*;

pub(crate) struct Roundings<C> {
    of_floats: Buffer<Rounding>,
    of_tuples: Buffer<C>,
}

impl<C: Cost> Roundings<C> {
    pub fn new(meter: &Meter) -> Self {
        Self { of_floats: Buffer::new(meter), of_tuples: Buffer::new(meter) }
    }

    /// Makes room for one more.
    #[inline(always)]
    pub fn reserve(&mut self) -> Result<()> {
        if const { is_float::<C>() } {
            self.of_floats.reserve(1)?;
        } else if const { C::PARTS.is_some() } {
            self.of_tuples.reserve(1)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn push_reserved(&mut self, sum: Sum<C>) {
        if const { is_float::<C>() } {
            self.of_floats.push_reserved(sum.rounding);
        } else if const { C::PARTS.is_some() } {
            self.of_tuples.push_reserved(sum.residuals);
        }
    }

    /// The sum at `index`, given its `value`.
    #[inline(always)]
    pub fn get(&self, index: usize, value: C) -> Sum<C> {
        let mut sum = Sum::exact(value);
        if const { is_float::<C>() } {
            sum.rounding = self.of_floats[index];
        } else if const { C::PARTS.is_some() } {
            sum.residuals = self.of_tuples[index];
        }
        sum
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, sum: Sum<C>) {
        if const { is_float::<C>() } {
            self.of_floats[index] = sum.rounding;
        } else if const { C::PARTS.is_some() } {
            self.of_tuples[index] = sum.residuals;
        }
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        if const { is_float::<C>() } {
            self.of_floats.truncate(len);
        } else if const { C::PARTS.is_some() } {
            self.of_tuples.truncate(len);
        }
    }
}
