//! The systems of a client, which predicts in place of the plugin's own tick.

use bevy::prelude::*;
use sinew::core::Time as Span;
use sinew::net::{Client, ClientStatus, DisconnectReason};
use sinew::prelude::{ControllerId, CueAction};

use crate::online::connection::Connection;
use crate::online::event::MatchEvent;
use crate::role::{ClientStep, Role};
use crate::{PackChanged, Sinew, ToBevy};

/// Takes in the server's packets, and makes the fixed schedule run once for each tick that is due.
pub(super) fn receive(
    mut sinew: ResMut<Sinew>,
    real: Res<Time<Real>>,
    game: Res<Time<Virtual>>,
    mut fixed: ResMut<Time<Fixed>>,
    mut commands: Commands,
) {
    let Sinew { online, simulation, role: Role::Client(client_state), colliders, .. } = &mut *sinew
    else {
        return;
    };
    let Some(connection) = online.connection.as_mut().filter(|_| !colliders.loading) else {
        return;
    };

    let content = simulation.content().clone();
    let level = simulation.world().level();
    let client = connection.client.get_or_insert_with(|| match client_state.player {
        Some(number) => Client::new(content.clone(), ControllerId(number)),
        None => Client::spectator(content.clone()),
    });

    if client.content().hash() != content.hash() {
        client
            .end(DisconnectReason::Transport("the pack or the colliders have changed here".into()));
    }

    connection.now = real.elapsed();
    connection.socket.receive(connection.now, client);
    connection.due = client.update(connection.now, simulation);
    if simulation.world().level() != level {
        commands.trigger(PackChanged);
    }

    // Bevy adds the frame's length, and runs the fixed schedule for as long as there is a tick's worth.
    let wanted = (fixed.timestep() * connection.due).saturating_sub(game.delta());
    let had = fixed.overstep();
    if connection.is_ticking() || connection.due > 0 {
        fixed.discard_overstep(had);
        fixed.accumulate_overstep(wanted);
    }
}

/// Decides whether this run of the fixed schedule predicts a tick.
pub(super) fn choose_step(mut sinew: ResMut<Sinew>) {
    let Sinew { online, role: Role::Client(client_state), .. } = &mut *sinew else { return };
    let Some(connection) = &mut online.connection else { return };
    client_state.step = match connection.due {
        1.. => ClientStep::Tick,
        0 if connection.is_ticking() => ClientStep::Rest,
        0 => ClientStep::Stalled,
    };
    connection.due = connection.due.saturating_sub(1);
}

/// Predicts one tick with the player's command.
pub(super) fn predict(mut sinew: ResMut<Sinew>) {
    let Sinew { online, simulation, role: Role::Client(client_state), stepped, .. } = &mut *sinew
    else {
        return;
    };
    let Some(Connection { client: Some(client), age, ticked_at, now, .. }) = &mut online.connection
    else {
        return;
    };

    if client_state.step == ClientStep::Tick {
        let mut command = std::mem::take(&mut client_state.command);
        let tick = simulation.content().tick_rate().tick_length();
        command.view_delay = Span::from_seconds(tick.exact_seconds() * f64::from(*age));

        client.step(simulation, command);
        client_state.pawn = client.pawn();
        client_state.smoothing = client.smoothing().to_bevy();
        *stepped = true;
        *age += 1.0;
        *ticked_at = Some(*now);
    }
}

/// Sends the client's commands, and collects its cues and events for this frame.
pub(crate) fn send(mut sinew: ResMut<Sinew>) {
    let Sinew { online, simulation, role: Role::Client(client_state), .. } = &mut *sinew else {
        return;
    };
    let Some(connection) = &mut online.connection else { return };
    let Some(client) = &mut connection.client else { return };

    connection.socket.send(connection.now, client);
    client_state.tick_fraction = client.fraction();
    connection.age = 1.0 - client.fraction();

    // Only bursts are taken. The plugin's own cue player keeps the loops, which must stop when the match does.
    client.play_cues(simulation, |action| {
        if matches!(action, CueAction::Play(..) | CueAction::Withdraw(..)) {
            client_state.bursts.push(action);
        }
    });

    online
        .events
        .extend(std::iter::from_fn(|| client.poll_correction()).map(MatchEvent::Corrected));
    online.events.extend(
        std::iter::from_fn(|| connection.socket.poll_message()).map(MatchEvent::FromServer),
    );

    if *client.status() != connection.reported_status {
        connection.reported_status = client.status().clone();
        online.events.push(match &connection.reported_status {
            ClientStatus::Ended(reason) => MatchEvent::Ended(reason.clone()),
            _ => MatchEvent::Joined,
        });
    }
}
