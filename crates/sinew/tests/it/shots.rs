//! Shots, blasts and grenades among walls, lifts and corpses.

use sinew::prelude::*;

use crate::holds_on;

/// Each weapon does 100 damage, and has an ability of its own name. A pawn's eyes are 1.42 m up.
const DEFINITIONS: &str = "
    tags.declare = ['Data.Amount', 'State.Dead', 'Kind.Person']
    attributes.Health = { default = 1000, min = 0, fatal = true, empty_tag = 'State.Dead' }
    attribute_sets.Vitals = ['Health']
    combat = { damage = 'Wound', amount = 'Data.Amount', rules.head = 1 }
    surfaces = { Wood.resistance = 0.2, Rock = {} }
    pawns.Person = { attribute_sets = ['Vitals'], ability_sets = ['All'] }
    ability_sets.All = ['Gun', 'Arrow', 'Dart', 'Blunt', 'Mine', 'Grenade', 'Zap', 'Revive', 'Search', 'Toss']
    objects.Ball.flight = { speed = 2, on_contact = 'bounce' }

    [objects.Crate]
    boxes = [{ at = [0, 1, 0], size = [1, 2, 0.1], surface = 'Wood' }]
    attribute_sets = ['Vitals']

    [effects]
    Wound.modifiers = [{ attribute = 'Health', add = '-caller(Data.Amount)' }]
    Hurt.modifiers = [{ attribute = 'Health', add = -100 }]

    [weapons]
    Gun = { damage = 100, penetration = 0.1 }
    Arrow = { damage = 100, penetration = 0.1, speed = 90, gravity = 0 }
    Dart = { damage = 100, speed = 4, gravity = 0, penetration = 0.1 }
    Blunt = { damage = 100, speed = 90, gravity = 0 }
    Mine = { damage = 100, speed = 0.001, gravity = 0, fuse = 0.1, blast = 4 }
    Grenade = { damage = 100, speed = 0.001, fuse = 3, blast = 4 }

    [abilities]
    Gun.steps = [{ strike = 'Gun' }]
    Arrow.steps = [{ strike = 'Arrow' }]
    Dart.steps = [{ strike = 'Dart' }]
    Blunt.steps = [{ strike = 'Blunt' }]
    Mine.steps = [{ strike = 'Mine' }]
    Grenade.steps = [{ strike = 'Grenade' }]
    Toss.steps = [{ spawn_object = { type = 'Ball' } }]
    Zap.steps = [{ find = { ray = 20 } }, { apply = { effect = 'Hurt', to = 'targets' } }]
    Revive.steps = [{ find = { ray = 20, tags = 'State.Dead' } }, { apply = { effect = 'Heal', to = 'targets' } }]
    Search.steps = [{ find = { ray = 20, dead = true } }, { apply = { effect = 'Heal', to = 'targets' } }]

    [effects.Heal]
    modifiers = [{ attribute = 'Health', add = 10 }]";

const FLOOR: &str = "{ at = [0, -0.5, 0], size = [200, 1, 200] }";

fn pack(more: &str) -> Pack {
    Pack::from_toml(&format!("{DEFINITIONS}\n{more}"))
        .unwrap_or_else(|problems| panic!("{problems}"))
}

/// A level of a floor and these boxes.
fn yard(boxes: &str) -> Pack {
    pack(&format!("[levels.Yard]\nboxes = [{FLOOR}, {boxes}]"))
}

/// The hero uses an ability on tick 10, and by tick 240 a foe at `foe_at` has this health.
fn leaves(pack: &Pack, ability: &str, foe_at: &str, health: &str) {
    holds_on(
        pack,
        &format!(
            "level = 'Yard'
            pawns.hero = {{ type = 'Person' }}
            pawns.foe = {{ type = 'Person', team = 1, at = {foe_at} }}
            script = [{{ tick = 10, activate = {{ pawn = 'hero', ability = '{ability}' }} }}]
            expect = [{{ at = 240, pawn = 'foe', attribute = {{ name = 'Health', is = {health} }} }}]"
        ),
    );
}

fn slab(near: f32, thickness: f32, surface: &str) -> String {
    let z = -near - thickness / 2.0;
    format!("{{ at = [0, 2, {z}], size = [8, 4, {thickness}], surface = '{surface}' }},")
}

