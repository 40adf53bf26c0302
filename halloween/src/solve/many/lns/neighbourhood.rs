//! Which ghosts to route again: a late one, and those that it or they would run into on a shorter way.

use fastrand::Rng;
use smallvec::{SmallVec, smallvec};

use super::plan::WorkingPlan;
use crate::graph::cell_graph::Node;
use crate::solve::many::instance::Instance;

const MOST_MEMBERS: usize = 6;
/// How many of the ghosts on one shorter way may join.
const MOST_FROM_ONE_WAY: usize = 2;

pub(super) struct Neighbourhood {
    /// In the order in which they are to be routed.
    pub ghosts: SmallVec<[usize; MOST_MEMBERS]>,
    /// They keep their routes up to this step. That is less work, and in a dense crowd fails less often.
    pub first_step: usize,
}

/// Some ghost of `plan` must be late.
pub(super) fn pick(
    instance: &Instance<'_>,
    plan: &WorkingPlan<'_>,
    rng: &mut Rng,
    work: &mut u64,
) -> Neighbourhood {
    let late = loop {
        let ghost = below(rng, instance.ghosts());
        if plan.delay(ghost) > 0 {
            break ghost;
        }
    };
    // One time in four the whole routes may change.
    let first_step = if below(rng, 4) == 0 { 0 } else { below(rng, plan.routes[late].len()) };
    let size = 1 + below(rng, MOST_MEMBERS);
    let mut ghosts: SmallVec<[usize; MOST_MEMBERS]> = smallvec![late];
    for _ in 0..2 * size {
        if ghosts.len() == size {
            break;
        }
        let member = ghosts[below(rng, ghosts.len())];
        let len = plan.routes[member].len();
        let turns_off = first_step
            + if rng.bool() { 0 } else { below(rng, len.saturating_sub(first_step) + 1) };
        let mut clashes = clashes(instance, plan, (member, turns_off), rng);
        for _ in 0..clashes.len().min(MOST_FROM_ONE_WAY).min(size - ghosts.len()) {
            let (node, step) = clashes.swap_remove(below(rng, clashes.len()));
            let other = (0..instance.ghosts()).find(|&other| plan.place(other, step) == node);
            ghosts.extend(other.filter(|other| !ghosts.contains(other)));
        }
        *work = work.saturating_sub((2 * len + instance.ghosts() / 8) as u64);
    }
    // The late ghost goes first, since it is the one that can gain.
    for last in 2..ghosts.len() {
        ghosts.swap(last, 1 + below(rng, last));
    }
    Neighbourhood { ghosts, first_step }
}

/// Where and when `ghost` would meet others, if it took a random shortest way from `step` on and then stayed home.
fn clashes(
    instance: &Instance<'_>,
    plan: &WorkingPlan<'_>,
    (ghost, mut step): (usize, usize),
    rng: &mut Rng,
) -> Vec<(Node, usize)> {
    let (mut node, mut clashes) = (plan.place(ghost, step), Vec::new());
    while node != instance.trips[ghost].goal || step + 1 < plan.routes[ghost].len() {
        let (sides, noise) = (instance.graph.sides(node), rng.u64(..));
        let closer = (0..4).filter(|&side| instance.is_closer(ghost, node, sides[side]));
        let side = closer.max_by_key(|side| (noise >> (8 * side)) as u8);
        if side.is_some_and(|side| plan.table.is_swap(node, side, step)) {
            clashes.push((node, step + 1));
        }
        (node, step) = (side.map_or(node, |side| sides[side]), step + 1);
        if plan.table.is_taken(node, step) {
            clashes.push((node, step));
        }
    }
    clashes.retain(|&(node, step)| plan.place(ghost, step) != node);
    clashes
}

/// fastrand's `usize` draws other numbers on a 32-bit target.
fn below(rng: &mut Rng, count: usize) -> usize {
    rng.u32(..count as u32) as usize
}
