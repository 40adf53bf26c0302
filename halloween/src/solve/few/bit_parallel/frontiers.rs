//! The two breadth-first frontiers, one from the starts and one from the goals.
//!
//! Depths are kept modulo 3, in two bits a state (Cooperman and Finkelstein, 1992).

use fearless_simd::Simd;
use search_core::StopReason;

use super::board::{Board, Rows};
use super::layer::{Layer, Pair, PairIndex, Union};
use super::layout::Place;
use super::step::step;
use crate::graph::cell_graph::Node;

/// The nodes of ghosts a, b and c.
pub(super) type Trio = [Node; 3];

pub(super) struct Frontiers<'a, R> {
    places: &'a [Place<R>],
    index: PairIndex,
    /// For each side, each pair's record.
    numbers: [Vec<u32>; 2],
    /// Made on first need, since touching fresh memory costs more than searching it. The first stays
    /// empty, and stands for all that are not there yet.
    records: Vec<Record<R>>,
    halfway: Union<R>,
    successors: Union<R>,
    pub fronts: [Layer<R>; 2],
    pub depths: [u32; 2],
}

/// Two bits for each cell of c: 0 if not reached, else 1 + its depth mod 3. A neighbour's depth
/// differs by at most one, so that is enough to walk back.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Record<R>([R; 2]);

/// The most memory that frontiers over so many pairs of cells hold, given the bytes of a board.
pub(super) fn bytes_for(pairs: usize, board_bytes: usize) -> usize {
    let (numbers, records) = (4 * size_of::<u32>(), 4 * board_bytes);
    (pairs + 256) * (numbers + records + 5 * (board_bytes + size_of::<Pair>()))
}

impl<'a, R: Rows> Frontiers<'a, R> {
    pub fn new(places: &'a [Place<R>], ghosts: usize) -> Result<Self, StopReason> {
        let stride = if ghosts == 3 { places.len() } else { 0 };
        let index = PairIndex { stride, len: (stride + 1) * places.len() };
        let mut records = Vec::new();
        // Rounded, so that for the next floor the allocator hands the same pages back.
        let room = (2 * index.len).next_power_of_two();
        records.try_reserve_exact(room).map_err(|_| StopReason::OutOfResources)?;
        Ok(Self {
            places,
            index,
            numbers: [vec![0; index.len], vec![0; index.len]],
            records,
            halfway: Union::new(index),
            successors: Union::new(index),
            fronts: [Layer::EMPTY, Layer::EMPTY],
            depths: [0; 2],
        })
    }

    /// Starts again, with an origin for one side or for both.
    pub fn start_from(&mut self, origins: &[Trio]) {
        if !self.records.is_empty() {
            self.numbers.iter_mut().for_each(|numbers| numbers.fill(0));
            self.records.clear();
        }
        self.records.push(Record([R::EMPTY; 2]));
        self.depths = [0; 2];
        for (side, &[a, b, c]) in origins.iter().enumerate() {
            let (front, alone) = (&mut self.fronts[side], self.places[c as usize].alone);
            front.make_room(1);
            (front.boards[0], front.pairs[0], front.len) = (alone, [a as u16, b as u16], 1);
            self.numbers[side][self.index.of(a, b)] = self.records.len() as u32;
            self.records.push(Record([alone, R::EMPTY]));
        }
    }

    /// Whether a placement, known to be within one step of `depth`, lies at it.
    #[inline(always)]
    pub fn has(&self, side: usize, depth: u32, [a, b, c]: Trio) -> bool {
        let Record([low, high]) = &self.records[self.numbers[side][self.index.of(a, b)] as usize];
        let spot = self.places[c as usize].spot;
        u32::from(low.contains(spot)) + 2 * u32::from(high.contains(spot)) == 1 + depth % 3
    }

    /// How many placements have been reached.
    #[inline(always)]
    pub fn count<S: Simd, B: Board<S, Rows = R>>(&self, simd: S) -> u64 {
        let mut count = 0;
        for Record([low, high]) in &self.records {
            count += u64::from(B::load(simd, low).or(B::load(simd, high)).rows().len());
        }
        count
    }

