//! The side that owns the world.

#[cfg(test)]
mod cheats;
mod connections;
mod inbox;
mod interest;
mod possessions;
mod projectiles;
mod public_pawn;
mod replication_cache;
mod reports;
mod session;
pub(crate) mod slots;
mod snapshot_writer;

use self::possessions::Possessions;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use sinew_core::Time;
use sinew_sim::replication::{OwnerSnapshot, Viewer};
use sinew_sim::{Content, ControllerId, HostCommand, PawnDefId, Simulation};

use self::replication_cache::ReplicationCache;
pub use self::reports::{ServerEvent, ServerStats};
use self::session::{Session, SessionState};
use self::slots::PlayerSlots;
use self::snapshot_writer::SnapshotInput;
use crate::wire::{Hello, MAX_BODY, OVERHEAD, Pieces, Welcome, addressed, encode};

/// Who is at the other end of a connection, as the transport vouches for it. A player who comes back has the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientId(pub u64);

/// One player or spectator of a client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Seat {
    client: ClientId,
    /// 0 for the client's first player, and from 1 up for those who share their connection.
    guest: u8,
}

impl Seat {
    fn first_of(client: ClientId) -> Self {
        Self { client, guest: 0 }
    }

    fn all_of(client: ClientId) -> std::ops::RangeInclusive<Self> {
        Self::first_of(client)..=Self { client, guest: u8::MAX }
    }
}

/// How one match is served, beyond what its pack's `[net]` says.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ServerOptions {
    /// The type of pawn that a player is given as they join, and loses once they have gone.
    /// With none, the game does both, and despawns the player's own holder too.
    pub player: Option<PawnDefId>,
    /// The most players, with those whose slots are kept.
    pub players: usize,
    /// The number of players that the bots of `[net]` fill the match to, if `player` is given. They make way for people.
    pub seats: u16,
    /// The world stands still for so long, while clients join and set their clocks. All then start on one tick.
    pub countdown: Time,
    /// What a client with other content is told that the server runs.
    pub pack: String,
}

impl ServerOptions {
    /// The options that `[net]` gives, with no countdown.
    pub fn of(content: &Content) -> Self {
        let player = content.net().player;
        let players = content.net().players.into();
        Self {
            player,
            players,
            seats: content.net().bots.seats,
            countdown: Time::ZERO,
            pack: String::new(),
        }
    }
}

/// Runs a match for clients. It has no socket and no clock: give it packets and the time, and send what it gives.
///
/// The simulation stays the game's, which queues host commands and local players' commands in it as ever.
/// So a listen server needs nothing more. [`Network`](crate::Network) has an example.
pub struct Server {
    content: Arc<Content>,
    options: ServerOptions,
    /// The next frame to be run. Frames go on through the countdown, when ticks do not.
    frame: u32,
    /// The first frame with a tick.
    start: u32,
    /// The frames from one snapshot to the next.
    interval: u32,
    /// The hash that a client's content must have.
    hello: sinew_core::StateHash,
    sessions: BTreeMap<Seat, Session>,
    slots: PlayerSlots,
    cache: ReplicationCache,
    possessions: Possessions,
    owner_state: OwnerSnapshot,
    outgoing: VecDeque<(Seat, Vec<u8>)>,
    events: VecDeque<ServerEvent>,
    stats: ServerStats,
}

impl Server {
    /// A server with no clients.
    pub fn new(content: Arc<Content>, options: ServerOptions) -> Self {
        let rate = content.tick_rate();
        let snapshots = content.net().snapshot_rate;

        Self {
            frame: 0,
            start: rate.ticks(options.countdown),
            interval: rate.hertz().div_ceil(snapshots.into()),
            hello: Hello::hash(&content),
            cache: ReplicationCache::new(&content),
            content,
            options,
            sessions: BTreeMap::new(),
            slots: PlayerSlots::default(),
            possessions: Possessions::default(),
            owner_state: OwnerSnapshot::default(),
            outgoing: VecDeque::new(),
            events: VecDeque::new(),
            stats: ServerStats::default(),
        }
    }

    /// The definitions that the server runs on.
    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// Keeps a slot for a client, with this controller. Others get numbers from 100 up.
    pub fn reserve(&mut self, client: ClientId, controller: ControllerId) {
        self.reserve_each(client, &[controller]);
    }

    /// As [`Server::reserve`], for each of a client's players in the order that they join.
    pub fn reserve_each(&mut self, client: ClientId, controllers: &[ControllerId]) {
        for (&controller, guest) in controllers.iter().zip(0..=u8::MAX) {
            self.slots.reserve(Seat { client, guest }, controller);
        }
    }

    /// Runs one frame: [`Server::prepare`], the tick, and [`Server::finish`]. Call it at the pack's tick rate.
    pub fn step(&mut self, now: Duration, simulation: &mut Simulation) {
        if self.prepare(now, simulation) {
            simulation.step();
        }
        self.finish(simulation);
    }

