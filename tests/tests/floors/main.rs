//! The `halloween` library, from outside.

mod answers;
mod cases;
mod exchange;
mod explanations;
mod feasibility;
mod generator;
mod limits;
mod mangled;
mod many;
mod moves;
mod promises;
mod readers;
mod review;
mod sum_of_costs;

use halloween::Algorithm;

const ALGORITHMS: [Algorithm; 4] =
    [Algorithm::Auto, Algorithm::Bfs, Algorithm::Bidirectional, Algorithm::AStar];
