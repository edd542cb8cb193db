//! `--trace`: lines for a script that plays the game to check.

use bevy::prelude::*;
use bevy_sinew::prelude::*;

use crate::Options;
use crate::platform::print;
use crate::session::{Session, Stage};

pub(crate) fn plugin(app: &mut App) {
    if app.world().resource::<Options>().trace {
        app.add_observer(abilities)
            .add_observer(|_: On<PackChanged>| print("pack taken"))
            .add_systems(Update, (places, others, title));
    }
}

fn abilities(event: On<PawnEvent>, players: Query<&Player>, sinew: Res<Sinew>) {
    if let (Ok(player), EventKind::Ability(AbilityEvent::Activated { ability, .. })) =
        (players.get(event.entity), event.kind)
    {
        print(&format!("player {} activated {}", player.0, sinew.names().of(ability)));
    }
}

/// One line a frame while the title menu is shown.
fn title(session: Res<Session>, sinew: Res<Sinew>) {
    if session.stage == Stage::Title && sinew.is_ready() {
        print("title menu");
    }
}

/// One line a frame for each player: the tick, x, y, z, and whether the game is paused.
fn places(pawns: Query<(&Player, &Transform), With<Simulated>>, sinew: Res<Sinew>) {
    for (player, &Transform { translation: Vec3 { x, y, z }, .. }) in &pawns {
        let tick = sinew.simulation().world().tick();
        let state = if sinew.is_paused() { "paused" } else { "running" };
        print(&format!("player {} at {tick} {x:.2} {y:.2} {z:.2} {state}", player.0));
    }
}

/// The same for each pawn that someone at another machine plays.
fn others(pawns: Query<(&Simulated, &Transform), Without<Player>>, sinew: Res<Sinew>) {
    for (id, &Transform { translation: Vec3 { x, y, z }, .. }) in &pawns {
        if let Some(controller) = sinew.pawn(id.id()).and_then(|pawn| pawn.controller()) {
            let tick = sinew.simulation().world().tick();
            print(&format!("player {} at {tick} {x:.2} {y:.2} {z:.2} remote", controller.0));
        }
    }
}
