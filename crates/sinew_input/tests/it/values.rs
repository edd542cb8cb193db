use sinew_core::{Vec2, Vec3};
use sinew_input::Control::*;
use sinew_input::{
    DeviceEvent, InputExtensions, InputRules, Modifier, ModifierContext, project_on_cover,
};

use crate::rig::Rig;

fn four_ways(action: &str, keys: [&str; 4]) -> Rig {
    let bindings = keys
        .iter()
        .zip(["up", "left", "down", "right"])
        .map(|(key, way)| format!("{{ action = 'A', keys = '{key}', toward = '{way}' }},"));

    Rig::new(&format!(
        "actions.A = {{ kind = '2d', {action} }}\ncontexts.Game.bindings = [{}]",
        bindings.collect::<String>()
    ))
}

#[test]
fn each_modifier_shapes_a_stick() {
    for (modifier, input, expected) in [
        ("'dead_zone'", [0.6, 0.0], [0.5, 0.0]),
        ("'dead_zone'", [0.1, 0.1], [0.0, 0.0]),
        ("'dead_zone'", [1.0, 1.0], [0.707, 0.707]),
        ("{ dead_zone = { axial = true } }", [-0.6, 0.1], [-0.5, 0.0]),
        ("{ scale = [2, -3] }", [0.5, 0.5], [1.0, -1.5]),
        ("'negate'", [0.5, 0.25], [-0.5, -0.25]),
        ("{ negate = 'y' }", [0.5, 0.25], [0.5, -0.25]),
        ("'swizzle'", [0.5, 0.25], [0.25, 0.5]),
        ("{ curve = 2 }", [-0.5, 1.0], [-0.25, 1.0]),
        ("{ curve = [[0, 0], [0.5, 0.1], [1, 1]] }", [0.75, -0.25], [0.55, -0.05]),
        ("{ smooth = '1 frame' }", [1.0, 0.0], [0.5, 0.0]),
        ("{ scale = 120 }, 'scale_by_time'", [1.0, 0.5], [2.0, 1.0]),
        ("{ clamp = { min = 0, max = 0.5 } }", [1.0, -1.0], [0.5, 0.0]),
        ("{ clamp = 0.5 }", [0.6, 0.8], [0.3, 0.4]),
        ("'cover'", [0.5, 0.5], [0.5, 0.5]),
    ] {
        let on_binding =
            Rig::single("kind = '2d'", &format!("keys = 'LeftStick', modifiers = [{modifier}]"));
        let on_action =
            Rig::single(&format!("kind = '2d', modifiers = [{modifier}]"), "keys = 'LeftStick'");
        for mut rig in [on_binding, on_action] {
            assert_eq!(rig.stick(input[0], input[1]).value("A"), expected, "{modifier}");
        }
    }
}

#[test]
fn cover_keeps_the_part_along_the_tangent() {
    assert_eq!(project_on_cover(Vec2::ONE, Vec2::X), Vec2::X);
    assert_eq!(project_on_cover(Vec2::ONE, Vec2::Y * 3.0), Vec2::Y);
    assert_eq!(project_on_cover(Vec2::new(0.5, 1.0), Vec2::ZERO), Vec2::new(0.5, 0.0));
}

#[test]
fn axes_of_two_sticks_are_not_limited_together() {
    let mut rig = Rig::new(
        "actions.A.kind = '2d'\ncontexts.Game.bindings = [{ action = 'A', keys = 'LeftStickX', modifiers = ['dead_zone'] }, { action = 'A', keys = 'RightStickY', toward = 'up', modifiers = ['dead_zone'] }]",
    );
    assert_eq!(
        rig.feed(DeviceEvent::Axis(RightStickY, 1.0)).stick(1.0, 0.0).value("A"),
        [1.0, 1.0]
    );
}

#[test]
fn two_keys_together_have_length_one() {
    assert_eq!(
        four_ways("", ["W", "A", "S", "D"]).press(W).press(D).ticks(1).value("A"),
        [0.707, 0.707]
    );
}

#[test]
fn the_halves_of_a_stick_work_as_four_directions() {
    let mut rig =
        four_ways("", ["LeftStickUp", "LeftStickLeft", "LeftStickDown", "LeftStickRight"]);
    assert_eq!(rig.stick(-1.0, 0.0).value("A"), [-1.0, 0.0]);
    assert_eq!(rig.stick(0.0, 0.0).value("A"), [0.0, 0.0]);
}

#[test]
fn opposite_keys_follow_the_chosen_rule() {
    for (rule, both) in [("neutral", 0.0), ("last_wins", 1.0), ("first_wins", -1.0)] {
        let mut rig = four_ways(&format!("opposite = '{rule}'"), ["W", "A", "S", "D"]);
        assert_eq!(rig.press(A).ticks(2).press(D).ticks(2).value("A"), [both, 0.0], "{rule}");
        assert_eq!(rig.release(A).ticks(1).value("A"), [1.0, 0.0], "{rule}");
    }
}

#[test]
fn the_largest_binding_wins_unless_they_are_summed() {
    for (combine, expected) in [("largest", [0.5, -0.75]), ("sum", [0.75, -0.25])] {
        let mut rig = Rig::new(&format!(
            "actions.A = {{ kind = '2d', combine = '{combine}' }}\ncontexts.Game.bindings = [{{ action = 'A', keys = 'LeftStick' }}, {{ action = 'A', keys = 'RightStick' }}]"
        ));

        assert_eq!(
            rig.feed(DeviceEvent::Stick(RightStick, Vec2::new(0.25, -0.75)))
                .stick(0.5, 0.5)
                .value("A"),
            expected
        );
    }
}

#[test]
fn a_modifier_from_outside_is_named_like_a_built_in_one() {
    #[derive(serde::Deserialize, schemars::JsonSchema)]
    struct Snap(f32);
    impl Modifier for Snap {
        fn apply(&self, value: Vec3, _: &mut Vec3, _: &ModifierContext) -> Vec3 {
            (value / self.0).round() * self.0
        }
    }

    let text = "actions.A = { kind = '2d', modifiers = [{ snap = 0.5 }] }\ncontexts.Game.bindings = [{ action = 'A', keys = 'LeftStick' }]";
    let rules =
        InputRules::from_toml_with(text, InputExtensions::default().add_modifier::<Snap>("snap"))
            .unwrap();
    assert_eq!(Rig::of(rules).stick(0.6, 0.9).value("A"), [0.5, 1.0]);
}
