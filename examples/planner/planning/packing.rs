//! States as bit fields in 64-bit words.

use std::cmp::Reverse;
use std::hash::Hash;

use super::task::Fact;

/// The words of a state: an array, or a boxed slice for a task that fits none.
pub trait Words: AsRef<[u64]> + AsMut<[u64]> + Clone + Eq + Hash {
    /// At least `count` words of zeros.
    ///
    /// # Panics
    ///
    /// If the type cannot hold so many.
    fn zeros(count: usize) -> Self;

    /// The memory that they own.
    fn heap_bytes(&self) -> usize;
}

impl<const N: usize> Words for [u64; N] {
    fn zeros(count: usize) -> Self {
        assert!(count <= N, "a state needs {count} words");
        [0; N]
    }
    fn heap_bytes(&self) -> usize {
        0
    }
}

impl Words for Box<[u64]> {
    fn zeros(count: usize) -> Self {
        vec![0; count].into()
    }
    fn heap_bytes(&self) -> usize {
        // An allocator adds about two words to each block.
        (self.len() + 2) * size_of::<u64>()
    }
}

/// Where in a state each variable is kept.
#[derive(Debug)]
pub struct Layout {
    fields: Vec<Field>,
    words: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Field {
    word: usize,
    shift: u32,
    mask: u64,
}

impl Layout {
    /// Gives each variable the fewest bits that hold its values, all in one word.
    #[must_use]
    pub fn new(domain_sizes: &[u32]) -> Self {
        // With the widest first, little is lost at the end of a word.
        let mut variables: Vec<_> = (0..domain_sizes.len()).collect();
        variables.sort_by_key(|&variable| Reverse(domain_sizes[variable]));
        let mut fields = vec![Field::default(); variables.len()];
        let (mut word, mut shift) = (0, 0);
        // A variable with one value needs no bits.
        for variable in variables.into_iter().filter(|&it| domain_sizes[it] > 1) {
            let width = (domain_sizes[variable] - 1).ilog2() + 1;
            if shift + width > u64::BITS {
                (word, shift) = (word + 1, 0);
            }
            fields[variable] = Field { word, shift, mask: ((1 << width) - 1) << shift };
            shift += width;
        }
        Self { fields, words: word + 1 }
    }

    /// How many words a state needs.
    #[must_use]
    pub fn words(&self) -> usize {
        self.words
    }

    pub(super) fn pack(&self, facts: impl IntoIterator<Item = Fact>) -> PartialState {
        let part = |Fact { variable, value }| {
            let Field { word, shift, mask } = self.fields[variable];
            Part { word, mask, bits: u64::from(value) << shift }
        };
        let mut parts: Vec<_> = facts.into_iter().map(part).collect();
        parts.sort_by_key(|part| part.word);
        // Two facts on one variable stay apart, so both are tested and the later is written last.
        parts.dedup_by(|next, kept| {
            let joins = next.word == kept.word && next.mask & kept.mask == 0;
            if joins {
                (kept.mask, kept.bits) = (kept.mask | next.mask, kept.bits | next.bits);
            }
            joins
        });
        PartialState(parts.into())
    }
}

/// Values for some of the variables, to be tested or written a word at a time.
#[derive(Debug)]
pub(super) struct PartialState(pub Box<[Part]>);

#[derive(Debug)]
pub(super) struct Part {
    pub word: usize,
    pub mask: u64,
    pub bits: u64,
}

impl PartialState {
    #[inline]
    pub fn holds_in(&self, state: &[u64]) -> bool {
        self.0.iter().all(|part| state[part.word] & part.mask == part.bits)
    }

    #[inline]
    pub fn write_to(&self, state: &mut [u64]) {
        for part in &self.0 {
            state[part.word] = state[part.word] & !part.mask | part.bits;
        }
    }
}
