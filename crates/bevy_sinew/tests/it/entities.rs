//! Pawns as entities: commands, components, observers and despawning.

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::prelude::{HostCommand, Spawn};

use crate::rig::*;

#[test]
fn a_shot_reaches_components_and_observers() {
    let (mut game, hero) = Game::with_hero();
    let dummy = game.spawn((Pawn::new("Dummy"), Transform::from_xyz(0.0, 0.0, -5.0)));
    let cues = game.watch(|cue: &CueEvent| {
        Some((cue.name.clone(), cue.entity, cue.source, cue.at.map(|at| at.z)))
    });
    let deaths = game.watch(|event: &PawnEvent| {
        matches!(event.kind, EventKind::Ability(AbilityEvent::Died { .. })).then_some(event.entity)
    });

    game.ticks(1).button(MouseButton::Left, true).ticks(1);
    assert_eq!(
        (game.get::<Attributes>(dummy).get("health"), game.get::<Attributes>(dummy).max("Health")),
        (Some(75.0), Some(100.0))
    );

    let cues = cues();
    assert_eq!(
        cues.iter().map(|cue| (cue.0.as_str(), cue.1)).collect::<Vec<_>>(),
        [("Cue.Shot", hero), ("Cue.Impact", hero), ("Cue.Hurt", dummy)]
    );
    assert!((cues[1].3.unwrap() + 4.66).abs() < 0.01 && cues[2].2 == Some(hero));

    game.ticks(50);
    assert!(
        game.get::<Tags>(dummy).has("State")
            && game.get::<Body>(dummy).dead
            && !game.get::<Tags>(hero).has("State.Dead")
    );
    assert_eq!(deaths(), [dummy]);
}

#[test]
fn components_change_only_when_their_values_do() {
    let mut game = Game::new(plugin_for("starter"));
    let dummy = game.spawn(Pawn::new("Dummy"));
    let stamps = |game: &mut Game| {
        let entity = game.world().entity(dummy);
        [
            entity.get_change_ticks::<Attributes>(),
            entity.get_change_ticks::<Tags>(),
            entity.get_change_ticks::<Body>(),
            entity.get_change_ticks::<Transform>(),
        ]
        .map(|ticks| ticks.unwrap().changed)
    };

    let before = stamps(game.ticks(3));
    assert_eq!(stamps(game.ticks(10).frame(0.3)), before);

    let after = stamps(game.order(dummy, |dummy| _ = dummy.set_attribute("Health", 10.0)).ticks(1));
    assert!(after[0] != before[0] && after[1..] == before[1..]);
}

#[test]
fn commands_run_in_order_and_a_wrong_name_drops_only_its_own() {
    let mut game = Game::new(plugin_for("course"));
    let pawn = game.spawn(Pawn::new("Athlete"));
    let stray = game.spawn(Pawn::new("Athlet"));
    game.order(stray, |stray| _ = stray.apply_effect("Stun"));

    game.order(pawn, |pawn| {
        pawn.set_attribute("Health", 50.0).apply_effect("Stunn").apply_effect_with(
            "Damage",
            None,
            &[("Data.Damage", 20.0)],
        );

        pawn.mount("Overhead")
            .set_tag("State.InMud", true)
            .activate("Haste")
            .send_gameplay_event("Event.Drowning", 1.0);

        pawn.teleport_facing(Transform::from_xyz(1.0, 0.0, 2.0).looking_to(Vec3::X, Vec3::Y))
            .impulse(Vec3::Y * 9.8);
    });

    game.ticks(61);
    assert_eq!(
        game.get::<Attributes>(pawn)
            .iter()
            .map(|entry| (entry.0, entry.1))
            .take(2)
            .collect::<Vec<_>>(),
        [("Health", 20.0), ("Speed", 1.5)]
    );

    assert_eq!(game.get::<Tags>(pawn).iter().collect::<Vec<_>>(), ["State.InMud", "View.Overhead"]);
    near(game.at(pawn), [1.0, 4.9, 2.0]);
    near(*game.get::<Transform>(pawn).forward(), [1.0, 0.0, 0.0]);
    assert!(game.world().get::<Simulated>(stray).is_none());
}

#[test]
fn despawning_either_side_removes_the_other_and_stops_its_loops() {
    let mut game = Game::new(plugin_for("course"));
    let cues = game.watch(|cue: &CueEvent| Some((cue.phase, cue.name.clone())));
    let [a, b, unborn] =
        [0.0, 2.0, 4.0].map(|x| game.spawn((Pawn::new("Dummy"), Transform::from_xyz(x, 0.0, 0.0))));
    game.order(unborn, |pawn| _ = pawn.apply_effect("Haste")).world_mut().despawn(unborn);
    game.order(a, |pawn| _ = pawn.apply_effect("Haste")).ticks(2);
    assert_eq!(game.sinew().simulation().world().pawns().len(), 2);

    game.world_mut().despawn(a);
    let farewells = game.watch(|event: &PawnEvent| {
        (event.kind == EventKind::World(WorldEvent::Despawned)).then_some(event.entity)
    });

    game.order(b, |pawn| _ = pawn.host(|pawn, _| Ok(HostCommand::Despawn { pawn }))).ticks(2);
    assert!(
        game.sinew().simulation().world().pawns().is_empty() && game.world().get_entity(b).is_err()
    );

    assert_eq!(
        (farewells(), cues()),
        (
            vec![b],
            vec![(CuePhase::Start, "Cue.Haste".into()), (CuePhase::Stop, "Cue.Haste".into())]
        )
    );
}

#[test]
fn a_pawn_from_a_host_command_gets_an_entity_and_a_player_can_move_to_it() {
    let (mut game, hero) = Game::with_hero();
    let sort = game.sinew().names().find("Hero").unwrap();
    let id = game.sinew().simulation_mut().spawn(Spawn::new(sort, [5.0, 0.0, 0.0].into()));
    let twin = game.ticks(1).sinew().entity(id).unwrap();
    assert_eq!(game.get::<Pawn>(twin).pawn_type(), "Hero");

    game.world_mut().entity_mut(hero).remove::<Player>();
    game.world_mut().entity_mut(twin).insert(Player(1));
    game.ticks(2).key(KeyCode::KeyW, true).ticks(61);
    near(game.at(twin), [5.0, 0.0, -5.121]);
    near(game.at(hero), [0.0; 3]);
}

#[test]
fn a_game_that_moves_its_own_pawn_still_gets_input_forces_and_targeting() {
    let mut game = Game::new(plugin_for("starter"));
    let hero = game.spawn((Pawn::new("Hero"), Player(1), OwnMovement));
    let dummy = game.spawn((Pawn::new("Dummy"), OwnMovement));
    for (pawn, z) in [(hero, 0.0), (dummy, -9.0)] {
        game.ticks(1).world_mut().get_mut::<Transform>(pawn).unwrap().translation =
            Vec3::new(7.0, 30.0, z);
    }

    game.key(KeyCode::KeyD, true)
        .button(MouseButton::Left, true)
        .ticks(5)
        .button(MouseButton::Left, false);

    assert_eq!((game.at(hero), game.get::<Body>(hero).wish), (Vec3::new(7.0, 30.0, 0.0), Vec3::X));
    assert_eq!(game.get::<Attributes>(dummy).get("Health"), Some(75.0));
    near(
        game.ticks(1).tap(KeyCode::ShiftLeft).ticks(2).get::<Body>(hero).force.unwrap(),
        [20.0, 0.0, 0.0],
    );
}
