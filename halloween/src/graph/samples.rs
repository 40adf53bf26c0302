//! Random graphs and trips for the unit tests.

use std::sync::Arc;

use super::cell_graph::{CellGraph, Node, Trip};
use crate::floor::Floor;

pub(crate) fn sample(
    seed: u64,
    width: u32,
    height: u32,
    ghosts: usize,
) -> (Arc<CellGraph>, Vec<Trip>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    loop {
        let floor = Floor::new(width, height, |_| rng.u32(..width.max(height) + 1) > 0).unwrap();
        let graph = CellGraph::of(&floor);
        let [starts, goals] = [(); 2].map(|()| {
            let mut nodes: Vec<Node> = (0..graph.len() as Node).collect();
            rng.shuffle(&mut nodes);
            nodes
        });
        if graph.len() > ghosts {
            let trips = (0..ghosts).map(|ghost| Trip { start: starts[ghost], goal: goals[ghost] });
            return (Arc::new(graph), trips.collect());
        }
    }
}
