//! The path of greatest reward, by depth-first branch and bound (Land and Doig, 1960).
//!
//! Here g is the reward so far, and h the most that is left to gain, so f = g + h is an upper bound. The
//! search tries each path that repeats no state, the successor of greatest f first. It turns back where f
//! does not exceed the reward of the best path so far.

use self::Extended::{Finite, Infinite};
use crate::engine::*;
use crate::prelude::*;
use crate::store::{Branch, BranchOf, Stack};

algorithm! {
    struct Maximize<H> for maximize;
    fn new<S, E>(most_to_gain: H) where H: FnMut(&S) -> E
}

/// A bound of zero at the start is most likely a slip, since zero is right for the other searches. If the start is a
/// goal, it would end the search at once. So this many states are expanded all the same, to find a reward.
const PROBED_STATES: u64 = 4096;

/// It is infinite where g + h does not fit the type.
type Bound<C> = Extended<Sum<C>>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Extended<T> {
    Finite(T),
    Infinite,
}

pub struct Climb<P: SearchProblem> {
    stack: Stack<P>,
    /// The successors of one state, to be sorted.
    children: Buffer<BranchOf<P>>,
    /// For each state on the path, the least f up to there. A goal that gains more shows that h is too low.
    ceilings: Buffer<Bound<P::Cost>>,
    /// False at first, and after a step was refused memory. The search then goes through the tree from
    /// its starts, with the best path that it has.
    is_under_way: bool,
    upper_bound: Bound<P::Cost>,
}

impl<P: SearchProblem, H: Heuristic<P>> Algorithm<P> for Maximize<H> {
    type Tables = Climb<P>;
    type Output = ReportOf<P>;
    const CAN_RETRY_STEP: bool = true;

    fn supports(setting: Setting) -> bool {
        setting == Setting::Starts
    }

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        let (stack, children, ceilings) =
            (Stack::new(context, 1), context.buffer(), context.buffer());
        Ok(Climb { stack, children, ceilings, is_under_way: false, upper_bound: Infinite })
    }

    fn step(&mut self, climb: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        let step = climb.step(context, &mut self.most_to_gain);
        if let Err(StopReason::MemoryLimit) = step {
            climb.is_under_way = false;
            climb.stack.transpositions.give_up();
        }
        *context.stored() = climb.stack.most_stored as u64;
        step
    }

    fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
        let (stopped, Ending { tables, context, .. }) = (ending.stopped(), ending);
        let best = tables.as_ref().map_or(Ok(None), |climb| climb.best_path(context));
        let stopped = stopped.or(best.as_ref().err().copied());
        let tables = tables.filter(|_| stopped.is_none_or(StopReason::is_pause));
        let upper_bound = match tables.map(Climb::tighten_bound) {
            Some(Finite(bound)) => Some(bound.value),
            Some(Infinite) | None => None,
        };
        let lower_bound = P::Cost::zero();
        let outcome = match (stopped, best.unwrap_or(None)) {
            (None, best) => best.map_or(Outcome::Unsolvable, Outcome::Solved),
            (Some(reason), closest) => Outcome::Stopped(Stop {
                reason,
                lower_bound,
                upper_bound,
                closest,
                is_solution: true,
            }),
        };
        Report { outcome, lower_bound, upper_bound, stats: context.stats(), nearest: None }
    }
}

