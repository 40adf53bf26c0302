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
    /// Each pair's record on each side.
    numbers: Vec<[u32; 2]>,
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
            numbers: vec![[0; 2]; index.len],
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
            self.numbers.fill([0; 2]);
            self.records.clear();
        }
        self.records.push(Record([R::EMPTY; 2]));
        self.depths = [0; 2];
        for (side, &[a, b, c]) in origins.iter().enumerate() {
            let (front, alone) = (&mut self.fronts[side], self.places[c as usize].alone);
            front.make_room(1);
            (front.boards[0], front.pairs[0], front.len) = (alone, [a as u16, b as u16], 1);
            self.numbers[self.index.of(a, b)][side] = self.records.len() as u32;
            self.records.push(Record([alone, R::EMPTY]));
        }
    }

    /// Whether a placement, known to be within one step of `depth`, lies at it.
    #[inline(always)]
    pub fn has(&self, side: usize, depth: u32, [a, b, c]: Trio) -> bool {
        let Record([low, high]) = &self.records[self.numbers[self.index.of(a, b)][side] as usize];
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
        let (places, front) = (self.places, &mut self.fronts[side]);
        step::<S, B>(simd, places, front, &mut self.halfway, &mut self.successors);
        self.depths[side] += 1;
        front.len = 0;
        front.make_room(self.successors.len());
        let (boards, pairs) = (&mut front.boards[..], &mut front.pairs[..]);
        let (code, mut len, mut meeting) = (1 + self.depths[side] % 3, 0, None);
        for ([a, b], board) in self.successors.drain() {
            let (place_of_a, place_of_b) = (&places[usize::from(a)], &places[usize::from(b)]);
            if !((a != b)
                & allowed[0].contains(place_of_a.spot)
                & allowed[1].contains(place_of_b.spot))
            {
                continue;
            }
            let numbers = &mut self.numbers[self.index.of(a, b)];
            if numbers[side] == 0 {
                numbers[side] = self.records.len() as u32;
                self.records.push(Record([R::EMPTY; 2]));
            }
            let taken = B::load(simd, &place_of_a.alone).or(B::load(simd, &place_of_b.alone));
            let legal = B::load(simd, &board).and(B::load(simd, &allowed[2])).without(taken);
            let Record(bits) = &mut self.records[numbers[side] as usize];
            let (low, high) = (B::load(simd, &bits[0]), B::load(simd, &bits[1]));
            let new = legal.without(low.or(high));
            if code & 1 != 0 {
                bits[0] = low.or(new).rows();
            }
            if code & 2 != 0 {
                bits[1] = high.or(new).rows();
            }
            (boards[len], pairs[len]) = (new.rows(), [a, b]);
            len += usize::from(!new.is_empty());

            let Record([low, high]) = &self.records[numbers[1 - side] as usize];
            let shared = new.and(B::load(simd, low).or(B::load(simd, high)));
            if !shared.is_empty() {
                meeting = Some((a, b, shared.rows()));
            }
        }
        front.len = len;
        let (a, b, shared) = meeting?;
        Some([a.into(), b.into(), places.iter().position(|it| shared.contains(it.spot))? as Node])
    }
}
