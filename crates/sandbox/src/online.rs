//! Hosting and joining, and what a client asks of its host.

use bevy::prelude::*;
use bevy_sinew::ToBevy;
use bevy_sinew::prelude::*;

use crate::Options;
use crate::games::Lineup;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, start).add_observer(on_match_event).add_systems(Update, draw_ghost);
}

fn start(options: Res<Options>, mut sinew: ResMut<Sinew>, mut exit: MessageWriter<AppExit>) {
    let (address, outcome) = match (options.host, options.join) {
        (Some(address), _) => (
            address,
            sinew.host_match(address, Access::Open).map(|bound| info!("hosting on {bound}")),
        ),
        (_, Some(address)) => (address, sinew.join_match(&Token::anonymous(address), Player(1))),
        _ => return,
    };

    if let Err(problem) = outcome {
        error!("{address}: {problem}");
        exit.write(AppExit::from_code(2));
    }
}

/// Puts a pawn at the start of a cell. A client has to ask, and its message is the cell's name.
pub(crate) fn enter_cell(
    pawn: &mut EntityCommands,
    player: u32,
    cell: &str,
    sinew: &mut Sinew,
    lineup: &Lineup,
) {
    if !sinew.send_to_server(cell.as_bytes()) {
        pawn.mount(cell).teleport_facing(lineup.start(player, cell).1);
    }
}

fn on_match_event(
    event: On<MatchEvent>,
    mut sinew: ResMut<Sinew>,
    lineup: Res<Lineup>,
    mut commands: Commands,
) {
    match &*event {
        MatchEvent::FromClient(client, cell) => {
            let member =
                sinew.server().and_then(|server| server.members().find(|(id, _)| id == client));
            let pawn =
                member.and_then(|(_, controller)| sinew.simulation().world().pawn_of(controller?));
            let cell = String::from_utf8_lossy(cell);
            if let Some(entity) = pawn.and_then(|pawn| sinew.entity(pawn.id())) {
                enter_cell(&mut commands.entity(entity), 2, &cell, &mut sinew, &lineup);
            }
        }
        MatchEvent::Server(event) => info!("{event:?}"),
        MatchEvent::Joined => info!("joined"),
        MatchEvent::Ended(reason) => warn!("the match is over: {reason}"),
        _ => {}
    }
}

/// Where the server last had the player's pawn.
fn draw_ghost(
    played: Single<(&Body, &Transform), With<Player>>,
    sinew: Res<Sinew>,
    mut gizmos: Gizmos,
) {
    let (body, place) = *played;
    let ghost = sinew.client().and_then(|client| client.ghost()).map(ToBevy::to_bevy);
    if let Some(feet) = ghost.filter(|feet| feet.distance(place.translation) > 0.02) {
        let capsule = Capsule3d::new(body.radius, (body.height - 2.0 * body.radius).max(0.0));
        let middle = Isometry3d::new(feet + place.up() * body.height / 2.0, place.rotation);
        gizmos.primitive_3d(&capsule, middle, Color::srgb(1.0, 0.5, 0.0)).resolution(8);
    }
}
