//! Streams of bits, lowest first.

use serde::{Serialize, de::DeserializeOwned};

/// What the length of a [`Writer::value`] usually needs.
const VALUE_LENGTH_BITS: u32 = 2;

#[derive(Clone, Debug, Default)]
pub struct Writer {
    bytes: Vec<u8>,
    /// Bits that do not fill a byte yet.
    pending: u64,
    filled: u32,
}

impl Writer {
    /// The lowest `width` bits of a value, 32 at most.
    #[inline]
    pub fn bits(&mut self, value: u32, width: u32) {
        self.pending |= (u64::from(value) & ((1 << width) - 1)) << self.filled;
        self.filled += width;
        while self.filled >= 8 {
            self.bytes.push(self.pending as u8);
            self.pending >>= 8;
            self.filled -= 8;
        }
    }

    pub fn flag(&mut self, value: bool) {
        self.bits(value.into(), 1);
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        for byte in bytes {
            self.bits((*byte).into(), u8::BITS);
        }
    }

    /// An exponential Golomb code: a value below two to the power of `usual` takes `usual + 1` bits.
    pub fn number(&mut self, value: u32, usual: u32) {
        let shifted = u64::from(value) + (1 << usual);
        let width = shifted.ilog2();
        self.bits(0, width - usual);
        self.bits(1, 1);
        self.bits(shifted as u32, width);
    }

    /// The length of what [`Self::number`] writes.
    pub fn number_bits(value: u32, usual: u32) -> usize {
        let width = (u64::from(value) + (1 << usual)).ilog2();
        (2 * width - usual + 1) as usize
    }

    /// In zigzag order: 0, -1, 1, -2 and so on.
    pub fn signed(&mut self, value: i32, usual: u32) {
        self.number((value << 1 ^ value >> 31) as u32, usual);
    }

    /// A rare value, as postcard's bytes.
    pub fn value(&mut self, value: &impl Serialize) {
        let bytes = postcard::to_stdvec(value).unwrap_or_default();
        self.number(bytes.len() as u32, VALUE_LENGTH_BITS);
        self.bytes(&bytes);
    }

    /// Its length in bytes.
    pub fn size(&self) -> usize {
        self.bytes.len() + usize::from(self.filled > 0)
    }

    /// The bytes, with zeros to fill the last.
    pub fn finish(mut self) -> Vec<u8> {
        if self.filled > 0 {
            self.bytes.push(self.pending as u8);
        }
        self.bytes
    }
}

/// Gives `None` past the end, and for a code that no writer makes.
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    #[inline]
    pub fn bits(&mut self, width: u32) -> Option<u32> {
        let bytes = self
            .bytes
            .get(self.at / 8..(self.at + width as usize).div_ceil(8))?;
        let window = bytes
            .iter()
            .rev()
            .fold(0_u64, |window, byte| window << 8 | u64::from(*byte))
            >> (self.at % 8);
        self.at += width as usize;
        Some((window & ((1 << width) - 1)) as u32)
    }

    pub fn flag(&mut self) -> Option<bool> {
        self.bits(1).map(|bit| bit == 1)
    }

    pub fn number(&mut self, usual: u32) -> Option<u32> {
        let mut width = usual;
        while !self.flag()? {
            width += 1;
            if width > u32::BITS {
                return None;
            }
        }
        u32::try_from((1 << width | u64::from(self.bits(width)?)) - (1 << usual)).ok()
    }

    pub fn signed(&mut self, usual: u32) -> Option<i32> {
        self.number(usual)
            .map(|code| (code >> 1) as i32 ^ -((code & 1) as i32))
    }

    pub fn bytes(&mut self, count: u32) -> Option<Vec<u8>> {
        (0..count)
            .map(|_| self.bits(u8::BITS).map(|byte| byte as u8))
            .collect()
    }

    pub fn value<T: DeserializeOwned>(&mut self) -> Option<T> {
        let length = self.number(VALUE_LENGTH_BITS)?;
        postcard::from_bytes(&self.bytes(length)?).ok()
    }
}
