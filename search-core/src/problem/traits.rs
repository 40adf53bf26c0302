//! The traits that a plugin implements.

use std::hash::Hash;

use super::cost::Cost;
use super::heap::estimate_heap_bytes;

/// A state space: where it starts, how to move in it, and when to stop.
///
/// # Duties
///
/// - [`successors`](Self::successors) is deterministic: equal states get the same moves in the
///   same order. Searches keep no actions, and find them again by expanding the path's states.
/// - Equal states hash alike.
/// - No cost is negative or NaN. A move of infinite cost is taken as no move. For rewards, see
///   [`maximize`](crate::Search::maximize).
/// - `emit` cannot interrupt `successors`, so time limits act between calls. A problem with
///   millions of successors to a state should split its step into several smaller ones.
///
/// [`Checker`](crate::Checker) tests a plugin against these duties.
///
/// # Example
///
/// ```
/// use search_core::{Search, SearchProblem};
///
/// /// Reach a number from 1 by doubling and adding one.
/// struct Reach(u32);
///
/// impl SearchProblem for Reach {
///     type State = u32;
///     type Action = &'static str;
///     type Cost = u32;
///
///     fn start(&self) -> u32 {
///         1
///     }
///     fn is_goal(&self, &number: &u32) -> bool {
///         number == self.0
///     }
///     fn successors(&self, &number: &u32, mut emit: impl FnMut(&'static str, u32, u32)) {
///         emit("double", number * 2, 1);
///         emit("add one", number + 1, 1);
///     }
/// }
///
/// let report = Search::new(&Reach(5)).bfs();
/// assert_eq!(report.path().unwrap().actions(), ["double", "double", "add one"]);
/// ```
pub trait SearchProblem {
    /// A point in the space. Searches clone, hash and store many, so smaller is faster.
    type State: Clone + Eq + Hash;
    /// The label of a move; `()` when moves need none.
    type Action;
    /// What a move costs: a number, a `Duration`, a tuple of costs, or a [`Cost`] of your own.
    type Cost: Cost;

    /// The state to search from.
    fn start(&self) -> Self::State;

    /// Whether a path may end at `state`.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// Calls `emit` with the action, the next state and the cost of each move from `state`.
    fn successors(
        &self,
        state: &Self::State,
        emit: impl FnMut(Self::Action, Self::State, Self::Cost),
    );

    /// The heap bytes that `state` owns, for [`memory_limit`](crate::Search::memory_limit) and
    /// the statistics to count.
    ///
    /// The default estimates it from the data that the state's `Hash` impl writes. That is accurate for
    /// strings and for vectors of integers, however they are nested. Most other collections are
    /// overestimated, to be safe: a `Vec` of pairs by three to six times, and a `Vec` of enums by twelve.
    /// Override it to make full use of a limit, or if states share memory through an `Rc`.
    ///
    /// Override it too for memory that `Hash` does not show: a field that it skips, a `Box` around each
    /// small item, the empty slots of a B-tree with few items, or a long run of nothing but `None`.
    #[inline]
    fn heap_bytes(&self, state: &Self::State) -> usize {
        estimate_heap_bytes(state)
    }

    /// Whether some move is known to have a negative cost, or NaN. Searches ask when they start, and on
    /// `true` stop with [`InvalidCost`](crate::StopReason::InvalidCost). Otherwise they can only check
    /// the moves that they list.
    fn has_invalid_cost(&self) -> bool {
        false
    }

    /// Whether listing moves has failed. Searches ask after every expansion, and on `true` stop
    /// with [`ProblemFailed`](crate::StopReason::ProblemFailed).
    ///
    /// Keep the error in the problem, say in a `OnceLock`, and read it after the search.
    /// [`try_from_fn`](crate::try_from_fn) does that for a closure.
    fn has_failed(&self) -> bool {
        false
    }
}

