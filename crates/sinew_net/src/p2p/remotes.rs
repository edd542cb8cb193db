//! The other peers: greeting them, hearing from them, and comparing worlds with them.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use sinew_core::{StateHash, Tick};
use sinew_sim::{Content, World};

use super::SessionOptions;
use super::channel::{Channel, Greeting, MAX_NOTICE, Notice};
use super::desync::{self, OwnWorlds, TheirHashes};
use crate::client::keep;
use crate::transport::MAX_MESSAGE;
use crate::wire::{Hello, Mismatch};
use crate::{DisconnectReason, PROTOCOL, duration};

/// The most hashes of one peer that wait for this one to reach their ticks.
const MAX_WAITING_HASHES: usize = 1 << 17;

pub(super) struct Remote {
    /// The peer's number.
    pub peer: usize,
    pub channel: Channel,
    /// When the peer was last heard. There is no limit to the wait for its first packet.
    pub heard_at: Option<Duration>,
    /// Whether the peer's greeting has come.
    is_greeted: bool,
    /// Whether the peer has said that it runs the same match.
    agrees: bool,
    hashes: TheirHashes,
    /// When the peer's hashes were found to differ, and this side's world went to it.
    differs_since: Option<Duration>,
    /// The peer's world after the first tick that differs.
    differing_world: Option<Vec<u8>>,
    /// Whether the peer is a spectator whom the match goes on without. What waits for them is still sent.
    is_given_up: bool,
}

pub(super) struct Remotes {
    content: Arc<Content>,
    pub all: Vec<Remote>,
    players: usize,
    /// The hash of what the match starts from.
    start: StateHash,
    first_tick: Tick,
    worlds: OwnWorlds,
    /// The game's own messages, each with its sender.
    pub messages: VecDeque<(usize, Vec<u8>)>,
}

impl Remotes {
    /// Greets each peer that this one talks to.
    pub(super) fn new(content: &Arc<Content>, world: &World, options: &SessionOptions) -> Self {
        let players = options.players();
        let start = StateHash::of(&(world.hash(), &options.controllers, options.rematch));
        let greeting = Notice::Greeting(Greeting {
            peer: options.own,
            players,
            content: Hello::hash(content),
            start,
        });

        let greet = |peer| {
            let mut channel = Channel::new();
            channel.send(&Notice::Protocol(PROTOCOL));
            channel.send(&greeting);
            Remote {
                peer,
                channel,
                heard_at: None,
                is_greeted: false,
                agrees: false,
                hashes: TheirHashes::default(),
                differs_since: None,
                differing_world: None,
                is_given_up: false,
            }
        };

        Self {
            content: content.clone(),
            all: options.neighbours().map(greet).collect(),
            players,
            start,
            first_tick: world.tick(),
            worlds: OwnWorlds::default(),
            messages: VecDeque::new(),
        }
    }

    /// Whether every peer has said that it runs the same match.
    pub(super) fn agree(&self) -> bool {
        self.present().all(|remote| remote.agrees)
    }

    fn present(&self) -> impl Iterator<Item = &Remote> {
        self.all.iter().filter(|remote| !remote.is_given_up)
    }

    fn send_to_all(&mut self, notice: &Notice) {
        for remote in self.all.iter_mut().filter(|remote| !remote.is_given_up) {
            remote.channel.send(notice);
        }
    }

    /// Goes on without a spectator.
    pub(super) fn give_up_on(&mut self, peer: usize) {
        for remote in self.all.iter_mut().filter(|remote| remote.peer == peer) {
            remote.is_given_up = true;
        }
    }

    /// How many ticks have been found equal with every other player.
    pub(super) fn compared(&self) -> u32 {
        let players = self.all.iter().filter(|remote| remote.peer < self.players);
        players.map(|remote| remote.hashes.compared).min().unwrap_or(0)
    }

    /// Adds the next confirmed world.
    pub(super) fn confirm(&mut self, world: &World) {
        if let Some(hashes) = self.worlds.push(world) {
            self.send_to_all(&Notice::Hashes(hashes));
        }

        let oldest_needed = self.present().map(|remote| remote.hashes.compared).min();
        self.worlds.forget_before(oldest_needed.unwrap_or(u32::MAX));
    }

