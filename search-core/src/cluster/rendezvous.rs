//! Connects every pair of processes, within a deadline.
//!
//! A process dials those before it in the list, and is dialled by those after it. The one that
//! accepts greets first and the other replies, so a call that was given up while it waited in the
//! listener's queue is never mistaken for a peer. Nothing waits on any one connection, so a
//! stranger on the port holds nobody up.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::description::Cluster;
use super::error::{ClusterErrorKind, Failure, Halt};
use super::link::{Link, PeerStatus};
use crate::report::stop_reason::StopReason;

const MAGIC: u64 = u64::from_le_bytes(*b"srchcore");
const POLL: Duration = Duration::from_millis(2);
const REDIAL: Duration = Duration::from_millis(25);
const DIAL_TIMEOUT: Duration = Duration::from_secs(1);
/// How many callers that have not greeted are kept, besides one for each peer.
const STRANGERS: usize = 64;

/// One for each process; `None` for this one.
pub(super) type Links = Vec<Option<Arc<Link>>>;

#[derive(Clone, Copy)]
struct Handshake {
    version: u64,
    index: usize,
    processes: usize,
    silence_timeout: Duration,
}

impl Handshake {
    fn send(self, mut socket: &TcpStream) -> io::Result<()> {
        let silence = self.silence_timeout.as_millis().try_into().unwrap_or(u64::MAX);
        let words = [MAGIC, self.version, self.index as u64, self.processes as u64, silence];
        socket.write_all(words.map(u64::to_le_bytes).as_flattened())
    }

    /// `None` while it has not all arrived.
    fn receive(mut socket: &TcpStream) -> io::Result<Option<Self>> {
        let mut words = [[0; 8]; 5];
        let bytes = words.as_flattened_mut();
        match socket.peek(bytes) {
            Ok(0) => return Err(io::Error::other("it hung up")),
            Ok(arrived) if arrived == bytes.len() => socket.read_exact(bytes)?,
            Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
            _ => return Ok(None),
        }
        let [MAGIC, version, index, processes, silence] = words.map(u64::from_le_bytes) else {
            return Err(io::Error::other("another program answers there"));
        };
        let (index, processes) = (index as usize, processes as usize);
        Ok(Some(Self {
            version,
            index,
            processes,
            silence_timeout: Duration::from_millis(silence),
        }))
    }
}

/// The call to an earlier process.
enum Dial {
    RetryAt(Instant),
    AwaitingHandshake(TcpStream),
    Connected,
}

struct Rendezvous<'a> {
    cluster: &'a Cluster,
    status: &'a Arc<PeerStatus>,
    links: &'a mut Links,
    handshake: Handshake,
    callers: VecDeque<TcpStream>,
    /// Why the last call to each process failed.
    last_errors: Vec<Option<io::Error>>,
    /// Reported only once everyone has been greeted, so that they all learn of it.
    mismatch: Option<Failure>,
}

/// Fills `links`, and leaves those it made there even if it fails.
pub(super) fn connect(
    cluster: &Cluster,
    status: &Arc<PeerStatus>,
    links: &mut Links,
    mut poll: impl FnMut() -> Result<(), StopReason>,
) -> Result<(), Halt> {
    let started = Instant::now();
    let Cluster { index, silence_timeout, .. } = *cluster;
    let processes = cluster.members.len();
    cluster.listener.set_nonblocking(true).map_err(|error| {
        Failure::here(ClusterErrorKind::CannotListen, format!("cannot listen: {error}"))
    })?;
    links.resize(processes, None);
    let mut rendezvous = Rendezvous {
        cluster,
        status,
        links,
        handshake: Handshake { version: version(), index, processes, silence_timeout },
        callers: VecDeque::new(),
        last_errors: (0..processes).map(|_| None).collect(),
        mismatch: None,
    };
    let mut calls: Vec<_> = (0..index).map(|_| Dial::RetryAt(started)).collect();
    let is_late = || started.elapsed() >= cluster.startup_timeout;
    while let Some(missing) = rendezvous.first_missing() {
        if is_late() {
            return Err(rendezvous.give_up_on(missing).into());
        }
        poll()?;
        thread::sleep(POLL);
        for (peer, call) in calls.iter_mut().enumerate().take_while(|_| !is_late()) {
            poll()?;
            if let Err(error) = rendezvous.dial(peer, call) {
                rendezvous.last_errors[peer] = Some(error);
                *call = Dial::RetryAt(Instant::now() + REDIAL);
            }
        }
        rendezvous.answer();
    }
    rendezvous.mismatch.map_or(Ok(()), |mismatch| Err(mismatch.into()))
}

