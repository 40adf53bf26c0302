//! Visits a whole space, layer by layer.

use super::run::Run;
use super::tree::{Grower, Tree, prove_radius};
use crate::contract::problem::SearchProblem;
use crate::contract::stats::Stats;
use crate::contract::stop_reason::StopReason;

/// What [`Search::explore`](crate::Search::explore) found.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[must_use]
pub struct Exploration {
    /// How many states lie at each depth, from depth 0. Only complete layers are listed.
    pub layers: Vec<u64>,
    /// Why the exploration ended early; `None` if it saw every reachable state.
    pub stopped: Option<StopReason>,
    /// The work done.
    pub stats: Stats,
}

pub(crate) fn explore<P: SearchProblem>(
    run: &mut Run<'_, P>,
    grower: &impl Grower<P>,
    visit: impl FnMut(&P::State, usize),
) -> Exploration {
    let mut layers = Vec::new();
    let stopped = count_layers(run, grower, visit, &mut layers).err();
    Exploration { layers, stopped, stats: run.monitor.stats() }
}

fn count_layers<P: SearchProblem>(
    run: &mut Run<'_, P>,
    grower: &impl Grower<P>,
    mut visit: impl FnMut(&P::State, usize),
    layers: &mut Vec<u64>,
) -> Result<(), StopReason> {
    let mut tree = Tree::without_paths();
    let starts = run.take_starts();
    tree.plant(run, starts)?;
    tree.visited.states.iter().for_each(|state| visit(state, 0));
    while !tree.unexpanded.is_empty() {
        run.space.budget.push(layers, tree.unexpanded.len() as u64)?;
        prove_radius(run, tree.radius)?;
        while !tree.unexpanded.is_empty() {
            let added = tree.advance(run, grower)?;
            tree.visited.states[added].iter().for_each(|state| visit(state, layers.len()));
        }
        tree.next_layer();
        if run.space.ranking.is_some() {
            tree.forget_finished(run.space);
        }
    }
    Ok(())
}