#[test]
fn projectiles_of_any_speed_pass_walls_as_rays_do() {
    // 20 cm of wood resist 0.4, and 10 cm resist 0.2. The weapons' penetration takes 0.1 off each.
    let two_walls =
        yard(&[slab(2.0, 0.1, "Wood"), slab(2.1, 0.1, "Wood"), slab(2.5, 0.1, "Wood")].concat());
    let panel_on_rock = yard(&[slab(2.0, 0.02, "Wood"), slab(2.02, 0.8, "Rock")].concat());
    let five_walls = yard(&[1.0, 2.0, 3.0, 4.0, 5.0].map(|near| slab(near, 0.02, "Wood")).concat());
    for weapon in ["Gun", "Arrow", "Dart"] {
        leaves(&two_walls, weapon, "[0, 0, -8]", "937");
        leaves(&panel_on_rock, weapon, "[0, 0, -8]", "1000");
        leaves(&five_walls, weapon, "[0, 0, -8]", "1000");
    }
    leaves(&two_walls, "Blunt", "[0, 0, -8]", "1000");
}

#[test]
fn a_shot_hurts_each_object_that_it_enters_once() {
    for weapon in ["Gun", "Arrow", "Dart"] {
        holds_on(
            &pack(""),
            &format!(
                "pawns.hero = {{ type = 'Person' }}
                pawns.foe = {{ type = 'Person', team = 1, at = [0, 0, -8] }}
                objects.near = {{ type = 'Crate', at = [0, 0, -2] }}
                objects.far = {{ type = 'Crate', at = [0, 0, -4] }}
                script = [{{ tick = 10, activate = {{ pawn = 'hero', ability = '{weapon}' }} }}]
                expect = [
                    {{ at = 200, pawn = 'near', attribute = {{ name = 'Health', is = 900 }} }},
                    {{ at = 200, pawn = 'far', attribute = {{ name = 'Health', is = 910 }} }},
                    {{ at = 200, pawn = 'foe', attribute = {{ name = 'Health', is = 919 }} }},
                ]"
            ),
        );
    }
}

#[test]
fn a_blast_gets_round_a_pole_and_over_a_low_wall_in_part() {
    // The foe's side is 2 m from the blast, which is half of its radius.
    let behind = |obstacle: &str, health| leaves(&yard(obstacle), "Mine", "[0, 0, -2.34]", health);
    behind("", "[949.9, 950.1]");
    behind("{ at = [0, 2, -0.5], size = [0.05, 4, 0.05] }", "[949.9, 950.1]");
    behind("{ at = [0, 0.015, -1.9], size = [8, 0.03, 0.06] }", "[949.9, 950.1]");

    // The rows of samples are 0.18, 0.53, 0.88, 1.23 and 1.58 m up. A ray from the top of the core, 1.67 m up, passes
    // the wall 0.73 m up on its way to the second, and 1.02 m up on its way to the third. So three rows are reached.
    behind("{ at = [0, 0.45, -1.9], size = [8, 0.9, 0.06] }", "[969.9, 970.1]");
    behind("{ at = [0, 2, -1], size = [8, 4, 0.01] }", "1000");
}

#[test]
fn a_grenade_behind_a_lip_of_three_centimetres_does_its_full_damage() {
    // It lies within 3 cm of the floor, so the foe's lower sphere is 2.02 to 2.03 m off.
    let lip = yard("{ at = [0, 0.02, -0.04], size = [8, 0.04, 0.06] }");
    leaves(&lip, "Grenade", "[0, 0, -2.34]", "[950, 951]");
}

#[test]
fn an_object_is_sheltered_by_a_wall_and_not_by_the_ground_that_it_is_sunk_in() {
    // The crate's near side is 2 m from the blast. The wall hides two of its five rows.
    let wall = "{ at = [0, 0.55, -1.9], size = [8, 1.1, 0.06] }";
    for (obstacle, y, health) in [("", 0.0, 950), ("", -0.5, 950), (wall, 0.0, 970)] {
        holds_on(
            &yard(obstacle),
            &format!(
                "level = 'Yard'
                pawns.hero = {{ type = 'Person' }}
                objects.crate = {{ type = 'Crate', at = [0, {y}, -2.05] }}
                script = [{{ tick = 10, activate = {{ pawn = 'hero', ability = 'Mine' }} }}]
                expect = [{{ at = 30, pawn = 'crate', attribute = {{ name = 'Health', is = {health} }} }}]"
            ),
        );
    }
}

