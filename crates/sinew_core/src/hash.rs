//! One hash of any serialisable state, the same on every platform.

use std::fmt;

use postcard::ser_flavors::Flavor;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::Xxh64;

/// XXH64 of a value's snapshot bytes. It prints as 16 hexadecimal digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StateHash(pub u64);

impl StateHash {
    /// Hashes `state` without allocating. Floats count by their bits.
    ///
    /// # Panics
    /// If the type's `Serialize` fails or gives a sequence of unknown length. Derived ones do not.
    pub fn of<T: Serialize + ?Sized>(state: &T) -> Self {
        let sink = Hashing { hasher: Xxh64::new(0), buffer: [0; 256], used: 0 };
        postcard::serialize_with_flavor(state, sink).expect("state is plain data")
    }
}

impl fmt::Display for StateHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// A postcard output that hashes its bytes. It gathers postcard's many small writes into blocks.
struct Hashing {
    hasher: Xxh64,
    buffer: [u8; 256],
    used: usize,
}

impl Flavor for Hashing {
    type Output = StateHash;

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        if self.used == self.buffer.len() {
            self.hasher.update(&self.buffer);
            self.used = 0;
        }

        self.buffer[self.used] = byte;
        self.used += 1;
        Ok(())
    }

    fn finalize(mut self) -> postcard::Result<StateHash> {
        self.hasher.update(&self.buffer[..self.used]);
        Ok(StateHash(self.hasher.digest()))
    }
}
