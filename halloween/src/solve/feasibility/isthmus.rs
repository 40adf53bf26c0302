//! The classes of ghosts that can trade places (Kornhauser, Miller and Spirakis, 1984).
//!
//! An isthmus is a corridor with no way round it. Count the ghosts from one side of it to the other.
//! The first few can all get out at the near end and change order there, and the last few at the far end.
//! If no ghost is among both, the isthmus is *tight*: each ghost stays among the first, stays among the
//! last, or keeps its exact place in the queue between them.
//!
//! The tight isthmuses cut the floor into regions. Within one, the ghosts can take any order, unless it is a ring.

use itertools::Itertools;

use super::tree::{Tree, Vertex};
use crate::graph::cell_graph::Node;

/// What no move changes about a ghost.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Class {
    /// 0 for the root's region, and n + 1 for that below tight isthmus n.
    region: u32,
    /// How many ghosts are above it, if it is stuck in the isthmus that leads down to that region.
    place_in_queue: Option<usize>,
}

/// It runs down the tree from the place `top`, through `first..=last`.
struct Isthmus {
    top: u32,
    first: u32,
    last: u32,
    /// How many ghosts can change order above it, and below it.
    room: [usize; 2],
}

pub(super) struct Regions<'t> {
    vertices: &'t [Vertex],
    /// In preorder.
    tight: Vec<Isthmus>,
    /// Each place's region. The inside of an isthmus counts with the region above.
    regions: Vec<u32>,
    /// How many independent cycles each region has.
    cycles: Vec<u32>,
}

impl<'t> Regions<'t> {
    /// The root of `tree` must not lie inside an isthmus.
    pub fn of(tree: &'t Tree, ghosts: usize) -> Self {
        let vertices = &tree.vertices[..];
        let (mut tight, mut cycles) = (Vec::new(), vec![0]);
        let mut regions = vec![0; vertices.len()];
        for (place, vertex) in (0..).zip(vertices) {
            tight.extend(Isthmus::from(tree, place).filter(|it| it.room[0] + it.room[1] <= ghosts));
            let region = if tight.last().is_some_and(|it| it.last == place) {
                cycles.push(0);
                tight.len() as u32
            } else {
                regions[vertex.parent as usize]
            };
            regions[place as usize] = region;
            cycles[region as usize] += u32::from(vertex.back_edges);
        }
        Self { vertices, tight, regions, cycles }
    }

    /// The class of each ghost, when they stand on `places`.
    pub fn classes(&self, places: &[u32]) -> Vec<Class> {
        let free_at =
            |place: u32| Class { region: self.regions[place as usize], place_in_queue: None };
        let mut classes = places.iter().map(|&place| free_at(place)).collect_vec();
        let ghosts = (0..places.len()).sorted_by_key(|&ghost| places[ghost]).collect_vec();
        let before = |place: u32| ghosts.partition_point(|&ghost| places[ghost] < place);
        for (region, &Isthmus { top, first, last, room }) in (1..).zip(&self.tight) {
            let on_top = &ghosts[before(top)..before(top + 1)];
            let below_top = before(self.vertices[first as usize].end) - before(first);
            let queue = on_top.iter().chain(&ghosts[before(first)..before(last + 1)]);
            for (above, &ghost) in (ghosts.len() - below_top - on_top.len()..).zip(queue) {
                let class = if above < room[0] {
                    free_at(top)
                } else if ghosts.len() - above <= room[1] {
                    free_at(last)
                } else {
                    Class { region, place_in_queue: Some(above) }
                };
                // A ghost on a junction is at the end of several isthmuses, and any of them may hold it.
                if class != free_at(places[ghost]) {
                    classes[ghost] = class;
                }
            }
        }
        classes
    }

    /// The ends of an isthmus that keeps two different classes apart, and the room at each.
    pub fn isthmus_between(&self, one: Class, other: Class) -> ([Node; 2], [usize; 2]) {
        let Isthmus { top, last, room, .. } = self.tight[one.region.max(other.region) as usize - 1];
        ([top, last].map(|place| self.vertices[place as usize].node), room)
    }

    pub fn cycles_in(&self, class: Class) -> u32 {
        self.cycles[class.region as usize]
    }
}

impl Isthmus {
    /// The isthmus whose first edge leads down to `first`, if there is one.
    fn from(tree: &Tree, first: u32) -> Option<Self> {
        let vertex = |place: u32| tree.vertices[place as usize];
        let top = vertex(first).parent;
        if !tree.is_below_bridge(first) || vertex(top).degree == 2 {
            return None;
        }
        let last = (first..).find(|&place| vertex(place).degree != 2)?;
        let end = vertex(first).end;
        // On a cycle, ghosts change order with no cell to spare. A junction must itself be kept clear.
        let room =
            |place: u32, cells: u32| (cells - u32::from(!vertex(place).is_on_cycle)) as usize;
        let room = [room(top, vertex(0).end - (end - first)), room(last, end - last)];
        Some(Self { top, first, last, room })
    }
}
