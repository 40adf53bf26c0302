//! A connection to one peer, which notices the peer's death and hides it from timely.
//!
//! timely's network threads wait for ever on a silent socket and panic on a broken one. So they
//! get a [`Stream`] that never fails: writes to a dead peer vanish, and reads end as if the peer had
//! closed in good order. What really happened is left in the [`PeerStatus`].

use std::io::{self, BufReader, Cursor, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use timely::communication::allocator::zero_copy::stream::Stream;
use timely::communication::networking::MessageHeader;

use super::cipher::Cipher;
use super::error::{ClusterErrorKind, Failure, Halt};
use super::handshake::Connection;
use super::{codec, frame};
use crate::prelude::*;

const BEATS_PER_TIMEOUT: u32 = 8;
/// What timely takes for an orderly end.
const END: MessageHeader =
    MessageHeader { channel: 0, source: 0, target_lower: 0, target_upper: 0, length: 0, seqno: 0 };

// The tags of frames.
/// Whole timely messages, so that the stream can end after any frame. An empty one is a heartbeat.
const MESSAGES: u8 = 0;
const EXIT: u8 = 1;

/// The last thing that a process says.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Exit {
    /// It has sent all that the others need to reach the same end.
    Finished,
    TimeLimit,
    Cancelled,
    Failed(Failure),
}

/// What a process's links and its search tell each other.
#[derive(Default)]
pub(super) struct PeerStatus {
    /// The first bad news from any peer.
    halt: OnceLock<Halt>,
    /// What to tell the peers when the links close.
    pub exit: OnceLock<Exit>,
    pub sent_bytes: AtomicU64,
}

impl PeerStatus {
    #[inline]
    pub fn check(&self) -> Result<(), Halt> {
        self.halt.get().map_or(Ok(()), |halt| Err(halt.clone()))
    }
}

pub(super) struct Link {
    peer: usize,
    socket: TcpStream,
    cipher: Cipher,
    silence_timeout: Duration,
    status: Arc<PeerStatus>,
    /// Held for the sealing and writing of a whole frame.
    writing: Mutex<()>,
    /// The heartbeat's thread ends when this is dropped.
    _stop_heartbeat: Sender<()>,
}

impl Link {
    /// Starts the heartbeat, at a pace that suits the peer's own timeout.
    pub fn open(
        peer: usize,
        Connection { socket, cipher, theirs }: Connection,
        silence_timeout: Duration,
        status: Arc<PeerStatus>,
    ) -> io::Result<Arc<Self>> {
        socket.set_nonblocking(false)?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(silence_timeout))?;
        let (_stop_heartbeat, pulse) = mpsc::channel();
        let writing = Mutex::new(());
        let link = Arc::new(Self {
            peer,
            socket,
            cipher,
            silence_timeout,
            status,
            writing,
            _stop_heartbeat,
        });
        let weak = Arc::downgrade(&link);
        // A thread for each link, since a write to a frozen peer blocks.
        thread::Builder::new().name(format!("heartbeat-{peer}")).spawn(move || {
            let interval = theirs.silence_timeout / BEATS_PER_TIMEOUT;
            while pulse.recv_timeout(interval) == Err(RecvTimeoutError::Timeout)
                && let Some(link) = weak.upgrade()
            {
                link.send(MESSAGES, &[]);
            }
        })?;
        Ok(link)
    }

    /// Sends the exit message, if there is one. The peer closes the connection once it has read it.
    pub fn send_exit(&self) {
        if let Some(Ok(bytes)) = self.status.exit.get().map(codec::encode) {
            self.send(EXIT, &bytes);
        }
        let _ = self.socket.shutdown(Shutdown::Write);
    }

    /// Errors are left for the reading side to find, after any exit message that explains them.
    fn send(&self, tag: u8, body: &[u8]) {
        let _writing = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        if let Ok(written) = frame::write(&self.socket, &self.cipher, tag, body) {
            self.status.sent_bytes.fetch_add(written as u64, Relaxed);
        }
    }

    /// Fills `body` with the next frame's messages; false once there will be no more.
    fn receive(&self, reader: &mut impl Read, body: &mut Vec<u8>) -> bool {
        let failed = |kind, predicate| Exit::Failed(Failure::of(self.peer, kind, predicate));
        let exit = match frame::read(reader, &self.cipher, self.silence_timeout, body) {
            Ok(MESSAGES) => return true,
            Ok(_) => codec::decode(body).unwrap_or_else(|_| {
                failed(ClusterErrorKind::Lost, "sent something unintelligible".to_owned())
            }),
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                let timeout = self.silence_timeout;
                let predicate = format!("was silent for {timeout:?}: it is frozen or cut off");
                failed(ClusterErrorKind::Frozen, predicate)
            }
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                failed(ClusterErrorKind::Lost, "was lost: its connection closed".to_owned())
            }
            Err(error) => failed(ClusterErrorKind::Lost, format!("was lost: {error}")),
        };
        let _ = match exit {
            Exit::Finished => Ok(()),
            Exit::TimeLimit => self.status.halt.set(StopReason::TimeLimit.into()),
            Exit::Cancelled => self.status.halt.set(StopReason::Cancelled.into()),
            Exit::Failed(failure) => self.status.halt.set(failure.into()),
        };
        // This frees a write that is blocked, and lets the peer go.
        let _ = self.socket.shutdown(Shutdown::Both);
        false
    }
}

struct Socket(Arc<Link>);

impl Read for Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&self.0.socket).read(buffer)
    }
}

/// A link as timely sees it. One clone only reads, and one only writes.
pub(super) struct InfallibleStream {
    link: Arc<Link>,
    /// `None` once the peer has no more to say.
    reader: Option<BufReader<Socket>>,
    unread: Cursor<Vec<u8>>,
    unsent: Vec<u8>,
}

impl InfallibleStream {
    pub fn new(link: Arc<Link>) -> Self {
        let reader = Some(BufReader::new(Socket(Arc::clone(&link))));
        Self { link, reader, unread: Cursor::default(), unsent: Vec::new() }
    }
}

impl Read for InfallibleStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.unread.read(buffer)?;
            let (0, Some(reader)) = (read, &mut self.reader) else { return Ok(read) };
            self.unread.set_position(0);
            let body = self.unread.get_mut();
            if !self.link.receive(reader, body) {
                self.reader = None;
                body.clear();
                END.write_to(body)?;
            }
        }
    }
}

impl Write for InfallibleStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unsent.extend_from_slice(bytes);
        let mut whole = 0;
        // timely's end-of-stream header is not sent. The exit frame replaces it.
        while let Some(header) = MessageHeader::try_read(&self.unsent[whole..])
            && header.length > 0
        {
            whole += header.required_bytes();
        }
        if whole > 0 {
            self.link.send(MESSAGES, &self.unsent[..whole]);
            self.unsent.drain(..whole);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for InfallibleStream {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(Self::new(Arc::clone(&self.link)))
    }

    fn set_nonblocking(&self, _: bool) -> io::Result<()> {
        Ok(())
    }

    fn shutdown(&self, _: Shutdown) -> io::Result<()> {
        self.link.send_exit();
        Ok(())
    }
}
