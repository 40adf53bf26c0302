//! Gives a problem that is made of closures the traits [`Ranked`] and [`Reversible`].

use std::collections::VecDeque;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use super::closures::{FromFn, TryFromFn};
use super::emit::FromEmit;
use crate::prelude::*;
use crate::tables::{Key, Set};

/// A search from the goals cannot see a one-way move that leads towards them. So this many states near the start are
/// checked first.
const SURVEYED_STATES: usize = 64;
/// The same if a goal has no neighbour that can enter it. It may be walled in, or a one-way move may lead there.
const MOST_SURVEYED_STATES: usize = 1 << 20;

/// A problem `P` that is made of closures, with [ranks](FromFn::ranked) `R`, [goals](FromFn::undirected) `G`, or
/// both. The one that it lacks is `()`. It derefs to `P`.
#[derive(Clone)]
#[must_use]
pub struct Unlocked<P, R, G> {
    problem: P,
    ranks: R,
    goals: G,
    /// Set once the states near the start have been checked.
    is_surveyed: OnceLock<()>,
    /// Set once a one-way move or a wrong list of goals has been seen.
    is_refuted: OnceLock<()>,
}

macro_rules! unlock {
    ($name:ident<S, $($part:ident),*>) => {
        impl<S, $($part),*> $name<S, $($part),*> {
            /// Unlocks [`dense`](crate::Search::dense) storage. `rank` must give each state a
            /// [number of its own](Ranked) below `count`.
            ///
            /// ```
            /// use search_core::{Search, from_fn};
            ///
            /// let clock = from_fn(0, |&hour| [((hour + 5) % 12, 1)], |&hour| hour == 3).ranked(12, |&hour| hour);
            /// assert_eq!(Search::new(&clock).dense().bfs().path().unwrap().cost(), 3);
            /// ```
            pub fn ranked<R: Fn(&S) -> usize>(self, count: usize, rank: R) -> Unlocked<Self, (usize, R), ()> {
                Unlocked::new(self, (count, rank), ())
            }

            /// Unlocks the bidirectional searches and distance tables, if there is a move from `b` to `a` wherever
            /// there is one from `a` to `b`. `goals` must list exactly the states that pass the goal test.
            ///
            /// The two moves may differ in cost, as when a step costs what the cell that it enters does. So the moves
            /// into a state are found by listing those of each neighbour. Where a state has many, an impl of
            /// [`Reversible`] is much faster.
            ///
            /// A goal must have its moves too. A search that meets a one-way move or a wrong list of goals stops with
            /// [`ProblemFailed`](crate::StopReason::ProblemFailed), as does every later one. Not every such slip is
            /// met, so run the [`Checker`](crate::Checker::reversible).
            ///
            /// If no neighbour of some goal can enter it, up to a million states are checked from the start, once and
            /// outside the limits. Unless those are all that there are, the search stops in the same way.
            ///
            /// ```
            /// use search_core::{Search, from_fn};
            ///
            /// let hands = |&hour: &u32| [((hour + 1) % 12, 1), ((hour + 11) % 12, 2)];
            /// let clock = from_fn(0, hands, |&hour| hour == 3).undirected([3]);
            /// let table = Search::new(&clock).distances()?;
            /// assert_eq!((table.get(&2), table.get(&4)), (Some(1), Some(2)));
            /// # Ok::<(), search_core::StopReason>(())
            /// ```
            pub fn undirected(self, goals: impl IntoIterator<Item = S>) -> Unlocked<Self, (), Vec<S>> {
                Unlocked::new(self, (), goals.into_iter().collect())
            }
        }
    };
}

unlock!(FromFn<S, F, G>);
unlock!(TryFromFn<S, F, G, E>);
unlock!(FromEmit<S, A, C, F, G>);

impl<P, R, G> Unlocked<P, R, G> {
    fn new(problem: P, ranks: R, goals: G) -> Self {
        Self { problem, ranks, goals, is_surveyed: OnceLock::new(), is_refuted: OnceLock::new() }
    }
}

impl<P: SearchProblem, G> Unlocked<P, (), G> {
    /// As [`FromFn::ranked`].
    pub fn ranked<R: Fn(&P::State) -> usize>(
        self,
        count: usize,
        rank: R,
    ) -> Unlocked<P, (usize, R), G> {
        Unlocked::new(self.problem, (count, rank), self.goals)
    }
}

