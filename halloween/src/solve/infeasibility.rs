//! Infeasibility tests: proofs that there is no plan, for which a search would take very long.
//!
//! A ghost never leaves its connected component. On a path the ghosts keep their order, and on a
//! cycle their cyclic order. A floor that passes these tests may still have no plan.

use search_core::{Budget, StopReason};

use crate::graph::cell_graph::{CellGraph, Node, Trip};
use crate::graph::flood::flood;

/// A connected component. Its nodes have numbers in `first..end`.
struct Component {
    first: u32,
    end: u32,
    shape: Shape,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Path,
    Cycle,
    Branching,
}

/// Whether a ghost is walled off from its goal, or must pass another where there is no room to.
pub(super) fn is_ruled_out(
    budget: &Budget<'_>,
    graph: &CellGraph,
    trips: &[Trip],
) -> Result<bool, StopReason> {
    let _memory = budget.reserve(2 * graph.len() * size_of::<Node>())?;
    let (mut numbers, mut queue) = (vec![0; graph.len()], vec![0; graph.len()]);
    let mut components: Vec<Component> = Vec::new();
    for trip in trips {
        if numbers[trip.start as usize] == 0 {
            let first = components.last().map_or(1, |component| component.end);
            let origin = (trip.start, first);
            let nodes = flood(budget, graph, origin, |it| it + 1, &mut numbers, &mut queue)?;
            components.push(classify(graph, nodes, first, &mut numbers));
        }
    }
    let mut ends: Vec<[u32; 2]> = trips
        .iter()
        .map(|trip| [trip.start, trip.goal].map(|node| numbers[node as usize]))
        .collect();
    ends.sort_unstable();
    Ok(components.iter().any(|component| {
        let from = |number| ends.partition_point(|&[start, _]| start < number);
        let goals: Vec<u32> = ends[from(component.first)..from(component.end)]
            .iter()
            .map(|&[_, goal]| goal)
            .collect();
        let descents = goals
            .iter()
            .zip(goals.iter().cycle().skip(1))
            .filter(|(goal, next)| goal > next)
            .count();
        let keeps_order = match component.shape {
            Shape::Path => goals.is_sorted(),
            Shape::Cycle => descents <= 1,
            Shape::Branching => true,
        };
        !keeps_order || goals.iter().any(|goal| !(component.first..component.end).contains(goal))
    }))
}

/// The component of `nodes`. If it is a path or a cycle, this numbers them in order from `first`.
fn classify(graph: &CellGraph, nodes: &[Node], first: u32, numbers: &mut [u32]) -> Component {
    let end = first + nodes.len() as u32;
    if nodes.iter().any(|&node| graph.degree(node) > 2) {
        return Component { first, end, shape: Shape::Branching };
    }
    let endpoint = nodes.iter().copied().find(|&node| graph.degree(node) < 2);
    let mut node = endpoint.unwrap_or(nodes[0]);
    let mut previous = node;
    for number in first..end {
        numbers[node as usize] = number;
        (previous, node) =
            (node, graph.neighbours(node).find(|&next| next != previous).unwrap_or(node));
    }
    Component { first, end, shape: if endpoint.is_some() { Shape::Path } else { Shape::Cycle } }
}
