//! What the inspector says.

use bevy::prelude::*;
use bevy_sinew::prelude::*;

use crate::rig::*;

#[test]
fn it_shows_the_stack_actions_tags_sums_effects_refusals_and_movement() {
    let mut game =
        Game::new((plugin_for("course").with_level("Course"), InspectorPlugin::default()));
    game.spawn(Pawn::new("Dummy"));
    game.spawn((Pawn::new("Athlete"), Player(1), Transform::from_xyz(3.0, 0.0, 0.0)));
    game.ticks(1).world_mut().resource_mut::<Inspector>().open = true;
    for key in [KeyCode::KeyH, KeyCode::KeyH, KeyCode::KeyQ] {
        game.tap(key).ticks(20);
    }

    game.key(KeyCode::ShiftLeft, true).key(KeyCode::KeyW, true).ticks(3);
    let text: String =
        game.world_mut().query::<&Text>().iter(game.world()).map(|text| text.0.clone()).collect();

    for line in [
        "IMC_Athlete (0, planned)",
        "IA_Move Triggered (0.00, 1.00)",
        "State.Sprinting",
        "Speed 1.50, from 1.00\n    multiply 1.50: Haste",
        "Haste x1, 3.0 s",
        "21 Haste: on-cooldown",
        "41 movement: no_cover",
        "breath left: 8.0 s",
    ] {
        assert!(text.contains(line), "`{line}` is not in:\n{text}");
    }
}
