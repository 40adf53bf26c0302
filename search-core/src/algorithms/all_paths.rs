//! Finds all cheapest paths: A* run past the first goal, then the moves that keep to its costs.

use super::best_first::ByTotal;
use super::frontier::FrontierOf;
use super::judge::Judge;
use super::run::Run;
use crate::contract::all_paths::{AllPaths, PathNode, count_paths};
use crate::contract::cost::Cost;
use crate::contract::direction::{Forward, moves_from};
use crate::contract::estimate::Estimate;
use crate::contract::problem::SearchProblem;
use crate::contract::stop_reason::StopReason;
use crate::storage::nodes::Nodes;

pub(crate) type AllPathsOf<P> =
    AllPaths<<P as SearchProblem>::State, <P as SearchProblem>::Action, <P as SearchProblem>::Cost>;

/// A move that reaches its target at the target's least cost.
struct TightMove<A> {
    from: u32,
    to: u32,
    action: A,
}

pub(crate) fn find<P: SearchProblem>(
    run: &mut Run<'_, P>,
    frontier: &mut FrontierOf<P>,
    heuristic: impl FnMut(&P::State) -> Estimate<P::Cost>,
) -> Result<AllPathsOf<P>, StopReason> {
    let (problem, budget) = (run.space.problem, run.space.budget);
    let mut judge = Judge::new(heuristic, &run.monitor);
    let starts = run.take_starts();
    frontier.plant(run, starts, &mut judge, &mut ByTotal)?;
    let start_count = frontier.nodes.links.len();
    let (mut cost, mut goals) = (None::<P::Cost>, Vec::new());
    while let Some(entry) = frontier.pop()
        && !cost.is_some_and(|cost| cost.is_clearly_below(entry.priority))
    {
        run.monitor.prove(entry.priority);
        if problem.is_goal(frontier.nodes.state(entry.id)) {
            cost.get_or_insert(frontier.nodes.cost(entry.id));
            frontier.nodes.links[entry.id as usize].close();
            budget.push(&mut goals, entry.id)?;
        } else {
            frontier.expand::<P, Forward>(run, entry.id, &mut judge, &mut ByTotal)?;
        }
    }
    // The margin above is generous, so some of the goals may be dearer than the best.
    let best = goals.iter().copied().min_by_key(|&goal| frontier.nodes.sum(goal));
    match best {
        Some(best) => {
            let nodes = &frontier.nodes;
            goals.retain(|&goal| nodes.ties_with(best, nodes.sum(goal), Some(goal)));
            goals.sort_unstable();
            goals.dedup();
        }
        None => judge.verdict()?,
    }
    let cost = best.map(|best| frontier.nodes.cost(best));

    let moves = tight_moves(run, &frontier.nodes)?;
    let (numbers, kept) = number_useful(run, &frontier.nodes, &moves, goals)?;
    budget.charge(kept.len() * size_of::<PathNode<P::State, P::Action>>())?;
    let node = |&id: &u32| PathNode { state: frontier.nodes.state(id).clone(), moves: Vec::new() };
    let mut nodes: Vec<_> = kept.iter().map(node).collect();
    let number = |id: u32| (numbers[id as usize] as usize).checked_sub(1);
    for TightMove { from, to, action } in moves {
        if let (Some(from), Some(to)) = (number(from), number(to)) {
            budget.charge(size_of::<(P::Action, usize)>())?;
            nodes[from].moves.push((action, to));
        }
    }
    let starts: Vec<usize> = (0..start_count as u32).filter_map(number).collect();
    let count = count_paths(&nodes, &starts);
    Ok(AllPaths { nodes, starts, cost, count, stats: run.monitor.stats() })
}

fn tight_moves<P: SearchProblem>(
    run: &mut Run<'_, P>,
    nodes: &Nodes<P::State, P::Cost>,
) -> Result<Vec<TightMove<P::Action>>, StopReason> {
    let space = run.space;
    let mut moves = Vec::new();
    for (from, (state, link)) in (0..).zip(nodes.ids.states().iter().zip(&nodes.links)) {
        if !link.is_closed() || space.problem.is_goal(state) {
            continue;
        }
        run.monitor.permit(1)?;
        run.monitor.expanded += 1;
        let mut fault = None;
        moves_from(space.problem, state, |action, next, step| {
            run.monitor.generated += 1;
            if let Some(cost) = nodes.sum(from).plus(step)
                && let Ok(Ok(to)) = space.key(&next).map(|key| nodes.ids.find(key, &next))
                && (cost <= nodes.sum(to) || nodes.ties_with(to, cost, Some(from)))
                // However wide the ties are, only free moves may form a cycle.
                && (nodes.sum(from) < nodes.sum(to) || cost == nodes.sum(from))
            {
                fault =
                    fault.or(space.budget.push(&mut moves, TightMove { from, to, action }).err());
            }
        });
        space.after_expansion(fault)?;
    }
    Ok(moves)
}

/// Numbers from 1 the nodes from which tight moves reach a goal, and lists them in that order.
fn number_useful<P: SearchProblem>(
    run: &Run<'_, P>,
    nodes: &Nodes<P::State, P::Cost>,
    moves: &[TightMove<P::Action>],
    mut kept: Vec<u32>,
) -> Result<(Vec<u32>, Vec<u32>), StopReason> {
    let budget = run.space.budget;
    let mut inward: Vec<[u32; 2]> = budget.zeroed(moves.len())?;
    inward.iter_mut().zip(moves).for_each(|(pair, tight)| *pair = [tight.to, tight.from]);
    inward.sort_unstable();
    let mut numbers: Vec<u32> = budget.zeroed(nodes.links.len())?;
    (1..).zip(&kept).for_each(|(number, &goal)| numbers[goal as usize] = number);
    let mut done = 0;
    while let Some(&id) = kept.get(done) {
        done += 1;
        let first = inward.partition_point(|&[to, _]| to < id);
        for &[_, from] in inward[first..].iter().take_while(|&&[to, _]| to == id) {
            if numbers[from as usize] == 0 {
                budget.push(&mut kept, from)?;
                numbers[from as usize] = kept.len() as u32;
            }
        }
    }
    Ok((numbers, kept))
}
