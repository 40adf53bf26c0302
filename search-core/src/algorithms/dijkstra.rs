//! Dijkstra's algorithm (1959): [A*](super::astar) with no estimate.
//!
//! It never reopens a state. So with dense storage it can run on a [`Frontier`], which forgets the closed ones.

use super::astar::Astar;
use crate::engine::*;
use crate::prelude::*;
use crate::store::Frontier;

algorithm! {
    struct Dijkstra for dijkstra;
    fn new()
}

pub struct Tables<P: SearchProblem>(Store<P>);

enum Store<P: SearchProblem> {
    Nodes((Nodes<P>, OpenList<P>)),
    Frontier(Box<Frontier<P>>),
}

impl<P: SearchProblem> Algorithm<P> for Dijkstra {
    type Tables = Tables<P>;
    type Output = ReportOf<P>;
    const CAN_RETRY_STEP: bool = true;

    fn supports(_: Setting) -> bool {
        true
    }

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        if const { Frontier::<P>::MAY_SERVE }
            && let Some(frontier) = Frontier::new(context)?
        {
            return Ok(Tables(Store::Frontier(Box::new(frontier))));
        }
        Astar::new(blind).start(context).map(Store::Nodes).map(Tables)
    }

    #[inline(always)]
    fn step(&mut self, tables: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        match &mut tables.0 {
            Store::Nodes(tables) => Astar::new(blind).step(tables, context),
            Store::Frontier(frontier) => step(frontier, context),
        }
    }

    fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
        ending.report_closest(&mut blind, |tables, context| match &tables.0 {
            Store::Nodes((nodes, _)) => nodes.closest_path(context),
            // With no estimate, no state is closer than the first start.
            Store::Frontier(_) => {
                context.starts().next().filter(|_| context.stats().stored > 0).map(|it| vec![it])
            }
        })
    }

    fn recycle(tables: Self::Tables, context: &mut Context<P>) {
        if let Store::Nodes((nodes, open)) = tables.0 {
            nodes.recycle(context);
            open.recycle(context);
        }
    }
}

#[inline(always)]
fn step<P: SearchProblem>(frontier: &mut Frontier<P>, context: &mut Context<P>) -> Result<Step<P>> {
    let Some((state, g)) = frontier.peek() else {
        context.prove_least_dropped();
        return Ok(Step::Exhausted);
    };
    context.prove(g);
    if context.problem().is_goal(state) {
        return frontier.path_to_best(context).map(Step::Found);
    }
    frontier.expand_best(context).map(|()| Step::Continue)
}
