//! The paths of another program's plan, as its file gives them.

use std::borrow::Cow;

use super::Ghost;
use super::cell::{Cell, Move};

/// A cell as a claim gives it, which may be anywhere: even left of the floor.
pub(crate) type Point = [i64; 2];

pub(crate) fn cell_at([x, y]: Point) -> Option<Cell> {
    Some(Cell::new(x.try_into().ok()?, y.try_into().ok()?))
}

pub(crate) fn point_at(cell: Cell) -> Point {
    [cell.x.into(), cell.y.into()]
}

/// Where each path begins and ends. `None` if no floor could have those cells.
pub(crate) fn ends_of(paths: &[Vec<Point>]) -> Option<Vec<Ghost>> {
    let ends = |path: &Vec<Point>| {
        Some(Ghost { start: cell_at(*path.first()?)?, goal: cell_at(*path.last()?)? })
    };
    paths.iter().map(ends).collect()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Paths {
    Cells(Vec<Vec<Point>>),
    Moves(MoveLists),
}

/// Each ghost's moves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct MoveLists {
    pub moves: Vec<Vec<Move>>,
    /// `None` if the file leaves the starts to the floor.
    pub starts: Option<Vec<Point>>,
    /// Whether "up" leads to the row below. `None` if the file does not say: PlanViz and the MAPF
    /// tracker have each published plans of both kinds.
    pub is_flipped: Option<bool>,
}

impl Paths {
    /// The one or two things that the file may mean, as a list of cells for each of `ghosts`.
    pub fn readings(&self, ghosts: &[Ghost]) -> impl Iterator<Item = Cow<'_, [Vec<Point>]>> {
        [false, true].into_iter().filter_map(move |is_flipped| match self {
            Self::Cells(paths) => (!is_flipped).then_some(Cow::Borrowed(&paths[..])),
            Self::Moves(lists) => (lists.is_flipped.unwrap_or(is_flipped) == is_flipped)
                .then(|| Cow::Owned(lists.walk(ghosts, is_flipped))),
        })
    }
}

impl MoveLists {
    fn walk(&self, ghosts: &[Ghost], is_flipped: bool) -> Vec<Vec<Point>> {
        let of_floor = || ghosts.iter().map(|ghost| point_at(ghost.start)).collect();
        let starts: Vec<Point> = self.starts.clone().unwrap_or_else(of_floor);
        let down = if is_flipped { -1 } else { 1 };
        // An empty list is a ghost that stays. Where there are too many lists, it was a blank line.
        let mut lists: Vec<&Vec<Move>> = self.moves.iter().collect();
        while lists.len() > starts.len()
            && let Some(blank) = lists.iter().rposition(|moves| moves.is_empty())
        {
            lists.remove(blank);
        }
        let paths = lists.into_iter().enumerate().map(|(ghost, moves)| {
            let mut path = vec![starts.get(ghost).copied().unwrap_or_default()];
            let [mut x, mut y] = path[0];
            path.extend(moves.iter().map(|direction| {
                match direction {
                    Move::Stay => {}
                    Move::Up => y -= down,
                    Move::Down => y += down,
                    Move::Left => x -= 1,
                    Move::Right => x += 1,
                }
                [x, y]
            }));
            path
        });
        paths.collect()
    }
}
