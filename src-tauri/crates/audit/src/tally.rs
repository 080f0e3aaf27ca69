//! Hashing a stream as it is read or written.

use std::io::{self, Write};

use sha2::{Digest as _, Sha256};
use umc_record::Digest;

/// Hashes and counts what passes through.
pub struct Tally<W> {
    inner: W,
    hash: Sha256,
    pub bytes: u64,
}

impl<W> Tally<W> {
    pub fn new(inner: W) -> Self {
        Self { inner, hash: Sha256::new(), bytes: 0 }
    }

    pub fn digest(self) -> Digest {
        Digest(self.hash.finalize().into())
    }

    fn note(&mut self, bytes: &[u8]) -> usize {
        self.hash.update(bytes);
        self.bytes += bytes.len() as u64;
        bytes.len()
    }
}

impl<W: Write> Write for Tally<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.inner.write(bytes)?;
        Ok(self.note(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

impl<R: io::Read> io::Read for Tally<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer)?;
        Ok(self.note(&buffer[..read]))
    }
}
