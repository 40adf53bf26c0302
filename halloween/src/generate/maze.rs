//! A tree of corridors that meets the contest's guarantees of shape.

use super::dice::Dice;
use crate::model::cell::Cell;
use crate::model::floor::Floor;

pub(super) struct Maze {
    width: u32,
    height: u32,
    is_open: Vec<bool>,
}

impl Maze {
    /// All wall. The size must be one that a floor may have, and at least 3x3.
    pub fn solid(width: u32, height: u32) -> Self {
        Self { width, height, is_open: vec![false; width as usize * height as usize] }
    }

    pub fn random_inner_cell(&self, dice: &mut Dice) -> Cell {
        let [x, y] = [self.width, self.height].map(|side| 1 + dice.below(side as usize - 2) as u32);
        Cell::new(x, y)
    }

    pub fn open(&mut self, cell: Cell) {
        self.is_open[(cell.y * self.width + cell.x) as usize] = true;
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

    pub fn floor(&self) -> Floor {
        Floor::new(self.width, self.height, |cell| self.has_corridor(cell.x, cell.y))
            .expect("the generator checks the size")
    }

    fn has_corridor(&self, x: u32, y: u32) -> bool {
        self.is_open[(y * self.width + x) as usize]
    }

    /// The new cell and the five beside and ahead of it must be wall. Then corridors never touch,
    /// even at a corner, so the walls stay connected and no 2x2 block opens.
    fn may_open(&self, from: Cell, Cell { x, y }: Cell) -> bool {
        let is_inner = (1..self.width - 1).contains(&x) && (1..self.height - 1).contains(&y);
        let span = |from: u32, to: u32| to - u32::from(from >= to)..=to + u32::from(from <= to);
        is_inner && span(from.y, y).all(|y| span(from.x, x).all(|x| !self.has_corridor(x, y)))
    }
}
