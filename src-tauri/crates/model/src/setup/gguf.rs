//! Writes a GGUF file, version 3.

use half::f16;

const ALIGNMENT: usize = 32;
/// The weights that share a scale in `Q8_0`.
const BLOCK: usize = 32;

/// The value of a setting.
pub(super) enum Setting {
    Count(u32),
    Real(f32),
    Flag(bool),
    Text(String),
    Texts(Vec<String>),
    Numbers(Vec<i32>),
}

pub(super) struct Tensor {
    name: String,
    /// Outermost first.
    shape: Vec<u64>,
    /// The format's number for how `data` is laid out.
    layout: u32,
    data: Vec<u8>,
}

impl Tensor {
    /// From 32-bit floats, which stay as they are.
    pub(super) fn exact(name: String, shape: Vec<u64>, floats: &[u8]) -> Self {
        Self { name, shape, layout: 0, data: floats.to_vec() }
    }

    /// From 32-bit floats, at eight bits each (`Q8_0`).
    pub(super) fn rounded(name: String, shape: Vec<u64>, floats: &[u8]) -> Self {
        let mut data = Vec::new();
        for block in floats.as_chunks().0.as_chunks::<BLOCK>().0 {
            let weights = block.map(f32::from_le_bytes);
            let scale = weights.iter().fold(0.0, |most, it| it.abs().max(most)) / 127.0;
            let inverse = if scale == 0.0 { 0.0 } else { 1.0 / scale };
            data.extend(f16::from_f32(scale).to_le_bytes());
            data.extend(weights.map(|it| ((it * inverse).round() as i8).cast_unsigned()));
        }
        Self { name, shape, layout: 8, data }
    }
}

#[derive(Default)]
struct Writer(Vec<u8>);

impl Writer {
    fn bytes(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.0.extend_from_slice(bytes.as_ref());
        self
    }

    fn small(&mut self, number: u32) -> &mut Self {
        self.bytes(number.to_le_bytes())
    }

    fn size(&mut self, number: usize) -> &mut Self {
        self.bytes((number as u64).to_le_bytes())
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.size(text.len()).bytes(text)
    }

    /// Each value follows the number of its type.
    fn setting(&mut self, setting: &Setting) -> &mut Self {
        match setting {
            Setting::Count(count) => self.small(4).small(*count),
            Setting::Real(real) => self.small(6).bytes(real.to_le_bytes()),
            Setting::Flag(flag) => self.small(7).bytes([u8::from(*flag)]),
            Setting::Text(text) => self.small(8).text(text),
            Setting::Texts(all) => all.iter().fold(self.list(8, all.len()), |out, it| out.text(it)),
            Setting::Numbers(all) => {
                all.iter().fold(self.list(5, all.len()), |out, it| out.bytes(it.to_le_bytes()))
            }
        }
    }

    fn list(&mut self, of_type: u32, length: usize) -> &mut Self {
        self.small(9).small(of_type).size(length)
    }

    fn align(&mut self) -> &mut Self {
        self.0.resize(self.0.len().next_multiple_of(ALIGNMENT), 0);
        self
    }
}

pub(super) fn write(settings: &[(&str, Setting)], tensors: &[Tensor]) -> Vec<u8> {
    let mut out = Writer::default();
    out.bytes("GGUF").small(3).size(tensors.len()).size(settings.len());
    for (name, setting) in settings {
        out.text(name).setting(setting);
    }
    let mut offset = 0;
    for Tensor { name, shape, layout, data } in tensors {
        out.text(name).small(shape.len() as u32);
        shape.iter().rev().fold(&mut out, |out, length| out.bytes(length.to_le_bytes()));
        out.small(*layout).size(offset);
        offset += data.len().next_multiple_of(ALIGNMENT);
    }
    tensors.iter().fold(out.align(), |out, tensor| out.bytes(&tensor.data).align());
    out.0
}
