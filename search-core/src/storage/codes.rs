//! An array of small numbers that widens when one no longer fits.

use std::mem;

use bytemuck::Zeroable;
use prefetch_index::prefetch_index;

use crate::contract::stop_reason::StopReason;
use crate::control::budget::Budget;

#[derive(Clone)]
pub(crate) enum Codes {
    One(Vec<u8>),
    Two(Vec<u16>),
    Four(Vec<u32>),
}

macro_rules! at_any_width {
    ($codes:expr, $array:ident => $body:expr) => {
        match $codes {
            Codes::One($array) => $body,
            Codes::Two($array) => $body,
            Codes::Four($array) => $body,
        }
    };
}

impl Codes {
    pub fn zeros(len: usize, budget: &Budget) -> Result<Self, StopReason> {
        budget.zeroed(len).map(Self::One)
    }

    /// 0 past the end.
    #[inline(always)]
    pub fn get(&self, index: usize) -> u32 {
        fn read<T: Copy + Into<u32>>(array: &[T], index: usize) -> u32 {
            array.get(index).map_or(0, |&code| code.into())
        }
        at_any_width!(self, array => read(array, index))
    }

    /// `code` must have been [allowed](Self::allow).
    #[inline(always)]
    pub fn set(&mut self, index: usize, code: u32) {
        at_any_width!(self, array => array[index] = code as _);
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        at_any_width!(self, array => prefetch_index(array, index));
    }

    pub fn push_zero(&mut self, budget: &Budget) -> Result<(), StopReason> {
        at_any_width!(self, array => budget.push(array, 0))
    }

    /// Widens the array if it cannot hold `code`. Codes must be allowed in rising order.
    pub fn allow(&mut self, code: u32, budget: &Budget) -> Result<(), StopReason> {
        match self {
            Self::One(array) if code > u8::MAX.into() => *self = Self::Two(widen(array, budget)?),
            Self::Two(array) if code > u16::MAX.into() => *self = Self::Four(widen(array, budget)?),
            _ => {}
        }
        Ok(())
    }
}

fn widen<N: Copy + Default + Eq, W: From<N> + Zeroable>(
    narrow: &mut Vec<N>,
    budget: &Budget,
) -> Result<Vec<W>, StopReason> {
    let mut wide: Vec<W> = budget.zeroed(narrow.len())?;
    // Skipping zeros leaves untouched pages untouched.
    for (wide, &code) in wide.iter_mut().zip(&*narrow).filter(|(_, code)| **code != N::default()) {
        *wide = code.into();
    }
    budget.free(mem::take(narrow));
    Ok(wide)
}
