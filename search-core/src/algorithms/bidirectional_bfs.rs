//! Bidirectional breadth-first search (Pohl, 1971): a tree grows from each end until they touch.
//!
//! The trees take turns by whole layers. Turns of one state could meet on a longer path first.

use crate::engine::*;
use crate::prelude::*;

algorithm! {
    struct BidirectionalBfs for bidirectional_bfs;
    fn new()
}

pub struct Trees<P: SearchProblem> {
    forward: Layers<P>,
    backward: Layers<P>,
    /// Which of the two is growing.
    is_forward: bool,
}

impl<P: Reversible> Algorithm<P> for BidirectionalBfs {
    type Tables = Trees<P>;
    type Output = ReportOf<P>;
    const CAN_RETRY_STEP: bool = true;

    fn supports(setting: Setting) -> bool {
        setting != Setting::PruneDominated
    }

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        let forward = Layers::new(context, context.starts())?;
        let mut backward = Layers::new(context, context.goals())?;
        // The first step does this for the forward tree, once it has tested its roots.
        backward.next_layer();
        Ok(Trees { forward, backward, is_forward: true })
    }

    fn step(&mut self, trees: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        let Trees { forward, backward, is_forward } = trees;
        let (own, other) = match is_forward {
            true => (&mut *forward, &mut *backward),
            false => (&mut *backward, &mut *forward),
        };
        if let Some(meeting) = own.find_new(|state| other.contains(context, state))? {
            let mut path = own.path_through(context, meeting, other)?;
            if !*is_forward {
                path.reverse();
            }
            return Ok(Step::Found(path));
        }
        if own.unexpanded() == 0 {
            own.next_layer();
            if own.unexpanded() == 0 || other.unexpanded() == 0 {
                return Ok(Step::Exhausted);
            }
            let both = forward.radius().join(backward.radius());
            context.prove_within_limit(both.unwrap_or(forward.radius()))?;
            *is_forward = width(forward) <= width(backward);
        }
        if *is_forward {
            forward.expand(context)?
        } else {
            backward.expand_in::<Backward>(context)?
        }
        Ok(Step::Continue)
    }

    fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
        ending.report()
    }

    fn recycle(trees: Self::Tables, context: &mut Context<P>) {
        trees.backward.recycle(context);
        trees.forward.recycle(context);
    }
}

/// The size of the frontier. Past work counts a little, so that an endless thin side gives way.
fn width(layers: &Layers<impl SearchProblem>) -> usize {
    layers.unexpanded() + layers.expanded() / 64
}
