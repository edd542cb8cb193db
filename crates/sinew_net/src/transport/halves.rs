//! Datagrams on the web, where one that is too long for QUIC goes in two halves.
//!
//! Each frame starts with a byte. It is 0 for a whole datagram. For a half, its top bit is set, its lowest bit says which
//! half it is, and the bits between count the datagrams that have been halved.

use super::{Datagram, MAX_DATAGRAM};

/// The longest datagram that goes whole. QUIC has room for it on any path.
const MAX_WHOLE: usize = 1000;
const WHOLE: u8 = 0;
const HALF: u8 = 0x80;
const SECOND: u8 = 1;

/// One side of a connection's framing.
#[derive(Default)]
pub(crate) struct Halves {
    /// Twice the number of datagrams that have been halved.
    count: u8,
    /// The frame of a half whose other half has not come.
    waiting: Vec<u8>,
}

impl Halves {
    /// Gives `send` the one or two frames of a datagram.
    pub(crate) fn split(&mut self, datagram: &[u8], mut send: impl FnMut(Vec<u8>)) {
        if datagram.len() <= MAX_WHOLE {
            return send([&[WHOLE], datagram].concat());
        }

        self.count = self.count.wrapping_add(2);
        let (first, second) = datagram.split_at(datagram.len() / 2);
        send([&[HALF | self.count], first].concat());
        send([&[HALF | self.count | SECOND], second].concat());
    }

    /// Takes a frame. If that completes a datagram, puts it in `buffer` and returns its length.
    pub(crate) fn join(&mut self, frame: &[u8], buffer: &mut Datagram) -> Option<usize> {
        let (&header, body) = frame.split_first().filter(|(_, body)| body.len() <= MAX_DATAGRAM)?;
        if header == WHOLE {
            buffer[..body.len()].copy_from_slice(body);
            return Some(body.len());
        }

        let Some(other) = self.waiting.strip_prefix(&[header ^ SECOND]) else {
            frame.clone_into(&mut self.waiting);
            return None;
        };

        let whole = if header & SECOND == 0 { [body, other] } else { [other, body] }.concat();
        self.waiting.clear();
        buffer.get_mut(..whole.len())?.copy_from_slice(&whole);
        Some(whole.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames_of(sender: &mut Halves, datagram: &[u8]) -> Vec<Vec<u8>> {
        let mut frames = Vec::new();
        sender.split(datagram, |frame| frames.push(frame));
        frames
    }

    #[test]
    fn halves_join_in_either_order_and_never_with_another_datagrams() {
        let mut sender = Halves::default();
        let mut receiver = Halves::default();
        let mut buffer = [0; MAX_DATAGRAM];
        let datagram: Vec<u8> = (0..1225_u32).map(|index| (index % 251) as u8).collect();

        let half_lost = frames_of(&mut sender, &[7; 1225]);
        let overtaken = frames_of(&mut sender, &datagram);
        assert_eq!(receiver.join(&half_lost[0], &mut buffer), None);
        assert_eq!(receiver.join(&overtaken[1], &mut buffer), None);
        assert_eq!(receiver.join(&overtaken[0], &mut buffer), Some(1225));
        assert_eq!(buffer[..1225], datagram);
    }

    #[test]
    fn halves_that_outgrow_a_datagram_are_dropped() {
        let mut receiver = Halves::default();
        let mut buffer = [0; MAX_DATAGRAM];
        for header in [HALF, HALF | SECOND] {
            assert_eq!(receiver.join(&[header; 1000], &mut buffer), None);
        }
        assert_eq!(receiver.join(&[WHOLE; 2000], &mut buffer), None);
    }
}
