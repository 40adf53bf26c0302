//! The two vector operations on the sixteen tag bytes of a group.
//!
//! `wide` has them for every processor, but takes ten times as long to compile as `safe_arch`,
//! which serves x86.

pub(super) use vector::{add_where, equal_mask};

#[cfg(target_feature = "sse2")]
mod vector {
    use bytemuck::cast;
    use safe_arch::{
        add_i8_m128i, bitand_m128i, cmp_eq_mask_i8_m128i, move_mask_i8_m128i, set_splat_i8_m128i,
    };

    /// A bit for each of `bytes` that equals `value`.
    #[inline]
    pub fn equal_mask(bytes: [u8; 16], value: u8) -> u32 {
        move_mask_i8_m128i(cmp_eq_mask_i8_m128i(cast(bytes), set_splat_i8_m128i(value as i8)))
            as u32
    }

    /// `bytes`, plus `value` where `mask` is all ones, plus `more`.
    #[inline]
    pub fn add_where(bytes: [u8; 16], mask: [u8; 16], value: u8, more: [u8; 16]) -> [u8; 16] {
        let added = bitand_m128i(cast(mask), set_splat_i8_m128i(value as i8));
        cast(add_i8_m128i(add_i8_m128i(cast(bytes), added), cast(more)))
    }
}

#[cfg(not(target_feature = "sse2"))]
mod vector {
    use wide::u8x16;

    #[inline]
    pub fn equal_mask(bytes: [u8; 16], value: u8) -> u32 {
        u8x16::from(bytes).simd_eq(u8x16::splat(value)).to_bitmask()
    }

    #[inline]
    pub fn add_where(bytes: [u8; 16], mask: [u8; 16], value: u8, more: [u8; 16]) -> [u8; 16] {
        let added = u8x16::from(mask) & u8x16::splat(value);
        (u8x16::from(bytes) + added + u8x16::from(more)).to_array()
    }
}