impl<P: SearchProblem> Climb<P> {
    fn step(
        &mut self,
        context: &mut Context<P>,
        most_to_gain: &mut impl Heuristic<P>,
    ) -> Result<Step<P>> {
        let problem = context.problem();
        if !self.is_under_way {
            self.stack.begin_pass(self.stack.pass + 1);
            self.children.clear();
            for state in context.starts() {
                if let Some(h) = estimate(problem, most_to_gain, &state)? {
                    self.children
                        .push_state(problem, Branch { state, g: Sum::zero(), h, depth: 0 })?;
                }
            }
            self.push_children(problem)?;
            self.is_under_way = true;
            self.tighten_bound();
        }
        let Some(branch) = self.stack.waiting.pop(problem) else { return Ok(Step::Done) };
        let (f, g, depth) = (f_of(&branch), branch.g, branch.depth);
        let is_probing =
            self.upper_bound == Finite(Sum::zero()) && context.expanded() < PROBED_STATES;
        if !self.may_beat_best(f) && !is_probing {
            return Ok(Step::Continue);
        } else if let Err(reason) = context.monitor.allow(1) {
            return self.stack.waiting.push(problem, branch).and(Err(reason));
        } else if self.stack.transpositions.has_gained_as_much(problem, &branch.state, g) {
            return Ok(Step::Continue);
        }
        self.stack.step_onto(problem, branch.state, depth)?;
        self.ceilings.truncate(depth);
        let ceiling = self.ceilings.last().map_or(f, |&above| above.min(f));
        self.ceilings.push(ceiling)?;
        if problem.is_goal(self.stack.path.get(depth)) && self.may_beat_best(Finite(g)) {
            self.stack.keep_as_best(context, g)?;
            if matches!(ceiling, Finite(it) if with_drift(it.value, depth).is_clearly_below(g.value))
            {
                return Err(StopReason::BoundTooLow);
            }
        }
        self.expand(context, g, most_to_gain)?;
        self.push_children(problem).map(|()| Step::Continue)
    }

    /// Lists the children of the end of the path, which has gained `g`.
    fn expand(
        &mut self,
        context: &mut Context<P>,
        g: Sum<P::Cost>,
        most_to_gain: &mut impl Heuristic<P>,
    ) -> Result<()> {
        let (problem, Stack { path, transpositions, .. }) = (context.problem(), &mut self.stack);
        context.expand(path.get(path.len() - 1), |_, _, state, reward| {
            if path.contains(&state) {
                // With cycles, what can be gained after a state depends on the way to it.
                transpositions.give_up();
            } else if let Some(h) = estimate(problem, most_to_gain, &state)? {
                let g = g.plus(reward).ok_or(StopReason::CostOverflow)?;
                self.children.push_state(problem, Branch { state, g, h, depth: path.len() })?;
            }
            Ok(())
        })
    }

    /// Moves the children to the stack, with the greatest f on top. Ties go to the greatest g, and then to
    /// the first listed.
    fn push_children(&mut self, problem: &P) -> Result<()> {
        self.children.reverse();
        self.children.sort_by_key(|child| (f_of(child), child.g));
        self.children.drain_with(|mut children| {
            children.try_for_each(|it| self.stack.waiting.push(problem, it))
        })
    }

    fn may_beat_best(&self, f: Bound<P::Cost>) -> bool {
        self.stack.best.is_none_or(|(best, _)| Finite(best) < f)
    }

    /// A path that gains more than the best must go through a waiting branch.
    fn tighten_bound(&mut self) -> Bound<P::Cost> {
        if self.is_under_way {
            let waiting = self.stack.waiting.totals().map(|f| f.map_or(Infinite, Finite));
            let most = waiting.chain(self.stack.best.map(|(best, _)| Finite(best))).max();
            self.upper_bound = self.upper_bound.min(most.unwrap_or(Finite(Sum::zero())));
        }
        self.stack.best.map_or(self.upper_bound, |(best, _)| self.upper_bound.max(Finite(best)))
    }

    /// Of parallel moves, it takes the one with the greatest reward.
    fn best_path(&self, context: &Context<P>) -> Result<Option<PathOf<P>>> {
        if self.stack.best.is_none() {
            return Ok(None);
        }
        let states = context.copy_states(&self.stack.closest.states)?;
        let is_richer = |it: ParallelMove<_>| it.rival.is_none_or(|rival| it.cost > rival);
        Ok(Some(retrace(context.problem(), states, is_richer)?.0))
    }
}

/// The h of `state`, or `None` for a dead end. A goal is never one, whatever `most_to_gain` says.
fn estimate<P: SearchProblem>(
    problem: &P,
    most_to_gain: &mut impl Heuristic<P>,
    state: &P::State,
) -> Result<Option<P::Cost>> {
    match most_to_gain.estimate(state).remaining {
        Some(h) if is_nan(h) => Err(StopReason::InvalidCost),
        Some(h) => Ok(Some(larger(h, P::Cost::zero()))),
        None => Ok(problem.is_goal(state).then(P::Cost::zero)),
    }
}

fn f_of<S, C: Cost>(branch: &Branch<S, C>) -> Bound<C> {
    branch.g.plus(branch.h).map_or(Infinite, Finite)
}
