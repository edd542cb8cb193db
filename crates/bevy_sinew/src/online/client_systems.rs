//! The systems of a client or a peer, which predicts in place of the plugin's own tick.

use bevy::prelude::*;
use sinew::net::ClientStatus;
use sinew::prelude::CueAction;

use crate::online::connection::Remote;
use crate::online::event::MatchEvent;
use crate::role::{ClientStep, Role};
use crate::{PackChanged, Sinew};

/// Why a match ends when this side takes an edit.
pub(super) const CONTENT_CHANGED: &str = "the pack or the colliders have changed here";

/// Whether a cue is taken from a match. The plugin's own cue player keeps the loops, which must stop when the match does.
pub(super) fn is_burst(action: &CueAction) -> bool {
    matches!(action, CueAction::Play(..) | CueAction::Withdraw(..))
}

/// Takes in the other side's packets, and makes the fixed schedule run once for each tick that is due.
pub(super) fn receive(
    mut sinew: ResMut<Sinew>,
    real: Res<Time<Real>>,
    game: Res<Time<Virtual>>,
    mut fixed: ResMut<Time<Fixed>>,
    mut commands: Commands,
) {
    #[cfg(feature = "p2p")]
    let seed = sinew.seed;
    let Sinew { online, simulation, role: Role::Client(client_state), colliders, .. } = &mut *sinew
    else {
        return;
    };
    let Some(connection) = online.connection.as_mut().filter(|_| !colliders.loading) else {
        return;
    };

    let level = simulation.world().level();
    connection.now = real.elapsed();
    connection.due = match &mut connection.remote {
        Remote::Server(link) => {
            link.receive(connection.now, simulation, client_state, &mut online.events)
        }
        #[cfg(feature = "p2p")]
        Remote::Peers(peers) => peers.receive(connection.now, simulation, seed),
    };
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

/// Predicts one tick with the players' commands.
pub(super) fn predict(mut sinew: ResMut<Sinew>) {
    let sinew = &mut *sinew;
    let Role::Client(client_state) = &mut sinew.role else { return };
    let Some(connection) =
        sinew.online.connection.as_mut().filter(|_| client_state.step == ClientStep::Tick)
    else {
        return;
    };

    match &mut connection.remote {
        Remote::Server(link) => link.step(&mut sinew.simulation, client_state, connection.age),
        #[cfg(feature = "p2p")]
        Remote::Peers(peers) => {
            peers.step(&mut sinew.simulation, client_state, sinew.timeline.recorder.as_mut())
        }
    }

    sinew.stepped = true;
    connection.age += 1.0;
    connection.ticked_at = Some(connection.now);
}

/// Sends the players' commands, and collects the cues and the events of this frame.
pub(crate) fn send(mut sinew: ResMut<Sinew>) {
    let Sinew { online, simulation, role: Role::Client(client_state), .. } = &mut *sinew else {
        return;
    };
    let Some(connection) = &mut online.connection else { return };

    let status = match &mut connection.remote {
        Remote::Server(link) => {
            link.send(connection.now, simulation, client_state, &mut online.events)
        }
        #[cfg(feature = "p2p")]
        Remote::Peers(peers) => {
            peers.send(connection.now, simulation, client_state, &mut online.events)
        }
    };
    connection.age = 1.0 - client_state.tick_fraction;

    if let Some(status) = status.filter(|&status| *status != connection.reported_status) {
        connection.reported_status = status.clone();
        online.events.push(match status {
            ClientStatus::Ended(reason) => MatchEvent::Ended(reason.clone()),
            _ => MatchEvent::Joined,
        });
    }
}
