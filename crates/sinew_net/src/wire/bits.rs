//! Writing and reading bits. Small numbers take few.

/// Bytes that no Sinew sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Malformed;

pub(crate) type Read<T> = Result<T, Malformed>;

/// Writes from the low bit of each byte up.
#[derive(Default)]
pub(crate) struct Writer {
    bytes: Vec<u8>,
    pending: u64,
    /// How many bits of `pending` are in use: fewer than 8.
    used: u32,
}

/// Up to 112 bits that have been written once, and can be written again.
#[derive(Clone, Copy, Default)]
pub(crate) struct BitRun {
    halves: [u64; 2],
    count: u32,
}

impl BitRun {
    /// The bits in each half.
    const HALF: u32 = 56;
}

impl Writer {
    /// Calls `write`, and returns what it wrote, unless that is too long.
    #[inline]
    pub(crate) fn capture(&mut self, write: impl FnOnce(&mut Self)) -> Option<BitRun> {
        let first_byte = self.bytes.len();
        let first_bit = self.used;
        write(self);

        let whole = &self.bytes[first_byte..];
        let count = whole.len() as u32 * 8 + self.used - first_bit;
        (count <= 2 * BitRun::HALF).then(|| {
            let mut bytes = [0; 16];
            bytes[..whole.len()].copy_from_slice(whole);
            bytes[whole.len()] = self.pending as u8;

            let bits = u128::from_le_bytes(bytes) >> first_bit;
            BitRun { halves: [bits as u64, (bits >> BitRun::HALF) as u64], count }
        })
    }

    /// Writes captured bits again.
    #[inline]
    pub(crate) fn repeat(&mut self, run: BitRun) {
        self.bits(run.halves[0], run.count.min(BitRun::HALF));
        self.bits(run.halves[1], run.count.saturating_sub(BitRun::HALF));
    }

    /// An empty writer with room for so many bytes.
    pub(crate) fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), ..Self::default() }
    }

    /// Starts a packet with its first byte.
    pub(crate) fn packet(kind: u8) -> Self {
        let mut writer = Self::with_capacity(super::MAX_PACKET);
        writer.bytes.push(kind);
        writer
    }

    /// The number of whole bytes so far.
    pub(crate) fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Writes the low `count` bits of `value`; at most 56.
    #[inline]
    pub(crate) fn bits(&mut self, value: u64, count: u32) {
        self.pending |= (value & ((1 << count) - 1)) << self.used;
        self.used += count;

        // All eight bytes are written and the spare ones taken back, which needs no loop.
        let length = self.bytes.len();
        let whole = self.used / 8;
        self.bytes.extend_from_slice(&self.pending.to_le_bytes());
        self.bytes.truncate(length + whole as usize);
        self.pending >>= 8 * whole;
        self.used %= 8;
    }

    /// Writes one bit, and returns `value` so that it can be a condition.
    #[inline]
    pub(crate) fn flag(&mut self, value: bool) -> bool {
        self.bits(value.into(), 1);
        value
    }

    /// Writes an exponential Golomb code: `order + 1` bits below 2^`order`, and two more for each doubling.
    #[inline]
    pub(crate) fn number(&mut self, value: u32, order: u32) {
        let shifted = u64::from(value) + (1 << order);
        let width = shifted.ilog2();
        let prefix = 1 << (width - order);
        let prefix_bits = width - order + 1;

        if prefix_bits + width <= 56 {
            self.bits(prefix | shifted << prefix_bits, prefix_bits + width);
        } else {
            self.bits(prefix, prefix_bits);
            self.bits(shifted, width);
        }
    }

    /// Writes a number with its sign in the lowest bit, so that small negative ones are short too.
    #[inline]
    pub(crate) fn signed(&mut self, value: i32, order: u32) {
        self.number((value << 1 ^ value >> 31) as u32, order);
    }

    /// Writes a difference that is often zero, in one bit if it is.
    #[inline]
    pub(crate) fn change(&mut self, value: i32, order: u32) {
        if self.flag(value != 0) {
            self.signed(value, order);
        }
    }

    /// Writes a length, and then the bytes.
    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u32, 4);
        self.raw(bytes);
    }

    /// Writes bytes with no length.
    pub(crate) fn raw(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(7) {
            let word = chunk.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
            self.bits(word, 8 * chunk.len() as u32);
        }
    }

    /// Writes bytes of which many are zero, in one bit each if they are.
    pub(crate) fn sparse(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u32, 4);

        // Six bytes take at most 54 bits.
        for chunk in bytes.chunks(6) {
            let mut word = 0;
            let mut count = 0;
            for &byte in chunk {
                word |= (u64::from(byte) << 1 | u64::from(byte != 0)) << count;
                count += if byte == 0 { 1 } else { 9 };
            }
            self.bits(word, count);
        }
    }

    pub(crate) fn finish(mut self) -> Vec<u8> {
        self.bits(0, 7);
        self.bytes
    }
}

