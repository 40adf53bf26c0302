//! Turns a new connection into an encrypted one to a known peer, without ever waiting on it.
//!
//! 1. The caller sends [`MAGIC`] and its key share.
//! 2. The listener sends its own share, or [`REFUSAL`]. So a stranger never gets bytes that depend on
//!    the secret, on which it could try guesses.
//! 3. The caller sends its [`Greeting`] under the new keys. A replayed call cannot, and nor can one
//!    that was given up while it waited in the listener's queue.
//! 4. The listener sends its greeting. Until then it may hang up, and the caller calls again.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use super::cipher::{Cipher, KeyExchange, KeyShare, SEAL_BYTES, Secret};

/// Tells a process with another secret from some other program.
const MAGIC: [u8; 8] = *b"srchcore";
const REFUSAL: KeyShare = *b"search-core: this cluster has a different secret";
const CALL_BYTES: usize = MAGIC.len() + size_of::<KeyShare>();
const DIAL_TIMEOUT: Duration = Duration::from_secs(1);

/// What a process says of itself.
#[derive(Clone, Copy)]
pub(super) struct Greeting {
    pub version: u64,
    pub index: usize,
    pub processes: usize,
    pub silence_timeout: Duration,
}

impl Greeting {
    const SEALED_BYTES: usize = size_of::<[u64; 4]>() + SEAL_BYTES;

    fn send(self, mut socket: &TcpStream, cipher: &Cipher) -> io::Result<()> {
        let silence = self.silence_timeout.as_millis().try_into().unwrap_or(u64::MAX);
        let words = [self.version, self.index as u64, self.processes as u64, silence];
        let mut record = Vec::new();
        cipher.seal(words.map(u64::to_le_bytes).as_flattened(), &mut record);
        socket.write_all(&record)
    }

    fn open(record: &[u8; Self::SEALED_BYTES], cipher: &Cipher) -> io::Result<Self> {
        let mut bytes = Vec::new();
        cipher.open(record, &mut bytes)?;
        let word = |place: usize| u64::from_le_bytes(bytes.as_chunks().0[place]);
        Ok(Self {
            version: word(0),
            index: word(1) as usize,
            processes: word(2) as usize,
            silence_timeout: Duration::from_millis(word(3)),
        })
    }
}

/// This process's side of all the handshakes for one search.
pub(super) struct Greeter<'a> {
    pub secret: &'a Secret,
    pub greeting: Greeting,
    /// The shares that were answered. Each is answered once, so that a flood of copies of one
    /// cannot crowd out the peers.
    pub answered: BTreeSet<KeyShare>,
}

pub(super) struct Handshake {
    socket: TcpStream,
    awaits: Awaited,
}

/// The four messages, in order.
enum Awaited {
    CallersShare,
    ListenersShare(KeyExchange),
    CallersGreeting(Cipher),
    ListenersGreeting(Cipher),
}

pub(super) enum Progress {
    Pending(Handshake),
    /// The two ends have different secrets.
    Refused,
    Done(Connection),
}

/// A connection whose other end has the secret.
pub(super) struct Connection {
    pub socket: TcpStream,
    pub cipher: Cipher,
    pub theirs: Greeting,
}

impl Handshake {
    pub fn dial(address: SocketAddr, secret: &Secret) -> io::Result<Self> {
        // The share is made first, to follow the call at once: a busy listener drops silent callers.
        let (exchange, share) = secret.initiate()?;
        let mut socket = TcpStream::connect_timeout(&address, DIAL_TIMEOUT)?;
        // A call to a closed port of this machine can be given that very port as its own.
        if socket.local_addr()? == address {
            return Err(ErrorKind::ConnectionRefused.into());
        }
        socket.write_all(&[&MAGIC[..], &share].concat())?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket, awaits: Awaited::ListenersShare(exchange) })
    }

    pub fn accept(socket: TcpStream) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        Ok(Self { socket, awaits: Awaited::CallersShare })
    }

    /// Whether the caller has yet to send anything that was made with the secret.
    pub fn is_stranger(&self) -> bool {
        matches!(self.awaits, Awaited::CallersShare)
    }

    /// Handles the awaited message, if all of it has arrived.
    pub fn advance(self, greeter: &mut Greeter<'_>) -> io::Result<Progress> {
        let Self { socket, awaits } = self;
        let awaits = match awaits {
            Awaited::CallersShare => match receive::<CALL_BYTES>(&socket)? {
                None => Awaited::CallersShare,
                Some(call) => return answer(socket, &call, greeter),
            },
            Awaited::ListenersShare(exchange) => match receive(&socket)? {
                None => Awaited::ListenersShare(exchange),
                Some(REFUSAL) => return Ok(Progress::Refused),
                Some(share) => {
                    let cipher = exchange.finish(&share)?;
                    greeter.greeting.send(&socket, &cipher)?;
                    Awaited::ListenersGreeting(cipher)
                }
            },
            Awaited::CallersGreeting(cipher) => match receive(&socket)? {
                None => Awaited::CallersGreeting(cipher),
                Some(record) => {
                    let theirs = Greeting::open(&record, &cipher)?;
                    greeter.greeting.send(&socket, &cipher)?;
                    return Ok(Progress::Done(Connection { socket, cipher, theirs }));
                }
            },
            Awaited::ListenersGreeting(cipher) => match receive(&socket)? {
                None => Awaited::ListenersGreeting(cipher),
                Some(record) => {
                    let theirs = Greeting::open(&record, &cipher)?;
                    return Ok(Progress::Done(Connection { socket, cipher, theirs }));
                }
            },
        };
        Ok(Progress::Pending(Self { socket, awaits }))
    }
}

fn answer(mut socket: TcpStream, call: &[u8], greeter: &mut Greeter<'_>) -> io::Result<Progress> {
    let theirs = call.strip_prefix(&MAGIC).and_then(|share| KeyShare::try_from(share).ok());
    let Some(theirs) = theirs.filter(|share| !greeter.answered.contains(share)) else {
        return Err(ErrorKind::InvalidData.into());
    };
    let Some((cipher, share)) = greeter.secret.respond(&theirs)? else {
        socket.write_all(&REFUSAL)?;
        return Ok(Progress::Refused);
    };
    greeter.answered.insert(theirs);
    socket.write_all(&share)?;
    Ok(Progress::Pending(Handshake { socket, awaits: Awaited::CallersGreeting(cipher) }))
}

/// The next `N` bytes, or `None` while they have not all arrived.
fn receive<const N: usize>(mut socket: &TcpStream) -> io::Result<Option<[u8; N]>> {
    let mut bytes = [0; N];
    match socket.peek(&mut bytes) {
        Ok(0) => Err(io::Error::other("it hung up")),
        Ok(arrived) if arrived == N => socket.read_exact(&mut bytes).map(|()| Some(bytes)),
        Err(error) if error.kind() != ErrorKind::WouldBlock => Err(error),
        _ => Ok(None),
    }
}
