//! A depth-first search of the paths whose f stays within a threshold.

use crate::engine::*;
use crate::prelude::*;
use crate::store::{Branch, Stack};

pub(super) struct Iteration<P: SearchProblem> {
    pub stack: Stack<P>,
    pub threshold: P::Cost,
    /// The least f above the threshold.
    pub least_beyond: Option<P::Cost>,
}

pub(super) enum Pause {
    /// The next branch is a goal, and is cheaper than the best.
    AtGoal,
    Unfinished,
    Finished,
}

impl<P: SearchProblem> Iteration<P> {
    pub fn new(context: &Context<P>, threads: usize) -> Self {
        Self { stack: Stack::new(context, threads), threshold: P::Cost::zero(), least_beyond: None }
    }

    /// Goes back to the starts, with a new threshold.
    pub fn begin(
        &mut self,
        context: &mut Context<P>,
        threshold: P::Cost,
        heuristic: &mut impl Heuristic<P>,
    ) -> Result<()> {
        (self.threshold, self.least_beyond) = (threshold, None);
        self.stack.begin_pass(self.stack.pass + 1);
        for state in context.starts() {
            match context.evaluate(Some(Sum::zero()), heuristic.estimate(&state))? {
                Some(Evaluation { f, .. }) if f.exceeds(threshold) => {
                    lower(&mut self.least_beyond, f.value)
                }
                Some(Evaluation { g, h, .. }) => {
                    self.stack.waiting.push(context.problem(), Branch { state, g, h, depth: 0 })?;
                }
                None => {}
            }
        }
        self.stack.waiting.reverse_starts();
        Ok(())
    }

    /// Expands up to `count` states.
    pub fn advance(
        &mut self,
        context: &mut Context<P>,
        heuristic: &mut impl Heuristic<P>,
        count: usize,
    ) -> Result<Pause> {
        // Even if no expansion is allowed, the next branch may be a goal.
        let allowed = context.monitor.allow(count);
        // Most searches need none of the tests that the plain loop leaves out.
        let pause = match self.stack.is_plain(context) {
            true => self.search::<true>(context, heuristic, allowed.unwrap_or(0))?,
            false => self.search::<false>(context, heuristic, allowed.unwrap_or(0))?,
        };
        if let Pause::Unfinished = pause { allowed.map(|_| pause) } else { Ok(pause) }
    }

    #[inline(never)]
    fn search<const IS_PLAIN: bool>(
        &mut self,
        context: &mut Context<P>,
        heuristic: &mut impl Heuristic<P>,
        count: usize,
    ) -> Result<Pause> {
        let (problem, end) = (context.problem(), context.expanded() + count as u64);
        let Self { ref mut stack, threshold, ref mut least_beyond } = *self;
        while let Some(branch) = stack.waiting.pop(problem) {
            let (g, depth) = (branch.g, branch.depth + 1);
            if !IS_PLAIN && stack.is_beaten(&branch) {
                continue;
            } else if problem.is_goal(&branch.state) {
                return stack.waiting.push(problem, branch).map(|()| Pause::AtGoal);
            } else if context.expanded() >= end {
                return stack.put_back(problem, branch).map(|()| Pause::Unfinished);
            } else if (!IS_PLAIN && stack.is_repeat(problem, &branch))
                || !stack.enter(problem, branch)?
            {
                continue;
            }
            stack.expand::<IS_PLAIN>(
                context,
                g,
                heuristic,
                #[inline(always)]
                |waiting, state, Evaluation { g, h, f, .. }| {
                    if f.exceeds(threshold) {
                        lower(least_beyond, f.value);
                        return Ok(());
                    }
                    waiting.push(problem, Branch { state, g, h, depth })
                },
            )?;
        }
        Ok(Pause::Finished)
    }
}
