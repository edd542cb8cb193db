//! What peers tell each other beside their commands. It arrives once and in order.

use std::collections::VecDeque;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sinew_core::StateHash;

use crate::transport::MAX_MESSAGE;
use crate::transport::messages::Messages;
use crate::wire::{Malformed, Mismatch, Read, decode, encode};

/// The most bytes in a notice, which a world must be within for a desync to name its field.
pub(super) const MAX_NOTICE: usize = 4 << 20;
/// The first byte of a piece that has more after it, and of one that has none.
const MORE: u8 = 1;
const LAST: u8 = 0;

/// What a peer runs. Peers start only if theirs agree.
#[derive(Serialize, Deserialize)]
pub(super) struct Greeting {
    /// The sender's number.
    pub peer: usize,
    pub players: usize,
    pub content: StateHash,
    /// The hash of the starting world, with the controllers and the rule for rematches.
    pub start: StateHash,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Notice {
    /// The version of the protocol. It is first here and on the channel, in every release.
    Protocol(u32),
    Greeting(Greeting),
    /// The parts of the sender's content, if the greetings show that it differs.
    Parts(Mismatch),
    /// The hashes of the worlds after the next confirmed ticks.
    Hashes(Vec<StateHash>),
    /// The sender's world after the first tick whose hashes differ.
    World(Vec<u8>),
    /// One of the game's own messages.
    Message(Vec<u8>),
}

/// Notices to and from one peer. A long one goes in pieces.
pub(super) struct Channel {
    pub messages: Messages,
    /// The pieces that the connection has had no room for.
    unsent: VecDeque<Vec<u8>>,
    /// The pieces of a notice that is not whole yet.
    partial: Vec<u8>,
}

impl Channel {
    pub(super) fn new() -> Self {
        Self {
            messages: Messages::new(Duration::ZERO),
            unsent: VecDeque::new(),
            partial: Vec::new(),
        }
    }

    /// Whether notices wait for room.
    pub(super) fn is_full(&self) -> bool {
        !self.unsent.is_empty()
    }

    pub(super) fn send(&mut self, notice: &Notice) {
        let bytes = encode(&[], notice);
        let mut pieces = bytes.chunks(MAX_MESSAGE - 1).peekable();
        while let Some(piece) = pieces.next() {
            let mark = if pieces.peek().is_some() { MORE } else { LAST };
            self.unsent.push_back([&[mark], piece].concat());
        }
        self.flush();
    }

    /// Gives the connection the pieces that it has room for.
    pub(super) fn flush(&mut self) {
        while self.unsent.pop_front_if(|piece| self.messages.queue(piece)).is_some() {}
    }

    /// The next notice that has come whole.
    pub(super) fn receive(&mut self) -> Read<Option<Notice>> {
        while let Some(piece) = self.messages.next() {
            let (&mark, body) =
                piece.split_first().filter(|_| self.partial.len() < MAX_NOTICE).ok_or(Malformed)?;
            self.partial.extend_from_slice(body);
            if mark == LAST {
                return decode(&std::mem::take(&mut self.partial)).map(Some);
            }
        }

        if self.messages.is_broken() { Err(Malformed) } else { Ok(None) }
    }
}