/// A problem that can be searched from its goals. Unlocks the bidirectional searches,
/// [distance tables](crate::Search::distances) and the [replanner](crate::Search::replanner).
///
/// # Duties
///
/// - [`goals`](Self::goals) is finite, and lists exactly the states that `is_goal` accepts.
/// - [`predecessors`](Self::predecessors) mirrors `successors`: it emits `a` for `b` at cost `c`
///   exactly when `successors` emits `b` for `a` at cost `c`. Moves may be one-way.
///
/// Searches store every goal before their first move, reachable or not. Where the goal is a
/// condition that many states meet, a forward search is usually faster than a bidirectional one.
///
/// The [`Checker`](crate::Checker::reversible) tests these duties.
pub trait Reversible: SearchProblem {
    /// Every goal state.
    fn goals(&self) -> impl IntoIterator<Item = Self::State>;

    /// Calls `emit` with the origin and the cost of each move into `state`.
    fn predecessors(&self, state: &Self::State, emit: impl FnMut(Self::State, Self::Cost));
}

/// A problem whose states can be numbered. Unlocks [`dense`](crate::Search::dense): arrays in
/// place of hashing.
///
/// # Duties
///
/// [`rank`](Self::rank) is below [`rank_count`](Self::rank_count), and injective: different states
/// get different ranks. Ranks may go unused, at a cost in memory.
///
/// The [`Checker`](crate::Checker::ranked) tests these duties.
pub trait Ranked: SearchProblem {
    /// A number above every rank. The arrays have this many entries.
    fn rank_count(&self) -> usize;

    /// The number of `state`.
    fn rank(&self, state: &Self::State) -> usize;
}

/// A problem whose states can be rebuilt from their ranks. Unlocks [`scan`](crate::Search::scan):
/// searches of a whole space with no queue.
///
/// # Duties
///
/// `unrank(rank(state))` equals `state`. Ranks may still go unused: by default, searches pass `unrank`
/// only ranks that `rank` has given.
///
/// The [`Checker`](crate::Checker::unranked) tests this duty, and the two claims below.
pub trait Unranked: Ranked {
    /// The state that has `rank`.
    fn unrank(&self, rank: usize) -> Self::State;

    /// Whether every number below `rank_count` is the rank of a state, reachable or not. If so, any may
    /// be passed to `unrank`, and a distance table is built about twice as fast: its last layers are
    /// found by expanding the few unvisited states instead of the large frontier.
    fn uses_every_rank(&self) -> bool {
        false
    }

    /// Whether there is a move from `b` to `a` wherever there is one from `a` to `b`, at any cost. If so,
    /// and every rank is used, `explore` finds its last layers in the same way. And [masks](Masked) then
    /// serve a search from the goals too.
    fn is_undirected(&self) -> bool {
        false
    }
}

/// A problem that can tell the ranks of a state's successors without making them, several at a time. Unlocks
/// [`masked`](crate::Search::masked), which has an example.
///
/// # Duties
///
/// - The masks stand for exactly the moves that `successors` emits, in the same order.
/// - All moves cost the same.
///
/// The [`Checker`](crate::Checker::masked) tests these duties.
pub trait Masked: Unranked {
    /// Calls `emit(first, mask)` for each run of moves from `state`. If bit `n` of the mask is set, a move leads to
    /// the state whose rank is `first + n`.
    fn successor_masks(&self, state: &Self::State, emit: impl FnMut(usize, u32));
}

/// A problem in which one state can make another redundant, such as the same place with more fuel.
/// Unlocks [`prune_dominated`](crate::Search::prune_dominated), which has an example.
///
/// # Duties
///
/// If `a` dominates `b` and is reached at no more cost, then for every path from `b` to a goal there
/// must be one from `a` that gives a lower total cost, or the same total in no more moves. That holds if
/// `a` can copy each move of `b`. It fails if `a` must first *become* `b`, say by waiting, since that
/// move would be pruned. In that case, merge the wait into the move that follows it.
///
/// The [`Checker`](crate::Checker::dominance) tests this duty.
pub trait Dominance: SearchProblem {
    /// Only states with equal keys are compared. It is usually the state without its resources.
    fn key(&self, state: &Self::State) -> impl Hash + Eq;

