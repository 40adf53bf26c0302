//! A file of floors, and how the program did on it.

use halloween::{Cell, Floor, Ghost, check, solve, write_floor};

use super::program::{End, Program, Run};
use crate::ending::Failure;

/// A floor that keeps all the contest's guarantees.
#[derive(Clone)]
pub struct Case {
    pub floor: Floor,
    pub answer: i64,
}

impl Case {
    pub fn of(floor: Floor) -> Option<Self> {
        let is_fit = check(&floor).is_empty() && write_floor(std::io::sink(), &floor).is_ok();
        let answer = is_fit.then(|| solve(&floor).steps())?? as i64;
        Some(Self { floor, answer })
    }
}

pub fn corridors(floor: &Floor) -> Vec<Cell> {
    let cells = (0..floor.height()).flat_map(|y| (0..floor.width()).map(move |x| Cell::new(x, y)));
    cells.filter(|&cell| floor.is_corridor(cell)).collect()
}

/// `cell` must be inside the wall that runs all round.
pub fn neighbours(floor: &Floor, Cell { x, y }: Cell) -> impl Iterator<Item = Cell> + Clone {
    let sides = [(x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1)].map(|(x, y)| Cell::new(x, y));
    sides.into_iter().filter(|&side| floor.is_corridor(side))
}

/// The floor with a ghost for each two of `letters`: its start, then its goal.
pub fn with_letters(floor: Floor, letters: &[Cell]) -> Option<Floor> {
    floor.with_ghosts(letters.chunks(2).map(|it| Ghost { start: it[0], goal: it[1] })).ok()
}

pub fn input_of(cases: &[Case]) -> Vec<u8> {
    let mut text = Vec::new();
    for case in cases {
        write_floor(&mut text, &case.floor).expect("a case was written once before");
    }
    text.extend(b"0 0 0\n");
    text
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    WrongAnswer,
    Crash,
    TimeOut,
    TooMuchOutput,
}

#[derive(Clone)]
pub struct Trial {
    pub cases: Vec<Case>,
    pub run: Run,
}

impl Trial {
    pub fn hold(program: &Program<'_>, cases: Vec<Case>) -> Result<Self, Failure> {
        Ok(Self { run: program.run(&input_of(&cases))?, cases })
    }

    pub fn fault(&self) -> Option<Fault> {
        match self.run.end {
            End::Interrupted => None,
            End::TimedOut => Some(Fault::TimeOut),
            End::TooMuchOutput => Some(Fault::TooMuchOutput),
            End::Exited(status) if !status.success() => Some(Fault::Crash),
            End::Exited(_) if self.words().ne(self.answers()) => Some(Fault::WrongAnswer),
            End::Exited(_) => None,
        }
    }

    pub fn answers(&self) -> impl Iterator<Item = String> {
        self.cases.iter().map(|case| case.answer.to_string())
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.run.output.split_ascii_whitespace()
    }

    /// Its answer, if it printed one whole number and nothing else.
    pub fn number(&self) -> Option<i64> {
        self.run.output.trim().parse().ok()
    }

    pub fn has_exact_lines(&self) -> bool {
        self.run.output.lines().eq(self.answers()) && self.run.output.ends_with('\n')
    }
}
