//! The floors that the program is tried on: small ones first, and the contest's largest last.

use fastrand::Rng;
use halloween::{Cell, Floor, Generator};

use super::astar_traps::astar_traps;
use super::mistakes::{Finding, Mistake};
use super::trial::{Case, corridors, with_letters};
use crate::commands::check::MOST_FLOORS;

const LEAST_SIDE: u32 = 4;
const MOST_SIDE: u32 = 16;
/// In less room the generator tries for a long time, and often gives up.
const LEAST_DETOUR_SIDE: u32 = 7;
/// Even a slow program is quick on floors of this size.
const SMALL_SIDE: u32 = 7;
/// How many floors are made to find one with an extreme of some kind.
const DRAWS: usize = 30;
/// How many small floors are made to find one that shows a mistake.
const SMALL_DRAWS: usize = 300;

pub struct Suite {
    rng: Rng,
    traps: usize,
}

impl Suite {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), traps: 0 }
    }

    /// The floors of the file that has `index` among `count`, from 0.
    pub fn file(&mut self, index: usize, count: usize) -> Vec<Case> {
        let share = index as f64 / (count - 1).max(1) as f64;
        // Most faults show on small floors, on which even a slow program is quick.
        let growth = (share / 0.85).min(1.0).powi(2);
        let side = LEAST_SIDE + (growth * f64::from(MOST_SIDE - LEAST_SIDE)).ceil() as u32;
        // The turns count back from the end, so that a short run too has each kind at full size.
        let left = count - 1 - index;
        match (side, left % 5) {
            (LEAST_SIDE, _) => vec![self.ordinary(side)],
            // These come last, so that a slow program hears of its wrong answers first.
            _ if left <= count / 100 => (0..MOST_FLOORS).map(|_| self.any(side)).collect(),
            (MOST_SIDE, 1) => vec![self.shuttle()],
            (MOST_SIDE, 3) => vec![self.longest_detour()],
            (MOST_SIDE, 2 | 4) => vec![self.roomiest()],
            (_, 0) => self.mixture(side),
            (_, 1) => vec![self.detour(side).unwrap_or_else(|| self.ordinary(side))],
            (..=SMALL_SIDE, 2) => vec![self.ordinary(side)],
            (_, 2) => [astar_traps(&mut self.rng), vec![self.ordinary(side)]].concat(),
            _ => {
                let mistake = Mistake::ALL[self.traps % Mistake::ALL.len()];
                self.traps += 1;
                vec![self.trap(mistake).unwrap_or_else(|| self.ordinary(side))]
            }
        }
    }

    /// A small floor on which a program with `mistake` is wrong, by a number if one can be found.
    pub fn trap(&mut self, mistake: Mistake) -> Option<Case> {
        let mut without_solution = None;
        let by_number = self.small_floors().find(|case| match mistake.finding(case) {
            Finding::Steps(steps) => steps != case.answer,
            Finding::NoSolution => {
                without_solution.get_or_insert_with(|| case.clone());
                false
            }
            Finding::Unknown => false,
        });
        by_number.or(without_solution)
    }

    /// As [`trap`](Self::trap), but a count overflows only on a large floor.
    pub fn trap_of_any_size(&mut self, mistake: Mistake) -> Option<Case> {
        match mistake {
            Mistake::Byte | Mistake::SignedByte => Some(self.shuttle()),
            _ => self.trap(mistake),
        }
    }

    pub fn small_mixture(&mut self) -> Vec<Case> {
        self.mixture(SMALL_SIDE)
    }

    pub fn small_floors(&mut self) -> impl Iterator<Item = Case> {
        (0..SMALL_DRAWS).map(|draw| self.ordinary(SMALL_SIDE - u32::from(draw < SMALL_DRAWS / 10)))
    }

    /// Floors of unlike sizes and ghosts in one file show what a program keeps from the last one.
    fn mixture(&mut self, side: u32) -> Vec<Case> {
        let others = self.rng.usize(1..MOST_FLOORS);
        let mut cases = Vec::from_iter((0..others).map(|_| self.any(side.min(MOST_SIDE / 2))));
        cases.insert(self.rng.usize(..=others), self.ordinary(side));
        cases
    }

    fn any(&mut self, most: u32) -> Case {
        let side = if self.rng.bool() { most } else { self.rng.u32(LEAST_SIDE..=most) };
        let detour = (self.rng.u8(..4) == 0).then(|| self.detour(side));
        detour.flatten().unwrap_or_else(|| self.ordinary(side))
    }

    /// A maze with one side of `side`, and its letters anywhere.
    fn ordinary(&mut self, side: u32) -> Case {
        loop {
            let (width, height) = self.size(side);
            let ghosts = [1, 2, 2, 3, 3, 3][self.rng.usize(..6)];
            if let Some(case) = self.scattered(width, height, ghosts) {
                return case;
            }
        }
    }

    fn detour(&mut self, side: u32) -> Option<Case> {
        let ((width, height), ghosts) = (self.size(side), self.rng.usize(2..=3));
        if width.min(height) < LEAST_DETOUR_SIDE {
            return None;
        }
        Case::of(self.generator().size(width, height).ghosts(ghosts).hard(true).generate().ok()?)
    }

    fn longest_detour(&mut self) -> Case {
        let floors = (0..DRAWS / 3).filter_map(|_| self.generator().hard(true).generate().ok());
        let longest = floors.filter_map(Case::of).max_by_key(|case| case.answer);
        longest.unwrap_or_else(|| self.ordinary(MOST_SIDE))
    }

    /// One winding corridor with a fork at each end, where only the two leading ghosts can change
    /// order. To reverse all three takes three trips, and more steps than a byte can count.
    fn shuttle(&mut self) -> Case {
        let is_corridor = |Cell { x, y }: Cell| match y {
            1 | 7 | 9 | 11 | 13 => (1..=14).contains(&x),
            2 => x == 2 || x == 14,
            3 | 5 => (4..=14).contains(&x),
            4 => x == 4,
            6 | 10 => x == 14,
            8 | 12 => x == 1,
            14 => x == 13,
            _ => false,
        };
        let is_turned = self.rng.bool();
        let turned = |cell: Cell| if is_turned { Cell::new(cell.y, cell.x) } else { cell };
        let mut columns = Vec::from_iter(1..=14);
        self.rng.shuffle(&mut columns);
        columns[..3].sort_unstable();
        columns[3..6].sort_unstable();
        let letters = [0, 5, 1, 4, 2, 3].map(|at| turned(Cell::new(columns[at], 7)));
        let floor = Floor::new(MOST_SIDE, MOST_SIDE, |cell| is_corridor(turned(cell))).ok();
        let case = floor.and_then(|floor| Case::of(with_letters(floor, &letters)?));
        case.expect("the corridor keeps the guarantees")
    }

    /// As many corridor cells as can be found, to overflow a table that is too small.
    fn roomiest(&mut self) -> Case {
        let cases = (0..DRAWS).filter_map(|_| self.scattered(MOST_SIDE, MOST_SIDE, 3));
        let roomiest = cases.max_by_key(|case| corridors(&case.floor).len());
        roomiest.unwrap_or_else(|| self.ordinary(MOST_SIDE))
    }

    fn scattered(&mut self, width: u32, height: u32, ghosts: usize) -> Option<Case> {
        let maze = self.generator().size(width, height).ghosts(1).generate().ok()?;
        let mut cells = corridors(&maze);
        self.rng.shuffle(&mut cells);
        Case::of(with_letters(maze, cells.get(..2 * ghosts)?)?)
    }

    /// Often oblong, for a program that mixes up the width and the height.
    fn size(&mut self, side: u32) -> (u32, u32) {
        let other = if self.rng.bool() { side } else { self.rng.u32(LEAST_SIDE..=side) };
        if self.rng.bool() { (side, other) } else { (other, side) }
    }

    fn generator(&mut self) -> Generator {
        Generator::new(self.rng.u64(..))
    }
}
