//! Distributed breadth-first search, with states partitioned by hash as in Stern and Dill (1997).
//! It goes layer by layer, and each layer in bulk-synchronous rounds.
//!
//! Every process hears the same summaries in each round and draws the same conclusion from them, so
//! there is no leader.
//!
//! Every stored state passes through serde, and has its key computed by two processes. Most do on the
//! way to their owner. One that its owner found itself is sent on to the next process, which only
//! checks it. Otherwise two processes whose hashes differ could each keep it, and count it twice.

use serde::{Deserialize, Serialize};

use super::agreement::{Sample, SerializableProblem, mismatch};
use super::error::Halt;
use super::exchange::Exchange;
use super::outbox::{Outbox, Payload, Tally, unpack};
use super::shard::{Address, Partition, Shard};
use crate::context::Context;
use crate::limits::Charge;
use crate::prelude::*;
use crate::store::Radius;
use crate::tables::{Buffer, Successor};

/// The most states that a process expands in a round.
const ROUND_STATES: u64 = 8192;
/// About how many of a round's states all the processes expand, to compare their problems.
const SAMPLES: usize = 16;

/// An end that all processes reach together.
pub(super) enum Ending {
    Goal(Address),
    Exhausted,
    Stopped(StopReason),
}

/// What a process tells all the others in a round.
#[derive(Default, Serialize, Deserialize)]
struct Summary {
    /// Its work since its last summary.
    expanded: u64,
    generated: u64,
    stored: u64,
    /// What it has left of the current layer.
    unexpanded: u64,
    /// The id of the first goal that it stored.
    goal: Option<usize>,
    samples: Vec<Sample>,
}

pub(super) struct DistributedBfs<'a, 'run, P: SerializableProblem, V> {
    pub context: &'a mut Context<'run, P>,
    pub exchange: &'a mut Exchange,
    pub shard: Shard<P::State>,
    partition: Partition,
    seeks_goal: bool,
    visit: V,
    /// The sizes of the complete layers, over all processes.
    layers: &'a mut Buffer<u64>,
    summary: Summary,
    /// The cheapest move out of this shard of the current layer, and the state that has it.
    cheapest_move: Option<(P::Cost, usize)>,
}

impl<'a, 'run, P: SerializableProblem, V: FnMut(&P::State, usize)> DistributedBfs<'a, 'run, P, V> {
    pub fn new(
        context: &'a mut Context<'run, P>,
        exchange: &'a mut Exchange,
        (seeks_goal, visit): (bool, V),
        layers: &'a mut Buffer<u64>,
    ) -> Result<Self, StopReason> {
        let processes = exchange.processes;
        let shard = Shard::new(context, processes, seeks_goal)?;
        let is_dense = context.settings.ranking.is_some();
        let partition = Partition { processes: processes as u64, is_dense };
        let (summary, cheapest_move) = (Summary::default(), None);
        Ok(Self {
            context,
            exchange,
            shard,
            partition,
            seeks_goal,
            visit,
            layers,
            summary,
            cheapest_move,
        })
    }

    pub fn search(&mut self, starts: &[P::State]) -> Result<Ending, Halt> {
        self.add_starts(starts)?;
        let mut radius = Radius::new();
        loop {
            let (mut summaries, step) = self.end_layer()?;
            if let Some(goal) = first_goal(&summaries) {
                return Ok(Ending::Goal(goal));
            }
            if unexpanded(&summaries) == 0 {
                return Ok(Ending::Exhausted);
            }
            self.layers.push(unexpanded(&summaries))?;
            radius.note_move(step);
            radius.finish_layer();
            if let Err(reason) = self.context.prove_within_limit(radius.sum) {
                return Ok(Ending::Stopped(reason));
            }
            while unexpanded(&summaries) > 0 {
                let allowance = self.context.monitor.expansions_left();
                // With no expansions left, one more round reports the goals received in the last.
                summaries = self.run_round(quota(&summaries, self.exchange.index, allowance))?;
                if let Some(goal) = first_goal(&summaries) {
                    return Ok(Ending::Goal(goal));
                }
                if allowance == 0 {
                    return Ok(Ending::Stopped(StopReason::ExpansionLimit));
                }
            }
        }
    }

