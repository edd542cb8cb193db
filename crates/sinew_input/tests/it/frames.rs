use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sinew_core::Vec2;
use sinew_input::Control::*;
use sinew_input::Phase::*;
use sinew_input::{CommandBuilder, DeviceEvent, InputConfigs};

use crate::rig::{Rig, TICK};

const LOOKING: &str = r#"
tags.declare = ["Look"]
actions = { Fire = {}, Jump = {}, Mouse = { kind = "2d", modifiers = [{ scale = 0.125 }] }, Stick = { kind = "2d", modifiers = [{ scale = 90 }] } }
contexts.Game.bindings = [{ action = "Fire", keys = "F" }, { action = "Jump", keys = "J" }, { action = "Mouse", keys = "MouseMove" }, { action = "Stick", keys = "LeftStick" }]
input_configs.Look.native = [{ action = "Mouse", tag = "Look", handler = "look_mouse" }, { action = "Stick", tag = "Look", handler = "look_stick" }]
"#;

/// How many 60 Hz ticks fall in one frame.
fn ticks_in(frame: u32, rate: u32) -> u32 {
    (frame + 1) * 60 / rate - frame * 60 / rate
}

#[test]
fn a_release_and_a_press_in_one_frame_are_both_seen() {
    let mut rig = Rig::new(LOOKING);
    rig.press(F).ticks(2).release(F).press(F).ticks(5);
    assert_eq!(
        (rig.count("Fire", Completed), rig.count("Fire", Started), rig.fires("Fire")),
        (1, 2, true)
    );
}

#[test]
fn a_press_is_seen_on_one_tick_however_many_its_frame_runs() {
    let mut rig = Rig::single("triggers = ['pressed']", "keys = 'F'");
    assert_eq!(rig.press(F).ticks(3).count("A", Triggered), 1);
    assert_eq!(
        rig.release(F).ticks(1).press(F).ticks(0).release(F).ticks(3).count("A", Triggered),
        2
    );
}

#[test]
fn a_mouse_turns_by_its_counts_and_a_stick_by_time() {
    for rate in [30, 240] {
        let mut rig = Rig::new(LOOKING);
        let mut commander = CommandBuilder::new(&rig.rules);
        let mut configs = InputConfigs::default();
        configs.add(rig.id("Look"));
        rig.feed(DeviceEvent::Stick(LeftStick, Vec2::Y / 2.0));

        for frame in 0..rate {
            rig.feed(DeviceEvent::Mouse(Vec2::X * -600.0 / rate as f32));
            for _ in 0..ticks_in(frame, rate) {
                commander.command(&rig.ticks(1).player, &configs, TICK);
            }
        }

        // 600 × 0.125°, and 1 s × 45° a second.
        assert!(
            (commander.aim().yaw() - 75.0).abs() < 0.01
                && (commander.aim().pitch() - 45.0).abs() < 0.01,
            "{:?}",
            commander.aim()
        );
    }
}

#[test]
fn a_flood_with_no_tick_leaves_the_true_state() {
    let mut rig = Rig::new(LOOKING);
    rig.press(J).ticks(1);
    for _ in 0..10_000 {
        rig.press(F).release(F);
    }

    rig.ticks(1100);
    assert!(rig.fires("Jump") && !rig.fires("Fire"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn at_any_frame_rate_each_tap_and_each_count_is_seen_once(
        rate in 15u32..=500,
        frames in prop::collection::vec((0usize..3, 0usize..2, -40i32..40), 1..120),
    ) {
        let mut rig = Rig::new(LOOKING);
        for (frame, &(fires, jumps, counts)) in (0..).zip(&frames) {
            for key in [vec![F; fires], vec![J; jumps]].concat() {
                rig.press(key).release(key);
            }
            rig.feed(DeviceEvent::Mouse(Vec2::X * counts as f32)).ticks(ticks_in(frame, rate));
        }
        rig.ticks(800);
        for (action, taps) in [("Fire", frames.iter().map(|f| f.0).sum::<usize>()), ("Jump", frames.iter().map(|f| f.1).sum())] {
            prop_assert_eq!([Started, Triggered, Completed].map(|phase| rig.count(action, phase)), [taps; 3]);
        }
        let turned: f32 = rig.seen.iter().filter(|e| e.action == rig.id("Mouse") && e.phase == Triggered).map(|e| e.value.x).sum();
        prop_assert_eq!(turned, frames.iter().map(|f| f.2).sum::<i32>() as f32 * 0.125);
    }

    #[test]
    fn whatever_happens_every_action_that_starts_ends_once(steps in prop::collection::vec(0usize..14, 1..80)) {
        let mut rig = Rig::new(r#"
            actions = { A = {}, B.triggers = ["hold"], C.triggers = [{ chord = "A" }], D = { kind = "1d", modifiers = ["smooth"] }, E.triggers = ["multi_tap"] }
            contexts.Game.bindings = [{ action = "A", keys = "Ctrl" }, { action = "B", keys = "S" }, { action = "C", keys = "S" }, { action = "D", keys = "W" }]
            contexts.Menu.bindings = [{ action = "E", keys = "Ctrl+S" }, { action = "A", keys = "W" }]
        "#);
        for step in steps {
            match step {
                0..3 => rig.press([ControlLeft, S, W][step]),
                3..6 => rig.release([ControlLeft, S, W][step - 3]),
                6 => rig.push("Menu", 5),
                7 => rig.pop("Menu"),
                8 => rig.feed(DeviceEvent::Focus(false)).ticks(1).feed(DeviceEvent::Focus(true)),
                9 => rig.feed(DeviceEvent::Disconnect),
                _ => rig.ticks(1),
            };
        }
        rig.release(ControlLeft).release(S).release(W).ticks(200);
        for action in ["A", "B", "C", "D", "E"] {
            prop_assert_eq!(rig.count(action, Started), rig.count(action, Completed) + rig.count(action, Cancelled));
        }
    }
}
