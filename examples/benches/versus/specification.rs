//! Two-phase commit with the four variables of Gray and Lamport's specification (2006), each in the collection that
//! first comes to mind. It has the states of the `protocol` example, which are there a byte for each participant.

use std::collections::BTreeSet;

use search_core::SearchProblem;
use serde::{Deserialize, Serialize};

pub struct Specification {
    pub participants: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
enum Phase {
    Working,
    Prepared,
    Committed,
    Aborted,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
enum Message {
    Vote(usize),
    Decision(Phase),
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Variables {
    phases: Vec<Phase>,
    coordinator: Phase,
    counted: Vec<bool>,
    messages: BTreeSet<Message>,
}

impl SearchProblem for Specification {
    type State = Variables;
    type Action = ();
    type Cost = u32;

    fn start(&self) -> Variables {
        Variables {
            phases: vec![Phase::Working; self.participants],
            coordinator: Phase::Working,
            counted: vec![false; self.participants],
            messages: BTreeSet::new(),
        }
    }

    fn is_goal(&self, now: &Variables) -> bool {
        now.phases.contains(&Phase::Committed) && now.phases.contains(&Phase::Aborted)
    }

    fn successors(&self, now: &Variables, mut emit: impl FnMut((), Variables, u32)) {
        let mut step = |change: &dyn Fn(&mut Variables), message: Option<Message>| {
            let mut next = now.clone();
            change(&mut next);
            next.messages.extend(message);
            emit((), next, 1);
        };
        let is_open = now.coordinator == Phase::Working;
        for decision in [Phase::Committed, Phase::Aborted] {
            if is_open && (decision == Phase::Aborted || !now.counted.contains(&false)) {
                step(&|next| next.coordinator = decision, Some(Message::Decision(decision)));
            }
            let has_come = now.messages.contains(&Message::Decision(decision));
            for at in (0..self.participants).filter(|&at| has_come && now.phases[at] != decision) {
                step(&|next| next.phases[at] = decision, None);
            }
        }
        for at in 0..self.participants {
            if now.phases[at] == Phase::Working {
                step(&|next| next.phases[at] = Phase::Prepared, Some(Message::Vote(at)));
                step(&|next| next.phases[at] = Phase::Aborted, None);
            }
            if is_open && !now.counted[at] && now.messages.contains(&Message::Vote(at)) {
                step(&|next| next.counted[at] = true, None);
            }
        }
    }
}
