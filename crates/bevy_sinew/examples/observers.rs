//! A game's system hurts a pawn until it dies, and observers hear of it.

use bevy::prelude::*;
use bevy_sinew::prelude::*;

fn main() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), SinewPlugin::new("game")));
    app.add_systems(Startup, spawn_dummy);
    app.add_systems(FixedUpdate, hurt.before(SinewSystems::Collect));
    app.add_observer(|cue: On<CueEvent>| println!("Play {}.", cue.name));
    app.run();
}

fn spawn_dummy(mut commands: Commands) {
    commands.spawn(Pawn::new("Dummy")).observe(exit_on_death);
}

fn hurt(pawns: Query<(Entity, &Attributes), Changed<Attributes>>, mut commands: Commands) {
    for (pawn, attributes) in &pawns {
        if let Some(health) = attributes.get("Health").filter(|health| *health > 0.0) {
            println!("It has {health} health.");
            commands.entity(pawn).apply_effect("GunDamage");
        }
    }
}

fn exit_on_death(event: On<PawnEvent>, mut exit: MessageWriter<AppExit>) {
    if let EventKind::Ability(AbilityEvent::Died { .. }) = event.kind {
        println!("It is dead.");
        exit.write(AppExit::Success);
    }
}
