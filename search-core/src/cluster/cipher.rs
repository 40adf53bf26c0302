//! All of the cluster's cryptography: the Noise protocol (Perrin, 2018), as snow implements it.
//!
//! In the NNpsk0 pattern, both ends prove that they have the pre-shared secret, and agree on fresh keys
//! for this connection.

use std::fmt;
use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use sha2::{Digest, Sha256};
use snow::{Builder, HandshakeState, StatelessTransportState};

const PROTOCOL: &str = "Noise_NNpsk0_25519_AESGCM_SHA256";
/// What sealing adds to a record: its authentication tag.
pub(super) const SEAL_BYTES: usize = 16;

/// Either message of a key exchange: an ephemeral public key and an authentication tag.
pub(super) type KeyShare = [u8; 32 + SEAL_BYTES];

/// A cluster's secret, hashed to the length that Noise asks for.
pub(super) struct Secret([u8; 32]);

impl Secret {
    pub fn new(secret: &[u8]) -> Self {
        Self(Sha256::new_with_prefix("search-core cluster").chain_update(secret).finalize().into())
    }

    /// Begins a key exchange, and returns the share to send.
    pub fn initiate(&self) -> io::Result<(KeyExchange, KeyShare)> {
        let mut state = self.builder().and_then(Builder::build_initiator).map_err(to_io)?;
        let share = write_share(&mut state)?;
        Ok((KeyExchange(Box::new(state)), share))
    }

    /// Answers a share with one of its own. `None` if that share was not made with this secret.
    pub fn respond(&self, theirs: &KeyShare) -> io::Result<Option<(Cipher, KeyShare)>> {
        let mut state = self.builder().and_then(Builder::build_responder).map_err(to_io)?;
        if state.read_message(theirs, &mut []).is_err() {
            return Ok(None);
        }
        let share = write_share(&mut state)?;
        Ok(Some((Cipher::new(state)?, share)))
    }

    fn builder(&self) -> Result<Builder<'_>, snow::Error> {
        Builder::new(PROTOCOL.parse()?).psk(0, &self.0)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Secret").finish_non_exhaustive()
    }
}

/// A key exchange that waits for the responder's share.
pub(super) struct KeyExchange(Box<HandshakeState>);

impl KeyExchange {
    pub fn finish(mut self, theirs: &[u8]) -> io::Result<Cipher> {
        self.0.read_message(theirs, &mut []).map_err(to_io)?;
        Cipher::new(*self.0)
    }
}

/// Encrypts and authenticates the records of one connection. Each record's nonce is its sequence
/// number, so decryption fails if a record is dropped, replayed or reordered.
pub(super) struct Cipher {
    keys: StatelessTransportState,
    sealed: AtomicU64,
    opened: AtomicU64,
}

impl Cipher {
    fn new(state: HandshakeState) -> io::Result<Self> {
        let keys = state.into_stateless_transport_mode().map_err(to_io)?;
        Ok(Self { keys, sealed: 0.into(), opened: 0.into() })
    }

    /// Encrypts `plain` as one record, and appends that to `wire`.
    pub fn seal(&self, plain: &[u8], wire: &mut Vec<u8>) {
        let record = extend(wire, plain.len() + SEAL_BYTES);
        let result = self.keys.write_message(self.sealed.fetch_add(1, Relaxed), plain, record);
        result.expect("a record is within Noise's limit of 64 KiB");
    }

    /// Decrypts `record`, and appends the result to `plain`. Fails if the record is not authentic.
    pub fn open(&self, record: &[u8], plain: &mut Vec<u8>) -> io::Result<()> {
        let room = extend(plain, record.len() - SEAL_BYTES);
        let result = self.keys.read_message(self.opened.fetch_add(1, Relaxed), record, room);
        result.map(drop).map_err(to_io)
    }
}

fn write_share(state: &mut HandshakeState) -> io::Result<KeyShare> {
    let mut share = [0; size_of::<KeyShare>()];
    state.write_message(&[], &mut share).map_err(to_io)?;
    Ok(share)
}

/// Adds `more` zeros to `bytes`, and returns them.
fn extend(bytes: &mut Vec<u8>, more: usize) -> &mut [u8] {
    let len = bytes.len();
    bytes.resize(len + more, 0);
    &mut bytes[len..]
}

fn to_io(error: snow::Error) -> io::Error {
    match error {
        snow::Error::Decrypt => {
            io::Error::new(ErrorKind::InvalidData, "its bytes were forged, or changed on the way")
        }
        other => io::Error::other(other.to_string()),
    }
}
