use sinew_core::Key;
use sinew_input::Control::*;
use sinew_input::Phase::*;
use sinew_input::{InputConfigs, InputRules, Miss};

use crate::rig::Rig;

const DRIVING: &str = r#"
actions = { GetIn = {}, GetOut = {}, Walk.kind = "1d", Throttle.kind = "1d", Horn = {}, Lights.kind = "1d", Jump = {}, Confirm = {}, Charge.triggers = ["hold"], Throw.triggers = ["released"] }
contexts.Game.bindings = [
    { action = "GetIn", keys = "Enter" }, { action = "Walk", keys = "W" }, { action = "Jump", keys = "Space" },
    { action = "Charge", keys = "E" }, { action = "Throw", keys = "G" },
]
contexts.Car.bindings = [
    { action = "GetOut", keys = "Enter" }, { action = "Throttle", keys = "W" },
    { action = "Horn", keys = "W", carry = true }, { action = "Lights", keys = "W", carry = false },
]
contexts.Menu.bindings = [{ action = "Confirm", keys = "Space" }, { action = "Confirm", keys = "E" }, { action = "Confirm", keys = "G" }]
"#;

#[test]
fn a_held_key_switches_context_once() {
    let mut rig = Rig::new(DRIVING);
    rig.press(Enter);
    for _ in 0..30 {
        if rig.ticks(1).fires("GetIn") {
            rig.pop("Game").push("Car", 0);
        } else if rig.fires("GetOut") {
            rig.pop("Car").push("Game", 0);
        }
    }

    assert_eq!((rig.count("GetIn", Started), rig.count("GetOut", Started)), (1, 0));
    assert_eq!(rig.why("GetOut"), "held-before (keys: Enter)");
    assert!(rig.release(Enter).ticks(1).press(Enter).ticks(1).fires("GetOut"));
}

#[test]
fn axes_carry_over_a_switch_and_a_binding_can_choose() {
    let mut rig = Rig::new(DRIVING);
    rig.press(W).ticks(5).pop("Game").push("Car", 0).ticks(1);
    assert_eq!(
        ["Throttle", "Horn", "Lights", "Walk"].map(|action| rig.fires(action)),
        [true, true, false, false]
    );
}

#[test]
fn a_pop_ends_an_action_once_and_a_new_press_starts_it() {
    let mut rig = Rig::new(DRIVING);
    rig.press(Space).ticks(2).pop("Game").ticks(2).release(Space).ticks(2);
    assert_eq!(
        (rig.count("Jump", Completed), rig.why("Jump").as_str()),
        (1, "not-bound (context: Game)")
    );

    rig.push("Game", 0).press(Space).ticks(2);
    assert_eq!((rig.count("Jump", Started), rig.count("Jump", Completed)), (2, 1));
}

#[test]
fn a_menu_cancels_a_hold_once_and_fires_no_release() {
    let mut rig = Rig::new(DRIVING);
    rig.press(E).press(G).ticks(30).push("Menu", 10).ticks(60);
    assert_eq!((rig.count("Charge", Cancelled), rig.count("Throw", Cancelled)), (1, 1));
    assert_eq!(rig.why("Charge"), "shadowed (keys: E, context: Menu)");
    rig.pop("Menu").ticks(90).release(G).ticks(2);
    assert_eq!(
        ["Charge", "Throw", "Confirm"].map(|action| rig.count(action, Triggered)),
        [0, 0, 0]
    );
}

#[test]
fn an_unrelated_context_does_not_disturb_a_hold() {
    let mut rig = Rig::new(DRIVING);
    assert!(!rig.press(E).ticks(30).push("Car", 10).ticks(30).fires("Charge"));
    assert!(rig.ticks(1).fires("Charge"));
}