    /// Makes a side's next layer, with each ghost where it is `allowed`. Returns a placement that
    /// the other side has too.
    #[inline(always)]
    pub fn advance<S: Simd, B: Board<S, Rows = R>>(
        &mut self,
        simd: S,
        side: usize,
        allowed: &[R; 3],
    ) -> Option<Trio> {
        let (places, front) = (self.places, &self.fronts[side]);
        let (halfway, successors) = (&mut self.halfway, &mut self.successors);
        apart(
            simd,
            #[inline(always)]
            || step::<S, B>(simd, places, front, halfway, successors),
        );
        self.depths[side] += 1;
        apart(
            simd,
            #[inline(always)]
            || self.keep_new::<S, B>(simd, side, allowed),
        );
        self.meeting::<S, B>(simd, side)
    }

    /// Records the successors that are legal and new, and makes them the side's front.
    #[inline(always)]
    fn keep_new<S: Simd, B: Board<S, Rows = R>>(&mut self, simd: S, side: usize, allowed: &[R; 3]) {
        let (places, index, front) = (self.places, self.index, &mut self.fronts[side]);
        let (numbers, records) = (&mut self.numbers[side][..], &mut self.records);
        front.len = 0;
        front.make_room(self.successors.len());
        let (boards, mut len) = (&mut front.boards[..], 0);
        let pairs = &mut front.pairs[..boards.len()];
        let load = |rows: &R| B::load(simd, rows);
        let (for_a, for_b, for_c) = (load(&allowed[0]), load(&allowed[1]), load(&allowed[2]));
        // The cells that get each bit of this depth's code.
        let (code, nowhere) = (1 + self.depths[side] % 3, load(&R::EMPTY));
        let for_low = if code & 1 != 0 { for_c } else { nowhere };
        let for_high = if code & 2 != 0 { for_c } else { nowhere };
        for ([a, b], board) in self.successors.drain() {
            let (alone_a, alone_b) =
                (load(&places[usize::from(a)].alone), load(&places[usize::from(b)].alone));
            if !alone_a.without(for_a).or(alone_b.without(for_b.without(alone_a))).is_empty() {
                continue;
            }
            let number = &mut numbers[index.of(a, b)];
            if *number == 0 {
                *number = records.len() as u32;
                records.push(Record([R::EMPTY; 2]));
            }
            let Record(bits) = &mut records[*number as usize];
            let (low, high) = (load(&bits[0]), load(&bits[1]));
            let new = load(&board).and(for_c).without(alone_a.or(alone_b).or(low).or(high));
            *bits = [low.or(new.and(for_low)).rows(), high.or(new.and(for_high)).rows()];
            (boards[len], pairs[len]) = (new.rows(), [a, b]);
            len += usize::from(!new.is_empty());
        }
        front.len = len;
    }

    /// A placement of a side's front that the other side has reached too.
    #[inline(always)]
    fn meeting<S: Simd, B: Board<S, Rows = R>>(&self, simd: S, side: usize) -> Option<Trio> {
        let (front, numbers) = (&self.fronts[side], &self.numbers[1 - side]);
        for (board, &[a, b]) in front.boards[..front.len].iter().zip(&front.pairs) {
            let Record([low, high]) = &self.records[numbers[self.index.of(a, b)] as usize];
            let shared = B::load(simd, board).and(B::load(simd, low).or(B::load(simd, high)));
            if !shared.is_empty() {
                let c = self.places.iter().position(|it| shared.rows().contains(it.spot))?;
                return Some([a.into(), b.into(), c as Node]);
            }
        }
        None
    }
}

/// Runs a hot loop in a function of its own, so that its variables stay in registers.
#[inline(never)]
fn apart<S: Simd>(simd: S, work: impl FnOnce()) {
    simd.vectorize(work);
}