impl<P: SearchProblem, R> Unlocked<P, R, ()> {
    /// As [`FromFn::undirected`].
    pub fn undirected(
        self,
        goals: impl IntoIterator<Item = P::State>,
    ) -> Unlocked<P, R, Vec<P::State>> {
        Unlocked::new(self.problem, self.ranks, goals.into_iter().collect())
    }
}

impl<P: SearchProblem, R, G> SearchProblem for Unlocked<P, R, G> {
    type State = P::State;
    type Action = P::Action;
    type Cost = P::Cost;

    fn start(&self) -> P::State {
        self.problem.start()
    }

    fn is_goal(&self, state: &P::State) -> bool {
        self.problem.is_goal(state)
    }

    #[inline(always)]
    fn successors(&self, state: &P::State, emit: impl FnMut(P::Action, P::State, P::Cost)) {
        self.problem.successors(state, emit);
    }

    fn has_failed(&self) -> bool {
        self.problem.has_failed() || self.is_refuted.get().is_some()
    }
}

impl<P: SearchProblem, R: Fn(&P::State) -> usize, G> Ranked for Unlocked<P, (usize, R), G> {
    fn rank_count(&self) -> usize {
        self.ranks.0
    }

    fn rank(&self, state: &P::State) -> usize {
        (self.ranks.1)(state)
    }
}

impl<P: SearchProblem, R> Reversible for Unlocked<P, R, Vec<P::State>> {
    fn goals(&self) -> impl IntoIterator<Item = P::State> {
        self.is_surveyed.get_or_init(|| {
            if !self.goals.iter().all(|goal| self.is_goal(goal)) || !self.passes_survey() {
                self.refute();
            }
        });
        self.goals.iter().cloned()
    }

    fn predecessors(&self, state: &P::State, emit: impl FnMut(P::State, P::Cost)) {
        // A state that no neighbour can enter is a wall, which a replanner may ask about.
        if let Returns { some: true, all: false } = self.moves_back(state, emit) {
            self.refute();
        }
    }
}

/// Whether some, and whether all, of a state's neighbours have a move back to it.
struct Returns {
    some: bool,
    all: bool,
}

impl<P: SearchProblem, R> Unlocked<P, R, Vec<P::State>> {
    /// Emits the origin and the cost of each move from a neighbour to `state`.
    fn moves_back(&self, state: &P::State, mut emit: impl FnMut(P::State, P::Cost)) -> Returns {
        let mut returns = Returns { some: false, all: true };
        self.successors(state, |_, neighbour, _| {
            let mut can_return = false;
            self.successors(&neighbour, |_, back, cost| {
                if back == *state {
                    can_return = true;
                    emit(neighbour.clone(), cost);
                }
            });
            returns = Returns { some: returns.some || can_return, all: returns.all && can_return };
        });
        returns
    }

    /// Looks for a one-way move or an unlisted goal, breadth-first from the start.
    fn passes_survey(&self) -> bool {
        let are_goals_open = self.goals.iter().all(|goal| self.moves_back(goal, |_, _| ()).some);
        let most = if are_goals_open { SURVEYED_STATES } else { MOST_SURVEYED_STATES };
        let listed: Set<&P::State> = self.goals.iter().map(Key).collect();
        let mut seen = Set::from_iter([Key(self.start())]);
        let mut queue = VecDeque::from([self.start()]);
        for _ in 0..most {
            let Some(state) = queue.pop_front() else { return true };
            let meet =
                |next: P::State, _| queue.extend(seen.insert(Key(next.clone())).then_some(next));
            if !self.moves_back(&state, meet).all
                || (self.is_goal(&state) && !listed.contains(&Key(&state)))
            {
                return false;
            }
        }
        are_goals_open
    }

    /// A closure that has failed lists no moves, which refutes nothing.
    fn refute(&self) {
        if !self.problem.has_failed() {
            self.is_refuted.get_or_init(|| ());
        }
    }
}

impl<P, R, G> Deref for Unlocked<P, R, G> {
    type Target = P;

    fn deref(&self) -> &P {
        &self.problem
    }
}

impl<P, R, G> DerefMut for Unlocked<P, R, G> {
    fn deref_mut(&mut self) -> &mut P {
        &mut self.problem
    }
}

impl<P: fmt::Debug, R, G> fmt::Debug for Unlocked<P, R, G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Unlocked").field("problem", &self.problem).finish_non_exhaustive()
    }
}
