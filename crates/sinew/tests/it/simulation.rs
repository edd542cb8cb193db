//! What needs input, abilities and movement together.

use sinew::prelude::*;
use sinew::sim::{Role, StepOutput, WorldView};

use crate::{holds, starter_with};

#[test]
fn however_a_channel_ends_it_leaves_nothing_behind() {
    let pack = r#"
        cells = { Home = {}, Away = {} }
        effects.Slow = { infinite = true, loop_cues = ["Cue.Hurt"], modifiers = [{ attribute = "MaxHealth", add = 5 }] }
        [abilities.Channel]
        cell = "Home"
        owns = ["State.Dashing"]
        steps = [{ apply = { effect = "Slow", while_active = true } }, { window = { tags = ["Cooldown.Dash"], cues = ["Cue.Dash"], steps = [{ dash = { distance = 20, time = 10 } }] } }]"#;

    for (ending, reason) in [
        ("cancel = { pawn = 'hero', ability = 'Channel' }", "cancelled"),
        ("revoke = { pawn = 'hero', handle = 'gift' }", "revoked"),
        ("set_attribute = { pawn = 'hero', attribute = 'Health', value = 0 }", "died"),
        ("mount = { pawn = 'hero', cell = 'Away' }", "left-cell"),
    ] {
        let script = "{ tick = 0, mount = { pawn = 'hero', cell = 'Home' } }, { tick = 0, grant = { pawn = 'hero', ability = 'Channel', handle = 'gift' } }, { tick = 1, activate = { pawn = 'hero', ability = 'Channel' } }";
        let expect = "{ at = 9, velocity = { z = -2 } }, { at = 9, tags = ['State.Dashing', 'Cooldown.Dash'] }, { at = 10, velocity = { z = 0 } },
            { at = 10, tags = { none = ['State.Dashing', 'Cooldown.Dash'] } }, { at = 10, attribute = { name = 'MaxHealth', is = 100 } }, { at = 10, event = { kind = 'cue_removed', count = 2 } }";

        holds(
            pack,
            &format!(
                "script = [{script}, {{ tick = 10, {ending} }}]\nexpect = [{expect}, {{ at = 10, event = {{ kind = 'ended', reason = '{reason}' }} }}]"
            ),
        );
    }
}

#[test]
fn a_menu_gives_a_charging_ability_its_release() {
    holds(
        r#"actions.IA_Ability_Fire.triggers = ["hold"]
        contexts.Menu = { priority = 9, bindings = [{ action = "IA_Crouch", keys = "MouseLeft" }] }
        input_configs.Hero.abilities = [{ action = "IA_Ability_Fire", tag = "InputTag.Ability.Fire", press_on = "started" }]
        abilities.Shoot = { input = "InputTag.Ability.Fire", steps = [{ wait = "release" }] }"#,
        "script = [{ tick = 1, press = 'MouseLeft' }, { tick = 31, push_context = { context = 'Menu', layer = 'menu' } }]
        expect = [{ at = 30, running = 'Shoot' }, { at = 31, event = { kind = 'ended', reason = 'finished' } }, { by = 90, event = { kind = 'cancelled', count = 1 } }]",
    );
}

#[test]
fn a_config_added_in_play_goes_with_its_handle() {
    holds(
        r#"input_configs.Extra.abilities = [{ action = "IA_Crouch", tag = "InputTag.Ability.Fire" }]"#,
        "script = [
            { tick = 1, tap = 'C' }, { tick = 5, add_input_config = { pawn = 'hero', config = 'Extra', handle = 'x' } }, { tick = 10, press = 'C' },
            { tick = 15, remove_input_config = { pawn = 'hero', handle = 'x' } }, { tick = 50, tap = 'MouseLeft' },
        ]
        expect = [{ at = 10, event = 'activated' }, { at = 50, event = 'activated' }, { by = 60, event = { kind = 'activated', count = 2 } }]",
    );
}

#[test]
fn a_negative_edge_fires_on_release_and_one_motion_pays_for_one_move() {
    for (negative_edge, on_release) in [(true, 1), (false, 0)] {
        holds(
            &format!(
                r#"motions.fireball = {{ inputs = ["236"], negative_edge = {negative_edge} }}
                abilities.Shoot = {{ input = "InputTag.Ability.Fire", motion = "fireball" }}
                [input_configs.Hero]
                native = [{{ action = "IA_Move", tag = "InputTag.Move", handler = "motion" }}]
                abilities = [{{ action = "IA_Ability_Fire", tag = "InputTag.Ability.Fire" }}]"#
            ),
            &format!(
                "script = [
                    {{ tick = 1, press = 'MouseLeft' }}, {{ tick = 2, press = 'S' }}, {{ tick = 4, press = 'D' }}, {{ tick = 6, release = 'S' }},
                    {{ tick = 8, release = 'MouseLeft' }}, {{ tick = 10, tap = 'MouseLeft' }},
                ]
                expect = [
                    {{ at = 1, event = {{ kind = 'refused', reason = 'no-motion' }} }}, {{ at = 8, event = {{ kind = 'activated', count = {on_release} }} }},
                    {{ by = 20, event = {{ kind = 'activated', count = 1 }} }},
                ]"
            ),
        );
    }
}

