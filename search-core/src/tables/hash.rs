//! The one place that names the hash function.

use std::hash::{Hash, Hasher};

/// A hash whose high and middle bits both depend on all of `value`.
///
/// `fxhash` ends on a multiply, which carries nothing downwards: states that differ only in their
/// high bits would share their low ones. Folding the high half down and multiplying again cures it.
pub(crate) fn hash_of<T: Hash + ?Sized>(value: &T) -> u64 {
    let raw = quick_hash_of(value);
    (raw ^ (raw >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// A hash of which only the highest bits are good.
pub(crate) fn quick_hash_of<T: Hash + ?Sized>(value: &T) -> u64 {
    let mut hasher = fxhash::FxHasher64::default();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A standard set under [`hash_of`].
pub(crate) type Set<T> = fxhash::FxHashSet<Key<T>>;

/// A standard map under [`hash_of`].
#[cfg(feature = "petgraph")]
pub(crate) type Map<K, V> = fxhash::FxHashMap<Key<K>, V>;

/// A key of a standard table, which picks slots by the low bits. This puts well-mixed ones there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Key<T>(pub T);

impl<T: Hash> Hash for Key<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(hash_of(&self.0).rotate_left(32));
    }
}

#[cfg(test)]
mod tests {
    use super::hash_of;
    use std::collections::HashSet;

    #[test]
    fn any_run_of_bits_spreads_over_slots_and_tags() {
        for shift in 0..=52 {
            let hashes = || (0..4096_u64).map(|value| hash_of(&(value << shift)));
            let slots: HashSet<_> = hashes().map(|hash| hash >> 52).collect();
            let tags: HashSet<_> = hashes().map(|hash| hash as u32 >> 20).collect();
            assert!(slots.len() > 1024 && tags.len() > 1024, "shift {shift}");
        }
    }
}
