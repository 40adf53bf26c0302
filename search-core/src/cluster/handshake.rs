//! A non-blocking handshake, which authenticates a new connection and sets up its encryption.
//!
//! 1. The caller sends [`MAGIC`] and its key share.
//! 2. The listener sends its own share if the caller's was made with the secret, and otherwise
//!    [`REFUSAL`]. So a stranger receives nothing that it could use to guess the secret offline.
//! 3. The caller sends its [`Greeting`], encrypted with the new keys. This shows that the call is live:
//!    neither a replay nor a call that was abandoned in the listener's queue can get this far.
//! 4. The listener sends its greeting. Until then it may hang up, and the caller will try again.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use super::cipher::{Cipher, KeyExchange, KeyShare, SEAL_BYTES, Secret};

/// Distinguishes a search-core process that has the wrong secret from an unrelated program.
const MAGIC: [u8; 8] = *b"srchcore";
const REFUSAL: KeyShare = *b"search-core: this cluster has a different secret";
const DIAL_TIMEOUT: Duration = Duration::from_secs(1);

/// What a process tells a peer about itself.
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

    fn open(record: &[u8], cipher: &Cipher) -> io::Result<Self> {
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
    /// The key shares answered so far. Each is answered only once, so that a flood of replays cannot
    /// crowd out the real peers.
    pub answered: BTreeSet<KeyShare>,
}

pub(super) struct Handshake {
    socket: TcpStream,
    awaits: Awaited,
}

/// The message that a handshake is waiting for. They are listed in the order in which they are sent.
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
        // Make the share before connecting, so that it is sent at once: a busy listener drops silent callers.
        let (exchange, share) = secret.initiate()?;
        let mut socket = TcpStream::connect_timeout(&address, DIAL_TIMEOUT)?;
        // TCP can connect a socket to itself, if it dials a closed local port and is assigned that port.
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
        let len = match self.awaits {
            Awaited::CallersShare => MAGIC.len() + size_of::<KeyShare>(),
            Awaited::ListenersShare(_) => size_of::<KeyShare>(),
            Awaited::CallersGreeting(_) | Awaited::ListenersGreeting(_) => Greeting::SEALED_BYTES,
        };
        let Some(message) = receive(&self.socket, len)? else { return Ok(Progress::Pending(self)) };
        let Self { socket, awaits } = self;
        match awaits {
            Awaited::CallersShare => answer(socket, &message, greeter),
            Awaited::ListenersShare(_) if message == REFUSAL => Ok(Progress::Refused),
            Awaited::ListenersShare(exchange) => {
                let cipher = exchange.finish(&message)?;
                greeter.greeting.send(&socket, &cipher)?;
                Ok(Progress::Pending(Self { socket, awaits: Awaited::ListenersGreeting(cipher) }))
            }
            Awaited::CallersGreeting(cipher) => {
                let theirs = Greeting::open(&message, &cipher)?;
                greeter.greeting.send(&socket, &cipher)?;
                Ok(Progress::Done(Connection { socket, cipher, theirs }))
            }
            Awaited::ListenersGreeting(cipher) => {
                let theirs = Greeting::open(&message, &cipher)?;
                Ok(Progress::Done(Connection { socket, cipher, theirs }))
            }
        }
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

/// The next `len` bytes, or `None` if they have not all arrived yet.
fn receive(mut socket: &TcpStream, len: usize) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = vec![0; len];
    match socket.peek(&mut bytes) {
        Ok(0) => Err(io::Error::other("it hung up")),
        Ok(arrived) if arrived == len => socket.read_exact(&mut bytes).map(|()| Some(bytes)),
        Err(error) if error.kind() != ErrorKind::WouldBlock => Err(error),
        _ => Ok(None),
    }
}