/// Reads what a [`Writer`] wrote, with methods of the same names. Reading past the end is [`Malformed`].
pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    /// The position, in bits.
    at: usize,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    /// The next 56 bits or more, with zeros past the end.
    #[inline]
    fn peek(&self) -> u64 {
        let rest = self.bytes.get(self.at / 8..).unwrap_or_default();
        let word = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut word = [0; 8];
            word[..rest.len()].copy_from_slice(rest);
            word
        });

        u64::from_le_bytes(word) >> (self.at % 8)
    }

    #[inline]
    pub(crate) fn bits(&mut self, count: u32) -> Read<u64> {
        let value = self.peek() & ((1 << count) - 1);
        self.at += count as usize;
        if self.at <= self.bytes.len() * 8 { Ok(value) } else { Err(Malformed) }
    }

    #[inline]
    pub(crate) fn flag(&mut self) -> Read<bool> {
        Ok(self.bits(1)? == 1)
    }

    #[inline]
    pub(crate) fn number(&mut self, order: u32) -> Read<u32> {
        let zeros = self.peek().trailing_zeros();
        if zeros + order > 32 {
            return Err(Malformed);
        }

        self.bits(zeros + 1)?;
        let shifted = 1 << (zeros + order) | self.bits(zeros + order)?;
        u32::try_from(shifted - (1 << order)).map_err(|_| Malformed)
    }

    #[inline]
    pub(crate) fn signed(&mut self, order: u32) -> Read<i32> {
        self.number(order).map(|folded| (folded >> 1) as i32 ^ -(folded as i32 & 1))
    }

    #[inline]
    pub(crate) fn change(&mut self, order: u32) -> Read<i32> {
        if self.flag()? { self.signed(order) } else { Ok(0) }
    }

    pub(crate) fn bytes(&mut self) -> Read<Vec<u8>> {
        (0..self.number(4)?).map(|_| self.bits(8).map(|byte| byte as u8)).collect()
    }

    pub(crate) fn sparse(&mut self) -> Read<Vec<u8>> {
        let length = self.number(4)?;
        (0..length).map(|_| Ok(if self.flag()? { self.bits(8)? as u8 } else { 0 })).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_come_back_and_small_ones_are_short() {
        let values = [0, 1, -1, 7, 65_536, i32::MAX, i32::MIN];
        let mut out = Writer::default();
        for order in [0, 3, 16] {
            for &value in values.iter() {
                out.signed(value, order);
            }
        }

        let bytes = out.finish();
        let mut read = Reader::new(&bytes);
        for order in [0, 3, 16] {
            assert_eq!(values.map(|_| read.signed(order)), values.map(Ok));
        }
        assert_eq!(read.bits(8), Err(Malformed));

        // Eight numbers of 3 + 1 bits.
        let mut out = Writer::default();
        for value in 0..8 {
            out.number(value, 3);
        }
        assert_eq!(out.finish().len(), 4);
    }
}
