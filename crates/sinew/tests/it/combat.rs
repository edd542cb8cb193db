//! Weapons in a world. Each test is a scenario under the sync test.

use sinew::prelude::*;

use crate::{holds, starter_with};

const ARENA: &str = r#"
tags.declare = ["Amount", "Guarding", "Safe"]
attributes.Plate = { default = 0, min = 0 }
attribute_sets.Plated = ["Plate"]
effects.Wound.modifiers = [{ attribute = "Health", add = "-caller(Amount)" }]
effects.Wear.modifiers = [{ attribute = "Plate", add = "-caller(Amount)" }]
combat = { damage = "Wound", amount = "Amount", armor = "Plate", armor_wear = "Wear", blocking = "Guarding", invulnerable = "Safe", friendly_fire = "squad_only", reactions.knockdown.push = 5 }
abilities.Shoot = { input = "InputTag.Ability.Fire", steps = [{ fire = {} }] }
abilities.Rest = { input = "InputTag.Ability.Rest", steps = [{ reload = {} }] }
abilities.Travel = { input = "InputTag.Ability.Travel", steps = [{ draw = {} }] }
weapons.Spare = { magazine = 1 }
cells.Field.weapons = ["Gun", "Spare"]
pawns.Dummy = { attribute_sets = ["Vitals", "Plated"] }
"#;

/// The hero holds a weapon with these keys, and fires on tick 2. It looks level, from the height of a head's middle.
fn shot(weapon: &str, more: &str, script: &str, expect: &str, rest: &str) {
    holds(
        &format!("{ARENA}weapons.Gun = {{ draw = 0, {weapon} }}\n{more}"),
        &format!(
            "script = [{{ tick = 2, tap = 'MouseLeft' }}, {script}]\nexpect = [{expect}]\n{rest}"
        ),
    );
}

fn foe(name: &str, [x, z]: [f32; 2]) -> String {
    format!("pawns.{name} = {{ type = 'Dummy', at = [{x}, 0, {z}], yaw = 180, team = 1 }}\n")
}

fn health(tick: u32, pawn: &str, is: &str) -> String {
    format!("{{ at = {tick}, pawn = '{pawn}', attribute = {{ name = 'Health', is = {is} }} }},")
}

#[test]
fn zones_scale_a_hit() {
    // At 4.66 m, 2° up is 0.16 m above the eyes, and 12° down is 0.99 m below them.
    for (mouse, left) in [(20, "60"), (0, "80"), (-120, "85")] {
        shot(
            "damage = 20",
            "",
            &format!("{{ tick = 1, mouse = [0, {mouse}] }}"),
            &health(2, "a", left),
            &foe("a", [0.0, -5.0]),
        );
    }
}

#[test]
fn each_pellet_lands_with_its_falloff() {
    // Halfway from 0 to a range of 20, so three quarters of 4 × 10.
    shot(
        "damage = 10, pellets = 4, falloff = 0, range = 20",
        "",
        "",
        &health(2, "a", "70"),
        &foe("a", [0.0, -10.34]),
    );
}

#[test]
fn layers_take_their_share_by_measured_thickness() {
    let level = |depth: f32| {
        format!(
            "surfaces.Wood.resistance = 0.5\nlevels.Range.boxes = [{{ at = [0, -0.5, 0], size = [40, 1, 40] }}, {{ at = [0, 1, -2], size = [2, 2, 0.1], surface = 'Wood' }}, {{ at = [0, 1, -3], size = [2, 2, {depth}], surface = 'Wood' }}]"
        )
    };

    // 50 × (1 − 0.4) × (1 − 0.2); and 40 cm is 1.9, which nothing passes.
    for (depth, left) in [(0.06, "[75.9, 76.1]"), (0.4, "100")] {
        shot(
            "damage = 50, penetration = 0.1",
            &level(depth),
            "",
            &health(2, "a", left),
            &(foe("a", [0.0, -5.0]) + "level = 'Range'"),
        );
    }
}