    /// Whether `a`, reached at no more cost than `b`, makes `b` redundant.
    fn dominates(&self, a: &Self::State, b: &Self::State) -> bool;
}

/// A problem in which some states are alike but for the names of their parts, such as processes that run the
/// same code. Unlocks [`symmetric`](crate::Search::symmetric), which has an example.
///
/// # Duties
///
/// Symmetric states have one canonical form, and are equally far from a goal. More exactly:
///
/// - Either all of them are goals, or none is.
/// - For each move out of one, each other has a move of the same cost to a symmetric state.
/// - If the problem is [`Reversible`], the same holds for the moves into them.
///
/// So sort the parts whole. If a process has a phase in one list and a message in another, sort by both, and
/// move both.
///
/// The [`Checker`](crate::Checker::symmetric) tests these duties.
pub trait Symmetric: SearchProblem {
    /// The one state that stands for `state` and for all that are symmetric to it.
    fn canonical(&self, state: &Self::State) -> Self::State;
}

/// [`Dominance::dominates`], for states whose keys may differ.
pub(crate) fn dominates<P: Dominance>(problem: &P, a: &P::State, b: &P::State) -> bool {
    problem.key(a) == problem.key(b) && problem.dominates(a, b)
}

macro_rules! forward_through_pointer {
    ($pointer:ty) => {
        impl<P: SearchProblem + ?Sized> SearchProblem for $pointer {
            type State = P::State;
            type Action = P::Action;
            type Cost = P::Cost;

            fn start(&self) -> P::State {
                (**self).start()
            }
            #[inline]
            fn is_goal(&self, state: &P::State) -> bool {
                (**self).is_goal(state)
            }
            #[inline(always)]
            fn successors(&self, state: &P::State, emit: impl FnMut(P::Action, P::State, P::Cost)) {
                (**self).successors(state, emit);
            }
            #[inline]
            fn heap_bytes(&self, state: &P::State) -> usize {
                (**self).heap_bytes(state)
            }
            fn has_invalid_cost(&self) -> bool {
                (**self).has_invalid_cost()
            }
            #[inline]
            fn has_failed(&self) -> bool {
                (**self).has_failed()
            }
        }

        impl<P: Reversible + ?Sized> Reversible for $pointer {
            fn goals(&self) -> impl IntoIterator<Item = P::State> {
                (**self).goals()
            }
            #[inline(always)]
            fn predecessors(&self, state: &P::State, emit: impl FnMut(P::State, P::Cost)) {
                (**self).predecessors(state, emit);
            }
        }

        impl<P: Ranked + ?Sized> Ranked for $pointer {
            fn rank_count(&self) -> usize {
                (**self).rank_count()
            }
            #[inline(always)]
            fn rank(&self, state: &P::State) -> usize {
                (**self).rank(state)
            }
        }

        impl<P: Unranked + ?Sized> Unranked for $pointer {
            #[inline]
            fn unrank(&self, rank: usize) -> P::State {
                (**self).unrank(rank)
            }
            fn uses_every_rank(&self) -> bool {
                (**self).uses_every_rank()
            }
            fn is_undirected(&self) -> bool {
                (**self).is_undirected()
            }
        }

        impl<P: Masked + ?Sized> Masked for $pointer {
            #[inline(always)]
            fn successor_masks(&self, state: &P::State, emit: impl FnMut(usize, u32)) {
                (**self).successor_masks(state, emit);
            }
        }

        impl<P: Dominance + ?Sized> Dominance for $pointer {
            #[inline]
            fn key(&self, state: &P::State) -> impl Hash + Eq {
                (**self).key(state)
            }
            #[inline]
            fn dominates(&self, a: &P::State, b: &P::State) -> bool {
                (**self).dominates(a, b)
            }
        }

        impl<P: Symmetric + ?Sized> Symmetric for $pointer {
            #[inline]
            fn canonical(&self, state: &P::State) -> P::State {
                (**self).canonical(state)
            }
        }
    };
}

forward_through_pointer!(&P);
forward_through_pointer!(&mut P);
forward_through_pointer!(Box<P>);