    /// Queues one of the game's own messages for every peer, if all have room.
    pub(super) fn send_message(&mut self, message: &[u8]) -> bool {
        let fits =
            message.len() <= MAX_MESSAGE && self.present().all(|remote| !remote.channel.is_full());
        if fits {
            self.send_to_all(&Notice::Message(message.to_vec()));
        }
        fits
    }

    /// Reads what each peer has said. Returns the first that cannot go on, and why.
    pub(super) fn update(&mut self, now: Duration) -> Option<(usize, DisconnectReason)> {
        (0..self.all.len()).find_map(|index| {
            if self.all[index].is_given_up {
                return None;
            }

            let checked = self.read_notices(index).and_then(|()| self.check(index, now));
            Some((self.all[index].peer, checked.err()?))
        })
    }

    fn read_notices(&mut self, index: usize) -> Result<(), DisconnectReason> {
        while let Some(notice) = self.all[index].channel.receive()? {
            let remote = &mut self.all[index];
            match notice {
                Notice::Protocol(PROTOCOL) => {}
                Notice::Protocol(theirs) => return Err(DisconnectReason::Protocol { theirs }),
                Notice::Greeting(_) if remote.is_greeted => {
                    return Err(DisconnectReason::Malformed);
                }
                Notice::Greeting(greeting) if greeting.content != Hello::hash(&self.content) => {
                    remote.is_greeted = true;
                    remote.channel.send(&Notice::Parts(Mismatch::of(&self.content, "")));
                }
                Notice::Parts(parts) => return Err(parts.against(&self.content, "other peer")),
                Notice::Greeting(greeting) => {
                    remote.is_greeted = true;
                    self.compare_greeting(self.all[index].peer, greeting)?;
                    self.all[index].agrees = true;
                }
                Notice::Hashes(hashes)
                    if remote.hashes.waiting.len() + hashes.len() > MAX_WAITING_HASHES =>
                {
                    return Err(DisconnectReason::Flooding);
                }
                Notice::Hashes(hashes) => remote.hashes.waiting.extend(hashes),
                Notice::World(bytes) => remote.differing_world = Some(bytes),
                Notice::Message(message) if message.len() > MAX_MESSAGE => {
                    return Err(DisconnectReason::Malformed);
                }
                Notice::Message(message) => keep(&mut self.messages, (remote.peer, message)),
            }
        }
        Ok(())
    }

    fn compare_greeting(&self, peer: usize, greeting: Greeting) -> Result<(), DisconnectReason> {
        let difference = if greeting.peer != peer || greeting.players != self.players {
            "the peers are not listed in the same order, or in the same number, on both sides"
        } else if greeting.start != self.start {
            "the other peer starts from another level, seed or world"
        } else {
            return Ok(());
        };

        Err(DisconnectReason::Content { pack: String::new(), difference: difference.into() })
    }

    /// Checks that a peer is still there, and that its worlds are this side's.
    fn check(&mut self, index: usize, now: Duration) -> Result<(), DisconnectReason> {
        let patience = duration(self.content.net().timeout);
        let remote = &mut self.all[index];
        let is_silent = remote.heard_at.is_some_and(|heard| now > heard + patience);

        if remote.hashes.agree_with(&self.worlds) {
            return if is_silent { Err(DisconnectReason::TimedOut) } else { Ok(()) };
        }

        let count = remote.hashes.compared;
        let ours = self.worlds.bytes(count);
        let since = *remote.differs_since.get_or_insert_with(|| {
            remote.channel.send(&Notice::World(if ours.len() < MAX_NOTICE {
                ours.to_vec()
            } else {
                Vec::new()
            }));
            now
        });
        if remote.differing_world.is_none() && now < since + patience {
            return Ok(());
        }

        let theirs = remote.differing_world.as_deref().unwrap_or_default();
        let other = if remote.peer < self.players {
            format!("player {}", remote.peer + 1)
        } else {
            "a spectator".into()
        };
        Err(desync::explain(&self.content, self.first_tick.0 + count, ours, theirs, &other))
    }

    /// Whether a player's world is known to differ, so that no more ticks should run while the field is found.
    pub(super) fn is_out_of_step(&self) -> bool {
        self.all.iter().any(|remote| remote.peer < self.players && remote.differs_since.is_some())
    }
}
