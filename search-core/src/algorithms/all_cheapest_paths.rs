//! Finds all cheapest paths: A* run past the first goal, then the edges that keep to its costs.

use super::past_goals::PastGoals;
use crate::engine::*;
use crate::prelude::*;

algorithm! {
    struct AllCheapestPaths<H> for all_cheapest_paths;
    fn new<S, E>(heuristic: H) where H: FnMut(&S) -> E
}

type AllPathsOf<P> =
    AllPaths<<P as SearchProblem>::State, <P as SearchProblem>::Action, <P as SearchProblem>::Cost>;

pub struct TightEdges<P: SearchProblem> {
    search: PastGoals<P>,
    /// `None` while A* runs. Then its closed nodes are expanded again, and this is the next.
    next: Option<NodeId>,
    /// The edges that reach their ends at the least cost: from, to, and the action.
    edges: Buffer<(NodeId, NodeId, P::Action)>,
    finished: Option<AllPathsOf<P>>,
}

impl<P: SearchProblem, H: Heuristic<P>> Algorithm<P> for AllCheapestPaths<H> {
    type Tables = TightEdges<P>;
    type Output = Result<AllPathsOf<P>>;

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        let search = PastGoals::new(context, &mut self.heuristic)?;
        Ok(TightEdges { search, next: None, edges: context.buffer(), finished: None })
    }

    fn step(&mut self, tight: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        let search = &mut tight.search;
        let first_cost = search.goals.first().map(|&goal| search.nodes.g(goal).value);
        let may_tie = |f| first_cost.is_none_or(|it| !it.is_clearly_below(f));
        match tight.next {
            None if search.least_f().is_some_and(may_tie) => {
                return search.step(context, &mut self.heuristic);
            }
            None => match tight.keep_cheapest_goals() {
                Some(below) => {
                    confirm(context, &mut self.heuristic, Claim { below, within: None })?
                }
                None => PastGoals::confirm_no_goal(context, &mut self.heuristic)?,
            },
            Some(from) if from < search.nodes.count() && first_cost.is_some() => {
                tight.add_edges(context, from)?
            }
            Some(_) => {
                tight.finished = Some(tight.collect(context)?);
                return Ok(Step::Done);
            }
        }
        tight.next = Some(tight.next.map_or(0, |from| from + 1));
        Ok(Step::Continue)
    }

    fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
        Ok(AllPaths { stats: ending.context.stats(), ..ending.hand_over(|it| it.finished.take())? })
    }
}

impl<P: SearchProblem> TightEdges<P> {
    /// A* ran on by a generous margin, so some goals may be dearer than the best. Returns the least cost.
    fn keep_cheapest_goals(&mut self) -> Option<P::Cost> {
        let PastGoals { nodes, goals, .. } = &mut self.search;
        let best = goals.iter().copied().min_by_key(|&goal| nodes.g(goal))?;
        goals.retain(|&goal| nodes.table.ties_with(best, nodes.g(goal), Some(goal)));
        goals.sort_unstable();
        Some(nodes.g(best).value)
    }

    fn add_edges(&mut self, context: &mut Context<P>, from: NodeId) -> Result<()> {
        let nodes = &self.search.nodes;
        nodes.for_each_edge(context, from, |action, to, cost| {
            if let Some((to, g)) = to.zip(nodes.g(from).plus(cost))
                && (g <= nodes.g(to) || nodes.table.ties_with(to, g, Some(from)))
                // However wide the ties are, only free moves may form a cycle.
                && (nodes.g(from) < nodes.g(to) || g == nodes.g(from))
            {
                self.edges.push((from, to, action))?;
            }
            Ok(())
        })
    }

    /// The graph of the edges that lead to a goal.
    fn collect(&mut self, context: &Context<P>) -> Result<AllPathsOf<P>> {
        let (numbers, kept) = self.number_useful(context)?;
        let number = |node: NodeId| (numbers[node as usize] as usize).checked_sub(1);
        let (search, mut nodes) = (&self.search, context.buffer());
        for &node in &*kept {
            let state = search.nodes.state(node)?.into_owned();
            nodes.push_state(context.problem(), PathNode { state, moves: Vec::new() })?;
        }
        // The moves go into plain vectors, since the result outlives the search.
        let mut memory = context.reservation();
        self.edges.drain_with(|mut edges| {
            edges.try_for_each(|(from, to, action)| {
                let (Some(from), Some(to)) = (number(from), number(to)) else { return Ok(()) };
                let moves = &mut nodes[from].moves;
                if moves.len() == moves.capacity() {
                    let more = moves.len().max(1);
                    memory.grow(more * size_of::<(P::Action, usize)>())?;
                    moves.try_reserve_exact(more).or(Err(StopReason::OutOfResources))?;
                }
                moves.push((action, to));
                Ok(())
            })
        })?;
        memory.grow(nodes.len() * COUNTING_BYTES)?;
        let starts: Vec<usize> = (0..search.starts).filter_map(number).collect();
        let cost = search.goals.iter().map(|&goal| search.nodes.g(goal)).min().map(|it| it.value);
        let count = count_paths(&nodes, &starts);
        Ok(AllPaths { nodes: nodes.into_vec(), starts, cost, count, stats: Stats::default() })
    }

    /// Numbers from 1 the nodes from which the edges reach a goal, and lists them in that order.
    fn number_useful(&self, context: &Context<P>) -> Result<(Buffer<u32>, Buffer<u32>)> {
        let mut inward: Buffer<[u32; 2]> = context.zeros(self.edges.len())?;
        inward.iter_mut().zip(&*self.edges).for_each(|(pair, &(from, to, _))| *pair = [to, from]);
        inward.sort_unstable();
        let mut numbers: Buffer<u32> = context.zeros(self.search.nodes.count() as usize)?;
        let mut kept = context.buffer();
        let mut keep = |kept: &mut Buffer<u32>, id: u32| {
            if numbers[id as usize] == 0 {
                kept.push(id)?;
                numbers[id as usize] = kept.len() as u32;
            }
            Ok(())
        };
        self.search.goals.iter().try_for_each(|&goal| keep(&mut kept, goal))?;
        let mut done = 0;
        while let Some(&id) = kept.get(done) {
            done += 1;
            let first = inward.partition_point(|&[to, _]| to < id);
            let mut edges = inward[first..].iter().take_while(|&&[to, _]| to == id);
            edges.try_for_each(|&[_, from]| keep(&mut kept, from))?;
        }
        Ok((numbers, kept))
    }
}
