//! The timely dataflow that carries messages between processes.
//!
//! Work goes in rounds, which are the dataflow's timestamps. In a round each process sends one
//! message to every process and waits for one from each. So no process gets more than one round
//! ahead of another, which keeps timely's queues bounded.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use timely::WorkerConfig;
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::initialize::{
    CommsGuard, initialize_networking_from_sockets,
};
use timely::communication::{Allocator, Hooks};
use timely::dataflow::InputHandleVec;
use timely::dataflow::channels::pact;
use timely::dataflow::operators::Operator;
use timely::worker::Worker;

use super::codec;
use super::link::{InfallibleStream, PeerStatus};
use super::outbox::Payload;
use super::prelude::*;
use super::rendezvous::Links;

/// How often a waiting process checks its time limit and its cancel flag.
const WAKE: Duration = Duration::from_millis(10);

/// States are encoded before timely sees them. They therefore need not be `Send` or `'static`, and a
/// failure in their serde impls becomes an error here rather than a panic in timely.
#[derive(Clone, Serialize, Deserialize)]
struct Message {
    from: usize,
    to: usize,
    #[serde(with = "serde_bytes")]
    summary: Vec<u8>,
    payload: Payload,
}

/// Dropping it sends the exit message and waits for the links to close. It must not be dropped while
/// a panic unwinds, because timely would then panic in its own threads too.
pub(super) struct Exchange {
    pub index: usize,
    pub processes: usize,
    pub status: Arc<PeerStatus>,
    /// The messages of even rounds, and of odd ones.
    inboxes: Rc<RefCell<[Vec<Message>; 2]>>,
    // These three must be dropped in this order.
    input: InputHandleVec<u64, Message>,
    worker: Worker,
    _network: CommsGuard,
}

impl Exchange {
    pub fn start(index: usize, links: &Links, status: Arc<PeerStatus>) -> Result<Self> {
        let hooks = Hooks::default();
        let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
        let streams = links.iter().map(|link| link.clone().map(InfallibleStream::new)).collect();
        let (mut builders, _network) =
            initialize_networking_from_sockets(local, streams, index, 1, hooks)
                .map_err(|_| StopReason::OutOfResources)?;
        let allocator = Allocator::Tcp(builders.remove(0).build());
        // A worker with no timer never parks: it would spin while it waits.
        let mut worker = Worker::new(WorkerConfig::default(), allocator, Some(Instant::now()));
        let mut input = InputHandleVec::new();
        let inboxes = Rc::new(RefCell::new([Vec::new(), Vec::new()]));
        let delivered = Rc::clone(&inboxes);
        worker.dataflow::<u64, _, _>(|scope| {
            let by_addressee = pact::Exchange::new(|message: &Message| message.to as u64);
            input.to_stream(scope).sink(by_addressee, "Deliver", move |(arrivals, _)| {
                arrivals.for_each(|stamp, messages| {
                    let round = stamp.least().expect("the input stamps every message");
                    delivered.borrow_mut()[(round % 2) as usize].append(messages);
                });
            });
        });
        Ok(Self { index, processes: links.len(), status, inboxes, input, worker, _network })
    }

    /// A round that carries only summaries. Returns every process's, in order.
    pub fn all_gather<N: Serialize + DeserializeOwned>(
        &mut self,
        context: &mut Context<impl SearchProblem>,
        summary: &N,
    ) -> Result<Vec<N>, Halt> {
        let payloads = vec![Payload::default(); self.processes];
        Ok(self.all_to_all(context, summary, payloads)?.0)
    }

    /// Sends `summary` to all and a payload to each. Returns what each process sent here, in order.
    pub fn all_to_all<N: Serialize + DeserializeOwned>(
        &mut self,
        context: &mut Context<impl SearchProblem>,
        summary: &N,
        payloads: Vec<Payload>,
    ) -> Result<(Vec<N>, Vec<Payload>), Halt> {
        let summary = codec::encode(summary)?;
        let round = *self.input.time();
        for (to, payload) in payloads.into_iter().enumerate() {
            self.input.send(Message { from: self.index, to, summary: summary.clone(), payload });
        }
        self.input.advance_to(round + 1);
        let inbox = (round % 2) as usize;
        self.worker.step();
        // Counting messages ends a round one network trip sooner than a probe would.
        while self.inboxes.borrow()[inbox].len() < self.processes {
            self.status.check()?;
            context.poll()?;
            self.worker.step_or_park(Some(WAKE));
        }
        context.monitor.progress.stats.sent_bytes = self.status.sent_bytes.load(Relaxed);
        let mut messages = std::mem::take(&mut self.inboxes.borrow_mut()[inbox]);
        messages.sort_unstable_by_key(|message| message.from);
        let summaries = messages.iter().map(|message| codec::decode(&message.summary));
        let summaries = summaries.collect::<Result<_, _>>()?;
        Ok((summaries, messages.into_iter().map(|message| message.payload).collect()))
    }
}
