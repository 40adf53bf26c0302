//! A reservation table in bits: for each tile and step, which cells are taken and which moves would be swaps.

use search_core::{Budget, Reservation, StopReason};

use super::tiles::{Tile, Tiles};
use crate::graph::cell_graph::{CellGraph, Node};

/// The sizes of a [`Timeline`] and of a pointer on a 64-bit target. Every target counts them so, to run
/// out of memory alike.
const TIMELINE_BYTES: usize = 104;
const POINTER_BYTES: usize = 8;
const _: () = assert!(size_of::<Timeline>() <= TIMELINE_BYTES);
const PAGE_STEPS: usize = 32;

type Page = [Slot; PAGE_STEPS];

/// One tile at one step.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// Walls and ghosts.
    pub taken: u64,
    /// The cells that a ghost is about to enter from above, the left, the right and below. To leave
    /// one by that side would be a swap.
    pub entered: [u64; 4],
}

/// One tile at all steps. A tile on a long route is empty for most of the time, and has no pages for that.
#[derive(Clone)]
struct Timeline {
    pages: Vec<Option<Box<Page>>>,
    /// For a step that has no page: just the walls.
    empty: Slot,
    /// For the steps after the last page: the walls, and the ghosts that are home.
    at_rest: Slot,
}

impl Timeline {
    #[inline(always)]
    fn page_mut(
        &mut self,
        index: usize,
        memory: &mut Reservation,
    ) -> Result<&mut Page, StopReason> {
        if !matches!(self.pages.get(index), Some(Some(_))) {
            self.add_page(index, memory)?;
        }
        Ok(self.pages[index].as_mut().expect("it has just been added"))
    }

    #[cold]
    fn add_page(&mut self, index: usize, memory: &mut Reservation) -> Result<(), StopReason> {
        let new_pages = (index + 1).saturating_sub(self.pages.len());
        let has_ghosts_at_home = self.at_rest.taken != self.empty.taken;
        let filled = if has_ghosts_at_home { new_pages.max(1) } else { 1 };
        // The list of pointers may double.
        memory.grow(2 * new_pages * POINTER_BYTES + filled * size_of::<Page>())?;
        let page_of = |slot: Slot| Box::new([slot; PAGE_STEPS]);
        let at_rest = self.at_rest;
        self.pages.extend((0..new_pages).map(|_| has_ghosts_at_home.then(|| page_of(at_rest))));
        self.pages[index].get_or_insert_with(|| page_of(self.empty));
        Ok(())
    }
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
        let walls = Slot { taken: !0, entered: [0; 4] };
        let mut timelines =
            vec![Timeline { pages: Vec::new(), empty: walls, at_rest: walls }; tiles.len];
        for (tile, bit) in (0..graph.len() as Node).map(|node| tiles.locate(node)) {
            timelines[tile].empty.taken ^= bit;
            timelines[tile].at_rest.taken ^= bit;
        }
        Ok(Self { graph, tiles, timelines, memory })
    }

    #[inline(always)]
    pub fn slot(&self, tile: Tile, step: usize) -> &Slot {
        let timeline = &self.timelines[tile];
        match timeline.pages.get(step / PAGE_STEPS) {
            Some(Some(page)) => &page[step % PAGE_STEPS],
            Some(None) => &timeline.empty,
            None => &timeline.at_rest,
        }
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
        let last_visit =
            self.timelines[tile].pages.iter().enumerate().rev().find_map(|(index, page)| {
                let step = page.as_ref()?.iter().rposition(|slot| slot.taken & bit != 0)?;
                Some(index * PAGE_STEPS + step)
            });
        last_visit.map_or(0, |step| step + 1)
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
        let (timeline, first) = (&mut self.timelines[tile], arrival / PAGE_STEPS);
        for index in first..timeline.pages.len().max(first + 1) {
            let from = arrival.saturating_sub(index * PAGE_STEPS);
            timeline.page_mut(index, &mut self.memory)?[from..]
                .iter_mut()
                .for_each(|it| it.taken ^= bit);
        }
        timeline.at_rest.taken ^= bit;
        Ok(())
    }

    #[inline(always)]
    fn slot_mut(&mut self, tile: Tile, step: usize) -> Result<&mut Slot, StopReason> {
        let page = self.timelines[tile].page_mut(step / PAGE_STEPS, &mut self.memory)?;
        Ok(&mut page[step % PAGE_STEPS])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::floor::Floor;

    #[test]
    fn a_long_route_takes_memory_in_proportion() {
        let graph = CellGraph::of(&Floor::new(4000, 1, |_| true).unwrap());
        let (budget, route) = (Budget::new(), Vec::from_iter((0..4000).chain((0..3999).rev())));
        let mut table = Timetable::new(&budget, &graph).unwrap();
        table.toggle(&route).unwrap();
        assert!((0..route.len()).all(|step| table.is_taken(route[step], step)));
        assert_eq!((table.free_from(8), table.is_taken(8, 4000)), (7991, false));
        // A slot for each tile and step would take 120 MB.
        assert!(budget.stats().peak_bytes < 5 << 20, "{:?}", budget.stats());
    }
}
