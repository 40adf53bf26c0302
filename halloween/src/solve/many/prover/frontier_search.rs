//! Bidirectional frontier search with delayed duplicate detection (Korf, 2004), under a deadline.
//!
//! A configuration's moves depend on the time at which it is reached, so to search-core each time
//! makes another state. Here only the earliest is kept, which has all the moves of any later one.
//! Steps can be undone, so a new layer can repeat only the last two.

use search_core::{Reservation, Search, StopReason};

use super::meta_agent::{Configuration, MetaAgent, State};
use crate::solve::bounds::Routes;

/// A layer's own header and the allocator's.
const LAYER_BYTES: usize = 64;

/// Each of these rests on a search that ran to its end.
pub(super) enum Trial {
    /// The shortest routes, which meet the deadline.
    Met(Routes),
    /// No routes meet the deadline.
    Missed,
    Unsolvable,
}

/// The configurations that one side first reaches at each time, sorted.
struct Layers<'a> {
    agent: MetaAgent<'a>,
    layers: Vec<Vec<Configuration>>,
    bytes: usize,
    memory: Reservation,
}

/// Searches forward and backward by turns, and raises the job's lower bound as it goes.
pub(super) fn search(agents: [MetaAgent<'_>; 2]) -> Result<Trial, StopReason> {
    let MetaAgent { job, deadline, tally, .. } = agents[0];
    let [forward, backward] = agents.map(Layers::new);
    let (mut forward, mut backward) = (forward?, backward?);
    for steps in 0..=deadline {
        job.bounds.prove(steps);
        if let Some(meeting) = common(forward.newest(), backward.newest()).next() {
            let mut path = forward.path_back(meeting);
            path.reverse();
            path.extend(&backward.path_back(meeting)[1..]);
            return Ok(Trial::Met(forward.agent.routes(&path)));
        }
        let is_forward = forward.newest().len() <= backward.newest().len();
        let side = if is_forward { &mut forward } else { &mut backward };
        if steps < deadline {
            side.advance()?;
        }
        if side.newest().is_empty() {
            return Ok(if tally.has_cut.get() { Trial::Missed } else { Trial::Unsolvable });
        }
    }
    Ok(Trial::Missed)
}

impl<'a> Layers<'a> {
    fn new(agent: MetaAgent<'a>) -> Result<Self, StopReason> {
        let (layers, memory) = (vec![vec![agent.origin]], agent.job.budget.reserve(0)?);
        Ok(Self { agent, layers, bytes: 0, memory })
    }

    fn newest(&self) -> &[Configuration] {
        &self.layers[self.layers.len() - 1]
    }

    fn advance(&mut self) -> Result<(), StopReason> {
        let (budget, time) = (self.agent.job.budget, self.layers.len() as u32 - 1);
        self.agent.horizon = time + 1;
        let starts = self.newest().iter().map(|&configuration| State { configuration, time });
        let _starts = budget.reserve(starts.len() * size_of::<State>())?;
        let mut memory = budget.reserve(0)?;
        let (mut next, mut refusal) = (Vec::new(), None);
        let search = Search::new(&self.agent).within(budget).starts(starts);
        let exploration = search.explore(|state, depth| {
            if next.len() == next.capacity() && refusal.is_none() {
                let more = next.len() / 2 + 64;
                refusal = memory.resize((next.len() + more) * size_of::<Configuration>()).err();
                next.reserve_exact(if refusal.is_none() { more } else { 0 });
            }
            if depth == 1 && refusal.is_none() {
                next.push(state.configuration);
            }
        });
        if let Some(reason) = self.agent.tally.failure.get().or(exploration.stopped).or(refusal) {
            return Err(reason);
        }
        next.sort_unstable();
        for older in self.layers.iter().rev().take(2) {
            let mut older = older.iter().peekable();
            next.retain(|new| {
                while older.next_if(|&old| old < new).is_some() {}
                older.peek() != Some(&new)
            });
        }
        next.shrink_to_fit();
        drop(memory);
        self.bytes += size_of_val(&next[..]) + LAYER_BYTES;
        self.layers.push(next);
        self.memory.resize(self.bytes)
    }

    /// The configurations from one of the newest layer back to the origin.
    fn path_back(&self, end: Configuration) -> Vec<Configuration> {
        let mut path = vec![end];
        for layer in self.layers.iter().rev().skip(1) {
            let previous = self.agent.neighbour_among(path[path.len() - 1], layer);
            path.push(previous.expect("each layer is made from the one before"));
        }
        path
    }
}

/// What two sorted layers share.
fn common<'a>(
    one: &'a [Configuration],
    other: &'a [Configuration],
) -> impl Iterator<Item = Configuration> {
    let (small, large) = if one.len() < other.len() { (one, other) } else { (other, one) };
    small.iter().copied().filter(|it| large.binary_search(it).is_ok())
}
