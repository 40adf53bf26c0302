//! Distributed breadth-first search, with states partitioned by hash as in Stern and Dill (1997).
//! It goes layer by layer, and each layer in bulk-synchronous rounds.
//!
//! In each round every process receives the same summaries and makes the same decision from them, so
//! no leader is needed.
//!
//! If two processes hashed a state differently, each could store it, and it would be counted twice. To
//! detect that, two processes compute the key of every stored state: normally its sender and its owner.
//! When the owner generates a state itself, it sends a copy to the next process just for this check.

use super::agreement::{compare_settings, mismatch};
use super::codec;
use super::exchange::Exchange;
use super::outbox::{Outbox, Payload, Tally, unpack};
use super::prelude::*;
use super::shard::{Address, Shard};
use crate::engine::Finding;
use crate::limits::Charge;
use crate::store::Radius;
use crate::tables::{Buffer, Successor};

/// The most states that a process expands in a round.
const ROUND_STATES: u64 = 8192;
/// Roughly how many states of each round all the processes expand, to check that their problems agree.
const SAMPLES: usize = 16;

/// What a process tells all the others in a round.
#[derive(Default, Serialize, Deserialize)]
struct Summary {
    /// Its work since its last summary.
    expanded: u64,
    generated: u64,
    stored: u64,
    /// How many of its states in the current layer are still to be expanded.
    unexpanded: u64,
    /// The id of the first goal that it stored.
    goal: Option<usize>,
    samples: Vec<Sample>,
}

/// A state with a digest of its key, goal test and moves in the sender's problem. The other processes
/// compute the same digest, to detect a problem that differs from theirs.
#[derive(Serialize, Deserialize)]
struct Sample {
    #[serde(with = "serde_bytes")]
    state: Vec<u8>,
    digest: u64,
}

/// Runs this process's part of the search. `Ok` holds a result that every process reaches together,
/// which may be a limit. `Err` means that this process leaves without the others having agreed to.
pub(super) fn search<P: SearchProblem<State: Serialize + DeserializeOwned>>(
    context: &mut Context<P>,
    exchange: &mut Exchange,
    job: u64,
    seeks_goal: bool,
    visit: &mut dyn FnMut(&P::State, usize),
    layers: &mut Buffer<u64>,
) -> Result<Finding<P::State>, Halt> {
    let starts: Vec<_> = context.starts().collect();
    compare_settings(context, exchange, job, seeks_goal, &starts)?;
    let shard = Shard::new(context, exchange.processes, seeks_goal)?;
    let (summary, cheapest_move) = (Summary::default(), None);
    let mut bfs =
        Bfs { context, exchange, shard, seeks_goal, visit, layers, summary, cheapest_move };
    bfs.add_starts(&starts)?;
    let finding = bfs.run()?;
    // No process gives an answer until all have finished their checks.
    bfs.exchange.all_gather(bfs.context, &())?;
    Ok(finding)
}

struct Bfs<'a, 'run, P: SearchProblem> {
    context: &'a mut Context<'run, P>,
    exchange: &'a mut Exchange,
    shard: Shard<'run, P>,
    seeks_goal: bool,
    visit: &'a mut dyn FnMut(&P::State, usize),
    /// The sizes of the complete layers, over all processes.
    layers: &'a mut Buffer<u64>,
    summary: Summary,
    /// The cost of the cheapest move from this process's states in the current layer, and the id of
    /// the state that it starts from.
    cheapest_move: Option<(P::Cost, usize)>,
}

