//! Triggers: every way of entering one, and of leaving it.

use crate::{holds, holds_on_outpost};

/// A floor, and a prop `Trap` with these keys that takes 10 health from each pawn that enters.
fn trap(keys: &str) -> String {
    format!(
        "levels.Floor.boxes = [{{ at = [0, -0.5, 0], size = [400, 1, 400] }}]
        effects.Hurt.modifiers = [{{ attribute = 'Health', add = -10 }}]
        effects.Mark = {{ infinite = true, grants_tags = ['State.Dashing'] }}
        pawns.Lives = {{ attribute_sets = ['Vitals'], respawn = 0.5 }}
        [props.Trap]
        level = 'Floor'
        trigger = {{ effects = ['Hurt'], while_inside = ['Mark'] }}
        {keys}"
    )
}

const ROOM: &str = "volumes = [{ at = [0, 1, 0], size = [4, 2, 4] }]";

/// Requires that `pawn` has entered the trap and left it so many times by tick 120.
fn crosses(definitions: &str, lines: &str, pawn: &str, [entries, exits]: [u32; 2]) {
    holds(
        definitions,
        &format!(
            "level = 'Floor'
            {lines}
            expect = [
                {{ by = 120, pawn = '{pawn}', event = {{ kind = 'entered', count = {entries} }} }},
                {{ by = 120, pawn = '{pawn}', event = {{ kind = 'left', count = {exits} }} }},
                {{ at = 120, pawn = '{pawn}', stacks = {{ effect = 'Mark', is = {} }} }},
            ]",
            entries - exits
        ),
    );
}

#[test]
fn a_wire_fires_once_at_any_speed_and_angle() {
    for speed in [10, 47, 190] {
        for yaw in [0, 35] {
            let wire = trap(&format!(
                "volumes = [{{ at = [0, 1, -0.9], size = [8, 20, 0.01], yaw = {yaw} }}]"
            ));
            let throw = format!(
                "script = [{{ tick = 5, impulse = {{ pawn = 'hero', velocity = [0, 3, -{speed}] }} }}]"
            );
            crosses(&wire, &throw, "hero", [1, 1]);
        }
    }
}

#[test]
fn a_fast_volume_fires_on_a_pawn_that_stands_still() {
    let sliding = "volumes = [{ at = [-50.3, 1, 0], size = [0.05, 2, 4] }]
        route.stops = [{ to = [100, 0, 0], time = 1 }]";
    crosses(&trap(sliding), "", "hero", [1, 1]);

    // The bar turns 270° in 2 s, and reaches the pawn after 90°.
    let spinning = "volumes = [{ at = [5, 1, 5], size = [10, 2, 0.02] }]
        route = { spin = 135, pivot = [0, 0, 5] }";
    crosses(&trap(spinning), "", "hero", [1, 1]);
}

#[test]
fn a_volume_that_is_switched_on_round_a_pawn_fires_and_switching_it_off_is_leaving() {
    let switch =
        |tick, on| format!("{{ tick = {tick}, set_prop = {{ prop = 'Trap', on = {on} }} }}");
    let script =
        format!("script = [{}, {}, {}]", switch(10, true), switch(20, false), switch(30, true));

    crosses(&trap(&format!("{ROOM}\noff = true")), &script, "hero", [2, 1]);
}

#[test]
fn a_teleport_enters_and_leaves_but_does_not_pass_through() {
    let go =
        |tick, z| format!("{{ tick = {tick}, teleport = {{ pawn = 'other', to = [1, 0, {z}] }} }}");
    let other = "pawns.other = { type = 'Lives', at = [1, 0, 9] }";

    crosses(&trap(ROOM), &format!("{other}\nscript = [{}]", go(10, -9)), "other", [0, 0]);
    crosses(
        &trap(ROOM),
        &format!("{other}\nscript = [{}, {}]", go(10, 1), go(20, -9)),
        "other",
        [1, 1],
    );
}

#[test]
fn dying_leaves_and_a_respawn_inside_enters_again() {
    let lines = "pawns.other = { type = 'Lives', at = [1, 0, 1] }
        script = [{ tick = 10, set_attribute = { pawn = 'other', attribute = 'Health', value = 0 } }]";
    crosses(&trap(ROOM), lines, "other", [2, 1]);
}

#[test]
fn a_trigger_counts_those_inside_by_team_and_forgets_one_that_is_despawned() {
    holds(
        &trap(ROOM),
        "level = 'Floor'
        pawns.a = { type = 'Lives', at = [1, 0, 1], team = 1 }
        pawns.b = { type = 'Lives', at = [-1, 0, 1], team = 1, tick = 5 }
        script = [{ tick = 10, despawn = { pawn = 'a' } }]
        expect = [
            { at = 0, holder = 'Trap', inside = { count = 2 } },
            { at = 5, holder = 'Trap', inside = { team = 1, count = 2 } },
            { at = 10, holder = 'Trap', inside = { team = 1, count = 1 } },
            { at = 10, holder = 'Trap', inside = { team = 0, count = 1 } },
            { at = 10, pawn = 'b', attribute = { name = 'Health', is = 90 } },
        ]",
    );
}

#[test]
fn a_pawn_on_a_lift_stays_inside_the_lifts_own_trigger() {
    let lift = "boxes = [{ at = [0, -0.05, 0], size = [4, 0.1, 4] }]
        volumes = [{ at = [0, 1, 0], size = [4, 2, 4] }]
        route.stops = [{ time = 0.1 }, { to = [6, 8, 0], time = 2 }]";
    crosses(&trap(lift), "", "hero", [1, 0]);
}

#[test]
fn a_trigger_that_is_made_just_where_one_has_gone_fires_too() {
    holds_on_outpost(
        "levels.Floor.boxes = [{ at = [0, -0.5, 0], size = [400, 1, 400] }]
        objects.Tile = { volumes = [{ at = [0, 1, 0], size = [4, 2, 4] }], trigger = {}, lifetime = 0.25 }
        ability_sets.Tiler = ['LayTiles']
        pawns.Tiler.ability_sets = ['Tiler']
        [abilities.LayTiles]
        activation = 'spawn'
        steps = [{ wait = 0.25 }, { spawn_object = 'Tile' }, { wait = 0.5 }, { spawn_object = 'Tile' }]",
        "level = 'Floor'
        pawns.tiler.type = 'Tiler'
        expect = [{ by = 90, event = { kind = 'entered_object', count = 2 } }]",
    );
}
