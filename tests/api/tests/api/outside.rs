//! Algorithms written outside search-core: a right one, and the mistakes that come naturally.

use fastrand::Rng;
use search_core::engine::{
    Algorithm, Buffer, Child, Context, Ending, Heuristic, Nodes, OpenList, Step, blind,
};
use search_core::{
    Outcome, Report, Search, SearchProblem, Setting, StopReason, algorithms, from_fn, try_from_fn,
};
use search_tests::graph::Graph;
use search_tests::graph_oracle::Truth;

type Result<T> = std::result::Result<T, StopReason>;

/// Partial expansion A* (Yoshizumi, Miura and Ishida, 2000). It queues a node again at a raised priority,
/// which none of the library's own algorithms does.
struct PartialExpansion<H>(H);

/// The priority at which each node is to be expanded next.
type Due<P> = Buffer<Option<<P as SearchProblem>::Cost>>;

fn queue<P: SearchProblem>(
    open: &mut OpenList<P>,
    due: &mut Due<P>,
    child: &mut Child<P>,
) -> Result<()> {
    if child.is_new {
        due.push(None)?;
    }
    due[child.id as usize] = Some(child.costs.f.value);
    open.push_by_f(child)
}

impl<P: SearchProblem, H: Heuristic<P>> Algorithm<P> for PartialExpansion<H> {
    type Tables = (Nodes<P>, OpenList<P>, Due<P>);
    type Output = Report<P::State, P::Action, P::Cost>;

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        let (mut nodes, mut open) = (Nodes::new(context)?, OpenList::new(context));
        let mut due = context.buffer();
        nodes.add_roots(context, context.starts(), &mut self.0, |root| {
            queue(&mut open, &mut due, root)
        })?;
        Ok((nodes, open, due))
    }

    fn step(&mut self, tables: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        let (nodes, open, due) = tables;
        let Some((node, f)) = open.pop(nodes) else { return Ok(Step::Exhausted) };
        if due[node as usize] != Some(f) {
            return Ok(Step::Continue);
        }
        context.prove(f);
        if nodes.is_goal(context, node)? {
            return nodes.path_to(context, node).map(Step::Found);
        }
        let (state, g, mut next_f) = (nodes.state(node)?.into_owned(), nodes.g(node), None);
        context.expand(&state, |context, _, next, cost| {
            let Some(costs) = context.evaluate(g.plus(cost), self.0.estimate(&next))? else {
                return Ok(());
            };
            if costs.f.value <= f {
                nodes.relax(context, (node, next, cost), &mut self.0, |it| queue(open, due, it))?;
            } else if next_f.is_none_or(|it| costs.f.value < it) {
                next_f = Some(costs.f.value);
            }
            Ok(())
        })?;
        due[node as usize] = next_f;
        next_f.map_or(Ok(()), |f| open.push(node, f, 0)).map(|()| Step::Continue)
    }

    fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
        ending.report_with(&mut self.0, |(nodes, ..)| nodes)
    }
}

#[test]
fn a_raised_priority_of_a_wide_cost_never_overstates_the_bound() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let mut graph = Graph::<u32>::random(&mut rng, 14, 10.0);
        graph.starts.truncate(1);
        let truth = Truth::of(&graph);
        let least = truth.to_goal[graph.start()];
        let guesses: Vec<_> =
            truth.to_goal.iter().map(|it| (it.min(30.0) * rng.f64()) as u128).collect();
        let moves = |&node: &usize| {
            let edges = graph.edges.iter().filter(move |edge| edge.0 == node);
            edges.map(|&(_, next, cost)| (next, u128::from(cost)))
        };
        let problem = from_fn(graph.start(), moves, |node| graph.is_goal(node));
        let mut running = Search::new(problem).begin(PartialExpansion(|&it: &usize| guesses[it]));
        while running.is_paused() {
            assert!(running.advance(1).lower_bound as f64 <= least);
        }
        assert_eq!(running.advance(1).path().map_or(f64::INFINITY, |it| it.cost() as f64), least);
    }
}

/// Dijkstra's algorithm, written in another way or with a mistake.
#[derive(Clone, Copy, PartialEq)]
enum Variant {
    Plain,
    LeavesTheNodeQueued,
    ListsMovesItself,
    DiscardsEveryChild,
    TakesAnyNodeForAGoal,
    SwallowsErrors,
    IgnoresTheStarts,
    StopsItself,
}

/// With `RETRY` it claims that a step can be retried, though it pops its node first.
struct Varied<const RETRY: bool = false>(Variant);

