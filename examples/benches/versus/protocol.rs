//! Two-phase commit, beside the `stateright` model checker. Both get the same states and actions, and one thread.

use std::fmt::Debug;

use anyhow::Result;
use search_core::{Outcome, SearchProblem};
use search_examples::two_phase_commit::{Action, List, System, TwoPhaseCommit};
use serde::Serialize;
use serde::de::DeserializeOwned;
use stateright::{Checker, Model, Property};

use crate::Job;
use crate::side::Side::{self, Stateright};
use crate::side::hashed_or_packed;

struct Peer<L>(TwoPhaseCommit<L>);

impl<L: List> Model for Peer<L> {
    type State = System<L>;
    type Action = Action;

    fn init_states(&self) -> Vec<System<L>> {
        vec![self.0.start()]
    }

    fn actions(&self, system: &System<L>, actions: &mut Vec<Action>) {
        self.0.actions(system, |action| actions.push(action));
    }

    fn next_state(&self, system: &System<L>, action: Action) -> Option<System<L>> {
        Some(system.after(action))
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("agreement", |peer: &Self, system| !peer.0.is_goal(system))]
    }
}

/// The answers are whether the protocol is safe, and how many states it has.
pub fn check<L>(participants: L, is_symmetric: bool, side: Side) -> Result<Job>
where
    L: List + Debug + Send + Sync + Serialize + DeserializeOwned + 'static,
{
    let protocol = TwoPhaseCommit { participants, is_faulty: false };
    Ok(Box::new(move || match side {
        // Only its depth-first search uses a symmetry.
        Stateright if is_symmetric => {
            theirs(Peer(protocol).checker().symmetry_fn(System::sorted).spawn_dfs().join())
        }
        Stateright => theirs(Peer(protocol).checker().spawn_bfs().join()),
        _ => {
            let search = hashed_or_packed(protocol, side);
            let report = if is_symmetric { search.symmetric() } else { search }.bfs();
            vec![(report.outcome == Outcome::Unsolvable).into(), report.stats.stored]
        }
    }))
}

fn theirs<L: List>(checker: impl Checker<Peer<L>>) -> Vec<u64> {
    vec![checker.discoveries().is_empty().into(), checker.unique_state_count() as u64]
}
