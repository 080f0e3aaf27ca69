//! Frames on a pipe: a little-endian length, then JSON or raw bytes.

use std::io::{self, Read, Write};

use serde::{Serialize, de::DeserializeOwned};

/// Above any document, so that a worker gone wrong can't make the app allocate without bound.
const MAX_FRAME: u32 = 512 << 20;

pub(crate) fn write_frame(to: &mut impl Write, frame: &[u8]) -> io::Result<()> {
    let length = u32::try_from(frame.len()).map_err(io::Error::other)?;
    to.write_all(&length.to_le_bytes())?;
    to.write_all(frame)?;
    to.flush()
}

pub(crate) fn read_frame(from: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    from.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length);
    if length > MAX_FRAME {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut frame = vec![0; length as usize];
    from.read_exact(&mut frame)?;
    Ok(frame)
}

/// The worker's end: its standard input and output. An error means that the app has gone.
#[derive(Clone, Copy)]
pub struct Pipe;

impl Pipe {
    /// Waits for the next message.
    pub fn receive<T: DeserializeOwned>(self) -> io::Result<T> {
        Ok(serde_json::from_slice(&self.receive_bytes()?)?)
    }

    /// Waits for the next frame of raw bytes.
    pub fn receive_bytes(self) -> io::Result<Vec<u8>> {
        read_frame(&mut io::stdin().lock())
    }

    /// Sends one message.
    pub fn send(self, message: &impl Serialize) -> io::Result<()> {
        self.send_bytes(&serde_json::to_vec(message)?)
    }

    /// Sends one frame of raw bytes.
    pub fn send_bytes(self, bytes: &[u8]) -> io::Result<()> {
        write_frame(&mut io::stdout().lock(), bytes)
    }
}
