//! The sizes and tensors in a GGUF file. llama.cpp gives no access to its tensors.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use rten_simd::f16;

/// Q8_0 stores so many weights as a byte each, after the two bytes of their scale.
const BLOCK_WEIGHTS: usize = 32;
const BLOCK_BYTES: usize = 2 + BLOCK_WEIGHTS;
const ALIGNMENT: u64 = 32;
const F32: u32 = 0;
const Q8_0: u32 = 8;
const U32: u32 = 4;
const STRING: u32 = 8;
const ARRAY: u32 = 9;

/// A matrix as it is stored. A vector is a matrix of one row.
pub struct Tensor {
    pub columns: usize,
    is_quantised: bool,
    bytes: Vec<u8>,
}

impl Tensor {
    fn row_bytes(&self) -> usize {
        if self.is_quantised { self.columns / BLOCK_WEIGHTS * BLOCK_BYTES } else { self.columns * 4 }
    }

    pub fn rows(&self) -> usize {
        self.bytes.len() / self.row_bytes()
    }

    /// Adds one of its rows to `sums`.
    pub fn add_row(&self, row: usize, sums: &mut [f32]) {
        let bytes = &self.bytes[row * self.row_bytes()..][..self.row_bytes()];
        if !self.is_quantised {
            let values = bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it));
            return sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
        }
        for (sums, [low, high, weights @ ..]) in
            sums.as_chunks_mut::<BLOCK_WEIGHTS>().0.iter_mut().zip(bytes.as_chunks::<BLOCK_BYTES>().0)
        {
            let scale = f16::from_bits(u16::from_le_bytes([*low, *high])).to_f32();
            sums.iter_mut().zip(weights).for_each(|(sum, &weight)| *sum += scale * f32::from(weight as i8));
        }
    }
}

struct Listed {
    shape: Vec<u64>,
    kind: u32,
    offset: u64,
}

/// Where each tensor lies.
pub struct Tensors {
    path: PathBuf,
    start: u64,
    sizes: HashMap<Vec<u8>, u32>,
    listed: HashMap<Vec<u8>, Listed>,
}

impl Tensors {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut header = Header(BufReader::new(File::open(path)?));
        let (_magic_and_version, tensors, settings) = (header.u64()?, header.u64()?, header.u64()?);
        let (mut sizes, mut listed) = (HashMap::new(), HashMap::new());
        for _ in 0..settings {
            match (header.name()?, header.u32()?) {
                (name, U32) => drop(sizes.insert(name, header.u32()?)),
                (_, kind) => header.skip(kind)?,
            }
        }
        for _ in 0..tensors {
            let name = header.name()?;
            let shape = (0..header.u32()?).map(|_| header.u64()).collect::<io::Result<_>>()?;
            listed.insert(name, Listed { shape, kind: header.u32()?, offset: header.u64()? });
        }
        Ok(Self {
            path: path.into(),
            start: header.0.stream_position()?.next_multiple_of(ALIGNMENT),
            sizes,
            listed,
        })
    }

    /// A setting that is a number, and not zero.
    pub fn size(&self, name: &str) -> Option<usize> {
        self.sizes
            .get(name.as_bytes())
            .filter(|&&it| it > 0)
            .and_then(|&it| u16::try_from(it).ok())
            .map(usize::from)
    }

    /// A tensor that isn't empty, and has rows of so many values.
    pub fn read(&self, name: &str, columns: usize) -> io::Result<Tensor> {
        let Listed { shape, kind, offset } = self.listed.get(name.as_bytes()).ok_or_else(damaged)?;
        let is_readable = *kind == F32 || (*kind == Q8_0 && columns.is_multiple_of(BLOCK_WEIGHTS));
        if !is_readable || shape.first() != Some(&(columns as u64)) || shape.contains(&0) {
            return Err(damaged());
        }
        let mut tensor = Tensor { columns, is_quantised: *kind == Q8_0, bytes: Vec::new() };
        let length = shape[1..].iter().fold(tensor.row_bytes() as u64, |all, &it| all.saturating_mul(it));
        // Each thread that loads has a file of its own to seek in.
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.start.saturating_add(*offset)))?;
        tensor.bytes = exactly(&mut file, length)?;
        Ok(tensor)
    }

    pub fn vector(&self, name: &str, length: usize) -> io::Result<Vec<f32>> {
        let tensor = self.read(name, length)?;
        let mut values = vec![0.0; length];
        tensor.add_row(0, &mut values);
        Ok(values)
    }
}

pub fn damaged() -> io::Error {
    io::ErrorKind::InvalidData.into()
}

fn exactly(from: &mut impl Read, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(usize::try_from(length).map_err(|_| damaged())?)?;
    if from.take(length).read_to_end(&mut bytes)? as u64 == length { Ok(bytes) } else { Err(damaged()) }
}

struct Header(BufReader<File>);

impl Header {
    fn bytes<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.0.read_exact(&mut bytes).map(|()| bytes)
    }

    fn u32(&mut self) -> io::Result<u32> {
        self.bytes().map(u32::from_le_bytes)
    }

    fn u64(&mut self) -> io::Result<u64> {
        self.bytes().map(u64::from_le_bytes)
    }

    fn name(&mut self) -> io::Result<Vec<u8>> {
        self.u64().and_then(|length| exactly(&mut self.0, length))
    }

    /// Passes over one value.
    fn skip(&mut self, kind: u32) -> io::Result<()> {
        let length = match kind {
            0 | 1 | 7 => 1,
            2 | 3 => 2,
            4..=6 => 4,
            10..=12 => 8,
            STRING => i64::try_from(self.u64()?).map_err(|_| damaged())?,
            ARRAY => {
                let (kind, count) = (self.u32()?, self.u64()?);
                // A seek can pass the end of the file, so a false count wouldn't fail by itself.
                if kind == ARRAY || count > self.0.get_ref().metadata()?.len() {
                    return Err(damaged());
                }
                return (0..count).try_for_each(|_| self.skip(kind));
            }
            _ => return Err(damaged()),
        };
        self.0.seek_relative(length)
    }
}
