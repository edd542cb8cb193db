//! Hosting and joining, and what a client asks of its host.

use bevy::prelude::*;
use bevy_sinew::ToBevy;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::prelude::ControllerId;

use crate::lineup::Lineup;
use crate::{Options, platform};

/// The token that a client joins with.
#[derive(Resource)]
struct Pass {
    token: Token,
    /// Whether the server has let the client in since it last connected.
    has_joined: bool,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, start)
        .add_observer(on_match_event)
        .add_observer(rejoin)
        .add_systems(Update, draw_ghost);
}

fn start(options: Res<Options>, mut sinew: ResMut<Sinew>, mut commands: Commands) {
    let outcome = if let Some(address) = options.host {
        let bound = sinew.host_match(address, Access::Open);
        bound
            .map(|bound| info!("hosting on {bound}"))
            .map_err(|error| format!("{address}: {error}"))
    } else if let Some(address) = options.join {
        let token = options.token.clone().unwrap_or_else(|| Token::anonymous(address));
        let joined = join(&options, &token, 1..=options.players, &mut sinew);
        commands.insert_resource(Pass { token, has_joined: false });
        joined.map_err(|error| format!("cannot join: {error}"))
    } else if let Some(number) = options.number {
        let joined = platform::join_peers(&options, usize::from(number - 1), &mut sinew);
        joined.map_err(|error| format!("cannot play between peers: {error}"))
    } else {
        Ok(())
    };

    if let Err(problem) = outcome {
        platform::fail(&format!("error: {problem}\n"));
        commands.write_message(AppExit::from_code(2));
    }
}

/// Connects to the server, with player 1 and any others.
fn join(
    options: &Options,
    token: &Token,
    players: impl Iterator<Item = u32>,
    sinew: &mut Sinew,
) -> std::io::Result<()> {
    sinew.join_match_over(platform::connect(options, token)?, Some(Player(1)));
    for player in players {
        sinew.add_player(Player(player));
    }
    Ok(())
}

/// Joins an open server again when a connection has broken, as it does while a tab is hidden for long. With the same id,
/// the players have their pawns back. A token from a key can be used only once.
fn rejoin(
    event: On<MatchEvent>,
    pass: Option<ResMut<Pass>>,
    options: Res<Options>,
    players: Res<Players>,
    mut sinew: ResMut<Sinew>,
) -> Result {
    let Some(mut pass) = pass.filter(|_| options.token.is_none()) else { return Ok(()) };
    match &*event {
        MatchEvent::Joined => pass.has_joined = true,
        MatchEvent::Ended(reason) if reason.is_accident() && pass.has_joined => {
            *pass = Pass {
                token: Token::open(pass.token.address(), pass.token.client()),
                has_joined: false,
            };
            join(
                &options,
                &pass.token,
                players.iter().map(|player| player.controller().0),
                &mut sinew,
            )?;
        }
        _ => {}
    }
    Ok(())
}

/// Puts a pawn at the start of a cell. A client has to ask, and its message is the player's number and the cell's name.
pub(crate) fn enter_cell(
    pawn: &mut EntityCommands,
    player: u32,
    cell: &str,
    sinew: &mut Sinew,
    lineup: &Lineup,
) {
    if !sinew.send_to_server(&[&[player as u8], cell.as_bytes()].concat()) {
        pawn.mount(cell).teleport_facing(lineup.start(player, cell).1);
    }
}

fn on_match_event(
    event: On<MatchEvent>,
    mut sinew: ResMut<Sinew>,
    mut players: ResMut<Players>,
    lineup: Res<Lineup>,
    mut commands: Commands,
) {
    match &*event {
        MatchEvent::FromClient(client, message) => {
            let Some((&player, cell)) = message.split_first() else { return };
            let members = sinew.server().into_iter().flat_map(|server| server.members());
            let member =
                members.filter(|(id, _)| id == client).nth(player.saturating_sub(1).into());
            let pawn =
                member.and_then(|(_, controller)| sinew.simulation().world().pawn_of(controller?));
            let cell = String::from_utf8_lossy(cell);
            if let Some(entity) = pawn.and_then(|pawn| sinew.entity(pawn.id())) {
                enter_cell(&mut commands.entity(entity), Lineup::GUEST, &cell, &mut sinew, &lineup);
            }
        }
        MatchEvent::Server(event) => info!("{event:?}"),
        MatchEvent::Joined => info!("joined"),
        MatchEvent::PlayerRefused(Player(number), reason) => {
            warn!("player {number} cannot join: {reason}");
            players.leave(*number);
        }
        MatchEvent::Ended(reason) => warn!("the match is over: {reason}"),
        _ => {}
    }
}

/// Where the server last had each player's pawn.
fn draw_ghost(played: Query<(&Player, &Body, &Transform)>, sinew: Res<Sinew>, mut gizmos: Gizmos) {
    for (player, body, place) in &played {
        let client = sinew.client().and_then(|client| client.player(ControllerId(player.0)));
        let ghost = client.and_then(|client| client.ghost()).map(ToBevy::to_bevy);

        if let Some(feet) = ghost.filter(|feet| feet.distance(place.translation) > 0.02) {
            let capsule = Capsule3d::new(body.radius, (body.height - 2.0 * body.radius).max(0.0));
            let middle = Isometry3d::new(feet + place.up() * body.height / 2.0, place.rotation);
            gizmos.primitive_3d(&capsule, middle, Color::srgb(1.0, 0.5, 0.0)).resolution(8);
        }
    }
}
