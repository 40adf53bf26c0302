//! Dijkstra's algorithm (1959), run backwards from the goals, with no parents kept.

use crate::distance_table::DistanceTable;
use crate::engine::*;
use crate::prelude::*;
use crate::store::{DistanceLayers, STATES_AT_ONCE};

algorithm! {
    struct Distances for distances;
    fn new()
}

pub struct Table<P: SearchProblem>(pub(crate) DistanceLayers<P>);

impl<P: Reversible> Algorithm<P> for Distances {
    type Tables = Table<P>;
    type Output = Result<DistanceTable<P>>;
    const CAN_RETRY_STEP: bool = true;

    /// A table has the distance from every state, so no start can change it.
    fn supports(setting: Setting) -> bool {
        matches!(setting, Setting::MaxCost | Setting::Symmetric)
    }

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        DistanceLayers::new(context).map(Table)
    }

    fn step(&mut self, tables: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        let Table(layers) = tables;
        distances_step(layers, context, |layers, context| {
            layers.expand(context, STATES_AT_ONCE, |context, batch, found| {
                batch.list(context, 0..batch.len(), found)
            })
        })
    }

    fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
        let Table(layers) = ending.finding.and(ending.tables.ok_or(StopReason::Finished))?;
        Ok(DistanceTable::new(ending.context, layers.take_entries(ending.context)?))
    }

    fn with_problem(problem: &mut Option<P>, run: impl FnOnce(&P) -> Self::Output) -> Self::Output {
        let mut table = run(problem.as_ref().ok_or(StopReason::Finished)?)?;
        table.problem = problem.take();
        Ok(table)
    }
}

/// `expand` takes the next few states at the current distance, on this thread or on several.
pub(super) fn distances_step<P: Reversible>(
    layers: &mut DistanceLayers<P>,
    context: &mut Context<P>,
    expand: impl FnOnce(&mut DistanceLayers<P>, &mut Context<P>) -> Result<()>,
) -> Result<Step<P>> {
    if layers.is_layer_finished() {
        let Some(distance) = layers.next_layer(context)? else {
            return layers.check_complete().map(|()| Step::Done);
        };
        context.prove(distance);
    }
    expand(layers, context).map(|()| Step::Continue)
}
