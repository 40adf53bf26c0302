//! The distances of a table in a form that one comparison can test, with no branch for a state that has none.

use super::buffer::Buffer;
use crate::limits::Meter;
use crate::prelude::*;

/// For each number of a distance, the least [key](Cost::KEYS) that is sure not to improve on it.
pub(crate) struct Ceilings<T = Buffer<u64>>(T);

impl Ceilings {
    /// Number 0 stands for no distance.
    pub fn new(meter: &Meter) -> Result<Self> {
        Buffer::filled(1, || u64::MAX, meter).map(Self)
    }

    pub fn reserve(&mut self) -> Result<()> {
        self.0.reserve(1)
    }

    /// A float total that ties with `distance` may still be below it in its last digits.
    pub fn push_reserved<C: Cost>(&mut self, distance: C) {
        self.0.push_reserved(
            C::KEYS.map_or(0, |it| (it.to_key)(distance)) + u64::from(is_float::<C>()),
        );
    }

    /// For an inner loop.
    #[inline(always)]
    pub fn view(&self) -> Ceilings<&[u64]> {
        Ceilings(&self.0)
    }
}

impl Ceilings<&[u64]> {
    /// Whether `distance` plus `edge` may be below the distance that has `number`. For integers of up to 64 bits
    /// it is exact, unless the total is the greatest of its type or more. For costs with no keys it is always true.
    #[inline(always)]
    pub fn may_improve<C: Cost>(&self, number: usize, distance: C, edge: C) -> bool {
        match C::KEYS
            .zip(distance.checked_add(edge))
            .map(|(it, total)| (it.to_key)(just_below(total)))
        {
            Some(key) if key < u64::MAX => key < self.0[number],
            _ => true,
        }
    }
}
