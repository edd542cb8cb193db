//! Clients as they come, speak and go.

use std::time::Duration;

use sinew_core::Time;

use super::session::{Member, Session, SessionState};
use super::{ClientId, Seat, Server, ServerEvent};
use crate::wire::{
    Hello, MAX_PACKET, Malformed, Mismatch, OVERHEAD, Pieces, decode, encode, kind, unaddressed,
};
use crate::{DisconnectReason, duration};

/// How long a client that is refused is told why.
const REFUSAL_TIME: Duration = Duration::from_secs(5);

impl Server {
    /// Takes a new connection, in place of any with that id.
    pub fn connect(&mut self, now: Duration, client: ClientId) {
        self.remove_sessions(client, now + duration(self.content.net().reconnect));
        self.sessions.insert(Seat::first_of(client), Session::new(now));
    }

    /// Removes a client's sessions, and keeps its players' slots until a time. Returns the first player's session.
    fn remove_sessions(&mut self, client: ClientId, kept_until: Duration) -> Option<Session> {
        let removed: Vec<_> = self.sessions.extract_if(Seat::all_of(client), |_, _| true).collect();
        for (seat, _) in removed.iter().filter(|(_, session)| session.member().is_some()) {
            self.slots.keep(*seat, kept_until);
        }
        removed.into_iter().next().map(|(_, session)| session)
    }

    /// Ends a connection, and tells the client why. After a time-out or a failed transport, their slot is kept for a while.
    pub fn disconnect(&mut self, now: Duration, client: ClientId, reason: DisconnectReason) {
        let wait = if reason.is_accident() { self.content.net().reconnect } else { Time::ZERO };
        let Some(session) = self.remove_sessions(client, now + duration(wait)) else { return };

        let reason = match session.state {
            SessionState::Refused(_) => DisconnectReason::Content {
                pack: self.options.pack.clone(),
                difference: String::new(),
            },
            _ => reason,
        };

        self.say_goodbye(Seat::first_of(client), &reason);
        self.events.push_back(ServerEvent::Left { client, reason });
    }

    /// Ends one player's session. The connection ends too, unless that is a guest who has done no wrong.
    fn end_session(&mut self, now: Duration, seat: Seat, reason: DisconnectReason) {
        use DisconnectReason::{Full, Left};
        if seat.guest == 0 || !matches!(reason, Full | Left) {
            return self.disconnect(now, seat.client, reason);
        }

        if self.sessions.remove(&seat).is_some_and(|session| session.member().is_some()) {
            self.slots.keep(seat, now);
        }
        self.say_goodbye(seat, &reason);
    }

    fn say_goodbye(&mut self, seat: Seat, reason: &DisconnectReason) {
        let farewell = match reason {
            DisconnectReason::Protocol { .. } => Hello::start(),
            _ => encode(&[kind::BYE], reason),
        };

        for _ in 0..crate::GOODBYES {
            self.outgoing.push_back((seat, farewell.clone()));
        }
    }

    /// Ends every connection.
    pub fn shut_down(&mut self, now: Duration) {
        while let Some(&Seat { client, .. }) = self.sessions.keys().next() {
            self.disconnect(now, client, DisconnectReason::ShutDown);
        }
    }

    /// Takes a packet. A client that sends nonsense, or too much, is dropped.
    pub fn receive(&mut self, now: Duration, client: ClientId, packet: &[u8]) {
        self.stats.bytes_in += (packet.len() + OVERHEAD) as u64;
        let (guest, packet) = unaddressed(packet);
        let seat = Seat { client, guest };

        if let Err(reason) =
            self.admit_guest(now, seat, packet).and_then(|()| self.read(now, seat, packet))
        {
            self.end_session(now, seat, reason);
        }
    }

