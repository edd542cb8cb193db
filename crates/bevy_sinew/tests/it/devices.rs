//! From Bevy's input to transforms.

use bevy::input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent,
    RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use bevy::window::WindowFocused;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::input::{Control, Family};

use crate::rig::*;

#[test]
fn a_key_and_the_mouse_move_the_transform() {
    let (mut game, hero) = Game::with_hero();
    // A tenth of a degree a count. What is drawn is a tick behind: 6 − 6² ÷ (2 × 20.48) after a second.
    game.mouse(900.0, 0.0).key(KeyCode::KeyW, true).ticks(61);
    near(game.at(hero), [5.121, 0.0, 0.0]);
    near(*game.get::<Transform>(hero).forward(), [1.0, 0.0, 0.0]);
    assert_eq!(
        (game.get::<Body>(hero).mode, game.get::<Body>(hero).velocity),
        ("walking", Vec3::X * 6.0)
    );

    game.send(WindowFocused { window: Entity::PLACEHOLDER, focused: false }).ticks(30);
    assert_eq!(game.get::<Body>(hero).velocity, Vec3::ZERO);
}

#[test]
fn every_key_of_sinews_has_a_key_code() {
    use bevy::reflect::{TypeInfo, Typed};
    let TypeInfo::Enum(codes) = KeyCode::type_info() else { panic!("a key code is an enum") };
    let reached: Vec<Control> =
        codes.variant_names().iter().filter_map(|name| name.parse().ok()).collect();
    let keys = Control::all().take_while(|control| *control != Control::MouseLeft);

    assert_eq!(
        keys.filter(|key| key.family() == Family::KeyboardMouse && !reached.contains(key))
            .collect::<Vec<_>>(),
        []
    );
}

#[test]
fn a_pad_goes_to_the_second_player_and_unplugging_it_lets_go() {
    let (mut game, first) = Game::with_hero();
    let second = game.spawn((Pawn::new("Hero"), Player(2), Transform::from_xyz(3.0, 0.0, 0.0)));
    let gamepad = game.spawn(());

    game.ticks(1).send(RawGamepadEvent::Axis(RawGamepadAxisChangedEvent::new(
        gamepad,
        GamepadAxis::LeftStickX,
        1.0,
    )));

    game.send(RawGamepadEvent::Button(RawGamepadButtonChangedEvent::new(
        gamepad,
        GamepadButton::East,
        1.0,
    )));

    game.key(KeyCode::KeyS, true).ticks(30);
    assert_eq!(
        [first, second].map(|pawn| game.get::<Body>(pawn).velocity),
        [Vec3::Z * 6.0, Vec3::X * 3.0]
    );

    game.send(RawGamepadEvent::Connection(GamepadConnectionEvent::new(
        gamepad,
        GamepadConnection::Disconnected,
    )));

    game.world_mut().resource_mut::<Players>().assign(Players::KEYBOARD, 2);
    game.key(KeyCode::KeyW, true).ticks(60);
    assert_eq!(
        [first, second].map(|pawn| game.get::<Body>(pawn).velocity),
        [Vec3::ZERO, Vec3::NEG_Z * 6.0]
    );
}

#[test]
fn a_finger_works_a_virtual_stick_with_no_pawn_at_all() {
    let pack = r#"
        actions.Steer.kind = "2d"
        contexts.Always = { shared = true, bindings = [{ action = "Steer", keys = "LeftStick" }] }
        profiles.Phone.touch = [{ min = [0, 0], max = [0.5, 0.5], control = "LeftStick", radius = 0.1 }]"#;

    let mut game = Game::new(SinewPlugin::from_pack(Pack::from_toml(pack).unwrap()));
    let player = game.spawn(Player(1));
    let window = game.spawn(Window { resolution: (1000, 500).into(), ..default() });
    let steered = game
        .ticks(1)
        .watch(|event: &ActionEvent| Some((event.entity, event.action.clone(), event.value)));

    // Bevy's y runs down the screen.
    for (phase, y) in [(TouchPhase::Started, 400.0), (TouchPhase::Moved, 375.0)] {
        game.send(TouchInput { phase, position: Vec2::new(200.0, y), window, force: None, id: 4 })
            .ticks(1);
    }

    let (entity, action, value) = steered().pop().unwrap();
    assert_eq!((entity, action.as_str()), (player, "Steer"));
    near(value, [0.0, 0.5, 0.0]);
}
