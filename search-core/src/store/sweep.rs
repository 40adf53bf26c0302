//! The store of a breadth-first search that needs no paths.

use super::layers::Layers;
use super::scan::Scan;
use crate::context::Context;
use crate::prelude::*;

/// The layers of a whole space. Each method is as for [`Layers`].
pub(crate) enum Sweep<P: SearchProblem> {
    Queued(Layers<P>),
    Scanned(Box<Scan<P>>),
}

impl<P: SearchProblem> Sweep<P> {
    pub fn new(context: &mut Context<P>) -> Result<Self> {
        if context.settings.unranking.is_some() {
            return Ok(Self::Scanned(Box::new(Scan::new(context)?)));
        }
        let mut layers = Layers::new(context, context.starts())?;
        layers.table.parents = None;
        Ok(Self::Queued(layers))
    }

    /// Passes `visit` each state that has been reached since the last call.
    pub fn visit_new(
        &mut self,
        context: &mut Context<P>,
        mut visit: impl FnMut(&P::State),
    ) -> Result<()> {
        match self {
            Self::Queued(layers) => {
                let never_ends = |state: &_| {
                    visit(state);
                    Ok(false)
                };
                layers.find_new(never_ends).map(drop)
            }
            Self::Scanned(scan) => scan.mark_found(context, visit),
        }
    }

    pub fn is_layer_finished(&self) -> bool {
        match self {
            Self::Queued(layers) => layers.unexpanded() == 0,
            Self::Scanned(scan) => scan.is_layer_finished(),
        }
    }

    /// Returns the size of the new layer, and its radius.
    pub fn next_layer(&mut self, context: &Context<P>) -> (usize, Sum<P::Cost>) {
        match self {
            Self::Queued(layers) => {
                layers.next_layer();
                if context.settings.ranking.is_some() {
                    layers.forget_finished(context.problem);
                }
                (layers.unexpanded(), layers.radius())
            }
            Self::Scanned(scan) => scan.next_layer(),
        }
    }

    pub fn expand(&mut self, context: &mut Context<P>) -> Result<()> {
        match self {
            Self::Queued(layers) => layers.expand(context),
            Self::Scanned(scan) => scan.expand(context, 128, |context, ranks, found| {
                ranks.list(context, 0..ranks.len(), found)
            }),
        }
    }
}
