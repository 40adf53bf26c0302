//! A ghost's moves as a string: `R,R,D` for PlanViz, `rrd` or `2rd` for the MAPF tracker.

use crate::floor::MAX_GHOSTS;
use crate::floor::cell::Move;
use crate::floor::paths::MoveLists;
use crate::read::error::quoted;
use crate::read::header::whole_number;

/// A count lets a few bytes stand for any number of moves. This many take 1 GiB to replay.
const MOST_MOVES: usize = 50_000_000;
const CLOCKWISE: [Move; 4] = [Move::Right, Move::Down, Move::Left, Move::Up];

/// Which way a robot faces, as a number of clockwise quarter turns from east.
#[derive(Clone, Copy)]
pub(super) struct Heading(usize);

impl Heading {
    pub fn named(name: &str) -> Option<Self> {
        ["E", "S", "W", "N"].iter().position(|&it| it == name).map(Self)
    }
}

/// The strings of one plan so far.
#[derive(Default)]
pub(super) struct MoveStrings {
    pub lists: MoveLists,
    total: usize,
}

impl MoveStrings {
    pub fn is_string(text: &str) -> bool {
        let is_letter = |mark: char| "udlrw".contains(mark.to_ascii_lowercase());
        text.trim_end_matches(is_separator).ends_with(is_letter)
            && text.chars().all(|it| is_letter(it) || it.is_ascii_digit() || is_separator(it))
    }

    /// Adds the next ghost. One that has a `heading` moves only forward, and waits while it turns.
    pub fn push(&mut self, text: &str, mut heading: Option<Heading>) -> Result<(), String> {
        let number = self.lists.moves.len() + 1;
        // There may be an empty string after the last line end.
        if number > MAX_GHOSTS + usize::from(text.is_empty()) {
            return Err(format!("the plan has more than {MAX_GHOSTS} agents"));
        }
        let (mut moves, mut rest) = (Vec::new(), text.trim_start_matches(is_separator));
        while !rest.is_empty() {
            let mut after_count = rest.trim_start_matches(|it: char| it.is_ascii_digit()).chars();
            let count = whole_number(&rest[..rest.len() - after_count.as_str().len()]).unwrap_or(1);
            let direction = after_count.next().and_then(|it| take_move(it, count, &mut heading));
            let direction = direction.ok_or_else(|| {
                let letters = if heading.is_some() { "F, R, C or W" } else { "u, d, l, r or w" };
                format!("string {number} of the moves: expected {letters}, found {}", quoted(rest))
            })?;
            self.total = self.total.saturating_add(count);
            if self.total > MOST_MOVES {
                return Err(format!("the plan has more than {MOST_MOVES} moves"));
            }
            moves.resize(moves.len() + count, direction);
            rest = after_count.as_str().trim_start_matches(is_separator);
        }
        self.lists.moves.push(moves);
        Ok(())
    }
}

fn is_separator(mark: char) -> bool {
    mark == ',' || mark.is_whitespace()
}

/// The move that `letter` stands for. If it is a turn, `heading` turns `count` times.
fn take_move(letter: char, count: usize, heading: &mut Option<Heading>) -> Option<Move> {
    match (letter.to_ascii_lowercase(), heading) {
        // PlanViz has `T` for a step in which the planner ran out of time.
        ('w' | 't', _) => Some(Move::Stay),
        ('u', None) => Some(Move::Up),
        ('d', None) => Some(Move::Down),
        ('l', None) => Some(Move::Left),
        ('r', None) => Some(Move::Right),
        ('f', Some(Heading(turns))) => Some(CLOCKWISE[*turns]),
        (turn @ ('r' | 'c'), Some(Heading(turns))) => {
            *turns = (*turns + count % 4 * if turn == 'r' { 1 } else { 3 }) % 4;
            Some(Move::Stay)
        }
        _ => None,
    }
}