impl<P: SearchProblem<Cost = u32>, const RETRY: bool> Algorithm<P> for Varied<RETRY> {
    type Tables = (Nodes<P>, OpenList<P>);
    /// Why it stopped, as the [`Ending`] says, and its report.
    type Output = (Option<StopReason>, Report<P::State, P::Action, u32>);
    const CAN_RETRY_STEP: bool = RETRY;

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        let (mut nodes, mut open) = (Nodes::new(context)?, OpenList::new(context));
        let roots = match self.0 {
            Variant::IgnoresTheStarts => vec![context.problem().start()],
            _ => context.starts().collect(),
        };
        nodes.add_roots(context, roots, &mut blind, |root| open.push_by_f(root))?;
        Ok((nodes, open))
    }

    fn step(&mut self, tables: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        let (nodes, open) = tables;
        let best = match self.0 {
            Variant::LeavesTheNodeQueued => open.peek(nodes),
            _ => open.pop(nodes),
        };
        let Some((node, g)) = best else { return Ok(Step::Exhausted) };
        context.prove(g);
        if nodes.is_goal(context, node)? || self.0 == Variant::TakesAnyNodeForAGoal && g > 0 {
            return nodes.path_to(context, node).map(Step::Found);
        }
        let mut visit = |child: &mut Child<P>| match self.0 {
            Variant::DiscardsEveryChild => {
                child.discard();
                Ok(())
            }
            _ => open.push_by_f(child),
        };
        match self.0 {
            Variant::ListsMovesItself => {
                let (state, mut moves) = (nodes.state(node)?, Vec::new());
                context.problem().successors(&state, |_, next, cost| moves.push((next, cost)));
                context.count_expansion(moves.len() as u64)?;
                for (next, cost) in moves {
                    nodes.relax(context, (node, next, cost), &mut blind, &mut visit)?;
                }
            }
            Variant::SwallowsErrors => _ = nodes.expand(context, node, &mut blind, visit),
            Variant::StopsItself => return Err(StopReason::ExpansionLimit),
            _ => nodes.expand(context, node, &mut blind, visit)?,
        }
        Ok(Step::Continue)
    }

    fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
        (ending.stopped(), ending.report())
    }
}

/// The cheaper move from the start is a dead end. The goal costs 3.
fn fork() -> Search<'static, Graph<u32>> {
    Search::new(Graph::new(&[(0, 1, 1), (0, 2, 2), (2, 3, 1)], &[3]))
}

#[test]
fn each_right_way_to_expand_a_node_finds_the_cheapest_path() {
    for variant in [Variant::Plain, Variant::LeavesTheNodeQueued, Variant::ListsMovesItself] {
        let (stopped, report) = fork().max_expansions(100).run(Varied::<false>(variant));
        assert_eq!((stopped, report.path().unwrap().states()), (None, &[0, 2, 3][..]));
        assert!(report.is_proved_cheapest());
    }
}

#[test]
fn a_mistake_gives_a_reason_and_no_proof() {
    for (search, variant, reason) in [
        (fork(), Variant::DiscardsEveryChild, StopReason::BeamExhausted),
        (fork(), Variant::TakesAnyNodeForAGoal, StopReason::FaultyAlgorithm),
        (fork().max_expansions(1), Variant::SwallowsErrors, StopReason::FaultyAlgorithm),
        (fork().starts([2]), Variant::IgnoresTheStarts, StopReason::Unsupported(Setting::Starts)),
    ] {
        let (_, report) = search.run(Varied::<false>(variant));
        assert_eq!(report.stop_reason(), Some(reason));
        assert!(report.lower_bound <= 1);
    }
}

#[test]
fn a_node_that_is_lost_at_a_pause_is_reported() {
    let mut running = fork().begin(Varied::<true>(Variant::Plain));
    while running.is_paused() {
        assert_ne!(running.advance(1).1.outcome, Outcome::Unsolvable);
    }
    assert_eq!(running.advance(1).1.stop_reason(), Some(StopReason::FaultyAlgorithm));
}

#[test]
fn a_limit_of_the_algorithms_own_is_no_pause() {
    let mut running = fork().begin(Varied::<false>(Variant::StopsItself));
    assert_eq!(running.advance(5).0, Some(StopReason::ExpansionLimit));
    assert!(!running.is_paused());
}

#[test]
fn running_out_of_states_under_a_cost_limit_is_a_stop() {
    let (stopped, report) = fork().max_cost(1).run(Varied::<false>(Variant::Plain));
    assert_eq!([stopped, report.stop_reason()], [Some(StopReason::CostLimit); 2]);
}

#[test]
fn a_failed_problem_is_noticed_whoever_lists_its_moves() {
    let problem = try_from_fn(0u32, |_| Err::<[(u32, u32); 1], _>("unreadable"), |&it| it == 3);
    let (_, report) = Search::new(&problem).run(Varied::<false>(Variant::ListsMovesItself));
    assert_eq!(report.stop_reason(), Some(StopReason::ProblemFailed));
}

#[test]
fn slices_do_not_change_the_check_on_negative_estimates() {
    for last_cost in [-10, 1] {
        let edges = [(0, 9, 1), (0, 1, 2), (1, 2, 1), (2, 3, 1), (3, 9, last_cost)];
        let graph = Graph::<i32>::new(&edges, &[9]);
        let heuristic = |&node: &usize| [-6, -8, -9, -10].get(node).copied().unwrap_or(0);
        let mut running = Search::new(&graph).begin(algorithms::Astar::new(heuristic));
        while running.is_paused() {
            _ = running.advance(1);
        }
        let whole = Search::new(&graph).astar(heuristic);
        assert_eq!(whole.stop_reason(), (last_cost < 0).then_some(StopReason::InvalidCost));
        assert_eq!(running.advance(1).outcome, whole.outcome);
    }
}

#[test]
fn a_dense_reach_goes_on_from_every_memory_stop() {
    for nodes in [100, 500, 1000, 2000] {
        let edges: Vec<_> = (1..nodes).map(|node| (node - 1, node, 1u32)).collect();
        let line = Graph::new(&edges, &[]);
        let peak = Search::new(&line).dense().reach().stats().peak_bytes;
        for limit in (peak / 2..peak).step_by(peak / 100) {
            let search = Search::new(&line).dense().memory_limit(limit);
            let mut running = search.begin(algorithms::Reach::new());
            let mut reach = running.advance(u64::MAX);
            if reach.stopped() == Some(StopReason::MemoryLimit) {
                running.set_memory_limit(usize::MAX);
                reach = running.advance(u64::MAX);
            }
            assert_eq!((reach.stopped(), reach.iter().len()), (None, nodes));
        }
    }
}
