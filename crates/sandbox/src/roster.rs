//! Who is in the world, and whose keyboard it is.

use bevy::prelude::*;
use bevy_sinew::prelude::*;

use crate::Options;
use crate::games::Game;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, populate.run_if(|options: Res<Options>| options.join.is_none()))
        .add_systems(Update, pass_keyboard)
        .add_systems(FixedUpdate, rescue.before(SinewSystems::Collect));
}

/// Where a player starts in a cell. The side-on ones have a lane of their own.
pub(crate) fn start(player: u32, cell: &str) -> Transform {
    let aside = 1.5 * (player - 1) as f32;
    if ["Side", "Arcade"].contains(&cell) {
        Transform::from_xyz(9.0 - aside, 0.0, 7.0).looking_to(Vec3::X, Vec3::Y)
    } else {
        Transform::from_xyz(aside, 0.0, 2.0)
    }
}

pub(crate) fn hero(game: Game, player: u32) -> impl Bundle {
    (Pawn::new(game.cast().hero).in_team(1), Player(player), start(player, ""))
}

fn populate(game: Res<Game>, mut commands: Commands) {
    commands.spawn(hero(*game, 1));
    for &(sort, team, at) in game.cast().extras {
        commands.spawn((
            Pawn::new(sort).in_team(team),
            Transform::from_translation(at.into()).looking_to(Vec3::Z, Vec3::Y),
        ));
    }
}

/// With one keyboard and no pad, two players can still be tried.
fn pass_keyboard(keys: Res<ButtonInput<KeyCode>>, sinew: Res<Sinew>, mut players: ResMut<Players>) {
    if keys.just_pressed(KeyCode::F3) && !sinew.is_paused() {
        let next = if players.owner(Players::KEYBOARD) == Some(1) { 2 } else { 1 };
        players.assign(Players::KEYBOARD, next);
    }
}

/// Brings back whoever has fallen off the world.
fn rescue(
    pawns: Query<(Entity, &Simulated, Option<&Player>)>,
    sinew: Res<Sinew>,
    mut commands: Commands,
) {
    let runs_here = sinew.client().is_none() && (!sinew.is_paused() || sinew.server().is_some());
    for (entity, id, player) in pawns.iter().filter(|_| runs_here && !sinew.is_replaying()) {
        if let Some(pawn) = sinew
            .pawn(id.id())
            .filter(|pawn| pawn.position().y < -25.0 || pawn.position().length() > 400.0)
        {
            let cell = pawn.actor().cell().map_or("", |cell| sinew.names().of(cell));
            commands
                .entity(entity)
                .teleport_facing(start(player.map_or(3, |player| player.0), cell));
        }
    }
}