#[test]
fn layers_nest_and_shadow_key_by_key() {
    let mut rig = Rig::new(DRIVING);
    rig.push("Menu", 10).push("Menu", 20).pop("Absent").pop("Menu").press(Space).press(W).ticks(1);
    assert_eq!(rig.player.stack().iter().map(|entry| entry.priority).collect::<Vec<_>>(), [0, 10]);
    assert_eq!(["Confirm", "Jump", "Walk"].map(|action| rig.fires(action)), [true, false, true]);
    rig.player.clear_contexts();
    assert!(rig.ticks(2).player.active().next().is_none());
}

#[test]
fn an_action_that_does_not_consume_lets_its_key_through() {
    let mut rig = Rig::new(&DRIVING.replace("Confirm = {}", "Confirm.consume = false"));
    rig.push("Menu", 10).press(Space).ticks(1);
    assert!(rig.fires("Confirm") && rig.fires("Jump"));
}

#[test]
fn a_handle_removes_exactly_its_bindings() {
    let rules = InputRules::from_toml(
        r#"
        tags.declare = ["Input.Dash", "Input.Jump"]
        actions = { Dash = {}, Jump = {} }
        input_configs.Base.native = [{ action = "Jump", tag = "Input.Jump", handler = "jump" }]
        input_configs.Extra.abilities = [{ action = "Dash", tag = "Input.Dash" }]
        "#,
    )
    .unwrap();

    let names = rules.names();
    let dash = names.tag("Input.Dash").unwrap();
    let jump = names.tag("Input.Jump").unwrap();
    let mut configs = InputConfigs::default();
    let [_, first, second] =
        ["Base", "Extra", "Extra"].map(|name| configs.add(names.find(name).unwrap()));
    assert!(
        configs.remove(first) && !configs.remove(first) && !configs.remove(Key::named("other"))
    );
    assert_eq!(configs.find_ability(&rules, dash, Miss::Silent), names.find("Dash"));
    assert!(configs.remove(second));
    assert_eq!(configs.find_native(&rules, jump, Miss::Silent), names.find("Jump"));

    static LINES: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
    struct Keep;
    impl log::Log for Keep {
        fn enabled(&self, _: &log::Metadata<'_>) -> bool {
            true
        }
        fn log(&self, record: &log::Record<'_>) {
            LINES.lock().unwrap().push(record.args().to_string());
        }
        fn flush(&self) {}
    }

    log::set_logger(&Keep).unwrap();
    log::set_max_level(log::LevelFilter::Warn);
    assert_eq!(
        configs.find_ability(&rules, dash, Miss::Silent).or(configs.find_native(
            &rules,
            dash,
            Miss::Log
        )),
        None
    );
    assert_eq!(*LINES.lock().unwrap(), ["no native action has the tag `Input.Dash`"]);
}

#[test]
fn bad_input_definitions_are_refused() {
    for (text, message) in [
        ("input_configs.C.native = [{ action = '', tag = 'T' }]", "the action has an empty name"),
        ("input_configs.C.abilities = [{ action = 'A', tag = 'Nope' }]", "unknown tag `Nope`"),
        ("contexts.C.bindings = [{ action = 'A', keys = 'Spce' }]", "unknown control `Spce`"),
        ("contexts.C.bindings = [{ action = 'A', keys = 'W', toward = 'up' }]", "no such axis"),
        (
            "contexts.C.bindings = [{ action = 'A', keys = 'W', triggers = ['hodl'] }]",
            "unknown trigger `hodl`",
        ),
        (
            "contexts.C.bindings = [{ action = 'A', keys = 'W', triggers = ['chord'] }]",
            "needs settings",
        ),
        ("actions.B.triggers = [{ chord = 'B' }]", "wait for each other"),
        ("actions.B.modifiers = [{ dead_zone = 1 }]", "lower < upper"),
        ("motions.M.inputs = ['2x6']", "is not a motion"),
    ] {
        let problems =
            InputRules::from_toml(&format!("tags.declare = ['T']\nactions.A = {{}}\n{text}"))
                .err()
                .unwrap();

        assert!(
            problems.len() == 1 && problems[0].line == 3 && problems[0].message.contains(message),
            "{text}: {problems}"
        );
    }
}
