//! The space that LaCAM searches.

use search_core::SearchProblem;

use crate::graph::cell_graph::Node;
use crate::graph::rules::joint_steps;
use crate::solve::many::instance::Instance;

/// Where every ghost stands.
pub(super) type Configuration = Box<[Node]>;

/// A move is a joint step. Only those of a few ghosts can be listed, so LaCAM never calls `successors`:
/// it makes the same steps itself, one at a time.
pub(super) struct Configurations<'j>(pub &'j Instance<'j>);

impl SearchProblem for Configurations<'_> {
    type State = Configuration;
    type Action = ();
    type Cost = u32;

    fn start(&self) -> Configuration {
        self.0.trips.iter().map(|trip| trip.start).collect()
    }

    fn is_goal(&self, places: &Configuration) -> bool {
        places.iter().eq(self.0.trips.iter().map(|trip| &trip.goal))
    }

    fn successors(&self, places: &Configuration, mut emit: impl FnMut((), Configuration, u32)) {
        joint_steps(self.0.graph, places, |hops| {
            emit((), hops.iter().map(|it| it.to).collect(), 1)
        });
    }
}
