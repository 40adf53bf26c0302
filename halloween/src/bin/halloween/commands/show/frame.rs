//! One step of a plan as rows of text.

use std::collections::HashMap;

use crossterm::style::{Color, Stylize};
use halloween::{Cell, Floor, Plan};

/// From the 256-colour palette. Each reads on the dark corridor, and under black text.
const GHOSTS: [u8; 12] = [208, 77, 141, 220, 45, 204, 155, 69, 173, 49, 213, 250];
const WALL: Color = Color::AnsiValue(60);
const CORRIDOR: Color = Color::AnsiValue(233);

#[derive(Clone, Copy)]
pub struct Look {
    pub is_coloured: bool,
    /// Two columns to a cell, which makes it about square.
    pub is_wide: bool,
}

impl Look {
    pub const PLAIN: Self = Self { is_coloured: false, is_wide: false };
}

pub struct Frames<'a> {
    pub floor: &'a Floor,
    plan: &'a Plan,
    goals: HashMap<Cell, usize>,
}

impl<'a> Frames<'a> {
    pub fn new(floor: &'a Floor, plan: &'a Plan) -> Self {
        Self {
            floor,
            plan,
            goals: floor.ghosts().iter().map(|ghost| ghost.goal).zip(0..).collect(),
        }
    }

    pub fn steps(&self) -> usize {
        self.plan.steps()
    }

    pub fn rows(&self, step: usize, look: Look) -> impl Iterator<Item = String> {
        let ghosts: HashMap<Cell, usize> = (0..self.plan.ghost_count())
            .map(|ghost| (self.plan.cell(ghost, step), ghost))
            .collect();
        (0..self.floor.height()).map(move |y| {
            let cells = (0..self.floor.width()).map(|x| Cell::new(x, y));
            cells.map(|cell| self.draw(cell, ghosts.get(&cell).copied(), look)).collect()
        })
    }

    fn draw(&self, cell: Cell, ghost: Option<usize>, look: Look) -> String {
        let goal = self.goals.get(&cell).copied();
        let colour = |ghost: usize| Color::AnsiValue(GHOSTS[ghost % GHOSTS.len()]);
        // A crowd goes through the alphabet again.
        let letter = |first: u8, ghost: usize| char::from(first + (ghost % 26) as u8);
        let (marks, ink, paper) = match (ghost, goal) {
            (Some(ghost), _) => {
                let beside = if goal == Some(ghost) { '*' } else { ' ' };
                ([letter(b'a', ghost), beside], CORRIDOR, colour(ghost))
            }
            (None, Some(ghost)) => ([letter(b'A', ghost), ' '], colour(ghost), CORRIDOR),
            _ if self.floor.is_corridor(cell) => ([' '; 2], CORRIDOR, CORRIDOR),
            _ => (['#'; 2], WALL, WALL),
        };
        let text: String = marks[..1 + usize::from(look.is_wide)].iter().collect();
        if look.is_coloured { text.with(ink).on(paper).to_string() } else { text }
    }
}
