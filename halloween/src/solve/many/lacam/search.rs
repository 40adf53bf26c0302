//! LaCAM's high level: Algorithm 1 of the paper, with a limit on its patience.

use std::cmp::Reverse;

use search_core::engine::{Algorithm, Buffer, Context, Ending, NodeId, Nodes, Step, blind};
use search_core::{Outcome, Reservation, Search, SearchProblem, StopReason, from_fn};
use smallvec::SmallVec;

use super::configurations::Configurations;
use super::constraint_tree::ConstraintTree;
use super::pibt::Pibt;
use crate::graph::cell_graph::Node;
use crate::solve::bounds::Routes;
use crate::solve::many::instance::Instance;

/// For each node: the allocator's headers, and its list of steps when the routes are made.
const OVERHEAD_BYTES: usize = 96;

/// One search.
pub(super) struct Lacam {
    /// It gives up after so many tries with no new least sum of distances.
    pub patience: u64,
    /// For PIBT's tie-breaks.
    pub seed: u64,
}

/// How a search has ended, if no limit stopped it.
pub(super) enum Attempt {
    Solved(Routes),
    /// `has_circled` if over a tenth of the tries led nowhere new.
    OutOfPatience {
        has_circled: bool,
    },
}

/// What is kept beside each configuration.
struct HighLevelNode {
    tree: ConstraintTree,
    /// PIBT's priorities when this was first reached: the ghost longest off its goal comes first.
    order: Box<[u16]>,
    sum_of_distances: u64,
    /// What the constraints so far have led to.
    successors: SmallVec<[NodeId; 4]>,
}

pub(super) struct Tables<'j> {
    instance: &'j Instance<'j>,
    /// A stack, since the search is depth first.
    open: Buffer<NodeId>,
    explored: Nodes<Configurations<'j>>,
    /// By their ids in `explored`.
    nodes: Buffer<HighLevelNode>,
    configuration_generator: Pibt<'j>,
    /// The calls of the generator: in all, and until the least sum of distances was reached.
    tries: u64,
    tries_at_least_sum: u64,
    least_sum: u64,
    /// For what the high-level nodes own.
    memory: Reservation,
}

impl<'j> Algorithm<Configurations<'j>> for Lacam {
    type Tables = Tables<'j>;
    /// With the number of expansions.
    type Output = (Result<Attempt, StopReason>, u64);

    fn start(
        &mut self,
        context: &mut Context<Configurations<'j>>,
    ) -> Result<Tables<'j>, StopReason> {
        let instance = context.problem().0;
        let mut tables = Tables {
            instance,
            open: context.buffer(),
            explored: Nodes::new(context)?,
            nodes: context.buffer(),
            configuration_generator: Pibt::new(instance, self.seed)?,
            tries: 0,
            tries_at_least_sum: 0,
            least_sum: u64::MAX,
            memory: context.reservation(),
        };
        let mut order: Box<[u16]> = (0..instance.ghosts() as u16).collect();
        order.sort_by_key(|&ghost| Reverse(instance.distances[usize::from(ghost)]));
        tables.explored.add_roots(context, [context.problem().start()], &mut blind, |_| Ok(()))?;
        tables.push(0, order, instance.sum_of_distances())?;
        Ok(tables)
    }

    fn step(
        &mut self,
        tables: &mut Tables<'j>,
        context: &mut Context<Configurations<'j>>,
    ) -> Result<Step<Configurations<'j>>, StopReason> {
        let Tables { instance, open, explored, nodes, configuration_generator, .. } = tables;
        let Some(&id) = open.last() else { return Ok(Step::Exhausted) };
        if explored.is_goal(context, id)? {
            // No path is copied, since `output` finds a shorter one.
            return Ok(Step::Done);
        }
        context.count_expansion(1)?;
        let (node, from) = (&mut nodes[id as usize], explored.state(id)?);
        let Some(constraint) = node.tree.pop(instance.graph, &from, &node.order) else {
            open.pop();
            return Ok(Step::Continue);
        };
        tables.tries += 1;
        if tables.tries - tables.tries_at_least_sum > self.patience {
            return Ok(Step::Exhausted);
        }
        let Some(to) = configuration_generator.step(&from, &node.order, &constraint) else {
            return Ok(Step::Continue);
        };
        let sum = node.sum_of_distances.wrapping_add_signed(change_of_sum(instance, &from, to));
        let next = explored.relax(context, (id, to.into(), 1), &mut blind, |_| Ok(()))?;
        let next = next.expect("with no heuristic and no cost limit, no path is dropped");
        tables.memory.grow(2 * size_of::<NodeId>())?;
        node.successors.push(next);
        let order = node.order.clone();
        if next as usize == nodes.len() {
            tables.push(next, order, sum)?;
        }
        Ok(Step::Continue)
    }

    fn output(&mut self, ending: Ending<Configurations<'j>, Tables<'j>>) -> Self::Output {
        let attempt = match ending.stopped() {
            Some(reason) => Err(reason),
            None => ending.tables.expect("only a stop leaves no tables").conclude(),
        };
        (attempt, ending.context.stats().expanded)
    }
}