/// The same on every kind of machine, unlike a hash.
fn version() -> u64 {
    let digits = env!("CARGO_PKG_VERSION").bytes();
    digits.fold(0, |number, digit| number.rotate_left(7) ^ u64::from(digit))
}

impl Rendezvous<'_> {
    fn first_missing(&self) -> Option<usize> {
        (0..self.links.len()).find(|&peer| peer != self.cluster.index && self.links[peer].is_none())
    }

    fn give_up_on(self, peer: usize) -> Failure {
        let excuse =
            self.last_errors[peer].as_ref().map_or(String::new(), |why| format!(": {why}"));
        let predicate = format!("did not join within {:?}{excuse}", self.cluster.startup_timeout);
        self.mismatch.unwrap_or_else(|| Failure::of(peer, ClusterErrorKind::Absent, predicate))
    }

    fn dial(&mut self, peer: usize, call: &mut Dial) -> io::Result<()> {
        match call {
            Dial::RetryAt(time) if *time <= Instant::now() => {
                let address = &self.cluster.members[peer].address;
                let socket = TcpStream::connect_timeout(address, DIAL_TIMEOUT)?;
                // A call to a closed port of this machine can be given that very port as its own.
                if socket.local_addr()? == *address {
                    return Err(ErrorKind::ConnectionRefused.into());
                }
                socket.set_nonblocking(true)?;
                self.last_errors[peer] = None;
                *call = Dial::AwaitingHandshake(socket);
            }
            Dial::AwaitingHandshake(socket) => {
                if let Some(theirs) = Handshake::receive(socket)? {
                    self.handshake.send(socket)?;
                    self.compare(peer, theirs, theirs.index == peer);
                    self.link(peer, socket.try_clone()?, theirs)?;
                    *call = Dial::Connected;
                }
            }
            Dial::RetryAt(_) | Dial::Connected => {}
        }
        Ok(())
    }

    /// Takes new calls, and links the callers who have greeted. Any other caller is dropped.
    fn answer(&mut self) {
        let room = self.links.len() + STRANGERS;
        for socket in self.cluster.listener.incoming().take(STRANGERS).map_while(Result::ok) {
            if socket.set_nonblocking(true).and_then(|()| self.handshake.send(&socket)).is_ok() {
                self.callers.push_front(socket);
                self.callers.truncate(room);
            }
        }
        for socket in std::mem::take(&mut self.callers) {
            match Handshake::receive(&socket) {
                Ok(Some(theirs)) => {
                    let peer = theirs.index;
                    let is_awaited =
                        peer > self.cluster.index && matches!(self.links.get(peer), Some(None));
                    self.compare(peer, theirs, is_awaited);
                    if is_awaited {
                        self.last_errors[peer] = self.link(peer, socket, theirs).err();
                    }
                }
                Ok(None) => self.callers.push_back(socket),
                Err(_) => {}
            }
        }
    }

    fn compare(&mut self, peer: usize, theirs: Handshake, is_in_place: bool) {
        let Handshake { version, index, processes, .. } = self.handshake;
        let predicate = if theirs.version != version {
            format!("has another version of search-core than process {index}")
        } else if theirs.processes != processes {
            format!("lists {} addresses, and process {index} lists {processes}", theirs.processes)
        } else if !is_in_place {
            format!("and process {index} disagree on which address has which index")
        } else {
            return;
        };
        self.mismatch.get_or_insert(Failure::of(peer, ClusterErrorKind::Mismatch, predicate));
    }

    fn link(&mut self, peer: usize, socket: TcpStream, theirs: Handshake) -> io::Result<()> {
        let timeouts = [self.handshake.silence_timeout, theirs.silence_timeout];
        self.links[peer] = Some(Link::open(peer, socket, timeouts, Arc::clone(self.status))?);
        Ok(())
    }
}
