//! A search that is kept, and repaired, while its problem changes.

use std::fmt;

use super::builder::Search;
use super::driver::Driver;
use super::job::{Slice, Started};
use crate::algorithms::d_star_lite::{DStarLite, Repairs};
use crate::prelude::*;

/// # A problem that changes
impl<'a, P: Reversible> Search<'a, P> {
    /// D* Lite: cheapest paths for a unit that walks while its map changes. See [`Replanner`].
    ///
    /// `estimate(from, to)` must never exceed the least cost from one state to the other, even if every move that
    /// any change allows were open at once. A distance as the crow flies will do. It need not be consistent.
    /// With `|_, _| 0` the search is blind.
    pub fn replanner<E: IntoEstimate<P::Cost>, H: FnMut(&P::State, &P::State) -> E>(
        mut self,
        estimate: H,
    ) -> Replanner<'a, P, H> {
        if let Some(workspace) = self.driver.workspace.take() {
            (workspace.free)(workspace);
        }
        Replanner { problem: self.problem, estimate, driver: self.driver, repairs: None }
    }
}

/// Cheapest paths to the goals of a problem that changes. Made by [`Search::replanner`].
///
/// It searches backwards from the goals, and keeps that search. After a change it repairs only the part that
/// matters to the next path. That pays most when changes are near the unit. One near the goal, or a goal that
/// moves, can take a few times as long as a new A* search.
///
/// It owns the problem, so every change must go through [`change`](Self::change). To keep it in a struct, name
/// the estimate's type as a function pointer, such as `fn(&Cell, &Cell) -> u32`.
///
/// ```
/// use search_core::{Reversible, Search, SearchProblem};
///
/// /// Ten rooms in a ring, with the goal in room 3. Some are shut.
/// struct Ring([bool; 10]);
///
/// impl SearchProblem for Ring {
///     type State = usize;
///     type Action = ();
///     type Cost = usize;
///
///     fn start(&self) -> usize {
///         0
///     }
///     fn is_goal(&self, &room: &usize) -> bool {
///         room == 3
///     }
///     fn successors(&self, &room: &usize, mut emit: impl FnMut((), usize, usize)) {
///         let beside = [(room + 1) % 10, (room + 9) % 10].into_iter();
///         beside.filter(|&next| !self.0[next]).for_each(|next| emit((), next, 1));
///     }
/// }
///
/// impl Reversible for Ring {
///     fn goals(&self) -> impl IntoIterator<Item = usize> {
///         [3]
///     }
///     fn predecessors(&self, room: &usize, mut emit: impl FnMut(usize, usize)) {
///         self.successors(room, |(), before, cost| emit(before, cost));
///     }
/// }
///
/// let apart = |from: &usize, to: &usize| from.abs_diff(*to).min(10 - from.abs_diff(*to));
/// let mut planner = Search::new(Ring([false; 10])).replanner(apart);
/// assert_eq!(planner.path_from(&0).path().unwrap().states(), [0, 1, 2, 3]);
///
/// // The unit takes a step, and the next room is shut.
/// planner.change([2], |ring| ring.0[2] = true);
/// assert_eq!(planner.path_from(&1).path().unwrap().cost(), 8);
/// ```
#[must_use = "a replanner does nothing until it is asked for a path"]
pub struct Replanner<'a, P: SearchProblem, H> {
    problem: P,
    estimate: H,
    driver: Driver<'a, P>,
    /// `None` if the next path needs a new search.
    repairs: Option<Repairs<P>>,
}

impl<P: Reversible, E: IntoEstimate<P::Cost>, H: FnMut(&P::State, &P::State) -> E>
    Replanner<'_, P, H>
{
    /// A cheapest path from `state` to a goal, in the problem as it is now.
    ///
    /// The builder's limits on time and expansions, and the statistics, count for each call alone. If one of those
    /// limits or the cancel flag stops it, the next call goes on with the work, even after a change. The memory
    /// limit counts all that is kept. If that stops it, the next call begins a new search.
    ///
    /// If no goal can be reached, it visits every state that can reach one. In an endless space, set a limit.
    pub fn path_from(&mut self, state: &P::State) -> ReportOf<P> {
        let old_start = self.driver.settings.starts.replace(vec![state.clone()]);
        let mut tables = self.repairs.take();
        if let Some(repairs) = tables.as_mut().filter(|_| old_start != self.driver.settings.starts)
        {
            repairs.has_news = true;
        }
        let algorithm = DStarLite(|to: &P::State| (self.estimate)(state, to));
        let mut job = (&mut Started { algorithm, tables, is_whole: true }, None);
        self.driver.begin_query();
        self.driver.drive(
            &self.problem,
            &mut job,
            Some(Slice { expansions: u64::MAX, time: None }),
        );
        let report = job.1.expect("every call makes an output");
        // Any other stop may have come in the middle of a step.
        let is_sound = report.stop_reason().is_none_or(|reason| {
            use StopReason::*;
            matches!(reason, TimeLimit | ExpansionLimit | Cancelled | CostLimit)
        });
        self.repairs = job.0.tables.take().filter(|_| is_sound);
        report
    }

    /// Lets `edit` change the problem, and returns what that returns.
    ///
    /// Every move that appears, goes or changes its cost must begin or end at one of the `touched` states. So for a
    /// cell that becomes a wall it is enough to name the cell. The goals may change too, and need not be named.
    ///
    /// With [dense](Search::dense) storage, a new number of ranks begins a new search. Otherwise each state must keep
    /// its rank.
    pub fn change<R>(
        &mut self,
        touched: impl IntoIterator<Item = P::State>,
        edit: impl FnOnce(&mut P) -> R,
    ) -> R {
        let (touched, settings) = (Vec::from_iter(touched), &mut self.driver.settings);
        // If anything fails or panics, the search is dropped, and the next path needs a new one.
        let mut repairs = self.repairs.take();
        repairs.take_if(|it| it.touch(&self.problem, settings, &touched).is_err());
        let result = edit(&mut self.problem);
        let has_new_ranks = settings.ranking.as_mut().is_some_and(|it| it.recount(&self.problem));
        repairs.take_if(|it| has_new_ranks || it.touch(&self.problem, settings, &touched).is_err());
        self.repairs = repairs;
        result
    }

    /// The problem as it is now.
    pub fn problem(&self) -> &P {
        &self.problem
    }
}

impl<P: SearchProblem, H> fmt::Debug for Replanner<'_, P, H> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Replanner").finish_non_exhaustive()
    }
}