impl<P: SearchProblem<State: Serialize + DeserializeOwned>> Bfs<'_, '_, P> {
    /// Expands one layer after another, until a goal is found, the space is exhausted or a limit is reached.
    fn run(&mut self) -> Result<Finding<P::State>, Halt> {
        let mut radius = Radius::new();
        loop {
            let mut summaries = self.end_layer(&mut radius)?;
            if let Some(goal) = first_goal(&summaries) {
                return Ok(Ok(Some(self.path_to(goal)?)));
            }
            if unexpanded(&summaries) == 0 {
                return Ok(Ok(None));
            }
            self.layers.push(unexpanded(&summaries))?;
            if let Err(reason) = self.context.prove_within_limit(radius.sum) {
                return Ok(Err(reason));
            }
            while unexpanded(&summaries) > 0 {
                let allowance = self.context.monitor.expansions_left();
                // Even with no expansions left, run one more round, to report any goal just received.
                summaries = self.run_round(quota(&summaries, self.exchange.index, allowance))?;
                if let Some(goal) = first_goal(&summaries) {
                    return Ok(Ok(Some(self.path_to(goal)?)));
                }
                if allowance == 0 {
                    return Ok(Err(StopReason::ExpansionLimit));
                }
            }
        }
    }

    fn add_starts(&mut self, starts: &[P::State]) -> Result<(), Halt> {
        for state in starts {
            let (owner, key) = self.shard.place(self.context.key(state)?);
            if owner == self.exchange.index {
                self.shard.queue(Successor { state: state.clone(), key, edge: 0 })?;
            }
        }
        let mut outbox = self.new_outbox();
        self.admit_own(None, &mut outbox)?;
        // This round only cross-checks the keys of the starts. The next round's summary counts them.
        let (_, payloads) = self.exchange.all_to_all(self.context, &(), outbox.payloads)?;
        drop(outbox.charge);
        self.receive_all(&payloads)
    }

    fn new_outbox(&self) -> Outbox {
        Outbox::new(self.exchange.processes, self.seeks_goal, self.context.meter)
    }

    /// Runs the round between two layers, and adds the finished layer's cheapest move to `radius`.
    fn end_layer(&mut self, radius: &mut Radius<P::Cost>) -> Result<Vec<Summary>, Halt> {
        if let Some((cost, id)) = self.cheapest_move.take() {
            radius.note_move(Some(cost));
            self.add_sample(id)?;
        }
        self.shard.next_layer();
        let (summaries, _) = self.all_to_all(vec![Payload::default(); self.exchange.processes])?;
        radius.note_move(self.check_samples(&summaries)?);
        radius.finish_layer();
        Ok(summaries)
    }

    fn run_round(&mut self, quota: usize) -> Result<Vec<Summary>, Halt> {
        let processes = self.exchange.processes;
        let first = self.shard.unexpanded.start;
        let mut outbox = self.new_outbox();
        self.expand(first + quota, &mut outbox)?;
        for id in (first..self.shard.unexpanded.start).take(SAMPLES.div_ceil(processes)) {
            self.add_sample(id)?;
        }
        let (summaries, payloads) = self.all_to_all(outbox.payloads)?;
        drop(outbox.charge);
        self.check_samples(&summaries)?;
        self.receive_all(&payloads)?;
        Ok(summaries)
    }

    /// Expands states up to the id `end`, or until the outbox is full or a goal is found.
    fn expand(&mut self, end: usize, outbox: &mut Outbox) -> Result<(), Halt> {
        let index = self.exchange.index;
        while self.shard.unexpanded.start < end && !outbox.is_full() && self.summary.goal.is_none()
        {
            self.exchange.status.check()?;
            let id = self.shard.unexpanded.start;
            let (state, mut halt) = (self.shard.registry.load(id)?.clone(), None);
            self.context.expand(
                &state,
                #[inline(always)]
                |context, _, state, cost| {
                    self.summary.generated += 1;
                    if self.cheapest_move.is_none_or(|(least, _)| cost < least) {
                        self.cheapest_move = Some((cost, id));
                    }
                    let (key, edge) = (context.key(&state)?, id as u32);
                    let (owner, own_key) = self.shard.place(key);
                    if owner == index {
                        return self.shard.queue(Successor { state, key: own_key, edge });
                    }
                    if halt.is_none() {
                        halt = outbox.pack(owner, edge, key, &state).err();
                    }
                    Ok(())
                },
            )?;
            halt.map_or(Ok(()), Err)?;
            self.shard.unexpanded.start += 1;
            self.summary.expanded += 1;
            if self.shard.has_a_batch() {
                self.admit_own(Some(index), outbox)?;
            }
        }
        self.admit_own(Some(index), outbox)
    }

