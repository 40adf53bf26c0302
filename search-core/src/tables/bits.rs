//! Uses the bits of a word as a small set.

/// The places of the bits that are set, lowest first.
#[inline]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}

/// Moves the `items` that pass `test` to the front, in order, and returns how many there are. Many are tested with
/// no branch and no store between them, so that the tests' reads of memory overlap.
#[inline(always)]
pub(crate) fn move_to_front<T>(items: &mut [T], test: impl Fn(&T) -> bool) -> usize {
    let mut kept = 0;
    for start in (0..items.len()).step_by(64) {
        let end = items.len().min(start + 64);
        let run = items[start..end].iter().rev();
        for place in ones(run.fold(0, |passed, item| passed << 1 | u64::from(test(item)))) {
            items.swap(kept, start + place);
            kept += 1;
        }
    }
    kept
}
