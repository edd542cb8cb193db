use sinew_core::Vec2;
use sinew_input::Control::*;
use sinew_input::Phase::*;
use sinew_input::{DeviceEvent, DeviceId, DeviceRouter};

use crate::rig::Rig;

#[test]
fn lost_focus_ends_everything_and_nothing_fires_on_return() {
    let mut rig = Rig::new(
        r#"actions = { Key = {}, Click = {}, Throw.triggers = ["released"], Aim.toggle = true }
        contexts.Game.bindings = [{ action = "Key", keys = "W" }, { action = "Click", keys = "MouseLeft" }, { action = "Throw", keys = "G" }, { action = "Aim", keys = "T" }]"#,
    );

    rig.hold(T, 1)
        .press(W)
        .press(MouseLeft)
        .press(G)
        .ticks(3)
        .feed(DeviceEvent::Focus(false))
        .press(Space)
        .ticks(3);

    assert_eq!(["Key", "Click", "Aim"].map(|action| rig.count(action, Completed)), [1, 1, 1]);
    assert_eq!(rig.why("Key"), "unfocused");
    rig.feed(DeviceEvent::Focus(true)).feed(DeviceEvent::Repeat(W)).ticks(10).release(G).ticks(2);
    assert_eq!(["Key", "Click", "Aim"].map(|action| rig.count(action, Started)), [1, 1, 1]);
    assert_eq!(rig.count("Throw", Triggered), 0);
}

#[test]
fn focus_lost_and_regained_between_two_ticks_still_ends_a_toggle() {
    let mut rig = Rig::single("toggle = true", "keys = 'T'");
    assert!(rig.hold(T, 1).fires("A"));
    assert!(
        !rig.feed(DeviceEvent::Focus(false)).feed(DeviceEvent::Focus(true)).ticks(1).fires("A")
    );
}

#[test]
fn an_unplugged_pad_reads_zero_and_comes_back_to_its_player() {
    let mut rig = Rig::single("kind = '2d'", "keys = 'LeftStick'");
    assert_eq!(rig.stick(1.0, 0.0).value("A"), [1.0, 0.0]);
    assert_eq!(rig.feed(DeviceEvent::Disconnect).ticks(1).value("A"), [0.0, 0.0]);

    let mut seats = DeviceRouter::new(3);
    let mut route = |device, event| seats.route(DeviceId(device), &event);
    let pad = DeviceEvent::Press(PadSouth);

    assert_eq!(
        [
            route(1, DeviceEvent::Press(W)),
            route(2, DeviceEvent::Mouse(Vec2::X)),
            route(3, pad),
            route(4, pad)
        ],
        [0..1, 0..1, 1..2, 2..3]
    );

    assert_eq!(
        [route(4, DeviceEvent::Disconnect), route(4, pad), route(3, DeviceEvent::Disconnect)],
        [2..3, 2..3, 1..2]
    );

    assert_eq!(route(9, pad), 1..2, "the system gave it a new id");
    assert_eq!(route(0, DeviceEvent::Focus(false)), 0..3);
}

#[test]
fn one_pad_leaving_does_not_release_what_another_holds() {
    let mut rig = Rig::single("", "keys = 'PadSouth'");
    rig.player.feed(DeviceId(1), DeviceEvent::Press(PadSouth));
    assert!(rig.press(PadSouth).ticks(1).feed(DeviceEvent::Disconnect).ticks(2).fires("A"));
}

#[test]
fn a_repeated_key_is_one_press() {
    let mut rig = Rig::single("triggers = ['pressed']", "keys = 'W'");
    rig.press(W).ticks(2).press(W).ticks(2).feed(DeviceEvent::Repeat(W)).ticks(2);
    assert_eq!(rig.count("A", Triggered), 1);
}

#[test]
fn a_trembling_trigger_is_one_press() {
    let mut rig = Rig::single("", "keys = 'RightTrigger'");
    assert!(!rig.feed(DeviceEvent::Axis(RightTrigger, 0.01)).ticks(2).fires("A"));
    for level in [0.49, 0.51].repeat(10) {
        rig.feed(DeviceEvent::Axis(RightTrigger, level)).ticks(1);
    }

    assert_eq!((rig.count("A", Started), rig.count("A", Completed)), (1, 0));
    assert!(!rig.feed(DeviceEvent::Axis(RightTrigger, 0.39)).ticks(1).fires("A"));
}

#[test]
fn wild_readings_are_zero_and_one() {
    let mut rig = Rig::single("kind = '2d'", "keys = 'LeftStick'");
    assert_eq!(rig.stick(f32::NAN, 40.0).value("A"), [0.0, 1.0]);
}

#[test]
fn each_turn_of_the_wheel_is_a_press() {
    let mut rig = Rig::single("", "keys = 'WheelUp'");
    rig.feed(DeviceEvent::Wheel(1.0)).ticks(1).feed(DeviceEvent::Wheel(1.0)).ticks(4);
    assert_eq!((rig.count("A", Started), rig.count("A", Completed)), (2, 2));
}
