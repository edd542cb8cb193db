//! A client in place of the plugin's own tick.

use std::io;
use std::time::Duration;

use bevy::prelude::*;
use sinew::core::Time as Span;
use sinew::net::udp::{Token, UdpClient};
use sinew::net::{Client, ClientStatus, DisconnectReason};
use sinew::prelude::{ControllerId, CueAction};

use super::MatchEvent;
use crate::role::{Role, Turn};
use crate::{PackChanged, Sinew, ToBevy};

/// After so long with no tick, input is not kept waiting.
const MAX_REST: Duration = Duration::from_millis(250);

pub(super) struct Line {
    pub socket: UdpClient,
    /// None until the content is known.
    pub client: Option<Client>,
    now: Duration,
    /// The ticks that this frame still has to predict.
    due: u32,
    ticked_at: Option<Duration>,
    /// By how many ticks the picture on the screen is behind the world.
    age: f32,
    /// As the game was last told it.
    told: ClientStatus,
}

impl Line {
    pub(super) fn connect(token: &Token) -> io::Result<Self> {
        let socket = UdpClient::connect(token)?;
        let now = Duration::ZERO;
        Ok(Self {
            socket,
            client: None,
            now,
            due: 0,
            ticked_at: None,
            age: 0.0,
            told: ClientStatus::Joining,
        })
    }

    fn is_ticking(&self) -> bool {
        self.ticked_at.is_some_and(|then| self.now < then + MAX_REST)
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        if let Some(client) = &mut self.client {
            client.leave();
            self.socket.send(self.now, client);
        }
    }
}

pub(super) fn receive(
    mut sinew: ResMut<Sinew>,
    (real, game): (Res<Time<Real>>, Res<Time<Virtual>>),
    mut fixed: ResMut<Time<Fixed>>,
    mut commands: Commands,
) {
    let Sinew { online, simulation, role: Role::Guest(guest), colliders, .. } = &mut *sinew else {
        return;
    };
    let Some(line) = online.line.as_mut().filter(|_| !colliders.loading) else { return };
    let content = simulation.content().clone();
    let level = simulation.world().level();
    let client = line.client.get_or_insert_with(|| match guest.player {
        Some(number) => Client::new(content.clone(), ControllerId(number)),
        None => Client::spectator(content.clone()),
    });

    if client.content().hash() != content.hash() {
        client
            .end(DisconnectReason::Transport("the pack or the colliders have changed here".into()));
    }

    line.now = real.elapsed();
    line.socket.receive(line.now, client);
    line.due = client.update(line.now, simulation);
    if simulation.world().level() != level {
        commands.trigger(PackChanged);
    }

    // Bevy adds the frame's length, and runs the fixed schedule for as long as there is a tick's worth.
    let wanted = (fixed.timestep() * line.due).saturating_sub(game.delta());
    let had = fixed.overstep();
    if line.is_ticking() || line.due > 0 {
        fixed.discard_overstep(had);
        fixed.accumulate_overstep(wanted);
    }
}

pub(super) fn take_turn(mut sinew: ResMut<Sinew>) {
    let Sinew { online, role: Role::Guest(guest), .. } = &mut *sinew else { return };
    let Some(line) = &mut online.line else { return };
    guest.turn = match line.due {
        1.. => Turn::Tick,
        0 if line.is_ticking() => Turn::Rest,
        0 => Turn::Stalled,
    };
    line.due = line.due.saturating_sub(1);
}

pub(super) fn predict(mut sinew: ResMut<Sinew>) {
    let Sinew { online, simulation, role: Role::Guest(guest), stepped, .. } = &mut *sinew else {
        return;
    };
    let Some(Line { client: Some(client), age, ticked_at, now, .. }) = &mut online.line else {
        return;
    };

    if guest.turn == Turn::Tick {
        let mut command = std::mem::take(&mut guest.command);
        let tick = simulation.content().tick_rate().tick_length();
        command.view_delay = Span::from_seconds(tick.exact_seconds() * f64::from(*age));
        client.step(simulation, command);
        guest.pawn = client.pawn();
        guest.smoothing = client.smoothing().to_bevy();
        *stepped = true;
        *age = *age + 1.0;
        *ticked_at = Some(*now);
    }
}

pub(super) fn send(mut sinew: ResMut<Sinew>) {
    let Sinew { online, simulation, role: Role::Guest(guest), .. } = &mut *sinew else { return };
    let Some(line) = &mut online.line else { return };
    let Some(client) = &mut line.client else { return };
    line.socket.send(line.now, client);
    guest.share = client.fraction();
    line.age = 1.0 - client.fraction();

    // The plugin's own player of cues keeps the loops, which must stop when the match does.
    client.play_cues(simulation, |action| {
        guest.bursts.extend(
            matches!(action, CueAction::Play(..) | CueAction::Withdraw(..)).then_some(action),
        );
    });

    online
        .events
        .extend(std::iter::from_fn(|| client.poll_correction()).map(MatchEvent::Corrected));
    online
        .events
        .extend(std::iter::from_fn(|| line.socket.poll_message()).map(MatchEvent::FromServer));

    if *client.status() != line.told {
        line.told = client.status().clone();
        online.events.push(match &line.told {
            ClientStatus::Ended(reason) => MatchEvent::Ended(reason.clone()),
            _ => MatchEvent::Joined,
        });
    }
}
