//! Breadth-first search (Moore, 1959): a path with the fewest moves.

use crate::engine::*;
use crate::prelude::*;

algorithm! {
    struct Bfs for bfs;
    fn new()
}

impl<P: SearchProblem> Algorithm<P> for Bfs {
    type Tables = Layers<P>;
    type Output = ReportOf<P>;
    const CAN_RETRY_STEP: bool = true;

    fn supports(setting: Setting) -> bool {
        setting != Setting::PruneDominated
    }

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        Layers::new(context, context.starts())
    }

    fn step(&mut self, layers: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        bfs_step(layers, context, Layers::expand)
    }

    fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
        ending.report()
    }

    fn recycle(layers: Self::Tables, context: &mut Context<P>) {
        layers.recycle(context);
    }
}

/// `expand` takes the next few states of the layer, on this thread or on several.
pub(super) fn bfs_step<P: SearchProblem>(
    layers: &mut Layers<P>,
    context: &mut Context<P>,
    expand: impl FnOnce(&mut Layers<P>, &mut Context<P>) -> Result<()>,
) -> Result<Step<P>> {
    // Testing states as they are added, not as they are expanded, saves the largest layer.
    if let Some(goal) = layers.find_goal(context)? {
        return layers.path_to(context, goal).map(Step::Found);
    }
    if layers.unexpanded() == 0 {
        layers.next_layer();
        if layers.unexpanded() == 0 {
            return Ok(Step::Exhausted);
        }
        context.prove_within_limit(layers.radius())?;
    }
    expand(layers, context).map(|()| Step::Continue)
}
