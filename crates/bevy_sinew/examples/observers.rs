//! A game's system hurts a pawn until it dies, and observers hear of it.

use bevy::prelude::*;
use bevy_sinew::prelude::*;

fn main() {
    App::new()
        .add_plugins((MinimalPlugins, AssetPlugin::default(), SinewPlugin::new("game")))
        .add_systems(Startup, |mut commands: Commands| {
            _ = commands.spawn(Pawn::new("Dummy")).observe(mourn)
        })
        .add_systems(FixedUpdate, hurt.before(SinewSystems::Collect))
        .add_observer(|cue: On<CueEvent>| println!("Play {}.", cue.name))
        .run();
}

fn hurt(pawns: Query<(Entity, &Attributes), Changed<Attributes>>, mut commands: Commands) {
    for (pawn, attributes) in &pawns {
        if let Some(health) = attributes.get("Health").filter(|health| *health > 0.0) {
            println!("It has {health} health.");
            commands.entity(pawn).apply_effect("GunDamage");
        }
    }
}

fn mourn(event: On<PawnEvent>, mut exit: MessageWriter<AppExit>) {
    if let EventKind::Ability(AbilityEvent::Died { .. }) = event.kind {
        println!("It is dead.");
        exit.write(AppExit::Success);
    }
}
