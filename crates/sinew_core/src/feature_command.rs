//! The part of a command that belongs to movement features.

use arrayvec::ArrayVec;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The input bits and move data of one tick. A feature that has no data adds no bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FeatureCommand {
    /// One bit for each feature input, set while that input is held.
    pub bits: u32,
    /// Records of a slot, a length, and that many bytes.
    data: ArrayVec<u8, { FeatureCommand::MAX_BYTES }>,
}

impl FeatureCommand {
    /// The room for data. Each value takes two bytes more than its own.
    pub const MAX_BYTES: usize = 48;

    /// Whether no input is held and there is no data.
    pub fn is_empty(&self) -> bool {
        self.bits == 0 && self.data.is_empty()
    }

    /// The number of bytes of data.
    pub fn data_len(&self) -> usize {
        self.data.len()
    }

    /// Each slot with its bytes. Data from a socket may be anything, so this stops at a record that is cut short.
    fn records(&self) -> impl Iterator<Item = (u8, &[u8])> {
        let mut rest = &self.data[..];
        std::iter::from_fn(move || {
            let (&[slot, length], after) = rest.split_first_chunk()?;
            let value;
            (value, rest) = after.split_at_checked(length.into())?;
            Some((slot, value))
        })
    }

    fn put(&mut self, slot: u8, value: &[u8]) -> bool {
        let mut data = ArrayVec::new();
        let mut records = self.records().filter(|record| record.0 != slot).chain([(slot, value)]);
        let fits = records.all(|(slot, value)| {
            data.try_extend_from_slice(&[slot, value.len() as u8]).is_ok()
                && data.try_extend_from_slice(value).is_ok()
        });

        drop(records);
        if fits {
            self.data = data;
        }
        fits
    }

    /// The value in a slot, if there is one and it is a `T`.
    pub fn get<T: DeserializeOwned>(&self, slot: u8) -> Option<T> {
        postcard::from_bytes(self.records().find(|record| record.0 == slot)?.1).ok()
    }

    /// Puts a value in a slot. Returns false if there is no room.
    pub fn set<T: Serialize>(&mut self, slot: u8, value: &T) -> bool {
        let mut buffer = [0; Self::MAX_BYTES];
        postcard::to_slice(value, &mut buffer).is_ok_and(|bytes| self.put(slot, bytes))
    }

    /// Copies in the data of `other`, as far as there is room.
    #[doc(hidden)]
    pub fn absorb(&mut self, other: &Self) {
        for (slot, value) in other.records() {
            self.put(slot, value);
        }
    }
}
