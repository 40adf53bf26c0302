//! The contest's guarantees about the shape of a floor.

use std::collections::VecDeque;
use std::fmt;

use fixedbitset::FixedBitSet;

use crate::floor::Floor;
use crate::floor::cell::Cell;

/// A guarantee of the contest that a floor breaks, with the first place where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's text names its fields")]
pub enum Breach {
    /// The `width` or the `height` is not from 4 to 16.
    #[non_exhaustive]
    Size { width: u32, height: u32 },
    /// The number of `ghosts` is not from 1 to 3.
    #[non_exhaustive]
    GhostCount { ghosts: usize },
    /// `cell` is a corridor on the edge.
    #[non_exhaustive]
    OpenBorder { cell: Cell },
    /// No way along corridors leads from `first` to `second`.
    #[non_exhaustive]
    SplitCorridors { first: Cell, second: Cell },
    /// No way along walls leads from `first` to `second`. Touching at a corner is not a way.
    #[non_exhaustive]
    SplitWalls { first: Cell, second: Cell },
    /// The 2x2 block whose top left is `corner` has no wall.
    #[non_exhaustive]
    OpenBlock { corner: Cell },
}

/// The contest's guarantees of shape that `floor` breaks.
///
/// The contest also guarantees a solution, which [`solve`](crate::solve) decides, and at most ten
/// floors in a file.
///
/// ```
/// use halloween::{Breach, Cell};
///
/// let floor = "4 4 1\n####\n#aA.\n####\n####".parse()?;
/// let breaches = halloween::check(&floor);
/// assert!(matches!(breaches[..], [Breach::OpenBorder { cell: Cell { x: 3, y: 1 }, .. }]));
/// # Ok::<(), halloween::ReadError>(())
/// ```
#[must_use]
pub fn check(floor: &Floor) -> Vec<Breach> {
    let (width, height, ghosts) = (floor.width(), floor.height(), floor.ghosts().len());
    let corridors = || floor.cells().filter(|&cell| floor.is_corridor(cell));
    let is_on_edge = |cell: &Cell| cell.sides().iter().any(|&side| !floor.contains(side));
    let opens_block = |&Cell { x, y }: &Cell| {
        [(x + 1, y), (x, y + 1), (x + 1, y + 1)]
            .iter()
            .all(|&(x, y)| floor.is_corridor(Cell::new(x, y)))
    };
    let has_contest_size = [width, height].iter().all(|side| (4..=16).contains(side));
    [
        (!has_contest_size).then_some(Breach::Size { width, height }),
        (!(1..=3).contains(&ghosts)).then_some(Breach::GhostCount { ghosts }),
        corridors().find(is_on_edge).map(|cell| Breach::OpenBorder { cell }),
        split(floor, true).map(|[first, second]| Breach::SplitCorridors { first, second }),
        split(floor, false).map(|[first, second]| Breach::SplitWalls { first, second }),
        corridors().find(opens_block).map(|corner| Breach::OpenBlock { corner }),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Two corridors, or two walls, that their own kind does not join.
fn split(floor: &Floor, corridors: bool) -> Option<[Cell; 2]> {
    let is_of_kind = |cell| floor.is_corridor(cell) == corridors;
    let first = floor.cells().find(|&cell| is_of_kind(cell))?;
    let mut reached = FixedBitSet::with_capacity(floor.area());
    let mut frontier = VecDeque::from([first]);
    reached.insert(floor.index(first));
    while let Some(cell) = frontier.pop_front() {
        let sides =
            cell.sides().into_iter().filter(|&side| floor.contains(side) && is_of_kind(side));
        frontier.extend(sides.filter(|&side| !reached.put(floor.index(side))));
    }
    let second = floor.cells().find(|&cell| is_of_kind(cell) && !reached[floor.index(cell)])?;
    Some([first, second])
}

impl fmt::Display for Breach {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size { width, height } => {
                write!(out, "the size is {width}x{height}; each side must be from 4 to 16")
            }
            Self::GhostCount { ghosts } => {
                write!(out, "there are {ghosts} ghosts; there must be from 1 to 3")
            }
            Self::OpenBorder { cell } => write!(out, "the border has no wall at {cell}"),
            Self::SplitCorridors { first, second } => {
                write!(out, "the corridors at {first} and {second} are not connected")
            }
            Self::SplitWalls { first, second } => {
                write!(out, "the walls at {first} and {second} are not connected")
            }
            Self::OpenBlock { corner } => write!(out, "the 2x2 block at {corner} has no wall"),
        }
    }
}
