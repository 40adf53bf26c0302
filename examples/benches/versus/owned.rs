//! Races on states that own memory, written the way that people first write them.

use std::hash::Hash;

use anyhow::Result;
use fastrand::Rng;
use pathfinding::prelude as peer;
use search_core::SearchProblem;
use search_examples::tiles::Tiles;
use search_examples::words::{Dictionary, Ladder};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Job;
use crate::side::{Side, hashed_or_packed, ours, their_moves, theirs};

/// A state whose moves cost 1 each.
trait Position: Clone + Eq + Hash + Serialize + DeserializeOwned {
    fn moves(&self, emit: impl FnMut(Self));

    /// `pathfinding` takes no iterator that borrows the state, so its moves must be collected.
    fn listed(&self) -> Vec<Self> {
        let mut all = Vec::with_capacity(16);
        self.moves(|next| all.push(next));
        all
    }
}

struct Puzzle<S> {
    start: S,
    goal: S,
}

impl<S: Position> SearchProblem for Puzzle<S> {
    type State = S;
    type Action = ();
    type Cost = u32;

    fn start(&self) -> S {
        self.start.clone()
    }
    fn is_goal(&self, state: &S) -> bool {
        *state == self.goal
    }
    fn successors(&self, state: &S, mut emit: impl FnMut((), S, u32)) {
        state.moves(|next| emit((), next, 1));
    }
}

fn fewest_moves<S: Position>(puzzle: Puzzle<S>, side: Side) -> u64 {
    match side {
        Side::Pathfinding => {
            their_moves(peer::bfs(&puzzle.start, S::listed, |it| puzzle.is_goal(it)))
        }
        _ => ours(&hashed_or_packed(puzzle, side).bfs()),
    }
}

/// Sliding tiles by rows, where 0 is the blank: 5x2 or 4x4.
impl Position for Vec<u8> {
    fn moves(&self, mut emit: impl FnMut(Self)) {
        let blank = self.iter().position(|&tile| tile == 0).unwrap_or(0);
        let (width, column) = if self.len() == 10 { (5, blank % 5) } else { (4, blank % 4) };
        let slide = |cell| {
            let mut next = self.clone();
            next.swap(blank, cell);
            emit(next);
        };
        let beside = [
            (column > 0).then(|| blank - 1),
            (column + 1 < width).then_some(blank + 1),
            blank.checked_sub(width),
            Some(blank + width).filter(|&below| below < self.len()),
        ];
        beside.into_iter().flatten().for_each(slide);
    }
}

fn scrambled(
    [width, height]: [usize; 2],
    count: usize,
    moves: usize,
) -> Result<Vec<Puzzle<Vec<u8>>>> {
    let (tiles, mut rng) = (Tiles::new(width, height)?, Rng::with_seed(1));
    let unpack =
        |board: u64| (0..width * height).map(|at| (board >> (4 * at) & 15) as u8).collect();
    let puzzle =
        |_| Puzzle { start: unpack(tiles.scrambled(&mut rng, moves)), goal: unpack(tiles.start()) };
    Ok((0..count).map(puzzle).collect())
}

pub fn tiles_bfs(side: Side) -> Result<Job> {
    let puzzles = scrambled([5, 2], 3, 1001)?;
    Ok(Box::new(move || puzzles.into_iter().map(|it| fewest_moves(it, side)).collect()))
}

pub fn tiles_astar(side: Side) -> Result<Job> {
    let puzzles = scrambled([4, 4], 30, 50)?;
    let steps =
        |(cell, &tile): (u8, &u8)| (cell % 4).abs_diff(tile % 4) + (cell / 4).abs_diff(tile / 4);
    let manhattan = move |tiles: &Vec<u8>| -> u32 {
        (0..16).zip(tiles).filter(|(_, tile)| **tile != 0).map(steps).map(u32::from).sum()
    };
    let solve = move |puzzle: Puzzle<Vec<u8>>| {
        if side != Side::Pathfinding {
            return ours(&hashed_or_packed(puzzle, side).astar(manhattan));
        }
        let moves = |board: &Vec<u8>| board.listed().into_iter().map(|next| (next, 1));
        theirs(peer::astar(&puzzle.start, moves, manhattan, |it| puzzle.is_goal(it)))
    };
    Ok(Box::new(move || puzzles.into_iter().map(solve).collect()))
}

/// Tokens in a 6x6 room. A move is one step of one token.
impl Position for Vec<(i32, i32)> {
    fn moves(&self, mut emit: impl FnMut(Self)) {
        for (token, &(x, y)) in self.iter().enumerate() {
            for to in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] {
                if (0..6).contains(&to.0) && (0..6).contains(&to.1) && !self.contains(&to) {
                    let mut next = self.clone();
                    next[token] = to;
                    emit(next);
                }
            }
        }
    }
}

pub fn tokens(side: Side) -> Result<Job> {
    let start = vec![(0, 0), (0, 5), (5, 0), (5, 5)];
    let goal = start.iter().map(|&(x, y)| (5 - x, 5 - y)).collect();
    Ok(Box::new(move || vec![fewest_moves(Puzzle { start, goal }, side)]))
}

/// The towers of Hanoi: the discs on each of four pegs, the top one last.
impl Position for Vec<Vec<u8>> {
    fn moves(&self, mut emit: impl FnMut(Self)) {
        for from in 0..4 {
            let Some(&disc) = self[from].last() else { continue };
            for to in (0..4).filter(|&to| self[to].last().is_none_or(|&top| top > disc)) {
                let mut next = self.clone();
                next[from].pop();
                next[to].push(disc);
                emit(next);
            }
        }
    }
}

pub fn hanoi(side: Side) -> Result<Job> {
    let on = |peg| -> Vec<Vec<u8>> {
        (0..4).map(|at| (0..10).rev().filter(|_| at == peg).collect()).collect()
    };
    Ok(Box::new(move || vec![fewest_moves(Puzzle { start: on(0), goal: on(3) }, side)]))
}

/// Made-up words of five letters, with about as many neighbours each as English ones have.
pub fn words(side: Side) -> Result<Job> {
    let mut rng = Rng::with_seed(1);
    let word = |_| (0..5).map(|_| rng.char('a'..='k')).collect::<String>();
    let words: &[String] = (0..15_000).map(word).collect::<Vec<_>>().leak();
    let dictionary = Dictionary::new(words.iter().map(String::as_str));
    Ok(Box::new(move || {
        let climb = |ends: &[String]| {
            let ladder = Ladder { dictionary: &dictionary, from: &ends[0], to: &ends[1] };
            let heuristic = |word: &String| ladder.wrong_letters(word);
            if side != Side::Pathfinding {
                return ours(&hashed_or_packed(&ladder, side).astar(heuristic));
            }
            let moves =
                |word: &String| dictionary.neighbours(word).map(|next| (next.to_owned(), 1));
            theirs(peer::astar(&ends[0], moves, heuristic, |word| ladder.is_goal(word)))
        };
        words.chunks(2).take(1000).map(climb).collect()
    }))
}
