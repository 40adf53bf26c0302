//! A best-first search that drops each arrival which another beats on both penalty and time.

use search_core::engine::{Algorithm, Child, Context, Ending, Nodes, OpenList, Step, blind};
use search_core::{Report, StopReason};

use super::labels::Labels;
use super::problem::{Arrival, SafeIntervals};

pub(super) struct LabelSetting<'l>(pub &'l mut Labels);

impl LabelSetting<'_> {
    #[inline(always)]
    fn queue<'a>(
        &mut self,
        problem: &SafeIntervals<'a>,
        open: &mut OpenList<SafeIntervals<'a>>,
        child: &mut Child<SafeIntervals<'a>>,
    ) -> Result<(), StopReason> {
        let (at, penalty) = (child.state, child.costs.g.value);
        let penalty = u32::try_from(penalty).unwrap_or(u32::MAX - 1);
        if self.0.improve(problem.table, at, penalty)? {
            open.push(child.id, problem.priority(at, penalty), at.distance)
        } else {
            child.prune();
            Ok(())
        }
    }
}

impl<'a> Algorithm<SafeIntervals<'a>> for LabelSetting<'_> {
    type Tables = (Nodes<SafeIntervals<'a>>, OpenList<SafeIntervals<'a>>);
    type Output = Report<Arrival, (), u64>;

    fn start(
        &mut self,
        context: &mut Context<SafeIntervals<'a>>,
    ) -> Result<Self::Tables, StopReason> {
        let (mut nodes, mut open) = (Nodes::new(context)?, OpenList::new(context));
        let problem = context.problem();
        self.0.clear();
        let start = context.starts();
        nodes.add_roots(context, start, &mut blind, |root| self.queue(problem, &mut open, root))?;
        Ok((nodes, open))
    }

    #[inline(always)]
    fn step(
        &mut self,
        (nodes, open): &mut Self::Tables,
        context: &mut Context<SafeIntervals<'a>>,
    ) -> Result<Step<SafeIntervals<'a>>, StopReason> {
        let Some((node, _)) = open.pop(nodes) else { return Ok(Step::Exhausted) };
        if nodes.is_goal(context, node)? {
            return nodes.path_to(context, node).map(Step::Found);
        }
        let problem = context.problem();
        nodes.expand(context, node, &mut blind, |child| self.queue(problem, open, child))?;
        Ok(Step::Continue)
    }

    fn output(&mut self, ending: Ending<SafeIntervals<'a>, Self::Tables>) -> Self::Output {
        ending.report()
    }

    fn recycle((nodes, open): Self::Tables, context: &mut Context<SafeIntervals<'a>>) {
        nodes.recycle(context);
        open.recycle(context);
    }
}
