//! A scenario's script, sent as Bevy's own messages, ends with the hash that `sinew run` gives.

use bevy::input::gamepad::{RawGamepadButtonChangedEvent, RawGamepadEvent};
use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::scenario::{RunOptions, Scenario};
use toml::{Table, Value};

use crate::rig::*;

fn number(value: &Value) -> f32 {
    value.as_float().or(value.as_integer().map(|whole| whole as f64)).unwrap() as f32
}

fn switch(game: &mut Game, name: &Value, down: bool) {
    let key = match name.as_str().unwrap() {
        "MouseRight" => {
            game.button(MouseButton::Right, down);
            return;
        }
        "W" => KeyCode::KeyW,
        "D" => KeyCode::KeyD,
        "Q" => KeyCode::KeyQ,
        "E" => KeyCode::KeyE,
        "Space" => KeyCode::Space,
        "Tab" => KeyCode::Tab,
        "R" => KeyCode::KeyR,
        "Shift" => KeyCode::ShiftLeft,
        other => panic!("add `{other}` to this test"),
    };

    game.key(key, down);
}

fn perform(game: &mut Game, pad: Entity, line: &Table) {
    for (deed, what) in line {
        match deed.as_str() {
            "press" | "release" => switch(game, what, deed == "press"),
            "tap" => {
                switch(game, what, true);
                switch(game, what, false);
            }
            "mouse" => _ = game.mouse(number(&what[0]), -number(&what[1])),
            "axis" => {
                _ = game.send(RawGamepadEvent::Button(RawGamepadButtonChangedEvent::new(
                    pad,
                    GamepadButton::RightTrigger2,
                    number(&what[1]),
                )))
            }
            other => assert!(["tick", "device"].contains(&other), "add `{other}` to this test"),
        }
    }
}

#[test]
fn a_scenario_has_the_same_hash_through_bevy_at_any_frame_rate() {
    for (name, file) in [("starter", "tour"), ("course", "course")] {
        let pack = Pack::load(packs().join(name)).unwrap();
        let path = packs().join(format!("{name}/scenarios/{file}.toml"));
        let expected = Scenario::load(&path, &pack).unwrap().run(&RunOptions::default());
        let scenario: Table = std::fs::read_to_string(path).unwrap().parse().unwrap();
        let script: Vec<_> = scenario["script"]
            .as_array()
            .unwrap()
            .iter()
            .map(|line| (number(&line["tick"]) as u32, line.as_table().unwrap()))
            .collect();

        for longest in [0.25, 1.0, 5.0] {
            let mut game = Game::new(
                SinewPlugin::from_pack(pack.clone())
                    .with_level(scenario["level"].as_str().unwrap()),
            );

            for pawn in scenario["pawns"].as_table().unwrap().values() {
                let at = pawn.get("at").map_or(Vec3::ZERO, |at| {
                    Vec3::from_array([0, 1, 2].map(|axis| number(&at[axis])))
                });
                let yaw = Quat::from_rotation_y(pawn.get("yaw").map_or(0.0, number).to_radians());
                let sort = Pawn::new(pawn["type"].as_str().unwrap().to_owned())
                    .in_team(pawn.get("team").map_or(0.0, number) as u8);
                let entity = game.spawn((sort, Transform::from_translation(at).with_rotation(yaw)));
                game.order(entity, |entity| {
                    _ = entity.insert_if(Player(1), || pawn.get("player").is_some())
                });
            }

            let pad = game.spawn(());
            for (tick, line) in script.iter().copied().chain([(expected.ticks, &Table::new())]) {
                while game.tick() < tick {
                    let left = (tick - game.tick()) as f32;
                    game.frame(left.min(longest));
                }
                perform(&mut game, pad, line);
            }

            assert_eq!(
                game.sinew().simulation().world().hash(),
                expected.hash,
                "{file}, with frames of {longest} ticks"
            );
        }
    }
}