#[test]
fn a_plink_catches_a_link_that_came_one_frame_early() {
    for (plink, uses) in [("'1 frame'", 2), ("0", 1)] {
        holds(
            &format!("input.plink = {plink}\nabilities = {{ Shoot = {{ input = 'InputTag.Ability.Fire', cooldown = 0.25 }}, Dash = {{ input = 'InputTag.Ability.Dash' }} }}"),
            &format!(
                "script = [{{ tick = 1, tap = 'MouseLeft' }}, {{ tick = 15, press = 'MouseLeft' }}, {{ tick = 16, press = 'Shift' }}]
                expect = [{{ by = 20, event = {{ kind = 'activated', ability = 'Shoot', count = {uses} }} }}]"
            ),
        );
    }
}

#[test]
fn each_shape_finds_by_place_team_tag_and_sight() {
    let pawns = "level = 'Yard'
        pawns.ahead = { type = 'Dummy', at = [0, 0, -2], team = 1 }
        pawns.beyond = { type = 'Dummy', at = [0, 0, -5], team = 1 }
        pawns.beside = { type = 'Dummy', at = [-2, 0, 0] }
        pawns.hidden = { type = 'Dummy', at = [5, 0, -2], team = 1 }
        script = [{ tick = 0, add_tag = { pawn = 'beyond', tag = 'Cue.Shot' } }, { tick = 1, tap = 'MouseLeft' }]";

    for (query, hit) in [
        ("self = true", "hero"),
        ("ray = 9", "ahead"),
        ("ray = 1.5", ""),
        ("ray = 9, tags = 'Cue'", "beyond"),
        ("sphere = 9", "ahead beyond beside"),
        ("sphere = 9, through_walls = true, team = 'enemies'", "ahead beyond hidden"),
        ("sphere = 9, team = 'allies'", "beside"),
        ("sphere = 9, team = 'enemies', limit = 1", "ahead"),
        ("cone = { range = 9, half_angle = 45 }", "ahead beyond"),
        ("box = [3.4, 2, 3]", "ahead beside"),
    ] {
        let expect = ["hero", "ahead", "beyond", "beside", "hidden"].map(|pawn| {
            format!(
                "{{ at = 1, pawn = '{pawn}', attribute = {{ name = 'Health', is = {} }} }},",
                if hit.contains(pawn) { 75 } else { 100 }
            )
        });

        let ability = format!(
            "abilities.Shoot = {{ input = 'InputTag.Ability.Fire', steps = [{{ find = {{ {query} }} }}, {{ apply = {{ effect = 'GunDamage', to = 'targets' }} }}] }}"
        );
        holds(&ability, &format!("{pawns}\nexpect = [{}]", expect.concat()));
    }
}

#[test]
fn a_step_mounts_a_cell_and_a_wait_sees_a_landing() {
    holds(
        r#"cells.Sky = { tag = "Cue.Dash", mode = "Glide" }
        modes = { Glide = {}, Rest = {} }
        abilities.Dash = { input = "InputTag.Ability.Dash", steps = [{ mount = "Sky" }, { wait = "landing" }, { set_mode = "Rest" }] }"#,
        // A jump lasts 2 × 4.2 ÷ 9.8 s, which is 52 ticks.
        "script = [{ tick = 1, tap = 'Space' }, { tick = 5, tap = 'Shift' }]
        expect = [{ at = 5, cell = 'Sky' }, { at = 5, tags = 'Cue.Dash' }, { at = 51, mode = 'Glide' }, { at = 52, mode = 'Rest' }]",
    );
}

#[test]
fn a_pawn_in_slow_motion_takes_twice_the_ticks() {
    holds(
        r#"attributes.Pace = 0.5
        attribute_sets.Athlete = ["Stamina", "Pace"]
        pawns.Hero = { time_scale = "Pace", attribute_sets = ["Athlete"], ability_sets = ["Hero"], contexts = ["IMC_Default"], input_configs = ["Hero"] }"#,
        "script = [{ tick = 1, tap = 'Shift' }]
        expect = [{ at = 12, position = { z = -2 } }, { at = 25, event = 'ended' }, { at = 121, event = { kind = 'tag_removed', tag = 'Cooldown.Dash' } }]",
    );
}

