//! Connects every pair of processes, within a deadline.
//!
//! A process dials those before it in the list, and is dialled by those after it. No caller can block it,
//! and nothing that a caller sends is trusted until its [handshake](super::handshake) is complete. So
//! a stranger who connects to the port cannot delay the cluster.

use std::collections::BTreeSet;
use std::io;
use std::mem;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::description::Cluster;
use super::handshake::{Connection, Greeter, Greeting, Handshake, Progress};
use super::link::{Link, PeerStatus};
use super::prelude::*;

const POLL: Duration = Duration::from_millis(2);
const REDIAL: Duration = Duration::from_millis(25);
/// How many callers are kept at each stage of the handshake, besides one for each peer.
const STRANGERS: usize = 64;

/// One for each process; `None` for this one.
pub(super) type Links = Vec<Option<Arc<Link>>>;

/// The state of the outgoing call to a process earlier in the list.
enum Dial {
    RetryAt(Instant),
    Pending(Handshake),
    /// It was linked or refused.
    Over,
}

struct Rendezvous<'a> {
    cluster: &'a Cluster,
    status: &'a Arc<PeerStatus>,
    links: &'a mut Links,
    greeter: Greeter<'a>,
    dials: Vec<Dial>,
    callers: Vec<Handshake>,
    /// Why the last call to each process failed.
    last_errors: Vec<Option<io::Error>>,
    has_refused_a_caller: bool,
    /// The first mismatch found. It is reported only after every peer is contacted, so that all learn of it.
    disagreement: Option<Failure>,
}

/// Fills `links`, and keeps the links made so far if it fails, so that those peers can be told why.
pub(super) fn connect(
    cluster: &Cluster,
    status: &Arc<PeerStatus>,
    links: &mut Links,
    mut poll: impl FnMut() -> Result<()>,
) -> Result<(), Halt> {
    let started = Instant::now();
    let Cluster { index, silence_timeout, ref secret, .. } = *cluster;
    let processes = cluster.members.len();
    cluster.listener.set_nonblocking(true).map_err(|error| {
        Failure::here(ClusterErrorKind::CannotListen, format!("cannot listen: {error}"))
    })?;
    links.resize(processes, None);
    let greeting = Greeting { version: version(), index, processes, silence_timeout };
    let mut rendezvous = Rendezvous {
        cluster,
        status,
        links,
        greeter: Greeter { secret, greeting, answered: BTreeSet::new() },
        dials: (0..index).map(|_| Dial::RetryAt(started)).collect(),
        callers: Vec::new(),
        last_errors: (0..processes).map(|_| None).collect(),
        has_refused_a_caller: false,
        disagreement: None,
    };
    let is_late = || started.elapsed() >= cluster.startup_timeout;
    while let Some(missing) = rendezvous.first_missing() {
        if is_late() {
            return Err(rendezvous.give_up_on(missing).into());
        }
        poll()?;
        thread::sleep(POLL);
        for peer in (0..index).take_while(|_| !is_late()) {
            poll()?;
            rendezvous.dials[peer] = rendezvous.dial(peer).unwrap_or_else(|error| {
                rendezvous.last_errors[peer] = Some(error);
                Dial::RetryAt(Instant::now() + REDIAL)
            });
        }
        rendezvous.answer();
    }
    rendezvous.disagreement.map_or(Ok(()), |failure| Err(failure.into()))
}

/// The crate's version as a number. It avoids `Hash`, whose result can differ between platforms.
fn version() -> u64 {
    let digits = env!("CARGO_PKG_VERSION").bytes();
    digits.fold(0, |number, digit| number.rotate_left(7) ^ u64::from(digit))
}

