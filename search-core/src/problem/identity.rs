//! Digests that identify a problem, in a saved table or on a cluster.

use std::hash::Hash;

use rustc_stable_hash::{FromStableHash, SipHasher128Hash, StableSipHasher128};

/// A digest of the key that was given to [`identified_by`](crate::Search::identified_by). A saved table with a
/// matching digest is trusted, so this uses 128-bit SipHash: with `fxhash`, similar keys would collide.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Identity(pub u128);

impl Identity {
    pub fn of(key: impl Hash) -> Self {
        let mut hasher = StableSipHasher128::new();
        key.hash(&mut hasher);
        hasher.finish()
    }
}

impl FromStableHash for Identity {
    type Hash = SipHasher128Hash;

    fn from(SipHasher128Hash([low, high]): SipHasher128Hash) -> Self {
        Self(u128::from(high) << 64 | u128::from(low))
    }
}

/// A shorter digest, for the processes of a cluster to compare.
#[cfg(feature = "cluster")]
pub(crate) fn digest_of<T: Hash + ?Sized>(value: &T) -> u64 {
    Identity::of(value).0 as u64
}
