//! The side that owns the world.

mod census;
#[cfg(test)]
mod cheats;
mod feed;
mod inbox;
mod interest;
mod seats;
mod session;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use sinew_core::Time;
use sinew_sim::replica::Share;
use sinew_sim::{Content, ControllerId, HostCommand, PawnDefId, Simulation};

use self::census::Census;
use self::feed::Moment;
use self::seats::Seats;
use self::session::{Member, Session, Stage};
use crate::wire::{
    Hello, MAX_PACKET, Malformed, Mismatch, OVERHEAD, Pieces, Welcome, decode, encode, kind,
};
use crate::{Parting, duration};

/// How long a client that is refused is told why.
const EXPLAINING: Duration = Duration::from_secs(5);

/// Who is at the other end of a connection, as the transport vouches for it. A player who comes back has the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientId(pub u64);

/// How one match is served, beyond what its pack's `[net]` says.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ServerOptions {
    /// The sort of pawn that a player is given as they join, and loses once they have gone.
    /// With none, the game does both.
    pub player: Option<PawnDefId>,
    /// The most players, with those whose seats are kept.
    pub players: usize,
    /// The world stands still for so long, while clients join and set their clocks. All then start on one tick.
    pub countdown: Time,
    /// What a client with other content is told that the server runs.
    pub pack: String,
}

impl ServerOptions {
    /// As `[net]` says, with no countdown.
    pub fn of(content: &Content) -> Self {
        let (player, players) = (content.net().player, content.net().players.into());
        Self { player, players, countdown: Time::ZERO, pack: String::new() }
    }
}

/// Something that happened to a connection.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are what their names say")]
pub enum ServerEvent {
    /// A client is in the match. A spectator has no controller. One who has `returned` has their old one.
    #[non_exhaustive]
    Joined { client: ClientId, controller: Option<ControllerId>, returned: bool },
    /// A connection is over, whether it had joined or not. A transport sends what waits, and closes it.
    #[non_exhaustive]
    Left { client: ClientId, reason: Parting },
    /// A player who left is not waited for any more.
    #[non_exhaustive]
    Gone { client: ClientId, controller: ControllerId },
}

/// Totals since a server began. Bytes include 48 for each packet's headers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ServerStats {
    /// From clients.
    pub bytes_in: u64,
    /// To clients.
    pub bytes_out: u64,
    /// Ticks for which a player's command had not come.
    pub missed_commands: u64,
    /// Presses that came late, and ran on a later tick.
    pub late_presses: u64,
    /// Presses that came more than 250 ms late.
    pub discarded_presses: u64,
    /// Snapshots that had no baseline.
    pub full_states: u64,
    /// Events of other pawns that a client's budget had no room for.
    pub dropped_events: u64,
}

/// Runs a match for clients. It has no socket and no clock: give it packets and the time, and send what it gives.
///
/// The simulation stays the game's, which queues host commands and local players' commands in it as ever.
/// So a listen server needs nothing more. [`Network`](crate::Network) has an example.
pub struct Server {
    content: Arc<Content>,
    options: ServerOptions,
    /// The next to be run. Frames go on through the countdown, when ticks do not.
    frame: u32,
    /// The first frame with a tick.
    start: u32,
    interval: u32,
    hello: sinew_core::StateHash,
    sessions: BTreeMap<ClientId, Session>,
    seats: Seats,
    census: Census,
    share: Share,
    outgoing: VecDeque<(ClientId, Vec<u8>)>,
    events: VecDeque<ServerEvent>,
    stats: ServerStats,
}

impl Server {
    /// A server with no clients.
    pub fn new(content: Arc<Content>, options: ServerOptions) -> Self {
        let (sessions, seats, share, outgoing, events, stats) = Default::default();
        let (rate, snapshots) = (content.tick_rate(), content.net().snapshot_rate);
        Self {
            frame: 0,
            start: rate.ticks(options.countdown),
            interval: rate.hertz().div_ceil(snapshots.into()),
            hello: Hello::hash(&content),
            census: Census::new(&content),
            content,
            options,
            sessions,
            seats,
            share,
            outgoing,
            events,
            stats,
        }
    }

    /// Its definitions.
    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// Keeps a seat for a client, with this controller. Others get numbers from 100 up.
    pub fn reserve(&mut self, client: ClientId, controller: ControllerId) {
        self.seats.reserve(client, controller);
    }

