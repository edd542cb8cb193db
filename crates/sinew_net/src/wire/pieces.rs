//! Messages that outgrow a packet. Their pieces go round and round until the whole is known to have come.

use super::{MAX_MESSAGE, MAX_PACKET, Malformed, Read, decode, encode, kind};

/// The bytes of a message in each piece.
const LENGTH: usize = MAX_PACKET - 16;

/// A long message that is being sent.
pub(crate) struct Pieces {
    /// The message's number. A later message has a higher one.
    pub number: u32,
    message: Vec<u8>,
    next: usize,
}

impl Pieces {
    pub(crate) fn new(number: u32, message: Vec<u8>) -> Self {
        Self { number, message, next: 0 }
    }

    pub(crate) fn next_packet(&mut self) -> Vec<u8> {
        let count = self.message.len().div_ceil(LENGTH);
        let piece = self.message.chunks(LENGTH).nth(self.next).unwrap_or_default();
        let packet = encode(&[kind::PIECE], &(self.number, self.next, count, piece));
        self.next = (self.next + 1) % count;
        packet
    }
}

/// A long message that is being received.
#[derive(Default)]
pub(crate) struct Assembly {
    number: u32,
    /// The pieces that have come. The list is empty once the message is whole.
    pieces: Vec<Option<Vec<u8>>>,
}

impl Assembly {
    /// The message, if this was its last piece to come.
    pub(crate) fn add(&mut self, body: &[u8]) -> Read<Option<Vec<u8>>> {
        let (number, index, count, piece): (u32, usize, usize, Vec<u8>) = decode(body)?;
        if count > MAX_MESSAGE / LENGTH || index >= count {
            return Err(Malformed);
        } else if number > self.number {
            *self = Self { number, pieces: vec![None; count] };
        }

        let Some(place) = self.pieces.get_mut(index).filter(|_| number == self.number) else {
            return Ok(None);
        };

        *place = Some(piece);
        let whole = self.pieces.iter().all(Option::is_some);
        Ok(whole.then(|| self.pieces.drain(..).flatten().flatten().collect()))
    }
}
