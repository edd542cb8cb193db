use sinew_core::Vec2;
use sinew_input::Control::*;
use sinew_input::Phase::*;
use sinew_input::{BindingRef, Control, DeviceEvent, OnConflict, PlayerSettings};

use crate::rig::Rig;

const GAME: &str = r#"
actions = { Jump = {}, Use = {}, Confirm = {}, Look.kind = "2d" }
contexts.Game.bindings = [{ action = "Jump", keys = "Space" }, { action = "Use", keys = "E" }, { action = "Jump", keys = "PadSouth" }, { action = "Look", keys = "LeftStick" }]
contexts.Menu = { remappable = false, bindings = [{ action = "Confirm", keys = "Enter" }] }
"#;

fn binding(rig: &Rig, index: usize) -> BindingRef {
    BindingRef { context: rig.id("Game"), index }
}

fn keys(rig: &Rig) -> [Option<Control>; 2] {
    [0, 1].map(|index| rig.player.keys(binding(rig, index)).map(|keys| keys.control()))
}

#[test]
fn the_press_that_a_rebinding_takes_does_nothing_else() {
    let mut rig = Rig::new(GAME);
    let jump = binding(&rig, 0);
    rig.push("Menu", 10).ticks(1).player.listen(jump);

    let heard = rig.press(Enter).ticks(1).player.take_heard();
    assert_eq!(rig.player.rebind(jump, heard, OnConflict::Refuse), Ok(vec![]));
    rig.press(Enter).ticks(3).pop("Menu").ticks(3).release(Enter).ticks(1);
    assert_eq!((rig.count("Confirm", Started), rig.count("Jump", Started)), (0, 0));
    assert!(rig.press(Enter).ticks(1).fires("Jump"));
}

#[test]
fn listening_hears_chords_lone_modifiers_and_whole_sticks() {
    let hear = |index, events: &[DeviceEvent]| {
        let mut rig = Rig::new(GAME);
        rig.player.listen(binding(&rig, index));
        for &event in events {
            rig.feed(event).ticks(1);
        }
        rig.player.take_heard().map(String::from)
    };

    use DeviceEvent::{Axis, Mouse, Press, Release};
    assert_eq!(hear(0, &[Mouse(Vec2::X * 50.0), Press(ControlLeft), Press(K)]).unwrap(), "Ctrl+K");
    assert_eq!(hear(0, &[Press(ShiftLeft), Release(ShiftLeft)]).unwrap(), "ShiftLeft");
    assert_eq!(
        hear(0, &[Axis(RightStickX, 0.1), Axis(RightTrigger, 0.3), Axis(RightTrigger, 0.9)])
            .unwrap(),
        "RightTrigger"
    );
    assert_eq!(hear(3, &[Press(K), Axis(RightStickY, -1.0)]).unwrap(), "RightStick");
}

#[test]
fn a_conflict_is_refused_swapped_or_unbound_and_reset_undoes_it() {
    for (policy, expected) in [
        (OnConflict::Refuse, [Some(Space), Some(E)]),
        (OnConflict::Swap, [Some(E), Some(Space)]),
        (OnConflict::Unbind, [Some(E), None]),
    ] {
        let mut rig = Rig::new(GAME);
        let result = rig.player.rebind(binding(&rig, 0), Some(E.into()), policy);
        assert_eq!(result.is_err(), policy == OnConflict::Refuse);
        assert_eq!(
            (result.unwrap_or_else(|conflicts| conflicts), keys(&rig)),
            (vec![binding(&rig, 1)], expected)
        );

        rig.player.reset_binding(binding(&rig, 0));
        rig.player.reset_binding(binding(&rig, 1));
        assert_eq!(
            (keys(&rig), rig.player.settings()),
            ([Some(Space), Some(E)], &PlayerSettings::default())
        );
    }

    let mut rig = Rig::new(GAME);
    assert!(
        rig.player
            .rebind(BindingRef { context: rig.id("Menu"), index: 0 }, None, OnConflict::Share)
            .is_err()
    );
}

#[test]
fn a_player_sets_sensitivity_inversion_and_toggle() {
    let mut rig = Rig::new(GAME);
    rig.player.edit_action_settings(rig.id("Look"), |look| {
        (look.sensitivity, look.invert_y) = (Some(2.0), true)
    });
    rig.player.edit_action_settings(rig.id("Use"), |action| action.toggle = Some(true));
    assert_eq!(rig.stick(0.5, 0.25).value("Look"), [1.0, -0.5]);
    assert!(rig.hold(E, 2).ticks(5).fires("Use") && !rig.hold(E, 2).fires("Use"));
}

#[test]
fn a_prompt_follows_the_device_last_used() {
    let mut rig = Rig::new(GAME);
    let jump = rig.id("Jump");
    assert_eq!(rig.stick(0.1, 0.0).player.prompt(jump), Some(Space.into()), "drift is not use");
    assert_eq!(rig.stick(1.0, 0.0).player.prompt(jump), Some(PadSouth.into()));
    assert_eq!(rig.hold(K, 1).player.prompt(jump), Some(Space.into()));
}

#[test]
fn saved_differences_outlive_new_renamed_and_removed_actions() {
    let mut rig = Rig::new(GAME);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("keys.toml");
    assert_eq!(PlayerSettings::read(&path).unwrap(), PlayerSettings::default());

    rig.player
        .rebind(binding(&rig, 0), Some("Ctrl+J".parse().unwrap()), OnConflict::Refuse)
        .unwrap();
    rig.player.rebind(binding(&rig, 1), Some(U.into()), OnConflict::Refuse).unwrap();
    rig.player.edit_action_settings(rig.id("Look"), |look| look.invert_y = true);
    rig.player.settings().write(&path).unwrap();
    assert!(!std::fs::read_to_string(&path).unwrap().contains("PadSouth"));

    let mut later = Rig::new(
        r#"actions = { Aim = {}, Leap = {}, Look.kind = "2d" }
        redirects.actions.Jump = "Leap"
        contexts.Game.bindings = [{ action = "Aim", keys = "Q" }, { action = "Look", keys = "LeftStick" }, { action = "Leap", keys = "V" }]"#,
    );

    let notes = later.player.set_settings(PlayerSettings::read(&path).unwrap());
    assert_eq!(notes, ["`Use` has no binding like `E` in `Game` that can be changed"]);
    assert!(later.press(ControlLeft).press(J).ticks(1).fires("Leap"));
    assert_eq!(later.stick(0.0, 1.0).value("Look"), [0.0, -1.0]);
    assert_eq!(later.player.settings(), rig.player.settings(), "nothing is lost on the next save");
}

#[test]
fn a_damaged_or_later_settings_file_is_an_error() {
    assert!(
        PlayerSettings::from_toml("k", "version = 2").unwrap_err()[0].message.contains("upgrade")
    );
    assert!(PlayerSettings::from_toml("k", "").is_err());
    assert_eq!(
        PlayerSettings::from_toml("k", "version = 1\n[[bindings]]\ncontext = ").unwrap_err()[0]
            .line,
        3
    );
}
