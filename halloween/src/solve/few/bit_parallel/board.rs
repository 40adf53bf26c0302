//! A set of cells as a vector register: a lane for each row, a bit for each column.

use fearless_simd::{Simd, prelude::*, u16x16, u32x16};

/// A board in memory.
pub(super) trait Rows: Copy {
    const EMPTY: Self;

    fn insert(&mut self, spot: Spot);
    fn contains(&self, spot: Spot) -> bool;
    fn row(&self, y: usize) -> u32;
    fn len(&self) -> u32;
}

/// A cell's column and row on a board.
#[derive(Clone, Copy, Default)]
pub(super) struct Spot(pub u8, pub u8);

macro_rules! rows {
    ($name:ident, $row:ty, $side:literal, $align:literal) => {
        /// Aligned so that no load crosses a cache line.
        #[derive(Clone, Copy)]
        #[repr(align($align))]
        pub(super) struct $name([$row; $side]);

        impl Rows for $name {
            const EMPTY: Self = Self([0; $side]);

            #[inline(always)]
            fn insert(&mut self, Spot(x, y): Spot) {
                self.0[usize::from(y) % $side] |= 1 << (x % $side);
            }

            #[inline(always)]
            fn contains(&self, Spot(x, y): Spot) -> bool {
                self.row(y.into()) >> (x % 32) & 1 != 0
            }

            #[inline(always)]
            fn row(&self, y: usize) -> u32 {
                self.0[y % $side].into()
            }

            #[inline(always)]
            fn len(&self) -> u32 {
                self.0.iter().map(|row| row.count_ones()).sum()
            }
        }
    };
}

rows!(Rows16, u16, 16, 32);
rows!(Rows32, u32, 32, 64);

/// A board in registers.
pub(super) trait Board<S: Simd>: Copy {
    type Rows: Rows;

    fn load(simd: S, rows: &Self::Rows) -> Self;
    fn rows(self) -> Self::Rows;
    fn or(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn without(self, other: Self) -> Self;
    fn is_empty(self) -> bool;
    /// A bit for each row that has a cell.
    fn filled_rows(self) -> u64;
    /// The cells and their neighbours, walls included.
    fn spread(self) -> Self;
}

impl<S: Simd> Board<S> for u16x16<S> {
    type Rows = Rows16;

    #[inline(always)]
    fn load(simd: S, rows: &Rows16) -> Self {
        Self::load_array_ref(simd, &rows.0)
    }
    #[inline(always)]
    fn rows(self) -> Rows16 {
        Rows16(self.to_array())
    }
    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self | other
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self & other
    }
    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self & !other
    }
    #[inline(always)]
    fn is_empty(self) -> bool {
        !self.simd_ne(0).any_true()
    }
    #[inline(always)]
    fn filled_rows(self) -> u64 {
        self.simd_ne(0).to_bitmask()
    }
    #[inline(always)]
    fn spread(self) -> Self {
        let zero = Self::splat(self.simd, 0);
        self | self << 1 | self >> 1 | self.slide::<1>(zero) | zero.slide::<15>(self)
    }
}

/// The top and bottom halves of a 32x32 board.
#[derive(Clone, Copy)]
pub(super) struct Halves<S: Simd>(u32x16<S>, u32x16<S>);

impl<S: Simd> Board<S> for Halves<S> {
    type Rows = Rows32;

    #[inline(always)]
    fn load(simd: S, rows: &Rows32) -> Self {
        Self(u32x16::from_slice(simd, &rows.0[..16]), u32x16::from_slice(simd, &rows.0[16..]))
    }
    #[inline(always)]
    fn rows(self) -> Rows32 {
        let mut rows = Rows32::EMPTY;
        rows.0[..16].copy_from_slice(&self.0.to_array());
        rows.0[16..].copy_from_slice(&self.1.to_array());
        rows
    }
    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(self.0 | other.0, self.1 | other.1)
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(self.0 & other.0, self.1 & other.1)
    }
    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0, self.1 & !other.1)
    }
    #[inline(always)]
    fn is_empty(self) -> bool {
        !(self.0 | self.1).simd_ne(0).any_true()
    }
    #[inline(always)]
    fn filled_rows(self) -> u64 {
        self.0.simd_ne(0).to_bitmask() | self.1.simd_ne(0).to_bitmask() << 16
    }
    #[inline(always)]
    fn spread(self) -> Self {
        let (Self(top, bottom), zero) = (self, u32x16::splat(self.0.simd, 0));
        Self(
            top | top << 1 | top >> 1 | top.slide::<1>(bottom) | zero.slide::<15>(top),
            bottom | bottom << 1 | bottom >> 1 | bottom.slide::<1>(zero) | top.slide::<15>(bottom),
        )
    }
}