    /// Opens a session for a new guest's hello. Until they have one, their packets count against the first player's.
    fn admit_guest(
        &mut self,
        now: Duration,
        seat: Seat,
        packet: &[u8],
    ) -> Result<(), DisconnectReason> {
        if self.sessions.contains_key(&seat) {
            return Ok(());
        }
        let Some(first) = self.sessions.get_mut(&Seat::first_of(seat.client)) else {
            return Ok(());
        };
        first.admit(now, &self.content)?;

        let plays = first.member().is_some_and(|member| member.controller.is_some());
        if !plays || packet.first() != Some(&kind::HELLO) {
            return Ok(());
        }

        if self.sessions.range(Seat::all_of(seat.client)).count()
            >= self.content.net().local_players.into()
        {
            return Err(DisconnectReason::Full);
        }
        self.sessions.insert(seat, Session::new(now));
        Ok(())
    }

    fn read(&mut self, now: Duration, seat: Seat, packet: &[u8]) -> Result<(), DisconnectReason> {
        let Some(session) = self.sessions.get_mut(&seat) else { return Ok(()) };
        session.admit(now, &self.content)?;

        let (&packet_kind, body) =
            packet.split_first().filter(|_| packet.len() <= MAX_PACKET).ok_or(Malformed)?;
        match (packet_kind, &mut session.state) {
            (kind::BYE, _) => return Err(DisconnectReason::Left),
            (kind::COMMANDS, SessionState::Joined(member)) => {
                member.receive(body, self.frame, &self.content, &mut self.stats)?
            }
            (kind::HELLO, _) => self.greet(now, seat, decode(Hello::check_protocol(body)?)?)?,
            (kind::COMMANDS, _) => {}
            _ => return Err(DisconnectReason::Malformed),
        }

        Ok(())
    }

    /// Answers a client's hello: it joins, or is told how the content differs.
    fn greet(&mut self, now: Duration, seat: Seat, hello: Hello) -> Result<(), DisconnectReason> {
        let watching = self.members().filter(|(_, controller)| controller.is_none()).count();
        let Some(session) = self.sessions.get_mut(&seat) else { return Ok(()) };
        match session.state {
            SessionState::Greeting(_)
                if seat.guest > 0 && (hello.spectator || hello.content != self.hello) =>
            {
                return Err(DisconnectReason::Malformed);
            }
            SessionState::Greeting(_) if hello.content != self.hello => {
                let ours = Mismatch::of(&self.content, &self.options.pack);
                session.pieces = Some(Pieces::new(1, encode(&[kind::MISMATCH], &ours)));
                session.state = SessionState::Refused(now);
            }
            SessionState::Greeting(_) => {
                let (controller, returned) = if hello.spectator {
                    if watching >= self.content.net().spectators.into() {
                        return Err(DisconnectReason::Full);
                    }
                    (None, false)
                } else {
                    let (controller, returned) = self
                        .slots
                        .take(seat, self.options.players, self.content.net().local_players.into())
                        .ok_or(DisconnectReason::Full)?;
                    (Some(controller), returned)
                };

                session.state = SessionState::Joined(Box::new(Member::new(controller, self.frame)));
                self.events.push_back(ServerEvent::Joined {
                    client: seat.client,
                    controller,
                    returned,
                });
            }
            _ => {}
        }

        if let SessionState::Joined(member) = &mut session.state {
            member.count(hello.number, self.frame);
        }
        Ok(())
    }

    /// Drops the clients that have been silent for too long, and frees the slots whose time is up.
    pub(super) fn time_out(&mut self, now: Duration) {
        let patience = duration(self.content.net().timeout);
        let is_over = |session: &Session| match session.state {
            SessionState::Greeting(since) => now > since + patience,
            SessionState::Refused(since) => now > since + REFUSAL_TIME,
            SessionState::Joined(_) => now > session.heard_at + patience,
        };

        while let Some((&seat, _)) = self.sessions.iter().find(|(_, session)| is_over(session)) {
            // A guest who is silent while their first player is not has left, and their goodbyes were lost.
            let first = self.sessions.get(&Seat::first_of(seat.client));
            let has_left =
                seat.guest > 0 && first.is_some_and(|first| now < first.heard_at + patience / 2);

            let reason = if has_left { DisconnectReason::Left } else { DisconnectReason::TimedOut };
            self.end_session(now, seat, reason);
        }

        let gone = self.slots.expire(now).into_iter();
        self.events
            .extend(gone.map(|(client, controller)| ServerEvent::Gone { client, controller }));
    }
}
