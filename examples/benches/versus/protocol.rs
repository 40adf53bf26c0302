//! Two-phase commit, beside the `stateright` model checker. Both get the same states and actions, and one thread.

use anyhow::Result;
use search_core::{Outcome, Search, SearchProblem};
use search_examples::two_phase_commit::{Action, System, TwoPhaseCommit};
use stateright::{Checker, Model, Property};

use crate::Job;
use crate::side::Side::{self, Packed, Stateright};

struct Peer(TwoPhaseCommit);

impl Model for Peer {
    type State = System;
    type Action = Action;

    fn init_states(&self) -> Vec<System> {
        vec![self.0.start()]
    }

    fn actions(&self, system: &System, actions: &mut Vec<Action>) {
        self.0.actions(system, |action| actions.push(action));
    }

    fn next_state(&self, system: &System, action: Action) -> Option<System> {
        Some(system.after(action))
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("agreement", |peer: &Self, system| !peer.0.is_goal(system))]
    }
}

pub fn whole(side: Side) -> Result<Job> {
    let protocol = TwoPhaseCommit { participants: 8, is_faulty: false };
    Ok(Box::new(move || match side {
        Stateright => theirs(Peer(protocol).checker().spawn_bfs().join()),
        _ => ours(Search::new(protocol), side),
    }))
}

/// Only `stateright`'s depth-first search uses a symmetry.
pub fn symmetric(side: Side) -> Result<Job> {
    let protocol = TwoPhaseCommit { participants: 24, is_faulty: false };
    Ok(Box::new(move || match side {
        Stateright => {
            theirs(Peer(protocol).checker().symmetry_fn(System::sorted).spawn_dfs().join())
        }
        _ => ours(Search::new(protocol).symmetric(), side),
    }))
}

/// The answers are whether the protocol is safe, and how many states it has.
fn ours(search: Search<'_, TwoPhaseCommit>, side: Side) -> Vec<u64> {
    let report = if side == Packed { search.packed() } else { search }.bfs();
    vec![(report.outcome == Outcome::Unsolvable).into(), report.stats.stored]
}

fn theirs(checker: impl Checker<Peer>) -> Vec<u64> {
    vec![checker.discoveries().is_empty().into(), checker.unique_state_count() as u64]
}
