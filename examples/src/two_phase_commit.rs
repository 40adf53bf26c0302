//! Two-phase commit, as Gray and Lamport (2006) model it. A goal is a state in which the protocol has failed.
//!
//! Each participant gives up, or prepares and sends its vote. The coordinator may abort at any time, and may
//! commit once it has counted every vote. A message may arrive at any time after it is sent, or never.

use std::hash::Hash;

use search_core::{SearchProblem, Symmetric};
use serde::{Deserialize, Serialize};

/// The protocol, with its participants in a list of type `L`.
#[derive(Clone, Copy, Debug, Hash)]
pub struct TwoPhaseCommit<L> {
    /// A zero for each process but the coordinator.
    pub participants: L,
    /// A planted fault: a participant may still give up after it has voted.
    pub is_faulty: bool,
}

/// A `Vec` of bytes, whose length can be chosen at run time, or an array, which is much faster.
pub trait List: Clone + Eq + Hash + AsRef<[u8]> + AsMut<[u8]> {}

impl<L: Clone + Eq + Hash + AsRef<[u8]> + AsMut<[u8]>> List for L {}

// The facts that may hold of a participant, as bits. One that has none is still at work.
const VOTED: u8 = 1;
const COUNTED: u8 = 2;
const COMMITTED: u8 = 4;
const ABORTED: u8 = 8;
const ENDED: u8 = COMMITTED | ABORTED;

/// The whole system at one moment.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct System<L> {
    /// The coordinator's: `COMMITTED`, `ABORTED`, or 0 before it decides. It is then on its way to everyone.
    decision: u8,
    /// All that concerns a participant is in one byte, so that sorting moves it as a whole.
    participants: L,
}

/// One step of one process. A number is that of a participant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// The participant prepares, and sends its vote.
    Prepare(usize),
    /// The participant aborts on its own.
    GiveUp(usize),
    /// The coordinator counts the participant's vote.
    Count(usize),
    /// The coordinator decides to commit.
    Commit,
    /// The coordinator decides to abort.
    Abort,
    /// The participant learns the decision, and follows it.
    Learn(usize),
}

impl<L: List> TwoPhaseCommit<L> {
    /// Passes `allow` each action that can be taken in `system`.
    #[inline]
    pub fn actions(&self, system: &System<L>, mut allow: impl FnMut(Action)) {
        let is_decided = system.decision != 0;
        for (number, &facts) in system.participants.as_ref().iter().enumerate() {
            if facts == 0 {
                allow(Action::Prepare(number));
            }
            if facts == 0 || (self.is_faulty && facts & ENDED == 0) {
                allow(Action::GiveUp(number));
            }
            if !is_decided && facts & (VOTED | COUNTED) == VOTED {
                allow(Action::Count(number));
            }
            if is_decided && facts & ENDED == 0 {
                allow(Action::Learn(number));
            }
        }
        if !is_decided {
            allow(Action::Abort);
            if system.participants.as_ref().iter().all(|facts| facts & COUNTED != 0) {
                allow(Action::Commit);
            }
        }
    }
}

impl<L: List> System<L> {
    /// The system after `action`.
    #[inline]
    #[must_use]
    pub fn after(&self, action: Action) -> Self {
        let mut next = self.clone();
        let participants = next.participants.as_mut();
        match action {
            Action::Prepare(number) => participants[number] |= VOTED,
            Action::GiveUp(number) => participants[number] |= ABORTED,
            Action::Count(number) => participants[number] |= COUNTED,
            Action::Commit => next.decision = COMMITTED,
            Action::Abort => next.decision = ABORTED,
            Action::Learn(number) => participants[number] |= self.decision,
        }
        next
    }

    /// The same system with its participants in order.
    #[inline]
    #[must_use]
    pub fn sorted(&self) -> Self {
        let mut sorted = self.clone();
        sorted.participants.as_mut().sort_unstable();
        sorted
    }
}

impl<L: List> SearchProblem for TwoPhaseCommit<L> {
    type State = System<L>;
    type Action = Action;
    type Cost = u32;

    fn start(&self) -> System<L> {
        System { decision: 0, participants: self.participants.clone() }
    }

    /// Whether one participant has committed and another has aborted.
    #[inline]
    fn is_goal(&self, system: &System<L>) -> bool {
        system.participants.as_ref().iter().fold(0, |all, facts| all | facts) & ENDED == ENDED
    }

    #[inline]
    fn successors(&self, system: &System<L>, mut emit: impl FnMut(Action, System<L>, u32)) {
        self.actions(system, |action| emit(action, system.after(action), 1));
    }
}

impl<L: List> Symmetric for TwoPhaseCommit<L> {
    fn canonical(&self, system: &System<L>) -> System<L> {
        system.sorted()
    }
}