/// By how much a joint step changes the sum of the distances to the goals.
fn change_of_sum(instance: &Instance<'_>, from: &[Node], to: &[Node]) -> i64 {
    let moves = instance.gradients.iter().zip(from.iter().zip(to));
    moves.map(|(gradient, (&from, &to))| gradient.change(from, to)).sum::<i32>().into()
}

impl Tables<'_> {
    /// Opens a node for the new configuration `id`. Its ghosts that are home go to the end of `order`.
    fn push(&mut self, id: NodeId, mut order: Box<[u16]>, sum: u64) -> Result<(), StopReason> {
        let (places, trips) = (self.explored.state(id)?, self.instance.trips);
        // The places count here again, for the routes that are made of them.
        self.memory.grow(OVERHEAD_BYTES + size_of_val(&*order) + size_of_val(&**places))?;
        order.sort_by_key(|&ghost| places[usize::from(ghost)] == trips[usize::from(ghost)].goal);
        if sum < self.least_sum {
            (self.least_sum, self.tries_at_least_sum) = (sum, self.tries);
        }
        let (tree, successors) = (ConstraintTree::new(id), SmallVec::new());
        self.nodes.push(HighLevelNode { tree, order, sum_of_distances: sum, successors })?;
        self.open.push(id)
    }

    fn conclude(&self) -> Result<Attempt, StopReason> {
        Ok(match self.open.last() {
            Some(&goal) if self.least_sum == 0 => Attempt::Solved(self.shortest_routes(goal)?),
            _ => {
                let has_circled = 10 * (self.nodes.len() as u64) < 9 * self.tries;
                Attempt::OutOfPatience { has_circled }
            }
        })
    }

    /// The shortest way to `goal` by the steps made so far, which leaves out the search's detours.
    fn shortest_routes(&self, goal: NodeId) -> Result<Routes, StopReason> {
        // A step can be undone, so each counts both ways.
        let mut steps = vec![Vec::new(); self.nodes.len()];
        for (id, node) in (0..).zip(self.nodes.iter()) {
            for &next in &node.successors {
                steps[id as usize].push((next, 1));
                steps[next as usize].push((id, 1));
            }
        }
        let known = from_fn(0, |&id: &NodeId| steps[id as usize].iter().copied(), |&id| id == goal);
        let path = match Search::new(known).within(self.instance.job.budget).bfs().outcome {
            Outcome::Solved(path) => path,
            Outcome::Stopped(stop) => return Err(stop.reason()),
            Outcome::Unsolvable => unreachable!("the search came to the goals by these steps"),
        };
        let path = path.states().iter().map(|&id| self.explored.state(id));
        let path = path.collect::<Result<Vec<_>, _>>()?;
        let route = |ghost: usize| {
            let places = path.iter().map(|places| places[ghost]);
            let goal = self.instance.trips[ghost].goal;
            let arrival = places.clone().rposition(|place| place != goal).map_or(0, |it| it + 1);
            places.take(arrival + 1).collect()
        };
        Ok((0..self.instance.ghosts()).map(route).collect())
    }
}
