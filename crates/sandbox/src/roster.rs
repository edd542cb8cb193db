//! Who is in the world, and whose keyboard it is.

use bevy::prelude::*;
use bevy_sinew::prelude::*;

use crate::Options;
use crate::lineup::Lineup;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, pass_keyboard)
        .add_systems(FixedUpdate, rescue.before(SinewSystems::Collect));
}

pub(crate) fn hero(lineup: &Lineup, player: u32) -> impl Bundle + use<> {
    let (team, place) = lineup.start(player, "");
    (Pawn::new(lineup.hero.clone()).in_team(team), Player(player), place)
}

pub(crate) fn populate(lineup: &Lineup, players: u32, commands: &mut Commands) {
    for player in 1..=players {
        commands.spawn(hero(lineup, player));
    }
    for (pawn_type, team, place) in &lineup.extras {
        commands.spawn((Pawn::new(pawn_type.clone()).in_team(*team), *place));
    }
}

/// With one keyboard and no pad, two players can still be tried.
fn pass_keyboard(keys: Res<ButtonInput<KeyCode>>, sinew: Res<Sinew>, mut players: ResMut<Players>) {
    if keys.just_pressed(KeyCode::F3) && !sinew.is_paused() {
        let owner = players.owner(Players::KEYBOARD);
        let numbers: Vec<_> = players.iter().map(|player| player.controller().0).collect();
        if let Some(&next) =
            numbers.iter().find(|&&number| Some(number) > owner).or(numbers.first())
        {
            players.assign(Players::KEYBOARD, next);
        }
    }
}

/// Brings back whoever has fallen off the world alive.
fn rescue(
    pawns: Query<(Entity, &Simulated, Option<&Player>)>,
    (sinew, lineup, options): (Res<Sinew>, Res<Lineup>, Res<Options>),
    mut commands: Commands,
) {
    let runs_here = !options.is_guest() && (!sinew.is_paused() || sinew.server().is_some());
    for (entity, id, player) in pawns.iter().filter(|_| runs_here && !sinew.is_replaying()) {
        if let Some(pawn) = sinew
            .pawn(id.id())
            .filter(|pawn| pawn.position().y < -25.0 || pawn.position().length() > 400.0)
            .filter(|pawn| !pawn.actor().is_dead())
        {
            let cell = pawn.actor().cell().map_or("", |cell| sinew.names().of(cell));
            commands.entity(entity).teleport_facing(
                lineup.start(player.map_or(Lineup::BOT, |player| player.0), cell).1,
            );
        }
    }
}
