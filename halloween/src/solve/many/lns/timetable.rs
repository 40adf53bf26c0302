//! A reservation table in bits: for each tile and step, which cells are taken and which moves would be swaps.

use search_core::{Budget, Reservation, StopReason};

use super::tiles::{Tile, Tiles};
use crate::graph::cell_graph::{CellGraph, Node};

/// The size of a [`Timeline`] on a 64-bit target. Every target counts it so, to run out of memory alike.
const TIMELINE_BYTES: usize = 64;
const _: () = assert!(size_of::<Timeline>() <= TIMELINE_BYTES);

/// One tile at one step.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// Walls and ghosts.
    pub taken: u64,
    /// The cells that a ghost is about to enter from above, the left, the right and below. To leave
    /// one by that side would be a swap.
    pub entered: [u64; 4],
}

#[derive(Clone)]
struct Timeline {
    slots: Vec<Slot>,
    /// For all later steps, when only the ghosts that are home are left.
    at_rest: Slot,
}

/// The routes in it must not conflict.
pub(super) struct Timetable<'g> {
    graph: &'g CellGraph,
    pub tiles: Tiles,
    timelines: Vec<Timeline>,
    memory: Reservation,
}

impl<'g> Timetable<'g> {
    pub fn new(budget: &Budget<'_>, graph: &'g CellGraph) -> Result<Self, StopReason> {
        let mut memory = budget.reserve(graph.len() * size_of::<u32>())?;
        let tiles = Tiles::of(graph);
        memory.grow(tiles.len * TIMELINE_BYTES)?;
        let walls = Timeline { slots: Vec::new(), at_rest: Slot { taken: !0, entered: [0; 4] } };
        let mut timelines = vec![walls; tiles.len];
        for (tile, bit) in (0..graph.len() as Node).map(|node| tiles.locate(node)) {
            timelines[tile].at_rest.taken ^= bit;
        }
        Ok(Self { graph, tiles, timelines, memory })
    }

    #[inline(always)]
    pub fn slot(&self, tile: Tile, step: usize) -> &Slot {
        let timeline = &self.timelines[tile];
        timeline.slots.get(step).unwrap_or(&timeline.at_rest)
    }

    #[inline]
    pub fn is_taken(&self, node: Node, step: usize) -> bool {
        let (tile, bit) = self.tiles.locate(node);
        self.slot(tile, step).taken & bit != 0
    }

    /// Whether it is a swap to leave `node` after `step` by that one of its [sides](CellGraph::sides).
    #[inline]
    pub fn is_swap(&self, node: Node, side: usize, step: usize) -> bool {
        let (tile, bit) = self.tiles.locate(node);
        self.slot(tile, step).entered[side] & bit != 0
    }

    /// The step from which nobody visits `node`. No route in the table may end there.
    pub fn free_from(&self, node: Node) -> usize {
        let (tile, bit) = self.tiles.locate(node);
        let slots = &self.timelines[tile].slots;
        slots.iter().rposition(|slot| slot.taken & bit != 0).map_or(0, |step| step + 1)
    }

    /// Adds `route` if it is absent, and takes it out if it is present. An error leaves the table unfit for use.
    pub fn toggle(&mut self, route: &[Node]) -> Result<(), StopReason> {
        for (step, hop) in route.windows(2).enumerate() {
            let (from, to) = (hop[0], hop[1]);
            let (tile, bit) = self.tiles.locate(from);
            self.slot_mut(tile, step)?.taken ^= bit;
            if from != to {
                // With no branch, since a processor could not foresee the side.
                let [_, left, right, down] = self.graph.sides(to).map(|it| usize::from(it == from));
                let side = left + 2 * right + 3 * down;
                let (tile, bit) = self.tiles.locate(to);
                self.slot_mut(tile, step)?.entered[side] ^= bit;
            }
        }
        let arrival = route.len() - 1;
        let (tile, bit) = self.tiles.locate(route[arrival]);
        self.slot_mut(tile, arrival)?;
        let Timeline { slots, at_rest } = &mut self.timelines[tile];
        slots[arrival..].iter_mut().chain([at_rest]).for_each(|slot| slot.taken ^= bit);
        Ok(())
    }

    #[inline(always)]
    fn slot_mut(&mut self, tile: Tile, step: usize) -> Result<&mut Slot, StopReason> {
        if step >= self.timelines[tile].slots.len() {
            self.lengthen(tile, step + step / 4 + 1)?;
        }
        Ok(&mut self.timelines[tile].slots[step])
    }

    #[cold]
    fn lengthen(&mut self, tile: Tile, len: usize) -> Result<(), StopReason> {
        let Timeline { slots, at_rest } = &mut self.timelines[tile];
        self.memory.grow((len - slots.len()) * size_of::<Slot>())?;
        slots.reserve_exact(len - slots.len());
        slots.resize(len, *at_rest);
        Ok(())
    }
}
