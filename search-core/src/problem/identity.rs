//! What tells one problem from another, in a file or on a cluster.

use std::hash::Hash;

use rustc_stable_hash::{FromStableHash, SipHasher128Hash, StableSipHasher128};

/// A digest of the key that was given to [`identified_by`](crate::Search::identified_by). Files are
/// trusted on its word, so it is 128 bits of SipHash: `fxhash` would give similar keys the same value.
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
