//! Clients as they come, speak and go.

use std::time::Duration;

use sinew_core::Time;

use super::session::{Member, Session, SessionState};
use super::{ClientId, Server, ServerEvent};
use crate::wire::{Hello, MAX_PACKET, Malformed, Mismatch, OVERHEAD, Pieces, decode, encode, kind};
use crate::{DisconnectReason, duration};

/// How long a client that is refused is told why.
const REFUSAL_TIME: Duration = Duration::from_secs(5);

impl Server {
    /// Takes a new connection, in place of any with that id.
    pub fn connect(&mut self, now: Duration, client: ClientId) {
        let replaced = self.sessions.insert(client, Session::new(now));
        if replaced.is_some_and(|old| old.member().is_some()) {
            self.slots.keep(client, now + duration(self.content.net().reconnect));
        }
    }

    /// Ends a connection, and tells the client why. After a time-out or a failed transport, their slot is kept for a while.
    pub fn disconnect(&mut self, now: Duration, client: ClientId, reason: DisconnectReason) {
        let Some(session) = self.sessions.remove(&client) else { return };
        if session.member().is_some() {
            let wait = if reason.is_accident() { self.content.net().reconnect } else { Time::ZERO };
            self.slots.keep(client, now + duration(wait));
        }

        let reason = match session.state {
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

        // The goodbye goes three times, since nothing will say that it was lost.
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

        let (&packet_kind, body) =
            packet.split_first().filter(|_| packet.len() <= MAX_PACKET).ok_or(Malformed)?;
        match (packet_kind, &mut session.state) {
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

    /// Answers a client's hello: it joins, or is told how the content differs.
    fn greet(
        &mut self,
        now: Duration,
        client: ClientId,
        hello: Hello,
    ) -> Result<(), DisconnectReason> {
        let watching = self.members().filter(|(_, controller)| controller.is_none()).count();
        let Some(session) = self.sessions.get_mut(&client) else { return Ok(()) };
        match session.state {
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
                        .take(client, self.options.players)
                        .ok_or(DisconnectReason::Full)?;
                    (Some(controller), returned)
                };

                session.state = SessionState::Joined(Box::new(Member::new(controller, self.frame)));
                self.events.push_back(ServerEvent::Joined { client, controller, returned });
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

        while let Some((&client, _)) = self.sessions.iter().find(|(_, session)| is_over(session)) {
            self.disconnect(now, client, DisconnectReason::TimedOut);
        }

        let gone = self.slots.expire(now).into_iter();
        self.events
            .extend(gone.map(|(client, controller)| ServerEvent::Gone { client, controller }));
    }
}
