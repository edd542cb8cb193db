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

#[test]
fn each_notch_is_a_press_however_the_notches_arrive() {
    let presses = |turns: &[f32]| {
        let mut rig = Rig::new(
            "actions = { Up = {}, Down = {}, Cycle = { kind = '1d', triggers = ['pressed'] } }
            contexts.Game.bindings = [
                { action = 'Up', keys = 'WheelUp' },
                { action = 'Down', keys = 'WheelDown' },
                { action = 'Cycle', keys = 'Wheel' },
            ]",
        );
        for &lines in turns {
            rig.feed(DeviceEvent::Wheel(lines));
        }
        rig.ticks(100);
        assert_eq!(
            rig.count("Cycle", Triggered),
            rig.count("Up", Started) + rig.count("Down", Started)
        );
        ["Up", "Down"].map(|action| rig.count(action, Started))
    };

    assert_eq!(presses(&[1.0, 1.0, 1.0]), [3, 0]);
    assert_eq!(presses(&[-4.0]), [0, 4]);
    assert_eq!(presses(&[2.0, -1.0]), [2, 1]);
    assert_eq!(presses(&[0.125; 16]), [2, 0]);
    assert_eq!(presses(&[1e9]), [32, 0]);
}

#[test]
fn an_axis_reads_the_wheels_whole_turn_at_once() {
    let mut rig = Rig::single("kind = '1d'", "keys = 'Wheel'");
    assert_eq!(rig.feed(DeviceEvent::Wheel(-3.25)).ticks(1).value("A"), [-3.25, 0.0]);
    assert_eq!(rig.ticks(10).count("A", Triggered), 1);
}

#[test]
fn notches_that_wait_keep_their_chord_and_end_with_the_focus() {
    let mut rig = Rig::new(
        "actions = { Next = {}, Zoom = {} }
        contexts.Game.bindings = [{ action = 'Next', keys = 'WheelUp' }, { action = 'Zoom', keys = 'Ctrl+WheelUp' }]",
    );
    rig.press(ControlLeft).feed(DeviceEvent::Wheel(3.0)).ticks(1).release(ControlLeft).ticks(10);
    assert_eq!(["Next", "Zoom"].map(|action| rig.count(action, Started)), [0, 3]);

    rig.feed(DeviceEvent::Wheel(5.0)).ticks(1).feed(DeviceEvent::Focus(false)).ticks(20);
    assert_eq!(rig.count("Next", Started), 1);
}

#[test]
fn either_of_a_pair_of_keys_holds_a_chord() {
    for (keys, first, second) in
        [("Ctrl+L", ControlLeft, ControlRight), ("Shift+L", ShiftRight, ShiftLeft)]
    {
        let mut rig = Rig::single("", &format!("keys = '{keys}'"));
        rig.press(first).ticks(1).press(L).ticks(1).press(second).ticks(1).release(first).ticks(3);
        assert!(rig.fires("A") && rig.count("A", Started) == 1);

        // With both let go, the chord is over until its key is pressed again.
        assert!(!rig.release(second).ticks(1).press(first).ticks(2).fires("A"));
    }
}

#[test]
fn a_pad_that_no_one_touches_takes_no_player() {
    let mut router = DeviceRouter::new(2);
    router.route(DeviceId(0), &DeviceEvent::Press(W));
    let untouched = [
        DeviceEvent::Axis(LeftStickX, 0.004),
        DeviceEvent::Axis(RightTrigger, 0.1),
        DeviceEvent::Stick(RightStick, Vec2::new(-0.2, 0.1)),
        DeviceEvent::Release(PadSouth),
    ];
    for event in untouched {
        assert!(router.route(DeviceId(5), &event).is_empty(), "{event:?}");
    }

    assert_eq!(router.route(DeviceId(6), &DeviceEvent::Stick(LeftStick, Vec2::Y)), 1..2);
    assert_eq!(router.route(DeviceId(6), &untouched[0]), 1..2);
    assert_eq!(router.player_of(DeviceId(5)), None);
}
