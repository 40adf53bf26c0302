//! A connection to one peer. It detects the peer's failure, and hides that failure from timely.
//!
//! timely's network threads wait forever on a silent socket and panic on a broken one. So they get a
//! [`Stream`] that never fails: writes to a dead peer are discarded, and reads end as if the peer had
//! shut down cleanly. The real cause is recorded in the [`PeerStatus`].

use std::io::{self, BufReader, Cursor, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use timely::communication::allocator::zero_copy::stream::Stream;
use timely::communication::networking::MessageHeader;

use super::cipher::Cipher;
use super::codec;
use super::handshake::Connection;
use super::prelude::*;

const BEATS_PER_TIMEOUT: u32 = 8;
/// The header that timely reads as a clean end of the stream.
const END: MessageHeader =
    MessageHeader { channel: 0, source: 0, target_lower: 0, target_upper: 0, length: 0, seqno: 0 };

// The tags of frames.
/// Whole timely messages, so that the stream can end after any frame. An empty one is a heartbeat.
const MESSAGES: u8 = 0;
const EXIT: u8 = 1;

/// The last message that a process sends, which says why it is leaving.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Exit {
    /// It has sent everything that the others need to reach the same result.
    Finished,
    TimeLimit,
    Cancelled,
    Failed(Failure),
}

/// The state that a process's search shares with the threads of its links.
#[derive(Default)]
pub(super) struct PeerStatus {
    /// The first failure or early stop of any peer.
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
    pub socket: TcpStream,
    pub cipher: Cipher,
    /// How long the peer may be silent.
    pub timeout: Duration,
    status: Arc<PeerStatus>,
    /// Held while a frame is encrypted and written, so that two frames never interleave.
    writing: Mutex<()>,
    /// The heartbeat's thread ends when this is dropped.
    _stop_heartbeat: Sender<()>,
}

impl Link {
    /// Also starts sending heartbeats, often enough for the peer's own silence timeout.
    pub fn open(
        peer: usize,
        Connection { socket, cipher, theirs }: Connection,
        timeout: Duration,
        status: Arc<PeerStatus>,
    ) -> io::Result<Arc<Self>> {
        socket.set_nonblocking(false)?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(timeout))?;
        let (_stop_heartbeat, pulse) = mpsc::channel();
        let writing = Mutex::new(());
        let link = Self { peer, socket, cipher, timeout, status, writing, _stop_heartbeat };
        let link = Arc::new(link);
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

    /// Ignores write errors. The reader will notice the broken connection, and may first receive an
    /// exit message that explains it.
    fn send(&self, tag: u8, body: &[u8]) {
        let _writing = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        if let Ok(written) = self.write_frame(tag, body) {
            self.status.sent_bytes.fetch_add(written as u64, Relaxed);
        }
    }

    /// Fills `body` with the next frame's messages. Returns false if the peer has exited or failed.
    fn receive(&self, reader: &mut impl Read, body: &mut Vec<u8>) -> bool {
        let failed = |kind, detail: &str| Exit::Failed(Failure::of(self.peer, kind, detail));
        let lost = |detail: &str| failed(ClusterErrorKind::Lost, detail);
        let exit = match self.read_frame(reader, body) {
            Ok(MESSAGES) => return true,
            Ok(_) => codec::decode(body).unwrap_or_else(|_| lost("sent something unintelligible")),
            Err(error) => match error.kind() {
                ErrorKind::WouldBlock | ErrorKind::TimedOut => failed(
                    ClusterErrorKind::Frozen,
                    &format!("was silent for {:?}: it is frozen or cut off", self.timeout),
                ),
                ErrorKind::UnexpectedEof => lost("was lost: its connection closed"),
                _ => lost(&format!("was lost: {error}")),
            },
        };
        let _ = match exit {
            Exit::Finished => Ok(()),
            Exit::TimeLimit => self.status.halt.set(StopReason::TimeLimit.into()),
            Exit::Cancelled => self.status.halt.set(StopReason::Cancelled.into()),
            Exit::Failed(failure) => self.status.halt.set(failure.into()),
        };
        // This wakes any blocked write here, and tells the peer that it may finish.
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
    /// `None` once the peer has exited or failed.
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