    fn add_starts(&mut self, starts: &[P::State]) -> Result<(), Halt> {
        for state in starts {
            let (owner, key) = self.partition.place(self.context.key(state)?);
            if owner == self.exchange.index {
                self.shard.queue(
                    self.context.problem,
                    Successor { state: state.clone(), key, edge: 0 },
                )?;
            }
        }
        let mut outbox = self.new_outbox();
        self.admit_own(None, &mut outbox)?;
        // This round only checks the starts. Their summary goes with the next.
        let (_, payloads) = self.exchange.all_to_all(self.context, &(), outbox.payloads)?;
        drop(outbox.charge);
        self.receive_all(&payloads)
    }

    fn new_outbox(&self) -> Outbox {
        Outbox::new(self.exchange.processes, self.seeks_goal, self.context.meter)
    }

    /// The round between layers. Returns the summaries, and the cheapest move out of the last layer.
    fn end_layer(&mut self) -> Result<(Vec<Summary>, Option<P::Cost>), Halt> {
        let mut step = None;
        if let Some((cost, id)) = self.cheapest_move.take() {
            step = Some(cost);
            self.add_sample(id)?;
        }
        self.shard.next_layer(self.context);
        let (summaries, _) = self.all_to_all(vec![Payload::default(); self.exchange.processes])?;
        self.check_samples(&summaries, |cost| lower(&mut step, cost))?;
        Ok((summaries, step))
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
        self.check_samples(&summaries, |_| ())?;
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
                    let (owner, own_key) = self.partition.place(key);
                    if owner == index {
                        let successor = Successor { state, key: own_key, edge };
                        return self.shard.queue(context.problem, successor);
                    }
                    if halt.is_none() {
                        halt = outbox.pack(owner, edge, (key, &state)).err();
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
            let (owner, key) = self.partition.place(key);
            // A state that is the sender's own was sent only to be checked.
            if owner == index && sender != index {
                self.shard.queue(self.context.problem, Successor { state, key, edge: parent })?;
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

    /// Admits states that this process found itself, and sends the new ones on to be checked.
    fn admit_own(&mut self, sender: Option<usize>, outbox: &mut Outbox) -> Result<(), Halt> {
        let first = self.shard.registry.len();
        self.admit(sender)?;
        let witness = (self.exchange.index + 1) % self.exchange.processes;
        for id in first..self.shard.registry.len() {
            let state = self.shard.registry.load(id)?;
            outbox.pack(witness, 0, (self.context.key(state)?, state))?;
        }
        Ok(())
    }

    fn admit(&mut self, sender: Option<usize>) -> Result<(), Halt> {
        for id in self.shard.admit(self.context.problem, sender)? {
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

    fn add_sample(&mut self, id: usize) -> Result<(), Halt> {
        let state = &*self.shard.registry.state(id)?;
        self.summary.samples.push(Sample::of(self.context, state, self.seeks_goal)?);
        Ok(())
    }

    fn check_samples(
        &mut self,
        summaries: &[Summary],
        mut on_cheapest_move: impl FnMut(P::Cost),
    ) -> Result<(), Halt> {
        let index = self.exchange.index;
        for (peer, summary) in from_others(summaries, index) {
            for sample in &summary.samples {
                let cheapest = sample.check(self.context, (peer, index), self.seeks_goal)?;
                cheapest.into_iter().for_each(&mut on_cheapest_move);
            }
        }
        Ok(())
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
    summaries
        .iter()
        .enumerate()
        .find_map(|(process, summary)| Some(Address { process, id: summary.goal? }))
}

/// How many states process `index` may expand, so that all together keep within `allowance`.
fn quota(summaries: &[Summary], index: usize, allowance: u64) -> usize {
    let wanted = |summary: &Summary| summary.unexpanded.min(ROUND_STATES);
    let left = allowance.saturating_sub(summaries[..index].iter().map(wanted).sum());
    wanted(&summaries[index]).min(left) as usize
}
