//! Whether a floor has a plan at all, decided with no search: pebble motion with rotations (Yu and
//! Rus, 2014).
//!
//! Ghosts change order at junctions and on cycles. Only three things can keep them from any order that
//! they like: a wall, an [`isthmus`] with too little room at its ends, and a ring that they cannot leave.
//!
//! On other graphs there is a fourth. Turning a full cycle of odd length is an even permutation, so a
//! full graph whose cycles are all odd reaches only half of the orders. Every cycle of a grid is even.

mod isthmus;
mod tree;

use itertools::Itertools;
use search_core::{Budget, StopReason};

use self::isthmus::{Class, Regions};
use self::tree::Tree;
use crate::graph::cell_graph::{CellGraph, Node, Trip};
use crate::graph::flood::flood;

/// Why there is no plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Obstacle {
    /// The ghost's start and goal are not connected.
    Wall { ghost: usize },
    /// Only so many ghosts have `room` to change order at each of the `ends` of a corridor that has
    /// no way round it. The others keep their places in the queue, and `ghost` would need another.
    Isthmus { ghost: usize, ends: [Node; 2], room: [usize; 2] },
    /// The ghosts on the ring through `node` cannot leave it, and their goals are in another order.
    Ring { node: Node },
}

/// A connected component that has ghosts.
struct Component {
    cells: usize,
    /// Its cells that do not have exactly two neighbours: how many, and one of them if there is any.
    forks_and_ends: usize,
    root: Node,
    ghosts: Vec<usize>,
}

/// `None` is a proof that there is a plan. The time is linear in the cells, plus a sort of the ghosts.
pub(crate) fn obstacle(
    budget: &Budget<'_>,
    graph: &CellGraph,
    trips: &[Trip],
) -> Result<Option<Obstacle>, StopReason> {
    let _memory = budget.reserve(2 * graph.len() * size_of::<Node>())?;
    let (mut marks, mut queue) = (vec![0; graph.len()], vec![0; graph.len()]);
    let mut components: Vec<Component> = Vec::new();
    for (ghost, trip) in trips.iter().enumerate() {
        if marks[trip.start as usize] == 0 {
            let origin = (trip.start, components.len() as u32 + 1);
            let nodes = flood(budget, graph, origin, |it| it, &mut marks, &mut queue)?;
            let mut roots = nodes.iter().copied().filter(|&node| graph.degree(node) != 2);
            components.push(Component {
                cells: nodes.len(),
                forks_and_ends: roots.clone().count(),
                root: roots.next().unwrap_or(trip.start),
                ghosts: Vec::new(),
            });
        }
        if marks[trip.goal as usize] != marks[trip.start as usize] {
            return Ok(Some(Obstacle::Wall { ghost }));
        }
        components[marks[trip.start as usize] as usize - 1].ghosts.push(ghost);
    }
    marks.fill(0);
    for component in components.iter().filter(|it| !it.is_roomy()) {
        let tree = Tree::span(budget, graph, (component.root, component.cells), &mut marks)?;
        let place = |node: Node| marks[node as usize] - 1;
        let trips = component.ghosts.iter().map(|&ghost| trips[ghost]);
        let (starts, goals): (Vec<_>, Vec<_>) =
            trips.map(|trip| (place(trip.start), place(trip.goal))).unzip();
        if let Some(obstacle) = component.obstacle(&tree, &starts, &goals) {
            return Ok(Some(obstacle));
        }
    }
    Ok(None)
}

impl Component {
    /// A quick test that spares nearly all floors the rest. The forks and dead ends lie outside any
    /// isthmus, so if they outnumber the ghosts, every isthmus has room enough at its ends.
    fn is_roomy(&self) -> bool {
        self.ghosts.len() == 1 || self.forks_and_ends > self.ghosts.len() + 2
    }

    /// The `starts` and `goals` of its ghosts are places in `tree`.
    fn obstacle(&self, tree: &Tree, starts: &[u32], goals: &[u32]) -> Option<Obstacle> {
        let regions = Regions::of(tree, self.ghosts.len());
        let (before, after) = (regions.classes(starts), regions.classes(goals));
        if let Some(member) = (0..starts.len()).find(|&it| before[it] != after[it]) {
            let (ends, room) = regions.isthmus_between(before[member], after[member]);
            return Some(Obstacle::Isthmus { ghost: self.ghosts[member], ends, room });
        }
        // One side cell and one empty cell are enough to take a ghost off a ring, and put it back elsewhere.
        if self.forks_and_ends > 0 && self.ghosts.len() < self.cells {
            return None;
        }
        // The tree lists the cells of a ring in their order round it.
        let members = (0..starts.len()).sorted_by_key(|&it| (before[it], starts[it])).collect_vec();
        let is_ring = |class: Class| regions.cycles_in(class) == 1;
        let is_reordered = |ring: &[usize]| {
            let goals = ring.iter().map(|&member| goals[member]);
            goals.circular_tuple_windows().filter(|(goal, next)| goal > next).count() > 1
        };
        let mut groups = members.chunk_by(|&one, &other| before[one] == before[other]);
        let ring = groups.find(|group| is_ring(before[group[0]]) && is_reordered(group))?;
        Some(Obstacle::Ring { node: tree.vertices[starts[ring[0]] as usize].node })
    }
}
