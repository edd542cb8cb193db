//! Clients as they come, speak and go.

use std::time::Duration;

use sinew_core::Time;

use super::session::{Member, Session, SessionState};
use super::{ClientId, Server, ServerEvent};
use crate::wire::{Hello, MAX_PACKET, Malformed, Mismatch, OVERHEAD, Pieces, decode, encode, kind};
use crate::{DisconnectReason, duration};

/// How long a client that is refused is told why.
const EXPLAINING: Duration = Duration::from_secs(5);

impl Server {
    /// Takes a new connection, in place of any with that id.
    pub fn connect(&mut self, now: Duration, client: ClientId) {
        if self.sessions.insert(client, Session::new(now)).is_some_and(|old| old.member().is_some())
        {
            self.seats.keep(client, now + duration(self.content.net().reconnect));
        }
    }

    /// Ends a connection, and tells the client why. After a time-out or a failed transport, their seat is kept for a while.
    pub fn disconnect(&mut self, now: Duration, client: ClientId, reason: DisconnectReason) {
        let Some(session) = self.sessions.remove(&client) else { return };
        if session.member().is_some() {
            let wait = if reason.is_accident() { self.content.net().reconnect } else { Time::ZERO };
            self.seats.keep(client, now + duration(wait));
        }

        let reason = match session.stage {
            SessionState::Refused(_) => DisconnectReason::Content {
                pack: self.options.pack.clone(),
                difference: String::new(),
            },
            _ => reason,
        };

        let farewell = match reason {
            DisconnectReason::Protocol { .. } => Hello::start(),
            _ => encode(&[kind::BYE], &reason),
        };

        // Nothing will say that it was lost.
        for _ in 0..3 {
            self.outgoing.push_back((client, farewell.clone()));
        }
        self.events.push_back(ServerEvent::Left { client, reason });
    }

    /// Ends every connection.
    pub fn shut_down(&mut self, now: Duration) {
        while let Some(&client) = self.sessions.keys().next() {
            self.disconnect(now, client, DisconnectReason::ShutDown);
        }
    }

    /// Takes a packet. A client that sends nonsense, or too much, is dropped.
    pub fn receive(&mut self, now: Duration, client: ClientId, packet: &[u8]) {
        self.stats.bytes_in += (packet.len() + OVERHEAD) as u64;
        if let Err(reason) = self.read(now, client, packet) {
            self.disconnect(now, client, reason);
        }
    }

    fn read(
        &mut self,
        now: Duration,
        client: ClientId,
        packet: &[u8],
    ) -> Result<(), DisconnectReason> {
        let Some(session) = self.sessions.get_mut(&client) else { return Ok(()) };
        session.admit(now, &self.content)?;

        let (&sort, body) =
            packet.split_first().filter(|_| packet.len() <= MAX_PACKET).ok_or(Malformed)?;
        match (sort, &mut session.stage) {
            (kind::BYE, _) => return Err(DisconnectReason::Left),
            (kind::COMMANDS, SessionState::Joined(member)) => {
                member.receive(body, self.frame, &self.content, &mut self.stats)?
            }
            (kind::HELLO, _) => self.greet(now, client, decode(Hello::check_protocol(body)?)?)?,
            (kind::COMMANDS, _) => {}
            _ => return Err(DisconnectReason::Malformed),
        }

        Ok(())
    }

    fn greet(
        &mut self,
        now: Duration,
        client: ClientId,
        hello: Hello,
    ) -> Result<(), DisconnectReason> {
        let watching = self.members().filter(|(_, controller)| controller.is_none()).count();
        let Some(session) = self.sessions.get_mut(&client) else { return Ok(()) };
        match session.stage {
            SessionState::Greeting(_) if hello.content != self.hello => {
                let ours = Mismatch::of(&self.content, &self.options.pack);
                session.pieces = Some(Pieces::new(1, encode(&[kind::MISMATCH], &ours)));
                session.stage = SessionState::Refused(now);
            }
            SessionState::Greeting(_) => {
                let (controller, returned) = match hello.spectator {
                    true if watching < self.content.net().spectators.into() => (None, false),
                    true => return Err(DisconnectReason::Full),
                    false => {
                        let seat = self
                            .seats
                            .take(client, self.options.players)
                            .ok_or(DisconnectReason::Full)?;
                        (Some(seat.0), seat.1)
                    }
                };

                session.stage = SessionState::Joined(Box::new(Member::new(controller, self.frame)));
                self.events.push_back(ServerEvent::Joined { client, controller, returned });
            }
            _ => {}
        }

        if let SessionState::Joined(member) = &mut session.stage {
            member.count(hello.number, self.frame);
        }
        Ok(())
    }

    pub(super) fn time_out(&mut self, now: Duration) {
        let patience = duration(self.content.net().timeout);
        let is_over = |session: &Session| match session.stage {
            SessionState::Greeting(since) => now > since + patience,
            SessionState::Refused(since) => now > since + EXPLAINING,
            SessionState::Joined(_) => now > session.heard_at + patience,
        };

        while let Some((&client, _)) = self.sessions.iter().find(|(_, session)| is_over(session)) {
            self.disconnect(now, client, DisconnectReason::TimedOut);
        }

        let gone = self.seats.expire(now).into_iter();
        self.events
            .extend(gone.map(|(client, controller)| ServerEvent::Gone { client, controller }));
    }
}
