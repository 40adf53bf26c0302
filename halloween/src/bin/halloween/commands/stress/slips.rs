//! The ways in which a program that finds the right numbers still prints a wrong output.

use super::trial::{Fault, Trial};

#[derive(Clone, Copy)]
pub enum Slip {
    ClosingLine,
    ExtraText,
    NoLineEnds,
    FirstFloorOnly,
}

impl Slip {
    /// Where several fit, the first is named.
    pub const ALL: [Self; 4] =
        [Self::ClosingLine, Self::ExtraText, Self::NoLineEnds, Self::FirstFloorOnly];

    pub fn describe(self) -> &'static str {
        match self {
            Self::ClosingLine => "it prints an answer for the closing line `0 0 0` too",
            Self::ExtraText => "it prints more than the number, which a judge counts as wrong",
            Self::NoLineEnds => "it prints no line end after an answer",
            Self::FirstFloorOnly => "it answers only the first floor of a file",
        }
    }

    pub fn explains(self, trial: &Trial) -> bool {
        let (mut words, mut answers) = (trial.words(), trial.answers());
        trial.fault() == Some(Fault::WrongAnswer)
            && match self {
                Self::ClosingLine => {
                    answers.all(|answer| words.next() == Some(&answer))
                        && words.map(|extra| extra.parse::<i64>().is_ok()).eq([true])
                }
                Self::ExtraText => answers.all(|answer| words.any(|word| word == answer)),
                Self::NoLineEnds => words.eq([answers.collect::<String>()]),
                Self::FirstFloorOnly => words.eq(answers.take(1)),
            }
    }
}