    fn receive_all(&mut self, payloads: &[Payload]) -> Result<(), Halt> {
        let mut received = Charge::new(self.context.meter);
        received.add(payloads.iter().map(|payload| payload.bytes.len()).sum())?;
        payloads.iter().enumerate().try_for_each(|(sender, payload)| self.receive(sender, payload))
    }

    fn receive(&mut self, sender: usize, payload: &Payload) -> Result<(), Halt> {
        let index = self.exchange.index;
        let (mut unread, mut tally) = (&payload.bytes[..], Tally::default());
        while tally.states < payload.tally.states {
            let (parent, state) = unpack(&mut unread, self.seeks_goal)?;
            let key = self.context.key(&state)?;
            tally.add(key);
            let (owner, key) = self.shard.place(key);
            // A state that the sender owns was sent here only to have its key checked.
            if owner == index && sender != index {
                self.shard.queue(Successor { state, key, edge: parent })?;
            }
            if self.shard.has_a_batch() {
                self.admit(Some(sender))?;
                self.context.poll()?;
            }
        }
        if tally != payload.tally {
            return Err(mismatch(sender, index, "hashes or ranks for one state"));
        }
        self.admit(Some(sender))
    }

    /// Stores the states that this process generated for itself, and sends the new ones to the next
    /// process to have their keys checked.
    fn admit_own(&mut self, sender: Option<usize>, outbox: &mut Outbox) -> Result<(), Halt> {
        let first = self.shard.registry.len();
        self.admit(sender)?;
        let witness = (self.exchange.index + 1) % self.exchange.processes;
        for id in first..self.shard.registry.len() {
            let state = self.shard.registry.load(id)?;
            outbox.pack(witness, 0, self.context.key(state)?, state)?;
        }
        Ok(())
    }

    fn admit(&mut self, sender: Option<usize>) -> Result<(), Halt> {
        for id in self.shard.admit(sender)? {
            self.exchange.status.check()?;
            self.summary.stored += 1;
            *self.context.stored() += 1;
            let state = self.shard.registry.load(id)?;
            (self.visit)(state, self.layers.len());
            if self.seeks_goal && self.summary.goal.is_none() && self.context.problem.is_goal(state)
            {
                self.summary.goal = Some(id);
            }
        }
        Ok(())
    }

    /// Sends the summary with `payloads`, and adds the others' work to the statistics.
    fn all_to_all(&mut self, payloads: Vec<Payload>) -> Result<(Vec<Summary>, Vec<Payload>), Halt> {
        let mut summary = std::mem::take(&mut self.summary);
        summary.unexpanded = self.shard.unexpanded.len() as u64;
        let (summaries, payloads) = self.exchange.all_to_all(self.context, &summary, payloads)?;
        for (_, theirs) in from_others(&summaries, self.exchange.index) {
            self.context.monitor.count(theirs.expanded, theirs.generated);
            *self.context.stored() += theirs.stored;
        }
        Ok((summaries, payloads))
    }

    /// Adds state `id` to the next summary, for the other processes to check.
    fn add_sample(&mut self, id: usize) -> Result<(), Halt> {
        let (state, mut bytes) = (&*self.shard.registry.state(id)?, Vec::new());
        let copy = codec::append_state(&mut bytes, state)?;
        let digest = self.examine(state)?.0;
        // The copy is equal, but may have lost a field that `Eq` ignores and the moves depend on.
        if self.examine(&copy)?.0 != digest {
            return Err(codec::changed_state().into());
        }
        self.summary.samples.push(Sample { state: bytes, digest });
        Ok(())
    }

