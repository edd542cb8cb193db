use sinew_core::Time;
use sinew_input::Control::*;
use sinew_input::Phase::*;

use crate::rig::Rig;

/// One character for each tick: `#` where the key is down, and back come `T`riggered, `o`ngoing or `.`.
fn trace(triggers: &str, keys: &str) -> String {
    let on_action = Rig::single(&format!("triggers = [{triggers}]"), "keys = 'F'");
    let on_binding = Rig::single("", &format!("keys = 'F', triggers = [{triggers}]"));
    let [first, second] = [on_action, on_binding].map(|mut rig| {
        let tick = |key| {
            if key == '#' { rig.press(F) } else { rig.release(F) }.ticks(1);
            ['.', 'o', 'T'][rig.player.action(rig.id("A")).firing as usize]
        };
        keys.chars().map(tick).collect::<String>()
    });

    assert_eq!(first, second, "{triggers}");
    first
}

#[test]
fn each_trigger_fires_when_it_should() {
    for (triggers, keys, expected) in [
        ("", "###.", "TTT."),
        ("'down'", "###.", "TTT."),
        ("'pressed'", "###.#", "T...T"),
        ("'released'", "###..", "oooT."),
        ("{ hold = '2 frames' }", "####.##.", "ooTT.oo."),
        ("{ hold = { time = '2 frames', once = true } }", "#####.", "ooT..."),
        ("{ hold_and_release = '2 frames' }", "#.###..", "o.oooT."),
        ("{ tap = '2 frames' }", "##.####.", "ooToo..."),
        ("{ multi_tap = { count = 3, gap = '2 frames' } }", "#.#.#.#....", "ooooT.oooo."),
        ("{ pulse = '2 frames' }", "#####.", "ToToT."),
        (
            "{ pulse = { interval = '2 frames', at_start = false, limit = 2 } }",
            "#######",
            "ooToT..",
        ),
        ("'pressed', 'released'", "###.", "TooT"),
    ] {
        assert_eq!(trace(triggers, keys), expected, "{triggers}");
    }
}

#[test]
fn events_follow_the_change_of_state() {
    let mut rig = Rig::single("triggers = [{ hold = '2 frames' }]", "keys = 'F'");
    rig.hold(F, 1).hold(F, 4);

    let phases: Vec<_> = rig.seen.iter().map(|event| event.phase).collect();
    assert_eq!(
        phases,
        [Started, Ongoing, Cancelled, Started, Ongoing, Ongoing, Triggered, Triggered, Completed]
    );
    assert_eq!(rig.seen[7].elapsed, Time::from_frames(3));
}

#[test]
fn a_tap_and_a_hold_share_a_key() {
    for (ticks, expected) in [(6, [1, 0]), (30, [0, 0]), (72, [0, 1])] {
        let mut rig = Rig::new(
            "actions = { Tap.triggers = ['tap'], Hold.triggers = ['hold'] }\ncontexts.Game.bindings = [{ action = 'Tap', keys = 'F' }, { action = 'Hold', keys = 'F' }]",
        );
        rig.hold(F, ticks).ticks(1);
        assert_eq!(["Tap", "Hold"].map(|action| rig.count(action, Completed)), expected);
    }
}

#[test]
fn two_bindings_start_once_and_complete_when_both_are_up() {
    let mut rig = Rig::new(
        "actions.Jump = {}\ncontexts.Game.bindings = [{ action = 'Jump', keys = 'Space' }, { action = 'Jump', keys = 'PadSouth' }]",
    );
    rig.press(Space).ticks(1).press(PadSouth).ticks(1).release(Space).ticks(3);
    assert_eq!((rig.count("Jump", Started), rig.count("Jump", Completed)), (1, 0));
    assert_eq!(rig.release(PadSouth).ticks(1).count("Jump", Completed), 1);
}

const CHORDS: &str = r#"
[actions]
Save = {}
Back = {}
Sprint = {}
Forward = {}
Attack = {}
Lunge.triggers = [{ chord = "Sprint" }]
Aim.triggers = [{ hold = 0.5 }, { blocked_by = "Sprint" }]
Flurry.triggers = [{ combo = { steps = ["Attack", "Attack", "Back"], cancel = ["Forward"] } }]
[contexts.Game]
bindings = [
    { action = "Save", keys = "Ctrl+S" }, { action = "Back", keys = "S" }, { action = "Sprint", keys = "Shift" }, { action = "Forward", keys = "W" },
    { action = "Attack", keys = "F" }, { action = "Lunge", keys = "F" }, { action = "Aim", keys = "R" },
]
"#;

#[test]
fn ctrl_s_does_not_also_fire_s() {
    for ticks_between in [0, 3] {
        let mut rig = Rig::new(CHORDS);
        rig.press(ControlLeft)
            .ticks(ticks_between)
            .press(S)
            .ticks(ticks_between)
            .release(ControlLeft)
            .ticks(3);

        assert_eq!(rig.why("Back"), "outranked (action: Save)");
        rig.release(S).ticks(3);
        assert_eq!((rig.count("Save", Started), rig.count("Back", Started)), (1, 0));
        assert!(
            rig.press(S).ticks(1).press(ControlRight).ticks(1).fires("Back") && !rig.fires("Save")
        );
    }

    assert!(Rig::new(CHORDS).press(ShiftLeft).press(W).ticks(1).fires("Forward"));
}

#[test]
fn a_chord_needs_its_action_and_takes_the_key() {
    let mut rig = Rig::new(CHORDS);
    assert!(!rig.press(ShiftLeft).ticks(2).fires("Lunge"));
    assert!(rig.press(F).ticks(1).fires("Lunge") && !rig.fires("Attack"));
    assert!(rig.release(F).release(ShiftLeft).ticks(1).press(F).ticks(1).fires("Attack"));
    assert!(rig.why("Lunge").starts_with("waiting (trigger: {chord: Sprint}"));
}

#[test]
fn a_blocker_stops_an_action_and_is_named() {
    let mut rig = Rig::new(CHORDS);
    assert_eq!(rig.press(R).ticks(16).why("Aim"), "waiting (trigger: {hold: 0.5}, held: 0.25)");
    assert!(rig.ticks(15).fires("Aim"));
    assert_eq!(rig.press(ShiftLeft).ticks(1).why("Aim"), "blocked (trigger: {blocked_by: Sprint})");
}

#[test]
fn a_combo_needs_its_order_and_its_pace() {
    for (keys, gap, expected) in [
        (&[F, F, S][..], 1, 1),
        (&[F, F, F, S], 1, 1),
        (&[F, S, F, S], 1, 0),
        (&[F, F, W, S], 1, 0),
        (&[F, F, S], 40, 0),
    ] {
        let mut rig = Rig::new(CHORDS);
        for &key in keys {
            rig.hold(key, 1).ticks(gap);
        }
        assert_eq!(rig.count("Flurry", Triggered), expected, "{keys:?}");
    }
}
