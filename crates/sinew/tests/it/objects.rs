//! Objects, where the outpost's scenarios do not reach.

use sinew::prelude::*;

use crate::{holds_on_outpost, pack_with};

const DUEL: &str = "
    pawns.hero = { type = 'Engineer', player = 1, team = 1 }
    pawns.foe = { type = 'Engineer', player = 2, team = 2, at = [0, 0, -10], yaw = 180 }";

#[test]
fn a_wall_lets_its_own_teams_shots_through_and_falls_to_the_others() {
    holds_on_outpost(
        "",
        &format!(
            "{DUEL}
            objects.wall = {{ type = 'Wall', at = [0, 0, -5], team = 1 }}
            script = [
                {{ tick = 1, set_attribute = {{ pawn = 'wall', attribute = 'Health', value = 20 }} }},
                {{ tick = 20, tap = 'MouseLeft' }},
                {{ tick = 30, player = 2, tap = 'G' }},
            ]
            expect = [
                {{ by = 25, pawn = 'foe', event = {{ kind = 'hit', count = 1 }} }},
                {{ at = 25, holder = 'wall', attribute = {{ name = 'Health', is = 20 }} }},
                {{ by = 45, holder = 'wall', event = {{ kind = 'died', source = 'foe' }} }},
                {{ at = 45, objects = {{ type = 'Wall', count = 0 }} }},
                {{ at = 60, attribute = {{ name = 'Health', is = 100 }} }},
            ]"
        ),
    );
}

#[test]
fn smoke_hides_a_pawn_from_a_turret_until_its_lifetime_is_over() {
    holds_on_outpost(
        "[objects.Smoke]
        boxes = [{ at = [0, 2, 0], size = [4, 4, 1] }]
        blocks = { pawns = 'none', shots = 'none' }
        lifetime = 1.25",
        "pawns.foe = { type = 'Drone', team = 2, at = [0, 0, -10] }
        objects.turret = { type = 'Turret', team = 1 }
        objects.smoke = { type = 'Smoke', at = [0, 0, -5] }
        expect = [
            { at = 74, objects = { type = 'Smoke', count = 1 } },
            { at = 75, objects = { type = 'Smoke', count = 0 } },
            { never = true, until = 85, event = 'hit' },
            { by = 95, event = { kind = 'hit', source = 'turret' } },
        ]",
    );
}

#[test]
fn a_spawned_platform_follows_its_route_turned_and_carries_a_pawn() {
    holds_on_outpost(
        "[objects.Raft]
        boxes = [{ at = [0, 1, 0], size = [3, 0.2, 3] }]
        route.stops = [{ time = 0.5 }, { to = [0, 0, -6], time = 1 }]",
        "pawns.rider = { type = 'Engineer', player = 1, at = [20, 1.11, 0] }
        objects.raft = { type = 'Raft', at = [20, 0, 0], yaw = 90 }
        net = 'rtt=150,jitter=20,loss=5'
        max_corrections = 0
        expect = [
            { at = 120, holder = 'raft', position = { x = 14, z = 0 } },
            { at = 120, position = { x = [13.95, 14.05], y = [1.1, 1.13] } },
        ]",
    );
}

#[test]
fn objects_that_spawn_each_other_without_end_are_stopped() {
    holds_on_outpost(
        "abilities.Split = { activation = 'spawn', steps = [{ spawn_object = 'Cell' }, { despawn = 'self' }] }
        ability_sets.Split = ['Split']
        objects.Cell.ability_sets = ['Split']",
        "pawns.foe.type = 'Drone'
        objects.first.type = 'Cell'
        expect = [{ at = 0, event = { kind = 'command_refused', reason = 'chain-too-long' } }]",
    );
}

#[test]
fn a_bad_object_or_team_is_an_error_at_its_line() {
    for (text, message) in [
        ("objects.A.lifetime = 0", "a lifetime must be above 0"),
        ("objects.A.level = 'Keep'", "a type of object has no `level`"),
        ("objects.A.trigger = {}", "a trigger needs one or more `volumes`"),
        ("objects.A.blocks.shots = 'foes'", "foes"),
        ("props.A = { level = 'Keep', lifetime = 2 }", "a prop stays in its level"),
        ("levels.A.objects = [{ type = 'Wal' }]", "Wal"),
        ("teams.Green.number = 1", "has this number too"),
    ] {
        let problems = pack_with("outpost", text, &Extensions::default()).err().unwrap();
        assert!(problems[0].message.contains(message) && problems[0].line > 0, "{problems}");
    }
}
