//! All cheapest paths, stored as a graph, so that they can be counted without listing and listed lazily.

use std::borrow::Borrow;
use std::iter::FusedIterator;

use super::path::Path;
use super::stats::Stats;
use crate::problem::Cost;

/// How many cheapest paths there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PathCount {
    /// This many. 0 is a proof that no goal can be reached.
    Exactly(u128),
    /// Finitely many, but more than a `u128` holds.
    Overflow,
    /// A cheapest path can go round a zero-cost loop any number of times.
    Infinite,
}

/// Every cheapest path. Made by [`Search::all_cheapest_paths`](crate::Search::all_cheapest_paths).
///
/// A path ends at the first goal it reaches. Paths that differ only in which of two equally cheap
/// parallel moves they take are different paths.
#[derive(Clone, Debug)]
#[must_use]
pub struct AllPaths<S, A, C> {
    /// Only states that lie on a cheapest path. A goal is one with no moves.
    pub(crate) nodes: Vec<PathNode<S, A>>,
    pub(crate) starts: Vec<usize>,
    pub(crate) cost: Option<C>,
    pub(crate) count: PathCount,
    pub(crate) stats: Stats,
}

#[derive(Clone, Debug)]
pub(crate) struct PathNode<S, A> {
    pub state: S,
    pub moves: Vec<(A, usize)>,
}

impl<S, A> Borrow<S> for PathNode<S, A> {
    fn borrow(&self) -> &S {
        &self.state
    }
}

/// What [`count_paths`] allocates for each node.
pub(crate) const COUNTING_BYTES: usize = size_of::<Option<u128>>() + 2 * size_of::<usize>();

/// Counts paths in topological order (Kahn's algorithm). If that order leaves out a node, the graph has
/// a cycle, so there are infinitely many paths.
pub(crate) fn count_paths<S, A>(nodes: &[PathNode<S, A>], starts: &[usize]) -> PathCount {
    let mut uncounted = vec![0_usize; nodes.len()];
    nodes.iter().flat_map(|node| &node.moves).for_each(|&(_, to)| uncounted[to] += 1);
    let mut paths = vec![Some(0_u128); nodes.len()];
    starts.iter().for_each(|&start| paths[start] = Some(1));
    let add = |a: Option<u128>, b: Option<u128>| a?.checked_add(b?);
    let mut ready: Vec<usize> = starts.iter().copied().filter(|&id| uncounted[id] == 0).collect();
    let (mut peeled, mut total) = (0, Some(0));
    while let Some(id) = ready.pop() {
        peeled += 1;
        if nodes[id].moves.is_empty() {
            total = add(total, paths[id]);
        }
        for &(_, to) in &nodes[id].moves {
            paths[to] = add(paths[to], paths[id]);
            uncounted[to] -= 1;
            ready.extend((uncounted[to] == 0).then_some(to));
        }
    }
    if peeled < nodes.len() {
        return PathCount::Infinite;
    }
    total.map_or(PathCount::Overflow, PathCount::Exactly)
}

impl<S, A, C: Cost> AllPaths<S, A, C> {
    /// What each path costs, or `None` if no goal can be reached.
    #[must_use]
    pub fn cost(&self) -> Option<C> {
        self.cost
    }

    /// How many paths there are.
    #[must_use]
    pub fn count(&self) -> PathCount {
        self.count
    }

    /// The work that finding them took.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// Each state that lies on some cheapest path, once, in no particular order. Its time depends on the
    /// number of states, however many paths there are.
    ///
    /// ```
    /// use search_core::{Search, from_fn};
    ///
    /// let town = from_fn((0, 0), |&(x, y)| [((x + 1, y), 1), ((x, y + 1), 1)], |&at| at == (40, 30));
    /// assert_eq!(Search::new(&town).all_cheapest_paths(|_| 0)?.states().len(), 41 * 31);
    /// # Ok::<(), search_core::StopReason>(())
    /// ```
    pub fn states(&self) -> impl ExactSizeIterator<Item = &S> {
        self.nodes.iter().map(|node| &node.state)
    }

    /// Lists the paths that visit no state twice, one at a time. There are finitely many, and
    /// unless the count is [`PathCount::Infinite`] they are all the paths.
    pub fn paths(&self) -> impl FusedIterator<Item = Path<S, A, C>>
    where
        S: Clone,
        A: Clone,
    {
        let on_route = vec![false; self.nodes.len()];
        let mut walk = Walk { all: self, starts: &self.starts, route: Vec::new(), on_route };
        std::iter::from_fn(move || walk.next_path()).fuse()
    }
}

/// A depth-first walk that pauses at each goal.
struct Walk<'a, S, A, C> {
    all: &'a AllPaths<S, A, C>,
    starts: &'a [usize],
    /// Each node on the way, and how many of its moves have been tried.
    route: Vec<(usize, usize)>,
    on_route: Vec<bool>,
}

impl<S: Clone, A: Clone, C: Cost> Walk<'_, S, A, C> {
    fn next_path(&mut self) -> Option<Path<S, A, C>> {
        let nodes = &self.all.nodes;
        // In an acyclic graph every move leads to a goal. With zero-cost cycles, the route itself can block
        // every way out of a region, and backtracking there could take exponential time. So once the walk
        // has met its own route, it checks before each step that a goal is still reachable.
        let mut is_wary = false;
        loop {
            let next = match self.route.last_mut() {
                None => *self.starts.split_off_first()?,
                Some((id, tried)) => {
                    let Some(&(_, next)) = nodes[*id].moves.get(*tried) else {
                        self.on_route[*id] = false;
                        self.route.pop();
                        continue;
                    };
                    *tried += 1;
                    next
                }
            };
            if self.on_route[next] {
                is_wary = true;
            } else if !is_wary || self.leads_to_goal(next) {
                self.on_route[next] = true;
                self.route.push((next, 0));
                if nodes[next].moves.is_empty() {
                    return self.path();
                }
            }
        }
    }

    fn leads_to_goal(&self, from: usize) -> bool {
        let mut seen = self.on_route.clone();
        let mut stack = vec![from];
        while let Some(id) = stack.pop() {
            let moves = &self.all.nodes[id].moves;
            if moves.is_empty() {
                return true;
            }
            let targets = moves.iter().map(|&(_, to)| to);
            stack.extend(targets.filter(|&to| !std::mem::replace(&mut seen[to], true)));
        }
        false
    }

    fn path(&self) -> Option<Path<S, A, C>> {
        let nodes = &self.all.nodes;
        let states = self.route.iter().map(|&(id, _)| nodes[id].state.clone()).collect();
        let taken = self.route.iter().filter(|&&(_, tried)| tried > 0);
        let actions = taken.map(|&(id, tried)| nodes[id].moves[tried - 1].0.clone()).collect();
        Some(Path::new(states, actions, self.all.cost?))
    }
}
