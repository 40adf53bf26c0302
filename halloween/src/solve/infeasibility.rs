//! Infeasibility tests: floors whose shape alone proves that there is no plan. A search would take
//! very long to prove that.

use search_core::{Budget, StopReason};

use crate::graph::cell_graph::{CellGraph, Node, Trip};
use crate::graph::flood::flood;

/// A connected part of the floor. Its nodes have the numbers in `first..end`.
struct Part {
    first: u32,
    end: u32,
    shape: Shape,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Line,
    Ring,
    Branching,
}

/// Whether a ghost is walled off from its goal, or must pass another where there is no room to.
pub(super) fn is_ruled_out(
    budget: &Budget<'_>,
    graph: &CellGraph,
    trips: &[Trip],
) -> Result<bool, StopReason> {
    let _memory = budget.reserve(graph.len() * size_of::<Node>())?;
    let mut numbers = vec![0; graph.len()];
    let mut parts: Vec<Part> = Vec::new();
    for trip in trips {
        if numbers[trip.start as usize] == 0 {
            let first = parts.last().map_or(1, |part| part.end);
            parts.push(number_part(budget, graph, trip.start, first, &mut numbers)?);
        }
    }
    let mut ends: Vec<[u32; 2]> = trips
        .iter()
        .map(|trip| [trip.start, trip.goal].map(|node| numbers[node as usize]))
        .collect();
    ends.sort_unstable();
    Ok(parts.iter().any(|part| {
        let from = |number| ends.partition_point(|&[start, _]| start < number);
        let goals: Vec<u32> =
            ends[from(part.first)..from(part.end)].iter().map(|&[_, goal]| goal).collect();
        let descents = goals
            .iter()
            .zip(goals.iter().cycle().skip(1))
            .filter(|(goal, next)| goal > next)
            .count();
        let keeps_order = match part.shape {
            Shape::Line => goals.is_sorted(),
            Shape::Ring => descents <= 1,
            Shape::Branching => true,
        };
        !keeps_order || goals.iter().any(|goal| !(part.first..part.end).contains(goal))
    }))
}

/// Numbers the part around `origin` from `first`: in order, if it is a line or a ring.
fn number_part(
    budget: &Budget<'_>,
    graph: &CellGraph,
    origin: Node,
    first: u32,
    numbers: &mut [u32],
) -> Result<Part, StopReason> {
    let (mut end, mut tip, mut branches) = (first, None, false);
    let visit = |node: Node| {
        let degree = graph.moves(node).len() - 1;
        branches |= degree > 2;
        tip = tip.or((degree < 2).then_some(node));
        numbers[node as usize] = first;
        end += 1;
    };
    flood(budget, graph.len(), origin, |node| graph.sides(node), visit)?;
    if branches {
        return Ok(Part { first, end, shape: Shape::Branching });
    }
    let mut node = tip.unwrap_or(origin);
    let mut previous = node;
    for number in first..end {
        numbers[node as usize] = number;
        (previous, node) =
            (node, graph.neighbours(node).find(|&next| next != previous).unwrap_or(node));
    }
    Ok(Part { first, end, shape: if tip.is_some() { Shape::Line } else { Shape::Ring } })
}
