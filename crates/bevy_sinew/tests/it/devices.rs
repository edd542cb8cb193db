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

#[test]
fn a_wheel_gets_the_profile_of_its_product_and_its_axes_by_number() {
    let pack = Pack::from_toml(
        r#"
        actions = { Throttle = { kind = "1d" }, Horn = {} }
        contexts.Drive.bindings = [{ action = "Throttle", keys = "RightTrigger" }, { action = "Horn", keys = "PadNorth" }]
        [profiles.Wheel]
        products = ["g29"]
        axes = [{ index = 2, control = "RightTrigger", invert = true }]
        buttons = [{ index = 4, control = "PadNorth" }]
        "#,
    );
    let mut game = Game::new(SinewPlugin::from_pack(pack.unwrap()));
    let [throttle, horn] =
        ["Throttle", "Horn"].map(|name| game.sinew().names().find(name).unwrap());
    let drive = game.sinew().names().find("Drive").unwrap();

    // The wheel is plugged in before there is a player.
    let wheel = game.spawn(());
    let connected = GamepadConnection::Connected {
        name: "Logitech G29 Driving Force".into(),
        vendor_id: None,
        product_id: None,
    };
    game.send(RawGamepadEvent::from(GamepadConnectionEvent::new(wheel, connected))).ticks(1);
    game.spawn(Player(1));
    game.ticks(1)
        .world_mut()
        .resource_mut::<Players>()
        .get_mut(1)
        .unwrap()
        .input_mut()
        .push_context(drive, 0, "car");

    // A pedal that reads −0.5, from 1 at rest to −1, is three quarters down.
    game.ticks(1).send(RawGamepadEvent::from(RawGamepadAxisChangedEvent::new(
        wheel,
        GamepadAxis::LeftZ,
        -0.5,
    )));
    game.send(RawGamepadEvent::from(RawGamepadButtonChangedEvent::new(
        wheel,
        GamepadButton::C,
        1.0,
    )))
    .ticks(2);
    let input = game.world().resource::<Players>().get(1).unwrap().input();
    assert_eq!((input.action(throttle).value.x, input.action(horn).is_triggered()), (0.75, true));
}
