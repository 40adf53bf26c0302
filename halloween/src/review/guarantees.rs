//! The contest's guarantees about the shape of a floor.

use std::fmt;

use petgraph::unionfind::UnionFind;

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

/// The first cells of the first two connected components of the corridors, or of the walls.
///
/// This is Hoshen-Kopelman labelling. It keeps two rows, where a flood would mark the whole floor.
fn split(floor: &Floor, corridors: bool) -> Option<[Cell; 2]> {
    let width = floor.width() as usize;
    let mut firsts = Vec::new();
    // For each cell of the kind in the row above: a column that stands for its component in that
    // row, and the component's first cell, as its row and column.
    let mut above: Vec<Option<(usize, [u32; 2])>> = vec![None; width];
    // The row past the last is empty, and so ends every component.
    for y in 0..=floor.height() {
        let is_of_kind =
            |x: usize| y < floor.height() && floor.is_corridor(Cell::new(x as u32, y)) == corridors;
        // A column's number stands for its cell in the row above, and `width` more for the one here.
        let mut sets = UnionFind::<usize>::new(2 * width);
        let upper = || (0..width).filter_map(|x| Some((x, above[x]?)));
        for (x, (column, _)) in upper() {
            sets.union(x, column);
            if is_of_kind(x) {
                sets.union(x, width + x);
            }
        }
        for x in (1..width).filter(|&x| is_of_kind(x - 1) && is_of_kind(x)) {
            sets.union(width + x - 1, width + x);
        }
        let (roots, mut labels) = (sets.into_labeling(), vec![None; 2 * width]);
        for x in (0..width).filter(|&x| is_of_kind(x)) {
            labels[roots[width + x]].get_or_insert((x, [y, x as u32]));
        }
        for (x, (_, first)) in upper().filter(|&(x, (column, _))| x == column) {
            match &mut labels[roots[x]] {
                Some((_, least)) => *least = first.min(*least),
                None => firsts.push(first),
            }
        }
        firsts.sort_unstable();
        firsts.truncate(2);
        above = roots[width..].iter().map(|&root| labels[root]).collect();
    }
    Some(<[_; 2]>::try_from(firsts).ok()?.map(|[y, x]| Cell::new(x, y)))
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
