//! The header of a netcode datagram, which comes before anything has been authenticated.

/// The bytes of the authentication tag that ends an encrypted datagram.
const TAG_BYTES: usize = 16;
/// Netcode adds its window of replays to a sequence number, which must leave room for that.
const MAX_SEQUENCE: u64 = u64::MAX - 256;

/// Whether a datagram has a whole sequence number that is in range, and a whole tag. Renetcode panics on one that does not.
///
/// The high four bits of the first byte are the length of the sequence number, which follows that byte.
pub(super) fn is_sound(datagram: &[u8]) -> bool {
    let Some((prefix, rest)) = datagram.split_first() else { return false };
    let length = usize::from(prefix >> 4);
    if length > size_of::<u64>() || rest.len() < length + TAG_BYTES {
        return false;
    }

    let mut sequence = [0; size_of::<u64>()];
    sequence[..length].copy_from_slice(&rest[..length]);
    u64::from_le_bytes(sequence) <= MAX_SEQUENCE
}