    /// Checks the other processes' samples, and returns the cost of the cheapest move from any of them.
    /// Recomputing that cost here means that costs are never sent, so they need no serde impls.
    fn check_samples(&self, summaries: &[Summary]) -> Result<Option<P::Cost>, Halt> {
        let (index, mut cheapest) = (self.exchange.index, None);
        for (peer, summary) in from_others(summaries, index) {
            for sample in &summary.samples {
                let (digest, cost) = self.examine(&codec::decode(&sample.state)?)?;
                if digest != sample.digest {
                    let what = "problems: they disagree on a state's moves or goal";
                    return Err(mismatch(peer, index, what));
                }
                cost.inspect(|&cost| lower(&mut cheapest, cost));
            }
        }
        Ok(cheapest)
    }

    /// The digest of a [`Sample`] of `state`, and the cost of the state's cheapest move.
    fn examine(&self, state: &P::State) -> Result<(u64, Option<P::Cost>)> {
        let problem = self.context.problem;
        let key_and_goal = (self.context.key(state)?, self.seeks_goal && problem.is_goal(state));
        let (mut digest, mut cheapest) = (digest_of(&key_and_goal), None);
        Forward::moves(problem, state, |_, next, cost| {
            let next = self.context.settings.canonical(problem, next);
            digest = digest_of(&(digest, next, format!("{cost:?}")));
            lower(&mut cheapest, cost);
        });
        if problem.has_failed() { Err(StopReason::ProblemFailed) } else { Ok((digest, cheapest)) }
    }

    /// Follows parents from `goal` back to a start. In each round one process sends the stretch of the
    /// path that it owns, and the others check that stretch against their own problem.
    fn path_to(&mut self, goal: Address) -> Result<Vec<P::State>, Halt> {
        let (index, problem) = (self.exchange.index, self.context.problem);
        let (mut path, mut next) = (Vec::new(), Some(goal));
        while let Some(Address { process: owner, .. }) = next {
            let mut stretch = Vec::new();
            while let Some(Address { id, .. }) = next.filter(|next| next.process == index) {
                stretch.push(self.shard.registry.state(id)?.into_owned());
                next = self.shard.parent(id);
            }
            (stretch, next) =
                self.exchange.all_gather(self.context, &(stretch, next))?.swap_remove(owner);
            let joined: Vec<_> = path.last().into_iter().chain(&stretch).collect();
            // The owner skips this check, since the whole path is retraced at the end.
            if owner != index
                && (path.is_empty() && !problem.is_goal(&stretch[0])
                    || joined.windows(2).any(|pair| self.lacks_move(pair[1], pair[0])))
            {
                return Err(mismatch(owner, index, "problems: the path of one fails in the other"));
            }
            path.append(&mut stretch);
        }
        path.reverse();
        Ok(path)
    }

    /// False if the problem fails, which the report then says.
    fn lacks_move(&self, from: &P::State, to: &P::State) -> bool {
        let (Context { problem, settings, .. }, mut is_found) = (&*self.context, false);
        Forward::moves(*problem, from, |_, next, _| {
            is_found |= settings.canonical(problem, next) == *to
        });
        !is_found && !problem.has_failed()
    }
}

fn from_others(summaries: &[Summary], index: usize) -> impl Iterator<Item = (usize, &Summary)> {
    summaries.iter().enumerate().filter(move |&(peer, _)| peer != index)
}

fn unexpanded(summaries: &[Summary]) -> u64 {
    summaries.iter().map(|summary| summary.unexpanded).sum()
}

/// All goals reported in one round have the same depth, since an extra round comes between layers.
fn first_goal(summaries: &[Summary]) -> Option<Address> {
    let process = summaries.iter().position(|summary| summary.goal.is_some())?;
    Some(Address { process, id: summaries[process].goal? })
}

/// How many states process `index` may expand, so that the total over all processes stays within `allowance`.
fn quota(summaries: &[Summary], index: usize, allowance: u64) -> usize {
    let wanted = |summary: &Summary| summary.unexpanded.min(ROUND_STATES);
    let left = allowance.saturating_sub(summaries[..index].iter().map(wanted).sum());
    wanted(&summaries[index]).min(left) as usize
}
