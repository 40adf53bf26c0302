//! Sends and receives frames, each of which is a one-byte tag and a body of any length.
//!
//! A frame is a sequence of encrypted records. The first holds the tag and the body's length, which
//! determines the sizes of the rest. So the reader never acts on a byte that it has not authenticated.

use std::io::{self, ErrorKind, Read, Write};
use std::time::Instant;

use super::cipher::SEAL_BYTES;
use super::link::Link;

const HEAD_BYTES: usize = size_of::<u8>() + size_of::<u64>();
/// The most body bytes in one record. It leaves room for the authentication tag in Noise's 64 KiB limit.
const RECORD_BYTES: usize = 63 << 10;

impl Link {
    /// Returns the number of bytes written. Each record is sent as soon as it is encrypted, so that the
    /// peer does not time out while a large frame is being encrypted.
    pub fn write_frame(&self, tag: u8, body: &[u8]) -> io::Result<usize> {
        let (mut socket, mut wire, mut written) = (&self.socket, Vec::new(), 0);
        self.cipher.seal(&[&[tag], &(body.len() as u64).to_le_bytes()[..]].concat(), &mut wire);
        for chunk in body.chunks(RECORD_BYTES) {
            self.cipher.seal(chunk, &mut wire);
            socket.write_all(&wire)?;
            written += wire.len();
            wire.clear();
        }
        // If the body is empty, the loop has not sent the head.
        socket.write_all(&wire).map(|()| written + wire.len())
    }

    /// Replaces `body` with the next frame's, and returns its tag.
    pub fn read_frame(&self, reader: &mut impl Read, body: &mut Vec<u8>) -> io::Result<u8> {
        let (mut record, mut head) = (Vec::new(), Vec::new());
        let mut append_record = |len: usize, plain: &mut Vec<u8>| {
            record.resize(len + SEAL_BYTES, 0);
            self.read_in_time(reader, &mut record)?;
            self.cipher.open(&record, plain)
        };
        append_record(HEAD_BYTES, &mut head)?;
        let length = u64::from_le_bytes(head[1..].as_chunks().0[0]) as usize;
        body.clear();
        while body.len() < length {
            append_record(RECORD_BYTES.min(length - body.len()), body)?;
        }
        Ok(head[0])
    }

    /// `read_exact` with a limit on the total time. The socket's own timeout is not enough: if part of a
    /// record is lost, later heartbeats keep resetting that timeout, yet take minutes to fill the record.
    fn read_in_time(&self, reader: &mut impl Read, mut rest: &mut [u8]) -> io::Result<()> {
        let started = Instant::now();
        loop {
            match reader.read(rest) {
                Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
                Ok(read) if read == rest.len() => return Ok(()),
                Ok(_) if started.elapsed() > self.timeout => return Err(ErrorKind::TimedOut.into()),
                Ok(read) => rest = &mut rest[read..],
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }
}
