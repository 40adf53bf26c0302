//! Gives a problem that is made of closures the traits [`Ranked`] and [`Reversible`].

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use super::closures::{FromFn, TryFromFn};
use super::emit::FromEmit;
use crate::prelude::*;

/// A problem `P` that is made of closures, with [ranks](FromFn::ranked) `R`, [goals](FromFn::undirected) `G`, or
/// both. The one that it lacks is `()`. It derefs to `P`.
#[derive(Clone)]
#[must_use]
pub struct Unlocked<P, R, G> {
    problem: P,
    ranks: R,
    goals: G,
    /// Set once a move has been seen that no other undoes.
    has_one_way_move: OnceLock<()>,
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
            /// [`Reversible`] is much faster. If a neighbour has no move back, this search and every later one stop
            /// with [`ProblemFailed`](crate::StopReason::ProblemFailed).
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
        Self { problem, ranks, goals, has_one_way_move: OnceLock::new() }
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
        self.problem.has_failed() || self.has_one_way_move.get().is_some()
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
        self.goals.iter().cloned()
    }

    fn predecessors(&self, state: &P::State, mut emit: impl FnMut(P::State, P::Cost)) {
        self.successors(state, |_, neighbour, _| {
            let mut can_return = false;
            self.successors(&neighbour, |_, back, cost| {
                if back == *state {
                    can_return = true;
                    emit(neighbour.clone(), cost);
                }
            });
            if !can_return && !self.problem.has_failed() {
                self.has_one_way_move.get_or_init(|| ());
            }
        });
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