#[test]
fn a_projectile_takes_time_and_drops() {
    // 9.66 m at 20 m/s is 29 ticks, in which it falls 1.1 m, to the legs.
    let expect = health(29, "a", "100") + &health(33, "a", "85");
    shot("speed = 20", "", "", &expect, &foe("a", [0.0, -10.0]));
}

#[test]
fn a_blast_falls_off_and_walls_shelter() {
    let level = "levels.Range.boxes = [{ at = [0, -0.5, 0], size = [40, 1, 40] }, { at = [0, 2, -10.25], size = [9, 4, 0.4] }]";
    let pawns = foe("a", [2.44, -10.0 + 0.5]) + &foe("b", [0.0, -11.0]) + "level = 'Range'";

    // The first is 2.15 m from the burst.
    shot(
        "damage = 80, blast = 4",
        level,
        "",
        &(health(2, "a", "[62.5, 63.5]") + &health(2, "b", "100")),
        &pawns,
    );
}

#[test]
fn a_swing_hits_each_target_once_in_its_active_frames() {
    let pawns = foe("a", [0.7, -1.0]) + &foe("b", [-0.7, -1.0]) + &foe("c", [0.0, 1.0]);
    let expect = health(10, "a", "100")
        + &health(40, "a", "80")
        + &health(40, "b", "80")
        + &health(40, "c", "100");

    shot("class = 'blade', range = 2, active = 0.3", "", "", &expect, &pawns);
}

#[test]
fn two_who_kill_each_other_on_one_tick_both_die() {
    let expect = "{ at = 2, event = 'died' }, { at = 2, pawn = 'rival', event = 'died' }";
    let rival = "pawns.rival = { type = 'Hero', player = 2, at = [0, 0, -5], yaw = 180, team = 1 }";
    shot(
        "damage = 100",
        "",
        "{ tick = 2, player = 2, device = 1, tap = 'MouseLeft' }",
        expect,
        rival,
    );
}

#[test]
fn armour_breaks_a_block_softens_and_invulnerability_denies() {
    let a = foe("a", [0.0, -5.0]);
    let broken = health(2, "a", "70")
        + "{ at = 2, pawn = 'a', event = { kind = 'hit', reaction = 'wall_slam' } }";

    shot(
        "damage = 40",
        "",
        "{ tick = 1, set_attribute = { pawn = 'a', attribute = 'Plate', value = 10 } }",
        &broken,
        &a,
    );

    for (tag, left) in [("Guarding", "90"), ("Safe", "100")] {
        shot(
            "damage = 40",
            "",
            &format!("{{ tick = 1, add_tag = {{ pawn = 'a', tag = '{tag}' }} }}"),
            &health(2, "a", left),
            &a,
        );
    }
}

#[test]
fn a_heavy_hit_pushes() {
    shot(
        "damage = 70",
        "",
        "",
        "{ at = 2, pawn = 'a', velocity = { z = -5 } }",
        &foe("a", [0.0, -5.0]),
    );
}

#[test]
fn a_squad_is_safe_from_its_own() {
    let pawns = |squad| {
        format!(
            "pawns.a = {{ type = 'Dummy', at = [5, 0, -5], squad = {squad} }}\npawns.b = {{ type = 'Hero', player = 2, at = [5, 0, 0], squad = 1 }}"
        )
    };

    for (squad, left) in [(1, "100"), (2, "80")] {
        shot(
            "damage = 20",
            "",
            "{ tick = 2, player = 2, device = 1, tap = 'MouseLeft' }",
            &health(2, "a", left),
            &pawns(squad),
        );
    }
}

#[test]
fn drawing_another_weapon_cuts_a_reload_short() {
    let script = "{ tick = 20, tap = 'R' }, { tick = 60, tap = 'Tab' }, { tick = 90, tap = 'Tab' }";
    shot(
        "magazine = 5",
        "",
        script,
        "{ at = 61, weapon = 'Spare' }, { at = 200, weapon = 'Gun' }, { at = 200, ammo = { loaded = 4 } }",
        "",
    );
}

