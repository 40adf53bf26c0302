//! The k cheapest paths that repeat no state.
//!
//! Yen's algorithm alone would search the space again from each state of each path, and in an
//! infinite space one such search may never end. So, as in K* (Aljazzar and Leue, 2011), A* explores
//! the space once, and the paths are taken from the [`subgraph`] that it has closed. That holds every
//! path below the least open f. If [`yen`] finds too few there, A* doubles its nodes and it tries again.

mod subgraph;
mod yen;

use self::yen::Yen;
use super::past_goals::PastGoals;
use crate::engine::*;
use crate::prelude::*;

algorithm! {
    struct KCheapestPaths<H> for k_cheapest_paths;
    fn new<S, E>(k: usize, heuristic: H) where H: FnMut(&S) -> E
}

pub struct Listing<P: SearchProblem> {
    search: PastGoals<P>,
    /// How many steps A* has taken, and how many it takes before the paths are tried again.
    steps: u64,
    quota: u64,
    /// `None` while A* runs.
    yen: Option<Yen<P>>,
    finished: Option<Vec<PathOf<P>>>,
}

impl<P: SearchProblem, H: Heuristic<P>> Algorithm<P> for KCheapestPaths<H> {
    /// `None` if no path is wanted.
    type Tables = Option<Listing<P>>;
    type Output = Result<Vec<PathOf<P>>>;

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        let search =
            (self.k > 0).then(|| PastGoals::new(context, &mut self.heuristic)).transpose()?;
        Ok(search.map(|search| Listing { search, steps: 0, quota: 0, yen: None, finished: None }))
    }

    fn step(&mut self, tables: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        let Some(Listing { search, steps, quota, yen, finished }) = tables else {
            return Ok(Step::Done);
        };
        let frontier = search.least_f();
        let Some(yen) = yen else {
            if frontier.is_some() && (search.goals.is_empty() || steps < quota) {
                *steps += 1;
                return search.step(context, &mut self.heuristic);
            } else if search.goals.is_empty() {
                *finished = Some(Vec::new());
                return PastGoals::confirm_no_goal(context, &mut self.heuristic)
                    .map(|()| Step::Done);
            }
            *yen = Some(Yen::new(context, search)?);
            return Ok(Step::Continue);
        };
        if yen.found.len() < self.k && yen.step(context, search, frontier)? {
            return Ok(Step::Continue);
        } else if yen.found.len() < self.k && frontier.is_some() {
            *quota = 2 * *steps;
            tables.iter_mut().for_each(|it| it.yen = None);
            context.monitor.restart_pace();
            return Ok(Step::Continue);
        }
        // Fewer than `k` paths are said to be all that there are within the cost limit. A path whose cost
        // overflows is past any limit, but without one it is a missing answer.
        let (is_short, max_cost) = (yen.found.len() < self.k, context.settings.max_cost);
        if is_short && max_cost.is_none() && context.evaluator.dropped.is_some() {
            return Err(StopReason::CostOverflow);
        }
        let paths = yen.paths(context, &search.nodes)?;
        let below = paths.last().map_or_else(P::Cost::zero, Path::cost);
        let within = max_cost.filter(|_| is_short);
        confirm(context, &mut self.heuristic, Claim { below, within })?;
        *finished = Some(paths).filter(|paths| !paths.is_empty());
        finished.as_ref().map(|_| Step::Done).ok_or(StopReason::CostLimit)
    }

    fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
        ending.hand_over(|tables| tables.as_mut().map_or(Some(Vec::new()), |it| it.finished.take()))
    }
}
