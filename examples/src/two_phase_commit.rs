//! Two-phase commit, as Gray and Lamport (2006) model it. A goal is a state in which the protocol has failed.
//!
//! Each participant gives up, or prepares and sends its vote. The coordinator may abort at any time, and may
//! commit once it has counted every vote. A message may arrive at any time after it is sent, or never.

use search_core::{SearchProblem, Symmetric};
use serde::{Deserialize, Serialize};

/// The protocol, for so many participants.
#[derive(Clone, Copy, Debug, Hash)]
pub struct TwoPhaseCommit {
    /// How many take part, besides the coordinator.
    pub participants: usize,
    /// A planted fault: a participant may still give up after it has voted.
    pub is_faulty: bool,
}

// The facts that may hold of a participant, as bits. One that has none is still at work.
const VOTED: u8 = 1;
const COUNTED: u8 = 2;
const COMMITTED: u8 = 4;
const ABORTED: u8 = 8;

/// The whole system at one moment.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct System {
    /// The coordinator's: `COMMITTED`, `ABORTED`, or 0 before it decides. It is then on its way to everyone.
    decision: u8,
    /// All that concerns a participant is in one byte, so that sorting moves it as a whole.
    participants: Vec<u8>,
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

impl TwoPhaseCommit {
    /// Passes `allow` each action that can be taken in `system`.
    #[inline]
    pub fn actions(&self, system: &System, mut allow: impl FnMut(Action)) {
        let is_decided = system.decision != 0;
        for (number, &facts) in system.participants.iter().enumerate() {
            if facts == 0 {
                allow(Action::Prepare(number));
            }
            if facts == 0 || (self.is_faulty && facts & (COMMITTED | ABORTED) == 0) {
                allow(Action::GiveUp(number));
            }
            if !is_decided && facts & (VOTED | COUNTED) == VOTED {
                allow(Action::Count(number));
            }
            if is_decided && facts & (COMMITTED | ABORTED) == 0 {
                allow(Action::Learn(number));
            }
        }
        if !is_decided {
            allow(Action::Abort);
            if system.participants.iter().all(|facts| facts & COUNTED != 0) {
                allow(Action::Commit);
            }
        }
    }
}

impl System {
    /// The system after `action`.
    #[inline]
    #[must_use]
    pub fn after(&self, action: Action) -> Self {
        let mut next = self.clone();
        match action {
            Action::Prepare(number) => next.participants[number] |= VOTED,
            Action::GiveUp(number) => next.participants[number] |= ABORTED,
            Action::Count(number) => next.participants[number] |= COUNTED,
            Action::Commit => next.decision = COMMITTED,
            Action::Abort => next.decision = ABORTED,
            Action::Learn(number) => next.participants[number] |= self.decision,
        }
        next
    }

    /// The same system with its participants in order.
    #[inline]
    #[must_use]
    pub fn sorted(&self) -> Self {
        let mut sorted = self.clone();
        sorted.participants.sort_unstable();
        sorted
    }

    /// A participant that has committed and one that has aborted, if there are both.
    #[inline]
    #[must_use]
    pub fn disagreement(&self) -> Option<(usize, usize)> {
        let first_with = |fact: u8| self.participants.iter().position(|facts| facts & fact != 0);
        Some((first_with(COMMITTED)?, first_with(ABORTED)?))
    }
}

impl SearchProblem for TwoPhaseCommit {
    type State = System;
    type Action = Action;
    type Cost = u32;

    fn start(&self) -> System {
        System { decision: 0, participants: vec![0; self.participants] }
    }

    #[inline]
    fn is_goal(&self, system: &System) -> bool {
        system.disagreement().is_some()
    }

    #[inline]
    fn successors(&self, system: &System, mut emit: impl FnMut(Action, System, u32)) {
        self.actions(system, |action| emit(action, system.after(action), 1));
    }
}

impl Symmetric for TwoPhaseCommit {
    fn canonical(&self, system: &System) -> System {
        system.sorted()
    }
}