#[test]
fn the_game_can_give_a_weapon() {
    shot(
        "damage = 1",
        "weapons.Prize = {}",
        "{ tick = 5, give_weapon = { pawn = 'hero', weapon = 'Prize' } }",
        "{ at = 5, weapon = 'Prize' }",
        "",
    );
}

#[test]
fn aiming_slows_the_pawn_and_a_prone_one_is_under_a_level_shot() {
    let aims = "abilities.Dash = { input = 'InputTag.Ability.Dash', steps = [{ aim = {} }] }";
    let script = "{ tick = 3, press = 'W' }, { tick = 3, press = 'Shift' }, { tick = 61, release = 'Shift' }";
    shot(
        "damage = 1",
        aims,
        script,
        "{ at = 60, velocity = { z = -3.6 } }, { at = 120, velocity = { z = -6 } }",
        "",
    );

    let lies = "input_configs.Lying.native = [{ action = 'IA_Crouch', tag = 'InputTag.Crouch', handler = 'prone' }]
        pawns.Sniper = { attribute_sets = ['Vitals'], contexts = ['IMC_Default'], input_configs = ['Lying'] }";
    let sniper = "pawns.a = { type = 'Sniper', player = 2, at = [0, 0, -5], team = 1 }";

    shot(
        "damage = 20",
        lies,
        "{ tick = 1, player = 2, device = 1, press = 'C' }",
        &health(2, "a", "100"),
        sniper,
    );
}

#[test]
fn a_critical_hit_multiplies() {
    let arena = ARENA.replace("combat = {", "combat = { crit_chance = 'Stamina',");
    let expect =
        health(2, "a", "70") + "{ at = 2, pawn = 'a', event = { kind = 'hit', critical = true } }";

    holds(
        &format!("{arena}weapons.Gun.draw = 0"),
        &format!(
            "script = [{{ tick = 2, tap = 'MouseLeft' }}]\nexpect = [{expect}]\n{}",
            foe("a", [0.0, -5.0])
        ),
    );
}

#[test]
fn a_pickup_is_taken_once_and_comes_back() {
    let props = "levels.Range.boxes = [{ at = [0, -0.5, 0], size = [40, 1, 40] }]
        weapons.Prize = {}
        props.Crate = { level = 'Range', volumes = [{ at = [0, 1, -3], size = [1, 2, 1] }], trigger = { weapon = 'Prize', pickup = true, respawn = 1 } }
        props.Line = { level = 'Range', volumes = [{ at = [0, 1, -6], size = [4, 2, 2] }], trigger = { effects = ['GunDamage'] } }";

    let expect = health(120, "hero", "75")
        + "{ at = 45, weapon = 'Prize' }, { at = 80, prop = { name = 'Crate', on = false } }, { at = 120, prop = { name = 'Crate', on = true } }";
    shot("damage = 1", props, "{ tick = 1, press = 'W' }", &expect, "level = 'Range'");
}

#[test]
fn bots_fight_to_the_same_bits_on_any_number_of_threads() {
    let bots = "weapons.Gun = { fire = 'auto', spread = 2 }
        pawns.Bot = { cell = 'Field', attribute_sets = ['Vitals'], ability_sets = ['Hero'], input_configs = ['Hero'], respawn = 0.2, brain = { walk = 'IA_Move', attack = 'IA_Ability_Fire', roam = 5 } }";
    let content = starter_with(&format!("{ARENA}{bots}"), &Extensions::default()).content;
    let [one, three] = [1, 3].map(|threads| {
        let mut sim = Simulation::new(content.clone(), World::new(&content, None, 3));
        let mut events = Vec::new();
        sim.set_threads(threads);
        for n in 0..100u8 {
            let at = Vec3::new(f32::from(n % 10), 0.0, f32::from(n / 10)) * 3.0;
            sim.spawn(Spawn::new(content.names().find("Bot").unwrap(), at).in_team(n % 2));
        }

        for _ in 0..120 {
            events.extend_from_slice(sim.step());
        }
        (sim.world().hash(), events)
    });

    assert!(one.1.iter().any(|event| event.kind == EventKind::World(WorldEvent::Respawned)));
    assert!(one == three);
}