/// A level whose only floor is a prop with this route.
fn platform(route: &str) -> Pack {
    pack(&format!(
        "[levels.Yard]
        boxes = [{{ at = [0, -300, 0], size = [1, 1, 1] }}]
        [props.Deck]
        level = 'Yard'
        boxes = [{{ at = [0, -0.05, 0], size = [30, 0.1, 30] }}]
        route = {route}"
    ))
}

#[test]
fn a_grenade_stays_with_the_platform_that_it_is_dropped_on() {
    for to in
        ["[0, 0, 0]", "[0, 30, 0]", "[0, 200, 0]", "[0, -30, 0]", "[100, 0, 0]", "[40, 40, 40]"]
    {
        let deck = platform(&format!("{{ stops = [{{ to = {to}, time = 10 }}] }}"));
        leaves(&deck, "Grenade", "[0, 0, -2.34]", "[949, 952]");
    }
}

#[test]
fn an_object_that_has_come_to_rest_is_carried_and_falls_when_its_platform_goes() {
    // The deck waits 3 s, and then goes 4 m along and 2 m up. The ball rests 2 cm above it.
    holds_on(
        &platform("{ stops = [{ time = 3 }, { to = [4, 2, 0], time = 1 }] }"),
        "level = 'Yard'
        pawns.hero = { type = 'Person', at = [5, 0, 5] }
        objects.ball = { type = 'Ball', at = [0, 1, 0], pitch = -90 }
        script = [{ tick = 260, set_prop = { prop = 'Deck', on = false } }]
        expect = [
            { at = 170, pawn = 'ball', position = { x = 0, y = 0.02 } },
            { at = 250, pawn = 'ball', position = { x = 4, y = 2.02 } },
            { at = 319, pawn = 'ball', position = { x = 4, y = [-2.9, -2.8] } },
        ]",
    );
}

#[test]
fn a_lift_does_not_push_a_grenade_through_the_ceiling() {
    let shaft = pack(&format!(
        "[levels.Yard]
        boxes = [{FLOOR}, {{ at = [0, 4, 0], size = [20, 0.05, 20] }}]
        [props.Lift]
        level = 'Yard'
        boxes = [{{ at = [0, 0.5, 0], size = [1, 1, 1] }}]
        route.stops = [{{ time = 1 }}, {{ to = [0, 3.5, 0], time = 1 }}]"
    ));
    holds_on(
        &shaft,
        "level = 'Yard'
        pawns.hero = { type = 'Person', at = [5, 0, 5] }
        objects.ball = { type = 'Ball', at = [0, 1.2, 0], pitch = -90 }
        ticks = 300
        expect = [
            { by = 120, pawn = 'ball', position = { y = [3.8, 3.98] } },
            { always = true, pawn = 'ball', position = { y = [0, 3.98] } },
        ]",
    );
}

#[test]
fn a_ray_passes_a_corpse_unless_it_asks_for_one() {
    for (ability, corpse, foe) in
        [("Gun", 0, 900), ("Zap", 0, 900), ("Revive", 10, 1000), ("Search", 10, 1000)]
    {
        holds_on(
            &pack(""),
            &format!(
                "pawns.hero = {{ type = 'Person' }}
                pawns.corpse = {{ type = 'Person', team = 1, at = [0, 0, -3] }}
                pawns.foe = {{ type = 'Person', team = 1, at = [0, 0, -8] }}
                script = [
                    {{ tick = 2, set_attribute = {{ pawn = 'corpse', attribute = 'Health', value = 0 }} }},
                    {{ tick = 10, activate = {{ pawn = 'hero', ability = '{ability}' }} }},
                ]
                expect = [
                    {{ at = 12, pawn = 'corpse', attribute = {{ name = 'Health', is = {corpse} }} }},
                    {{ at = 12, pawn = 'foe', attribute = {{ name = 'Health', is = {foe} }} }},
                ]"
            ),
        );
    }
}
