//! The breadth-first search itself: layer by layer, and each layer in rounds.
//!
//! Every process hears the same notes in each round and draws the same conclusion from them, so
//! there is no leader.

use serde::{Deserialize, Serialize};

use super::agreement::{Portable, Sample, mismatch};
use super::error::Halt;
use super::exchange::Exchange;
use super::outbox::{Outbox, unpack};
use super::share::{Address, Arrival, Partition, Share};
use crate::algorithms::run::Run;
use crate::algorithms::tree::{Tally, prove_radius};
use crate::contract::cost::lower;
use crate::contract::direction::Forward;
use crate::contract::stop_reason::StopReason;
use crate::contract::sum::Sum;

/// The most states that a process expands in a round.
const ROUND_STATES: u64 = 8192;
/// About how many of a round's states all the processes expand, to compare their problems.
const SAMPLES: usize = 16;

/// An end that all processes reach together.
pub(super) enum Verdict {
    Goal(Address),
    Exhausted,
    Stopped(StopReason),
}

/// What a process tells all the others in a round.
#[derive(Default, Serialize, Deserialize)]
struct Note {
    /// Its work since its last note.
    expanded: u64,
    generated: u64,
    stored: u64,
    /// What it has left of the current layer.
    unexpanded: u64,
    /// The id of the first goal that it stored.
    goal: Option<usize>,
    samples: Vec<Sample>,
}

pub(super) struct Sweep<'a, 'run, P: Portable, V> {
    pub run: &'a mut Run<'run, P>,
    pub exchange: &'a mut Exchange,
    pub share: Share<P::State>,
    partition: Partition,
    seeks_goal: bool,
    visit: V,
    /// The sizes of the complete layers, over all processes.
    layers: &'a mut Vec<u64>,
    note: Note,
    /// The cheapest move out of this share of the current layer, and the state that has it.
    cheapest_move: Option<(P::Cost, usize)>,
}

impl<'a, 'run, P: Portable, V: FnMut(&P::State, usize)> Sweep<'a, 'run, P, V> {
    pub fn new(
        run: &'a mut Run<'run, P>,
        exchange: &'a mut Exchange,
        (seeks_goal, visit): (bool, V),
        layers: &'a mut Vec<u64>,
    ) -> Result<Self, StopReason> {
        let processes = exchange.processes;
        let share = Share::new(run.space, processes, seeks_goal)?;
        let is_dense = run.space.ranking.is_some();
        let partition = Partition { processes: processes as u64, is_dense };
        let (note, cheapest_move) = (Note::default(), None);
        Ok(Self { run, exchange, share, partition, seeks_goal, visit, layers, note, cheapest_move })
    }

    pub fn search(&mut self, starts: &[P::State]) -> Result<Verdict, Halt> {
        self.plant(starts)?;
        let mut radius = Sum::zero();
        loop {
            let (mut notes, step) = self.take_census()?;
            if let Some(goal) = first_goal(&notes) {
                return Ok(Verdict::Goal(goal));
            }
            if unexpanded(&notes) == 0 {
                return Ok(Verdict::Exhausted);
            }
            self.run.space.budget.push(self.layers, unexpanded(&notes))?;
            // An overflowed sum leaves the old radius, which is still a lower bound.
            radius = step.and_then(|step| radius.plus(step)).unwrap_or(radius);
            if let Err(reason) = prove_radius(self.run, radius) {
                return Ok(Verdict::Stopped(reason));
            }
            while unexpanded(&notes) > 0 {
                let allowance = self.run.monitor.max_expansions() - self.run.monitor.expanded;
                // With no allowance this round only tells of goals that the last one stored.
                notes = self.play_round(quota(&notes, self.exchange.index, allowance))?;
                if let Some(goal) = first_goal(&notes) {
                    return Ok(Verdict::Goal(goal));
                }
                if allowance == 0 {
                    return Ok(Verdict::Stopped(StopReason::ExpansionLimit));
                }
            }
        }
    }

    fn plant(&mut self, starts: &[P::State]) -> Result<(), Halt> {
        let space = self.run.space;
        for state in starts {
            let (owner, key) = self.partition.place(space.key(state)?);
            if owner == self.exchange.index {
                space.hold(state)?;
                self.share.queue(space, Arrival { state: state.clone(), key, parent: 0 })?;
            }
        }
        self.admit(None)
    }

    /// The round between layers. Returns the notes, and the cheapest move out of the last layer.
    fn take_census(&mut self) -> Result<(Vec<Note>, Option<P::Cost>), Halt> {
        let space = self.run.space;
        let mut step = None;
        if let Some((cost, id)) = self.cheapest_move.take() {
            step = Some(cost);
            self.add_sample(id)?;
        }
        self.share.next_layer(space);
        let (notes, _) = self.trade(vec![Vec::new(); self.exchange.processes])?;
        self.check_samples(&notes, |cost| lower(&mut step, cost))?;
        Ok((notes, step))
    }

    fn play_round(&mut self, quota: usize) -> Result<Vec<Note>, Halt> {
        let budget = self.run.space.budget;
        let processes = self.exchange.processes;
        let first = self.share.unexpanded.start;
        let mut outbox = Outbox::new(processes, self.seeks_goal);
        self.expand(first + quota, &mut outbox)?;
        for id in (first..self.share.unexpanded.start).take(SAMPLES.div_ceil(processes)) {
            self.add_sample(id)?;
        }
        let (notes, cargoes) = self.trade(outbox.cargoes)?;
        budget.release(outbox.charged);
        self.check_samples(&notes, |_| ())?;
        let received = cargoes.iter().map(Vec::len).sum();
        budget.charge(received)?;
        for (sender, cargo) in cargoes.iter().enumerate() {
            self.unload(sender, cargo)?;
        }
        budget.release(received);
        Ok(notes)
    }

