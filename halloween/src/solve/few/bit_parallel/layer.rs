//! Lists of boards of ghost c, each with its nodes of ghosts a and b.

use std::hint::select_unpredictable;

use fearless_simd::Simd;

use super::board::{Board, Rows};
use crate::graph::cell_graph::Node;

/// The nodes of a and b.
pub(super) type Pair = [u16; 2];

/// Numbers the pairs. A dummy a has stride 0.
#[derive(Clone, Copy)]
pub(super) struct PairIndex {
    pub stride: usize,
    pub len: usize,
}

impl PairIndex {
    #[inline(always)]
    pub fn of(self, a: impl Into<Node>, b: impl Into<Node>) -> usize {
        a.into() as usize * self.stride + b.into() as usize
    }
}

/// Both lists have room past `len`, so that an entry can be written before it is known to count.
/// No predictor could guess that branch.
pub(super) struct Layer<R> {
    pub boards: Vec<R>,
    pub pairs: Vec<Pair>,
    pub len: usize,
}

impl<R: Rows> Layer<R> {
    pub const EMPTY: Self = Self { boards: Vec::new(), pairs: Vec::new(), len: 0 };

    #[inline(always)]
    pub fn make_room(&mut self, more: usize) {
        if self.boards.len() < self.len + more {
            self.grow(self.len + more);
        }
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        self.boards.resize(len.next_multiple_of(256), R::EMPTY);
        self.pairs.resize(self.boards.len(), [0; 2]);
    }
}

/// A layer that ORs together the boards given for one pair.
pub(super) struct Union<R> {
    /// The first entry is unused, and all boards past the end are empty.
    layer: Layer<R>,
    /// Each pair's entry, or 0.
    entries: Vec<u32>,
    index: PairIndex,
}

impl<R: Rows> Union<R> {
    pub fn new(index: PairIndex) -> Self {
        let mut layer = Layer { len: 1, ..Layer::EMPTY };
        layer.make_room(0);
        Self { layer, entries: vec![0; index.len], index }
    }

    pub fn len(&self) -> usize {
        self.layer.len - 1
    }

    /// For adding up to `more` boards.
    #[inline(always)]
    pub fn adder(&mut self, more: usize) -> Adder<'_, R> {
        self.layer.make_room(more);
        let Layer { boards, pairs, len } = &mut self.layer;
        let (pairs, entries) = (&mut pairs[..boards.len()], &mut self.entries[..]);
        Adder { boards, pairs, entries, index: self.index, len: *len as u32, total: len }
    }

    /// Must be used up.
    #[inline(always)]
    pub fn drain(&mut self) -> impl Iterator<Item = (Pair, R)> {
        let len = std::mem::replace(&mut self.layer.len, 1);
        let (entries, index) = (&mut self.entries[..], self.index);
        self.layer.pairs[1..len].iter().zip(&mut self.layer.boards[1..len]).map(
            #[inline(always)]
            move |(&[a, b], board)| {
                entries[index.of(a, b)] = 0;
                ([a, b], std::mem::replace(board, R::EMPTY))
            },
        )
    }
}

/// A [`Union`] taken apart, so that its parts stay in registers.
pub(super) struct Adder<'a, R> {
    boards: &'a mut [R],
    pairs: &'a mut [Pair],
    entries: &'a mut [u32],
    index: PairIndex,
    len: u32,
    total: &'a mut usize,
}

impl<R: Rows> Adder<'_, R> {
    #[inline(always)]
    pub fn add<S: Simd, B: Board<S, Rows = R>>(&mut self, simd: S, [a, b]: Pair, board: B) {
        let entry = &mut self.entries[self.index.of(a, b)];
        let is_first = *entry == 0;
        *entry = select_unpredictable(is_first, self.len, *entry);
        self.len += u32::from(is_first);
        let entry = *entry as usize;
        self.boards[entry] = B::load(simd, &self.boards[entry]).or(board).rows();
        self.pairs[entry] = [a, b];
    }
}

impl<R> Drop for Adder<'_, R> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.total = self.len as usize;
    }
}