    /// Takes a new connection, in place of any with that id.
    pub fn connect(&mut self, now: Duration, client: ClientId) {
        if self.sessions.insert(client, Session::new(now)).is_some_and(|old| old.member().is_some())
        {
            self.seats.keep(client, now + duration(self.content.net().reconnect));
        }
    }

    /// Ends a connection, and tells the client why. After a time-out or a failed transport, their seat is kept for a while.
    pub fn disconnect(&mut self, now: Duration, client: ClientId, reason: Parting) {
        let Some(session) = self.sessions.remove(&client) else { return };
        if session.member().is_some() {
            let wait = if reason.is_accident() { self.content.net().reconnect } else { Time::ZERO };
            self.seats.keep(client, now + duration(wait));
        }
        let reason = match session.stage {
            Stage::Refused(_) => {
                Parting::Content { pack: self.options.pack.clone(), difference: String::new() }
            }
            _ => reason,
        };
        let farewell = match reason {
            Parting::Protocol { .. } => Hello::start(),
            _ => encode(&[kind::BYE], &reason),
        };
        // Nothing will say that it was lost.
        (0..3).for_each(|_| self.outgoing.push_back((client, farewell.clone())));
        self.events.push_back(ServerEvent::Left { client, reason });
    }

    /// Ends every connection.
    pub fn shut_down(&mut self, now: Duration) {
        while let Some(&client) = self.sessions.keys().next() {
            self.disconnect(now, client, Parting::ShutDown);
        }
    }

    /// Takes a packet. A client that sends nonsense, or too much, is dropped.
    pub fn receive(&mut self, now: Duration, client: ClientId, packet: &[u8]) {
        self.stats.bytes_in += (packet.len() + OVERHEAD) as u64;
        if let Err(reason) = self.read(now, client, packet) {
            self.disconnect(now, client, reason);
        }
    }

    fn read(&mut self, now: Duration, client: ClientId, packet: &[u8]) -> Result<(), Parting> {
        let Some(session) = self.sessions.get_mut(&client) else { return Ok(()) };
        session.admit(now, &self.content)?;
        let (&sort, body) =
            packet.split_first().filter(|_| packet.len() <= MAX_PACKET).ok_or(Malformed)?;
        match (sort, &mut session.stage) {
            (kind::BYE, _) => return Err(Parting::Left),
            (kind::COMMANDS, Stage::Joined(member)) => {
                member.receive(body, self.frame, &self.content, &mut self.stats)?
            }
            (kind::HELLO, _) => self.greet(now, client, decode(Hello::check_protocol(body)?)?)?,
            (kind::COMMANDS, _) => {}
            _ => return Err(Parting::Malformed),
        }
        Ok(())
    }

