//! The timely dataflow that carries parcels between processes.
//!
//! Work goes in rounds, which are the dataflow's timestamps. In a round each process sends one
//! parcel to every process and waits for one from each. So none gets more than a round ahead,
//! which is what bounds timely's queues.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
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
use super::error::Halt;
use super::link::{Noticeboard, Unfailing};
use super::rendezvous::Links;
use crate::contract::cost::Cost;
use crate::contract::stop_reason::StopReason;
use crate::control::monitor::Monitor;

/// How often a process that waits looks at its clock and its cancel flag.
const WAKE: Duration = Duration::from_millis(10);

/// States travel as bytes, so that they need be neither `Send` nor `'static`, and so that a fault
/// in their serde impls is an error here and not a panic in timely.
#[derive(Clone, Serialize, Deserialize)]
struct Parcel {
    from: usize,
    to: usize,
    #[serde(with = "serde_bytes")]
    note: Vec<u8>,
    #[serde(with = "serde_bytes")]
    cargo: Vec<u8>,
}

/// Dropping it sends the farewell and waits for the links to close. It must not be dropped by a
/// panic, which timely would spread to its own threads.
pub(super) struct Exchange {
    pub index: usize,
    pub processes: usize,
    pub board: Arc<Noticeboard>,
    /// The parcels of even rounds, and of odd ones.
    inboxes: Rc<RefCell<[Vec<Parcel>; 2]>>,
    // These three must be dropped in this order.
    input: InputHandleVec<u64, Parcel>,
    worker: Worker,
    _network: CommsGuard,
}

impl Exchange {
    pub fn start(index: usize, links: &Links, board: Arc<Noticeboard>) -> Result<Self, StopReason> {
        let hooks = Hooks::default();
        let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
        let streams = links.iter().map(|link| link.clone().map(Unfailing::new)).collect();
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
            let by_addressee = pact::Exchange::new(|parcel: &Parcel| parcel.to as u64);
            input.to_stream(scope).sink(by_addressee, "Deliver", move |(arrivals, _)| {
                arrivals.for_each(|stamp, parcels| {
                    let round = stamp.least().expect("the input stamps every parcel");
                    delivered.borrow_mut()[(round % 2) as usize].append(parcels);
                });
            });
        });
        Ok(Self { index, processes: links.len(), board, inboxes, input, worker, _network })
    }

    /// A round that carries only notes. Returns every process's, in order.
    pub fn tell<N: Serialize + DeserializeOwned>(
        &mut self,
        monitor: &mut Monitor<'_, impl Cost>,
        note: &N,
    ) -> Result<Vec<N>, Halt> {
        self.trade(monitor, note, vec![Vec::new(); self.processes]).map(|(notes, _)| notes)
    }

    /// Sends `note` to all and a cargo to each. Returns what each process sent here, in order.
    pub fn trade<N: Serialize + DeserializeOwned>(
        &mut self,
        monitor: &mut Monitor<'_, impl Cost>,
        note: &N,
        cargoes: Vec<Vec<u8>>,
    ) -> Result<(Vec<N>, Vec<Vec<u8>>), Halt> {
        let note = codec::encode(note)?;
        let round = *self.input.time();
        for (to, cargo) in cargoes.into_iter().enumerate() {
            self.input.send(Parcel { from: self.index, to, note: note.clone(), cargo });
        }
        self.input.advance_to(round + 1);
        let inbox = (round % 2) as usize;
        self.worker.step();
        // Counting parcels ends a round one network trip sooner than a probe would.
        while self.inboxes.borrow()[inbox].len() < self.processes {
            self.board.check()?;
            monitor.check_in()?;
            self.worker.step_or_park(Some(WAKE));
        }
        monitor.sent_bytes = self.board.sent_bytes.load(Relaxed);
        let mut parcels = std::mem::take(&mut self.inboxes.borrow_mut()[inbox]);
        parcels.sort_unstable_by_key(|parcel| parcel.from);
        let notes = parcels.iter().map(|parcel| codec::decode(&parcel.note));
        let notes = notes.collect::<Result<_, _>>()?;
        Ok((notes, parcels.into_iter().map(|parcel| parcel.cargo).collect()))
    }
}
