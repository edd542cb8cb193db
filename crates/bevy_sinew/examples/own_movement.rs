//! The game moves its pawn itself, and Sinew gives it input and abilities: here, a dash.

use bevy::prelude::*;
use bevy_sinew::prelude::*;

fn main() {
    App::new()
        .add_plugins((MinimalPlugins, AssetPlugin::default(), SinewPlugin::new("game")))
        .add_systems(Startup, |mut commands: Commands| {
            commands
                .spawn((Pawn::new("Hero"), Player(1), OwnMovement))
                .activate("Dash")
                .observe(report);
        })
        .add_systems(FixedUpdate, slide.after(SinewSystems::Publish))
        .run();
}

/// A game with a physics engine would set a velocity here.
fn slide(mut pawns: Query<(&Body, &mut Transform), With<OwnMovement>>, time: Res<Time>) {
    for (body, mut transform) in &mut pawns {
        transform.translation += body.force.unwrap_or(body.wish * 4.0) * time.delta_secs();
    }
}

fn report(
    event: On<PawnEvent>,
    pawn: Single<(&Transform, &Attributes)>,
    mut exit: MessageWriter<AppExit>,
) {
    if let EventKind::Ability(AbilityEvent::Ended { .. }) = event.kind {
        println!(
            "It dashed to {:.1}, and has {:?} stamina.",
            pawn.0.translation,
            pawn.1.get("Stamina")
        );
        exit.write(AppExit::Success);
    }
}