#[test]
fn a_host_command_that_names_nothing_is_reported() {
    holds(
        "",
        "script = [{ tick = 1, teleport = { pawn = 'hero', to = [1e9, 0, 0] } }, { tick = 2, despawn = { pawn = 'hero' } }, { tick = 3, despawn = { pawn = 'hero' } }]
        expect = [{ by = 3, event = { kind = 'host_command_ignored', count = 2 } }]",
    );
}

#[test]
fn a_prediction_skips_server_only_abilities_and_shifts_no_id() {
    let pack = "[abilities]\nDash = { input = 'InputTag.Ability.Fire', net = 'server_only', steps = [{ cue = 'Cue.Dash' }] }\nShoot = { input = 'InputTag.Ability.Fire', steps = [{ cue = 'Cue.Shot' }] }
        [input_configs.Hero]\nabilities = [{ action = 'IA_Ability_Fire', tag = 'InputTag.Ability.Fire' }]";
    let content = starter_with(pack, &Extensions::default()).content;
    let mut sim = Simulation::new(content.clone(), World::new(&content, None, 0));
    sim.spawn(Spawn::new(content.names().find("Hero").unwrap(), Vec3::ZERO));
    sim.step();

    let mut around = WorldView::default();
    let fire = Command::default().with(content.names().find("IA_Ability_Fire").unwrap(), Vec3::X);
    around.update(&content, sim.world());

    let [server, client] = [Role::Authority, Role::Prediction].map(|role| {
        let mut out = StepOutput::default();
        sim.world().pawns()[0].clone().step(&content, Some(&fire), &around, role, &mut out);
        out.events
            .iter()
            .filter_map(|event| {
                if let (_, AbilityEvent::Cue(cue)) = event.ability()? { Some(cue) } else { None }
            })
            .collect::<Vec<_>>()
    });

    assert_eq!((server.len(), &server[1..]), (2, &client[..]));
}

#[test]
fn a_dash_that_another_pawn_causes_goes_its_whole_distance() {
    holds(
        r#"abilities.Shoot = { input = "InputTag.Ability.Fire", steps = [{ find = { ray = 9 } }, { send = { event = "Cue.Hurt", to = "targets" } }] }
        abilities.Dash = { activation = { event = "Cue.Hurt" }, steps = [{ dash = { distance = 3, time = 0.11 } }] }"#,
        "pawns.foe = { type = 'Hero', at = [0, 0, -2] }
        script = [{ tick = 1, tap = 'MouseLeft' }]
        expect = [{ at = 20, pawn = 'foe', position = { z = -5 } }]",
    );
}

#[test]
fn a_cooldown_of_any_length_survives_a_save() {
    holds(
        "abilities.Shoot = { input = 'InputTag.Ability.Fire', cooldown = 1e30 }",
        "script = [{ tick = 5, tap = 'MouseLeft' }, { tick = 40, tap = 'MouseLeft' }]
        expect = [{ at = 40, event = { kind = 'refused', reason = 'on-cooldown' } }]",
    );
}

#[test]
fn a_held_button_does_not_fire_by_itself_after_a_new_config_pawn_or_place() {
    holds(
        r#"input_configs.Extra.abilities = [{ action = "IA_Crouch", tag = "InputTag.Ability.Dash" }]"#,
        "pawns.twin = { type = 'Hero', at = [5, 0, 0] }
        script = [
            { tick = 1, press = 'C' }, { tick = 1, press = 'Space' }, { tick = 5, add_input_config = { pawn = 'hero', config = 'Extra', handle = 'x' } },
            { tick = 60, teleport = { pawn = 'hero', to = [0, 0, 5] } },
            { tick = 70, press = 'MouseLeft' }, { tick = 70, press = 'W' }, { tick = 75, possess = { pawn = 'twin', player = 1 } },
            { tick = 100, release = 'MouseLeft' }, { tick = 105, press = 'MouseLeft' },
        ]
        expect = [
            { never = true, event = { kind = 'activated', ability = 'Dash' } }, { by = 74, event = { kind = 'jumped', count = 1 } },
            { never = true, until = 104, pawn = 'twin', event = 'activated' }, { never = true, pawn = 'twin', event = 'jumped' },
            { at = 100, pawn = 'twin', velocity = { z = -3 } }, { at = 105, pawn = 'twin', event = 'activated' },
        ]",
    );
}
