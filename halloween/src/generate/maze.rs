//! A maze, dug by the growing-tree algorithm, that meets the contest's guarantees of shape.

use fixedbitset::FixedBitSet;

use super::dice::Dice;
use crate::floor::Floor;
use crate::floor::cell::Cell;

/// A cell's place in reading order.
pub(super) type Place = u32;

/// A bit for each cell: digging and flooding jump about, and slow down once they leave the cache.
pub(super) struct Maze {
    width: u32,
    height: u32,
    is_open: FixedBitSet,
}

impl Maze {
    /// All wall. The size must be one that a floor may have, and at least 3x3.
    pub fn solid(width: u32, height: u32) -> Self {
        Self {
            width,
            height,
            is_open: FixedBitSet::with_capacity(width as usize * height as usize),
        }
    }

    pub fn random_inner_cell(&self, dice: &mut Dice) -> Cell {
        let [x, y] = [self.width, self.height].map(|side| 1 + dice.below(side as usize - 2) as u32);
        Cell::new(x, y)
    }

    pub fn place(&self, cell: Cell) -> Place {
        cell.y * self.width + cell.x
    }

    pub fn cell(&self, place: Place) -> Cell {
        Cell::new(place % self.width, place / self.width)
    }

    pub fn is_corridor(&self, cell: Cell) -> bool {
        self.is_open.contains(self.place(cell) as usize)
    }

    pub fn corridors(&self) -> Vec<Place> {
        self.is_open.ones().map(|place| place as Place).collect()
    }

    pub fn open(&mut self, cell: Cell) {
        self.is_open.insert(self.place(cell) as usize);
    }

    /// Opens `tips`, and digs on from them until nothing more can be opened. Each turn goes to the
    /// newest tip, or `branching` times in 100 to any: few give long corridors, many a bush.
    pub fn dig(&mut self, mut tips: Vec<Cell>, branching: usize, dice: &mut Dice) {
        tips.iter().for_each(|&tip| self.open(tip));
        while let Some(newest) = tips.len().checked_sub(1) {
            if dice.below(100) < branching {
                tips.swap(dice.below(newest + 1), newest);
            }
            let tip = tips[newest];
            match dice.draw(&mut tip.sides(), 4).iter().find(|&&side| self.may_open(tip, side)) {
                Some(&side) => {
                    self.open(side);
                    tips.push(side);
                }
                None => tips.truncate(newest),
            }
        }
    }

    /// Lists in `reached` the corridors that `origin` reaches without entering `taken`, nearest first.
    pub fn flood(&self, origin: Place, taken: &[Place], reached: &mut Vec<Place>) {
        let mut is_free = self.is_open.clone();
        taken.iter().chain([&origin]).for_each(|&place| is_free.remove(place as usize));
        // The spare entry lets a side be written before it is known to count, which no predictor could guess.
        reached.resize(self.is_open.count_ones(..) + 1, 0);
        reached[0] = origin;
        let (mut done, mut len) = (0, 1);
        while done < len {
            let place = reached[done];
            done += 1;
            // The wall all round keeps these on the floor.
            for side in [place - self.width, place - 1, place + 1, place + self.width] {
                reached[len] = side;
                len += usize::from(is_free.contains(side as usize));
                is_free.remove(side as usize);
            }
        }
        reached.truncate(len);
    }

    pub fn floor(&self) -> Floor {
        Floor::new(self.width, self.height, |cell| self.is_corridor(cell))
            .expect("the generator checks the size")
    }

    /// The new cell and the five beside and ahead of it must be wall. Then corridors never touch,
    /// even at a corner, so the walls stay connected and no 2x2 block opens.
    fn may_open(&self, from: Cell, Cell { x, y }: Cell) -> bool {
        let is_inner = (1..self.width - 1).contains(&x) && (1..self.height - 1).contains(&y);
        let span = |from: u32, to: u32| to - u32::from(from >= to)..=to + u32::from(from <= to);
        is_inner
            && span(from.y, y).all(|y| span(from.x, x).all(|x| !self.is_corridor(Cell::new(x, y))))
    }
}
