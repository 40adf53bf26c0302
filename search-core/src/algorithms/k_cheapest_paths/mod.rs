//! The cheapest paths that repeat no state, in order.
//!
//! Yen's algorithm alone would search the space again from each state of each path, and in an
//! infinite space one such search may never end. So, as in K* (Aljazzar and Leue, 2011), A* explores
//! the space once, and the paths are taken from the [`subgraph`] that it has closed. That holds every
//! path below the least open f. When [`yen`] runs out of those, A* doubles its nodes and Yen begins again.

mod subgraph;
mod yen;

use self::subgraph::GraphEdge;
use self::yen::{Yen, YenStep};
use super::past_goals::PastGoals;
use crate::engine::*;
use crate::limits::Reservation;
use crate::prelude::*;
use crate::tables::{Key, Set};

algorithm! {
    struct KCheapestPaths<H> for k_cheapest_paths;
    fn new<S, E>(k: usize, heuristic: H) where H: FnMut(&S) -> E
}

pub struct Listing<P: SearchProblem> {
    search: PastGoals<P>,
    /// How many steps A* has taken, and how many it takes before the paths are tried again.
    steps: u64,
    quota: u64,
    /// `None` while A* runs.
    yen: Option<Yen<P>>,
    /// Every path so far, as the node and the place of each move. Yen finds them again each time it begins.
    known: Set<Vec<(NodeId, usize)>>,
    known_memory: Reservation,
    /// The cost of the last path. The look for moves of negative cost has been made up to there.
    last_cost: Option<P::Cost>,
    /// The paths since the last output. If the search is stepped on after that, it finds the next `k`, which is how
    /// `cheapest_paths` gets them one at a time.
    found: Option<(Buffer<PathOf<P>>, Reservation)>,
}

impl<P: SearchProblem, H: Heuristic<P>> Algorithm<P> for KCheapestPaths<H> {
    /// `None` if no path is wanted.
    type Tables = Option<Listing<P>>;
    type Output = Result<Vec<PathOf<P>>>;

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        (self.k > 0).then(|| Listing::new(context, &mut self.heuristic)).transpose()
    }

    #[inline(always)]
    fn step(&mut self, tables: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        let Some(listing) = tables else { return Ok(Step::Done) };
        let (paths, _) =
            listing.found.get_or_insert_with(|| (context.buffer(), context.reservation()));
        if paths.len() == self.k {
            Ok(Step::Done)
        } else {
            listing.step(context, &mut self.heuristic)
        }
    }

    fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
        let mut paths = ending.hand_over(|tables| match tables {
            Some(listing) => listing.found.take().map(|(paths, _)| paths.into_vec()),
            None => Some(Vec::new()),
        })?;
        // Paths whose float costs differ only by rounding are found in either order.
        paths.sort_by_key(|path| Ordered(path.cost()));
        Ok(paths)
    }
}

impl<P: SearchProblem> Listing<P> {
    fn new(context: &mut Context<P>, heuristic: &mut impl Heuristic<P>) -> Result<Self> {
        Ok(Self {
            search: PastGoals::new(context, heuristic)?,
            steps: 0,
            quota: 0,
            yen: None,
            known: Set::default(),
            known_memory: context.reservation(),
            last_cost: None,
            found: None,
        })
    }

    #[inline(always)]
    fn step(
        &mut self,
        context: &mut Context<P>,
        heuristic: &mut impl Heuristic<P>,
    ) -> Result<Step<P>> {
        let (frontier, search) = (self.search.least_f(), &mut self.search);
        let Some(yen) = &mut self.yen else {
            if frontier.is_some() && (search.goals.is_empty() || self.steps < self.quota) {
                self.steps += 1;
                return search.step(context, heuristic);
            } else if search.goals.is_empty() {
                return PastGoals::confirm_no_goal(context, heuristic).map(|()| Step::Done);
            }
            self.yen = Some(Yen::new(context, search)?);
            return Ok(Step::Continue);
        };
        match yen.step(context, search, frontier)? {
            YenStep::Searching => {}
            YenStep::Found(edges) => self.keep_if_new(context, heuristic, &edges)?,
            YenStep::RunOut if frontier.is_some() => {
                (self.yen, self.quota) = (None, 2 * self.steps);
                context.monitor.restart_pace();
            }
            YenStep::RunOut => {
                return self.confirm_no_more(context, heuristic).map(|()| Step::Done);
            }
        }
        Ok(Step::Continue)
    }

    /// The `edges` lead from a start, through a goal, to the sink.
    #[inline(never)]
    fn keep_if_new(
        &mut self,
        context: &mut Context<P>,
        heuristic: &mut impl Heuristic<P>,
        edges: &[GraphEdge<P::Cost>],
    ) -> Result<()> {
        // A long path takes long, and counts as no expansion.
        context.poll()?;
        let moves: Vec<_> = edges.iter().map(|edge| (edge.from, edge.place)).collect();
        // A hash table that has just grown may be less than half full.
        let bytes = size_of_val(&*moves) + 4 * size_of_val(&moves);
        if !self.known.insert(Key(moves)) {
            return Ok(());
        }
        self.known_memory.grow(bytes)?;
        let (problem, nodes) = (context.problem(), &self.search.nodes);
        let states = edges.iter().map(|edge| Ok(nodes.state(edge.from)?.into_owned()));
        let states = states.collect::<Result<Vec<_>>>()?;
        let (path, _) = retrace(problem, states, |it| it.place == edges[it.step].place)?;
        if self.last_cost.replace(path.cost()) != Some(path.cost()) {
            confirm(context, heuristic, Claim { below: path.cost(), within: None })?;
        }
        let (paths, memory) = self.found.as_mut().expect("each step begins by making it");
        let bytes = |it| size_of::<P::State>() + size_of::<P::Action>() + problem.heap_bytes(it);
        memory.grow(path.states().iter().map(bytes).sum())?;
        paths.push(path)
    }

    /// Fails unless the paths so far are all that there are within the cost limit, and there is one.
    fn confirm_no_more(
        &self,
        context: &mut Context<P>,
        heuristic: &mut impl Heuristic<P>,
    ) -> Result<()> {
        let within = context.settings.max_cost;
        // A path whose cost overflows is past any limit, but without one it is a missing answer.
        if within.is_none() && context.evaluator.dropped.is_some() {
            return Err(StopReason::CostOverflow);
        }
        confirm(context, heuristic, Claim { below: P::Cost::zero(), within })?;
        self.last_cost.map(drop).ok_or(StopReason::CostLimit)
    }
}