    /// Drops silent clients, and queues the others' commands. Step the simulation after it, if it returns true.
    /// It returns false in the countdown.
    pub fn prepare(&mut self, now: Duration, simulation: &mut Simulation) -> bool {
        self.time_out(now);
        let running = self.frame >= self.start;
        let net = self.content.net();

        if running {
            if simulation.world().rewind_limit() != net.max_rewind {
                simulation.host(HostCommand::CompensateLag { limit: net.max_rewind });
            }
            self.slots.spawn_and_despawn(&self.options, simulation);
        }

        self.possessions.update(simulation.world());
        for session in self.sessions.values_mut() {
            let SessionState::Joined(member) = &mut session.state else { continue };
            let Some(controller) = member.controller else { continue };
            let pawn = self.possessions.pawn_of(simulation.world(), controller);
            member.pawn = pawn.map(|pawn| pawn.id());

            let taken = member.inbox.take(self.frame, self.content.tick_rate(), &mut self.stats);
            let Some((input, resumed)) = taken.filter(|_| running) else { continue };
            simulation.command(controller, input.for_pawn(pawn));
            if let Some(pawn) = member.pawn.filter(|_| resumed) {
                simulation.host(HostCommand::ForgetPresses { pawn });
            }
        }

        running
    }

    /// Makes the snapshots that are due after a frame.
    pub fn finish(&mut self, simulation: &Simulation) {
        let content = &*self.content;
        let world = simulation.world();
        let events = if self.frame >= self.start { simulation.events() } else { &[] };
        self.frame += 1;
        if self.sessions.is_empty() {
            return self.cache.pawns.clear();
        }

        self.cache.update(simulation, self.frame, events);
        self.possessions.update(world);

        // The bytes that each snapshot adds to a client's budget.
        let allowance = i64::from(content.net().bytes_per_second) * i64::from(self.interval)
            / i64::from(content.tick_rate().hertz());

        for (&seat, session) in &mut self.sessions {
            if let SessionState::Joined(member) = &mut session.state {
                let pawn = member
                    .controller
                    .and_then(|controller| self.possessions.pawn_of(world, controller));
                let mut audience = Viewer::with_pawn(world, member.controller, pawn);
                audience.at = Some(pawn.map_or(member.viewer.at, |pawn| pawn.position()));

                member.snapshots.record(&self.cache, [member.pawn, audience.pawn]);
                member.snapshots.record_holders(&self.cache, &audience, content.net().relevance);
                session.pieces.take_if(|pieces| pieces.number <= member.snapshots.acked);

                // Clients take turns, so that the work is spread over the frames.
                let turn = member.controller.map_or(0, |controller| controller.0 % self.interval);
                if session.pieces.is_none() && self.frame % self.interval == turn {
                    member.viewer.pawn = pawn.map(|pawn| pawn.id());
                    if let Some(pawn) = pawn {
                        let viewer = &mut member.viewer;
                        viewer.team = Some(pawn.team());
                        viewer.at = pawn.position();
                        viewer.forward = pawn.look();
                    }

                    let controller = member.controller;
                    let start = self.start;
                    let interval = self.interval as u8;
                    let mut owner_state = member.snapshots.owner_state_buffer();
                    owner_state.extend(encode(&[], &Welcome { controller, start, interval }));
                    self.owner_state.write(content, world, &audience, &mut owner_state);

                    let through = member.inbox.through;
                    let echo = member.echo.take();
                    let viewer = member.viewer;
                    let moment = SnapshotInput {
                        world,
                        frame: self.frame,
                        through,
                        echo,
                        owner_state,
                        viewer,
                        audience,
                    };
                    let packet = member.snapshots.snapshot(
                        content,
                        &mut self.cache,
                        moment,
                        allowance,
                        &mut self.stats,
                    );

                    match packet.len() {
                        ..=MAX_BODY => self.outgoing.push_back((seat, packet)),
                        _ => session.pieces = Some(Pieces::new(member.snapshots.number, packet)),
                    }
                }
            }

            self.outgoing
                .extend(session.pieces.as_mut().map(|pieces| (seat, pieces.next_packet())));
        }
    }

    /// The next packet to send, and whom to.
    pub fn poll_packet(&mut self) -> Option<(ClientId, Vec<u8>)> {
        let (Seat { client, guest }, packet) = self.outgoing.pop_front()?;
        let packet = addressed(guest, packet);
        self.stats.bytes_out += (packet.len() + OVERHEAD) as u64;
        Some((client, packet))
    }

    /// The next thing that has happened to a connection.
    pub fn poll_event(&mut self) -> Option<ServerEvent> {
        self.events.pop_front()
    }

    /// Whether a client has a connection, whether it has joined yet or not.
    pub fn is_connected(&self, client: ClientId) -> bool {
        self.sessions.contains_key(&Seat::first_of(client))
    }

    /// The clients who have joined, each with their controller unless they only watch. A client is listed once for each of its players.
    pub fn members(&self) -> impl Iterator<Item = (ClientId, Option<ControllerId>)> {
        self.sessions
            .iter()
            .filter_map(|(seat, session)| Some((seat.client, session.member()?.controller)))
    }

    /// How many of a client's commands wait for their ticks.
    pub fn buffered(&self, client: ClientId) -> Option<usize> {
        Some(self.sessions.get(&Seat::first_of(client))?.member()?.inbox.len())
    }

    /// The server's totals since it began.
    pub fn stats(&self) -> ServerStats {
        self.stats
    }
}