impl Rendezvous<'_> {
    fn first_missing(&self) -> Option<usize> {
        let mut later = self.cluster.index + 1..self.links.len();
        let earlier = self.dials.iter().position(|dial| !matches!(dial, Dial::Over));
        earlier.or_else(|| later.find(|&peer| self.links[peer].is_none()))
    }

    fn give_up_on(self, peer: usize) -> Failure {
        let excuse = match &self.last_errors[peer] {
            Some(error) => format!(": {error}"),
            // Only a hint, since that caller may have been anyone.
            None if self.has_refused_a_caller => ": a caller had a different secret".to_owned(),
            None => String::new(),
        };
        let detail = format!("did not join within {:?}{excuse}", self.cluster.startup_timeout);
        self.disagreement.unwrap_or_else(|| Failure::of(peer, ClusterErrorKind::Absent, detail))
    }

    /// Takes the call to `peer` one step further.
    fn dial(&mut self, peer: usize) -> io::Result<Dial> {
        let Cluster { members, secret, index, .. } = self.cluster;
        match mem::replace(&mut self.dials[peer], Dial::Over) {
            Dial::RetryAt(time) if time <= Instant::now() => {
                let handshake = Handshake::dial(members[peer].address, secret)?;
                self.last_errors[peer] = None;
                Ok(Dial::Pending(handshake))
            }
            Dial::Pending(handshake) => match handshake.advance(&mut self.greeter)? {
                Progress::Pending(handshake) => Ok(Dial::Pending(handshake)),
                Progress::Refused => {
                    let detail = format!("and process {index} have different secrets");
                    let failure = Failure::of(peer, ClusterErrorKind::BadSecret, detail);
                    self.disagreement.get_or_insert(failure);
                    Ok(Dial::Over)
                }
                Progress::Done(connection) => {
                    self.compare(peer, connection.theirs, connection.theirs.index == peer);
                    self.link(peer, connection).map(|()| Dial::Over)
                }
            },
            unchanged => Ok(unchanged),
        }
    }

    /// Takes new calls, and takes each handshake one step further.
    fn answer(&mut self) {
        let arrivals = self.cluster.listener.incoming().take(STRANGERS).map_while(Result::ok);
        let arrivals: Vec<_> = arrivals.flat_map(Handshake::accept).collect();
        let (mut strangers, mut others) = (Vec::new(), Vec::new());
        for caller in arrivals.into_iter().rev().chain(mem::take(&mut self.callers)) {
            match caller.advance(&mut self.greeter) {
                Ok(Progress::Pending(caller)) if caller.is_stranger() => strangers.push(caller),
                Ok(Progress::Pending(caller)) => others.push(caller),
                Ok(Progress::Done(connection)) => self.admit(connection),
                Ok(Progress::Refused) => self.has_refused_a_caller = true,
                Err(_) => {}
            }
        }
        // Each group keeps its newest callers. The limits are separate, so strangers cannot push out a peer.
        strangers.truncate(self.links.len() + STRANGERS);
        others.truncate(self.links.len() + STRANGERS);
        self.callers.extend(strangers.into_iter().chain(others));
    }

    fn admit(&mut self, connection: Connection) {
        let peer = connection.theirs.index;
        let is_awaited = peer > self.cluster.index && matches!(self.links.get(peer), Some(None));
        self.compare(peer, connection.theirs, is_awaited);
        if is_awaited {
            self.last_errors[peer] = self.link(peer, connection).err();
        }
    }

    fn compare(&mut self, peer: usize, theirs: Greeting, is_in_place: bool) {
        let Greeting { version, index, processes, .. } = self.greeter.greeting;
        let detail = if theirs.version != version {
            format!("has another version of search-core than process {index}")
        } else if theirs.processes != processes {
            format!("lists {} addresses, and process {index} lists {processes}", theirs.processes)
        } else if !is_in_place {
            format!("and process {index} disagree on which address has which index")
        } else {
            return;
        };
        self.disagreement.get_or_insert(Failure::of(peer, ClusterErrorKind::Mismatch, detail));
    }

    fn link(&mut self, peer: usize, connection: Connection) -> io::Result<()> {
        let (timeout, status) = (self.cluster.silence_timeout, Arc::clone(self.status));
        self.links[peer] = Some(Link::open(peer, connection, timeout, status)?);
        Ok(())
    }
}
