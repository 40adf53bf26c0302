//! Priority inheritance with backtracking (Okumura et al., 2022): one joint step towards the goals.
//!
//! In order of priority, each ghost claims the best cell that is left. If another stands there, that
//! one must move next; and if it cannot, the first tries its next best.

use search_core::{Reservation, StopReason};

use super::corridors::Corridors;
use super::occupants::Occupants;
use super::swap::Swaps;
use crate::graph::cell_graph::{Hop, Node};
use crate::solve::many::instance::Instance;

const UNDECIDED: Node = Node::MAX;
/// The size of a [`Choice`] on a 64-bit target. Every target counts it so, to run out of memory alike.
const CHOICE_BYTES: usize = 64;
const _: () = assert!(size_of::<Choice>() <= CHOICE_BYTES);

pub(super) struct Pibt<'j> {
    instance: &'j Instance<'j>,
    before: Occupants,
    after: Occupants,
    /// Where each ghost goes.
    targets: Vec<Node>,
    /// Each of these ghosts is pushing the next. A chain can be too long for the call stack.
    chain: Vec<Choice>,
    swaps: Swaps<'j>,
    ties: fastrand::Rng,
    _memory: Reservation,
}

/// A ghost's moves, best first.
struct Choice {
    ghost: usize,
    from: Node,
    moves: [Node; 5],
    len: usize,
    tried: usize,
    /// The ghost that is to follow it, while it backs away to where the two can swap.
    partner: Option<usize>,
}

impl<'j> Pibt<'j> {
    pub fn new(instance: &'j Instance<'j>, seed: u64) -> Result<Self, StopReason> {
        let (cells, ghosts) = (instance.graph.len(), instance.ghosts());
        let bytes = cells * (2 * size_of::<u16>() + Corridors::BYTES_PER_NODE)
            + ghosts * (size_of::<Node>() + CHOICE_BYTES);
        Ok(Self {
            _memory: instance.job.budget.reserve(bytes)?,
            instance,
            before: Occupants::none(cells),
            after: Occupants::none(cells),
            targets: vec![UNDECIDED; ghosts],
            chain: Vec::with_capacity(ghosts),
            swaps: Swaps::new(instance),
            ties: fastrand::Rng::with_seed(seed),
        })
    }

    /// A legal step from `places` that has the `fixed` moves, unless none is found.
    pub fn step(
        &mut self,
        places: &[Node],
        order: &[u16],
        fixed: &[(usize, Node)],
    ) -> Option<&[Node]> {
        self.targets.fill(UNDECIDED);
        places.iter().enumerate().for_each(|(ghost, &node)| self.before.set(node, Some(ghost)));
        let is_found = fixed.iter().all(|&(ghost, to)| self.claim(ghost, places[ghost], to))
            && order.iter().all(|&ghost| self.decide(ghost.into(), places[usize::from(ghost)]));
        places.iter().for_each(|&node| self.before.set(node, None));
        let decided = self.targets.iter().filter(|&&node| node != UNDECIDED);
        decided.for_each(|&node| self.after.set(node, None));
        is_found.then_some(&self.targets)
    }

    /// Makes the move, unless it conflicts with one that is already made.
    #[inline]
    fn claim(&mut self, ghost: usize, from: Node, to: Node) -> bool {
        let is_swap = self.before.of(to).is_some_and(|other| self.targets[other] == from);
        let is_free = self.after.of(to).is_none() && !is_swap;
        if is_free {
            self.assign(ghost, to);
        }
        is_free
    }

    #[inline]
    fn assign(&mut self, ghost: usize, to: Node) {
        self.targets[ghost] = to;
        self.after.set(to, Some(ghost));
    }

    /// Moves `ghost` and all that it pushes. False if a fixed move leaves it nowhere to go.
    fn decide(&mut self, ghost: usize, from: Node) -> bool {
        let is_home = from == self.instance.trips[ghost].goal;
        if self.targets[ghost] != UNDECIDED || (is_home && self.claim(ghost, from, from)) {
            return true;
        }
        self.join_chain(ghost, from);
        while let Some(choice) = self.chain.last_mut() {
            let Choice { ghost, from, .. } = *choice;
            let Some(&to) = choice.moves[..choice.len].get(choice.tried) else {
                // It stays, which takes its cell back from the ghost that pushed it.
                self.assign(ghost, from);
                self.chain.pop();
                continue;
            };
            choice.tried += 1;
            if !self.claim(ghost, from, to) {
                continue;
            }
            match self.undecided_on(to) {
                Some(pushed) => self.join_chain(pushed, to),
                None => {
                    self.pull_partners();
                    return true;
                }
            }
        }
        false
    }

    fn undecided_on(&self, node: Node) -> Option<usize> {
        self.before.of(node).filter(|&ghost| self.targets[ghost] == UNDECIDED)
    }

    fn join_chain(&mut self, ghost: usize, from: Node) {
        let (instance, pusher) = (self.instance, self.after.of(from));
        let (moves, mut noise) = (instance.graph.moves(from), self.ties.u64(..));
        let mut keys = [u64::MAX; 5];
        for (key, &to) in keys.iter_mut().zip(moves) {
            let change = (instance.gradients[ghost].change(from, to) + 1) as u64;
            // Of equal moves, one that leaves the pusher's way spares a second push.
            let hinders = pusher.is_some_and(|pusher| instance.is_closer(pusher, from, to));
            *key = change << 48 | u64::from(hinders) << 47 | (noise & 0xfff) << 32 | u64::from(to);
            noise >>= 12;
        }
        keys.sort_unstable();
        let (mut moves, len) = (keys.map(|key| key as Node), moves.len());
        let (best, ahead) = (Hop { from, to: moves[0] }, self.undecided_on(moves[0]));
        let partner = self.swaps.partner(&self.before, ghost, best, ahead);
        let partner = partner.filter(|_| !self.skips_swap(from));
        if partner.is_some() {
            moves[..len].reverse();
        }
        self.chain.push(Choice { ghost, from, moves, len, tried: 0, partner });
    }

    /// The swap rule looks at two ghosts, so where three or more meet at a junction, it can rock them to
    /// and fro for ever. LaCAM does not notice, since the configuration is new as long as any other ghost
    /// moves. Leaving the rule out at random ends such a livelock. Along a corridor it would only undo progress.
    fn skips_swap(&mut self, from: Node) -> bool {
        let graph = self.instance.graph;
        graph.moves(from).iter().any(|&node| graph.degree(node) > 2) && self.ties.u32(..4) == 0
    }

    /// Ends a chain whose ghosts have all found a cell.
    fn pull_partners(&mut self) {
        while let Some(Choice { from, tried, partner, .. }) = self.chain.pop() {
            if let Some(partner) = partner
                && tried == 1
                && self.targets[partner] == UNDECIDED
                && self.after.of(from).is_none()
            {
                self.assign(partner, from);
            }
        }
    }
}