    /// Expands states up to the id `end`, or until the outbox is full or a goal is found.
    fn expand(&mut self, end: usize, outbox: &mut Outbox) -> Result<(), Halt> {
        let (space, index) = (self.run.space, self.exchange.index);
        while self.share.unexpanded.start < end && !outbox.is_full() && self.note.goal.is_none() {
            self.exchange.board.check()?;
            self.run.monitor.permit(1)?;
            let id = self.share.unexpanded.start;
            let state = self.share.visited.states[id].clone();
            let (mut tally, mut halt) = (Tally::new(), None);
            tally.expand::<P, Forward>(
                space,
                (id, &state),
                #[inline(always)]
                |child| {
                    let (owner, key) = self.partition.place(child.key);
                    let (parent, state) = (id as u32, child.state);
                    if owner == index {
                        return self.share.queue(space, Arrival { state, key, parent });
                    }
                    if halt.is_none() {
                        halt = outbox.pack(space.budget, owner, (parent, &state)).err();
                    }
                    space.let_go(&state);
                    Ok(())
                },
            )?;
            halt.map_or(Ok(()), Err)?;
            self.record(id, &tally);
            if self.share.has_a_batch() {
                self.admit(Some(index))?;
            }
        }
        self.admit(Some(index))
    }

    fn record(&mut self, id: usize, tally: &Tally<P::Cost>) {
        self.share.unexpanded.start += 1;
        self.note.expanded += 1;
        self.note.generated += tally.generated;
        self.run.monitor.expanded += 1;
        self.run.monitor.generated += tally.generated;
        if let Some(cost) = tally.cheapest_move
            && self.cheapest_move.is_none_or(|(least, _)| cost < least)
        {
            self.cheapest_move = Some((cost, id));
        }
    }

    fn unload(&mut self, sender: usize, mut cargo: &[u8]) -> Result<(), Halt> {
        let (space, index) = (self.run.space, self.exchange.index);
        while !cargo.is_empty() {
            let (parent, state) = unpack(&mut cargo, self.seeks_goal)?;
            let (owner, key) = self.partition.place(space.key(&state)?);
            if owner != index {
                return Err(mismatch(sender, index, "hashes or ranks for one state"));
            }
            space.hold(&state)?;
            self.share.queue(space, Arrival { state, key, parent })?;
            if self.share.has_a_batch() || cargo.is_empty() {
                self.admit(Some(sender))?;
                self.run.monitor.check_in()?;
            }
        }
        Ok(())
    }

    fn admit(&mut self, sender: Option<usize>) -> Result<(), Halt> {
        let space = self.run.space;
        for id in self.share.admit(space, sender)? {
            self.exchange.board.check()?;
            self.note.stored += 1;
            self.run.monitor.stored += 1;
            let state = &self.share.visited.states[id];
            (self.visit)(state, self.layers.len());
            if self.seeks_goal && self.note.goal.is_none() && space.problem.is_goal(state) {
                self.note.goal = Some(id);
            }
        }
        Ok(())
    }

    /// Sends the note with `cargoes`, and adds the others' work to the statistics.
    fn trade(&mut self, cargoes: Vec<Vec<u8>>) -> Result<(Vec<Note>, Vec<Vec<u8>>), Halt> {
        let mut note = std::mem::take(&mut self.note);
        note.unexpanded = self.share.unexpanded.len() as u64;
        let monitor = &mut self.run.monitor;
        let (notes, cargoes) = self.exchange.trade(monitor, &note, cargoes)?;
        for (_, theirs) in from_others(&notes, self.exchange.index) {
            monitor.expanded += theirs.expanded;
            monitor.generated += theirs.generated;
            monitor.stored += theirs.stored;
        }
        Ok((notes, cargoes))
    }

    fn add_sample(&mut self, id: usize) -> Result<(), Halt> {
        let state = &self.share.visited.states[id];
        self.note.samples.push(Sample::of(self.run.space, state, self.seeks_goal)?);
        Ok(())
    }

    fn check_samples(
        &mut self,
        notes: &[Note],
        mut on_cheapest_move: impl FnMut(P::Cost),
    ) -> Result<(), Halt> {
        let index = self.exchange.index;
        for (peer, note) in from_others(notes, index) {
            for sample in &note.samples {
                let cheapest = sample.check(self.run.space, (peer, index), self.seeks_goal)?;
                cheapest.into_iter().for_each(&mut on_cheapest_move);
            }
        }
        Ok(())
    }
}

fn from_others(notes: &[Note], index: usize) -> impl Iterator<Item = (usize, &Note)> {
    notes.iter().enumerate().filter(move |&(peer, _)| peer != index)
}

fn unexpanded(notes: &[Note]) -> u64 {
    notes.iter().map(|note| note.unexpanded).sum()
}

/// Goals told of in one round are equally deep, since a census comes between layers.
fn first_goal(notes: &[Note]) -> Option<Address> {
    notes.iter().enumerate().find_map(|(process, note)| Some(Address { process, id: note.goal? }))
}

/// How many states process `index` may expand, so that all together keep within `allowance`.
fn quota(notes: &[Note], index: usize, allowance: u64) -> usize {
    let wish = |note: &Note| note.unexpanded.min(ROUND_STATES);
    let left = allowance.saturating_sub(notes[..index].iter().map(wish).sum());
    wish(&notes[index]).min(left) as usize
}