    fn greet(&mut self, now: Duration, client: ClientId, hello: Hello) -> Result<(), Parting> {
        let watching = self.members().filter(|(_, controller)| controller.is_none()).count();
        let Some(session) = self.sessions.get_mut(&client) else { return Ok(()) };
        match session.stage {
            Stage::Greeting(_) if hello.content != self.hello => {
                let ours = Mismatch::of(&self.content, &self.options.pack);
                session.pieces = Some(Pieces::new(1, encode(&[kind::MISMATCH], &ours)));
                session.stage = Stage::Refused(now);
            }
            Stage::Greeting(_) => {
                let (controller, returned) = match hello.spectator {
                    true if watching < self.content.net().spectators.into() => (None, false),
                    true => return Err(Parting::Full),
                    false => {
                        let seat =
                            self.seats.take(client, self.options.players).ok_or(Parting::Full)?;
                        (Some(seat.0), seat.1)
                    }
                };
                session.stage = Stage::Joined(Box::new(Member::new(controller, self.frame)));
                self.events.push_back(ServerEvent::Joined { client, controller, returned });
            }
            _ => {}
        }
        if let Stage::Joined(member) = &mut session.stage {
            member.count(hello.number, self.frame);
        }
        Ok(())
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
        let (running, net) = (self.frame >= self.start, self.content.net());
        if running {
            if simulation.world().rewind_limit() != net.max_rewind {
                simulation.host(HostCommand::CompensateLag { limit: net.max_rewind });
            }
            self.seats.furnish(self.options.player, simulation);
        }
        for session in self.sessions.values_mut() {
            let Stage::Joined(member) = &mut session.stage else { continue };
            let Some(controller) = member.controller else { continue };
            let pawn = simulation.world().pawn_of(controller);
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

    fn time_out(&mut self, now: Duration) {
        let patience = duration(self.content.net().timeout);
        let is_over = |session: &Session| match session.stage {
            Stage::Greeting(since) => now > since + patience,
            Stage::Refused(since) => now > since + EXPLAINING,
            Stage::Joined(_) => now > session.heard_at + patience,
        };
        while let Some((&client, _)) = self.sessions.iter().find(|(_, session)| is_over(session)) {
            self.disconnect(now, client, Parting::TimedOut);
        }
        let gone = self.seats.expire(now).into_iter();
        self.events
            .extend(gone.map(|(client, controller)| ServerEvent::Gone { client, controller }));
    }

    /// Makes the snapshots that are due after a frame.
    pub fn finish(&mut self, simulation: &Simulation) {
        let (content, world) = (&*self.content, simulation.world());
        let events = if self.frame >= self.start { simulation.events() } else { &[] };
        self.frame += 1;
        if self.sessions.is_empty() {
            return self.census.pawns.clear();
        }
        self.census.update(content, world, self.frame, events);
        let allowance = i64::from(content.net().bytes_per_second) * i64::from(self.interval)
            / i64::from(content.tick_rate().hertz());
        for (&client, session) in &mut self.sessions {
            if let Stage::Joined(member) = &mut session.stage {
                let pawn = member.controller.and_then(|controller| world.pawn_of(controller));
                member.feed.hear(&self.census, [member.pawn, pawn.map(|pawn| pawn.id())]);
                session.pieces.take_if(|pieces| pieces.number <= member.feed.acked);
                // Clients take turns, so that each frame has its share of the work.
                let turn = member.controller.map_or(0, |controller| controller.0 % self.interval);
                if session.pieces.is_none() && self.frame % self.interval == turn {
                    member.viewer.pawn = pawn.map(|pawn| pawn.id());
                    if let Some(pawn) = pawn {
                        let viewer = &mut member.viewer;
                        (viewer.team, viewer.at, viewer.forward) =
                            (Some(pawn.team()), pawn.position(), pawn.look());
                    }
                    let (controller, start, interval) =
                        (member.controller, self.start, self.interval as u8);
                    let mut share = encode(&[], &Welcome { controller, start, interval });
                    self.share.write(content, world, pawn, &mut share);
                    let (through, echo, viewer) =
                        (member.inbox.through, member.echo.take(), member.viewer);
                    let moment = Moment { frame: self.frame, through, echo, share, viewer };
                    let packet = member.feed.snapshot(
                        content,
                        &mut self.census,
                        moment,
                        allowance,
                        &mut self.stats,
                    );
                    match packet.len() {
                        ..=MAX_PACKET => self.outgoing.push_back((client, packet)),
                        _ => session.pieces = Some(Pieces::new(member.feed.number, packet)),
                    }
                }
            }
            self.outgoing
                .extend(session.pieces.as_mut().map(|pieces| (client, pieces.next_packet())));
        }
    }

    /// The next packet to send, and whom to.
    pub fn poll_packet(&mut self) -> Option<(ClientId, Vec<u8>)> {
        self.outgoing
            .pop_front()
            .inspect(|(_, packet)| self.stats.bytes_out += (packet.len() + OVERHEAD) as u64)
    }

    /// The next thing that has happened to a connection.
    pub fn poll_event(&mut self) -> Option<ServerEvent> {
        self.events.pop_front()
    }

    /// Whether a client has a connection, whether it has joined yet or not.
    pub fn is_connected(&self, client: ClientId) -> bool {
        self.sessions.contains_key(&client)
    }

    /// The clients who have joined, each with their controller unless they only watch.
    pub fn members(&self) -> impl Iterator<Item = (ClientId, Option<ControllerId>)> {
        self.sessions
            .iter()
            .filter_map(|(&client, session)| Some((client, session.member()?.controller)))
    }

    /// How many of a client's commands wait for their ticks.
    pub fn buffered(&self, client: ClientId) -> Option<usize> {
        Some(self.sessions.get(&client)?.member()?.inbox.len())
    }

    /// Its totals.
    pub fn stats(&self) -> ServerStats {
        self.stats
    }
}
