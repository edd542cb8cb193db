//! Orders in a world whose doors, walls and lifts change the ways.

use sinew::prelude::*;
use sinew::scenario::{RunOptions, Scenario};
use sinew::sim::Order;

use super::{holds, pack};
use crate::{holds_on, pack_with};

/// A wall across the yard, with a gap from x = −1 to 1 that a door fills.
const DOOR: &str = "
    levels.Yard.boxes = [FLOOR, { at = [-8, 2, 0], size = [14, 4, 0.4] }, { at = [8, 2, 0], size = [14, 4, 0.4] }]
    props.Door = { level = 'Yard', boxes = [{ at = [0, 2, 0], size = [2, 4, 0.2] }] }
";

/// A wall from x = −5 to 5.
const WALL: &str = "levels.Yard.boxes = [FLOOR, { at = [0, 2, 0], size = [10, 4, 0.4] }]";

#[test]
fn a_bot_waits_at_a_shut_door_says_so_and_goes_on_when_it_opens() {
    holds("", DOOR, "
        level = 'Yard'
        pawns.bot = { type = 'Bot', at = [6, 0, 5] }
        script = [{ tick = 0, go_to = { pawn = 'bot', to = [6, 0, -5] } }, { tick = 120, set_prop = { prop = 'Door', on = false } }]
        expect = [
            { by = 119, event = { kind = 'unreachable', goal = [6, 0, -5] } },
            { at = 119, position = { x = [5.5, 6.5], z = [0.5, 1.1] } },
            { never = true, until = 150, event = 'arrived' },
            { by = 330, event = 'arrived' },
            { at = 350, position = { x = [5.4, 6.6], z = [-5.6, -4.4] } },
        ]");
}

#[test]
fn a_door_that_slides_away_opens_its_way_once_it_has_stopped() {
    let sliding = DOOR.replace(
        "level = 'Yard',",
        "level = 'Yard', route = { paused = true, stops = [{ to = [0, 4, 0], time = 1 }] },",
    );
    holds("", &sliding, "
        level = 'Yard'
        pawns.bot = { type = 'Bot', at = [0, 0, 5] }
        script = [{ tick = 0, go_to = { pawn = 'bot', to = [0, 0, -5] } }, { tick = 90, run_prop = { prop = 'Door', running = true } }]
        expect = [{ by = 89, event = 'unreachable' }, { by = 260, event = 'arrived' }]");
}

#[test]
fn a_deployed_wall_turns_enemies_aside_and_not_its_own_team() {
    let barrier = "
        levels.Yard.boxes = [FLOOR]
        objects.Barrier = { boxes = [{ at = [0, 2, 0], size = [10, 4, 0.4] }], blocks.pawns = 'enemies' }";
    holds("", barrier, "
        level = 'Yard'
        pawns.friend = { type = 'Bot', at = [-1, 0, 8], team = 1 }
        pawns.foe = { type = 'Bot', at = [1, 0, 8], team = 2 }
        objects.barrier = { type = 'Barrier', team = 1, tick = 20 }
        script = [{ tick = 0, go_to = { pawn = 'friend', to = [-1, 0, -8] } }, { tick = 0, go_to = { pawn = 'foe', to = [1, 0, -8] } }]
        expect = [
            { always = true, pawn = 'friend', position = { x = [-1.6, -0.4] } },
            { by = 200, pawn = 'friend', event = 'arrived' },
            { by = 200, pawn = 'foe', position = { x = [5.3, 6.2] } },
            { by = 260, pawn = 'foe', event = 'arrived' },
        ]");
}

#[test]
fn with_no_level_a_bot_goes_round_an_object_and_on_to_a_far_goal() {
    holds(
        "",
        "objects.Block.boxes = [{ at = [0, 2, 0], size = [6, 4, 1] }]",
        "
        pawns.bot = { type = 'Bot', at = [0, 0, 14] }
        objects.block.type = 'Block'
        script = [{ tick = 0, go_to = { pawn = 'bot', to = [0, 0, -30] } }]
        expect = [{ by = 520, event = 'arrived' }, { never = true, event = 'unreachable' }]",
    );
}

#[test]
fn an_added_part_bridges_a_gap_and_its_removal_closes_the_way() {
    let banks = "
        levels.Banks.boxes = [{ at = [0, -0.5, 8], size = [8, 1, 8] }, { at = [0, -0.5, -8], size = [8, 1, 8] }]
        levels.Bridge.boxes = [{ at = [2, -0.25, 0], size = [2, 0.5, 8] }]";
    holds(
        "",
        banks,
        "
        level = 'Banks'
        pawns.bot = { type = 'Bot', at = [-2, 0, 8] }
        script = [
            { tick = 0, go_to = { pawn = 'bot', to = [-2, 0, -8] } },
            { tick = 80, add_part = { level = 'Bridge' } },
            { tick = 300, remove_part = { level = 'Bridge' } },
            { tick = 300, go_to = { pawn = 'bot', to = [-2, 0, 8] } },
        ]
        expect = [
            { by = 79, event = 'unreachable' },
            { by = 299, event = 'arrived' },
            { from = 300, by = 400, event = 'unreachable' },
            { always = true, position = { y = [-0.1, 0.1] } },
        ]",
    );
}

#[test]
fn lifts_that_are_stacked_at_one_place_are_not_confused() {
    // Both lifts run in the shaft at the origin, one from the ground to 4 m and the other from 8 m to 12 m. A ramp joins
    // the floors at 4 m and 8 m.
    let tower = "
        levels.Tower.boxes = [
            FLOOR,
            { at = [6, 3.8, 0], size = [9, 0.4, 4] },
            { at = [6, 7.8, 0], size = [9, 0.4, 4] },
            { at = [6, 11.8, 0], size = [9, 0.4, 4] },
            { at = [9, 3.8, 7], size = [3, 0.4, 10] },
            { at = [6, 3.8, 11], size = [3, 0.4, 2] },
        ]
        levels.Tower.ramps = [{ at = [6, 6, 6], size = [3, 4, 8] }]
        navigation.max_drop = 1
        props.Low = { level = 'Tower', boxes = [{ at = [0, 0, 0], size = [3, 0.2, 3] }], route.stops = [{ to = [0, 3.9, 0], time = 1, wait = 1 }, { time = 1, wait = 1 }] }
        props.High = { level = 'Tower', boxes = [{ at = [0, 7.9, 0], size = [3, 0.2, 3] }], route.stops = [{ to = [0, 4, 0], time = 1, wait = 1 }, { time = 1, wait = 1 }] }";
    holds("", tower, "
        level = 'Tower'
        pawns.up = { type = 'Bot', at = [-4, 0, 0] }
        pawns.down = { type = 'Bot', at = [6, 12, 0] }
        script = [{ tick = 0, go_to = { pawn = 'up', to = [6, 12, 0] } }, { tick = 0, go_to = { pawn = 'down', to = [-6, 0, 0] } }]
        expect = [
            { by = 1500, pawn = 'up', position = { x = [5.4, 6.6], y = [11.9, 12.1] } },
            { by = 1500, pawn = 'down', position = { x = [-6.6, -5.4], y = [-0.1, 0.1] } },
            { never = true, pawn = 'up', event = 'unreachable' },
        ]");
}

#[test]
fn a_chaser_on_a_ledge_comes_down_to_its_target() {
    holds(
        "walk = 'Move', chase = 1.5",
        "levels.Yard.boxes = [FLOOR, { at = [0, 1.5, -4], size = [8, 3, 8] }]",
        "
        level = 'Yard'
        pawns.bot = { type = 'Bot', at = [0, 3, -0.5], yaw = 180 }
        pawns.prey = { type = 'Soldier', at = [0, 0, 1.2], team = 1 }
        expect = [{ at = 180, position = { x = [-2, 2], y = [-0.1, 0.1], z = [0, 3.2] } }]",
    );
}

#[test]
fn a_chaser_goes_round_a_wall_to_where_it_last_saw_its_enemy() {
    holds(
        "walk = 'Move', chase = 1.5",
        WALL,
        "
        level = 'Yard'
        pawns.bot = { type = 'Bot', at = [0, 0, 8] }
        pawns.prey = { type = 'Soldier', at = [9, 0, -2], team = 1 }
        script = [{ tick = 20, teleport = { pawn = 'prey', to = [3, 0, -3] } }]
        expect = [{ at = 240, position = { x = [1, 5], z = [-5, -1] } }]",
    );
}

#[test]
fn a_bot_that_does_not_navigate_walks_into_the_wall() {
    holds(
        "navigate = false",
        WALL,
        "
        level = 'Yard'
        pawns.bot = { type = 'Bot', at = [0, 0, 3] }
        script = [{ tick = 0, go_to = { pawn = 'bot', to = [0, 0, -3] } }]
        expect = [{ at = 120, position = { x = 0, z = [0.5, 0.6] } }]",
    );
}

#[test]
fn a_teleport_or_a_respawn_on_the_way_leaves_no_old_path() {
    holds(
        "",
        WALL,
        "
        level = 'Yard'
        pawns.moved = { type = 'Bot', at = [3, 0, 3] }
        pawns.reborn = { type = 'Bot', at = [-3, 0, 3] }
        script = [
            { tick = 0, go_to = { pawn = 'moved', to = [1, 0, -3] } },
            { tick = 0, go_to = { pawn = 'reborn', to = [-1, 0, -3] } },
            { tick = 20, teleport = { pawn = 'moved', to = [1, 0, -8] } },
            { tick = 20, respawn = { pawn = 'reborn' } },
        ]
        expect = [
            { always = true, from = 21, pawn = 'moved', position = { x = [0.5, 1.5] } },
            { by = 100, pawn = 'moved', event = 'arrived' },
            { at = 100, pawn = 'reborn', position = { x = -3, z = 3 } },
        ]",
    );
}

#[test]
fn go_to_is_ignored_for_a_pawn_with_no_brain() {
    holds(
        "",
        "",
        "
        pawns.idle.type = 'Soldier'
        script = [{ tick = 1, go_to = { pawn = 'idle', to = [5, 0, 0] } }]
        expect = [{ at = 1, event = 'host_command_ignored' }, { at = 30, position = { x = 0 } }]",
    );
}

#[test]
fn a_small_budget_delays_paths_and_starves_no_one() {
    let pillars: String = (0..25)
        .map(|index| {
            format!(
                "{{ at = [{}, 2, {}], size = [1, 4, 1] }},",
                index % 5 * 4 - 8,
                index / 5 * 4 - 8
            )
        })
        .collect();
    let ticks_until_all_have_paths = |budget: u32| {
        let content = pack(
            "",
            &format!("navigation.budget = {budget}\nlevels.Yard.boxes = [FLOOR, {pillars}]"),
        )
        .content;
        let mut simulation =
            Simulation::new(content.clone(), World::new(&content, content.names().find("Yard"), 0));
        for x in [-8.0, -4.0, 0.0, 4.0, 8.0] {
            let pawn = simulation
                .spawn(Spawn::new(content.names().find("Bot").unwrap(), Vec3::new(x, 0.0, 12.0)));
            simulation.host(HostCommand::GoTo { pawn, to: Vec3::new(x, 0.0, -12.0) });
        }

        (1..300).find(|_| {
            simulation.step();
            simulation
                .world()
                .pawns()
                .iter()
                .all(|pawn| !pawn.bot_state().navigator.path().is_empty())
        })
    };

    assert_eq!(ticks_until_all_have_paths(4096), Some(1));
    // Each path crosses at least ten polygons, so five take more than 48.
    assert!(ticks_until_all_have_paths(16).is_some_and(|ticks| ticks > 3));
}

#[test]
fn paths_are_the_same_on_threads_and_with_a_cold_cache() {
    let hash_on = |threads| {
        let content = pack("walk = 'Move', roam = 12", DOOR).content;
        let mut simulation =
            Simulation::new(content.clone(), World::new(&content, content.names().find("Yard"), 0));
        simulation.set_threads(threads);
        for index in 0..40 {
            let at =
                Vec3::new((index % 10) as f32 * 2.0 - 9.0, 0.0, (index / 10) as f32 * 2.0 + 2.0);
            simulation.spawn(Spawn::new(content.names().find("Bot").unwrap(), at));
        }

        for tick in 0..200 {
            if tick % 50 == 49 {
                simulation.host(HostCommand::SetProp {
                    prop: content.names().find("Door").unwrap(),
                    on: tick % 100 == 99,
                });
            }
            // The threaded run goes on with content that has baked nothing.
            if tick == 120 && threads > 1 {
                simulation.set_content(pack("walk = 'Move', roam = 12", DOOR).content);
            }
            simulation.step();
        }
        simulation.world().hash()
    };

    assert_eq!(hash_on(1), hash_on(3));
}

#[test]
fn a_bot_climbs_a_tower_from_a_gltf_file() {
    let course = pack_with("course", "", &Extensions::default()).unwrap();
    holds_on(&course, "
        level = 'Course'
        pawns.bot = { type = 'Runner', at = [34, 0, -52] }
        script = [{ tick = 0, go_to = { pawn = 'bot', to = [40, 4, -48] } }]
        expect = [{ by = 400, movement = 'on_ladder' }, { by = 400, event = 'arrived' }, { at = 400, position = { y = [3.9, 4.1] } }]");
}

#[test]
fn a_bot_that_is_saved_on_its_way_goes_on_as_it_would_have() {
    let pack = pack("", WALL);
    let end_of = |saving: &str| {
        let text = format!(
            "
            version = 1
            level = 'Yard'
            ticks = 60
            pawns.bot = {{ type = 'Bot', at = [0, 0, 3] }}
            script = [{{ tick = 0, go_to = {{ pawn = 'bot', to = [1, 0, -3] }} }}, {saving}]"
        );
        let outcome =
            Scenario::from_toml("test.toml", &text, &pack).unwrap().run(&RunOptions::default());

        let bot = &outcome.world.pawns()[0];
        assert_eq!(bot.bot_state().orders(), [Order::GoTo(Vec3::new(1.0, 0.0, -3.0))]);
        bot.position()
    };

    assert_eq!(end_of("{ tick = 30, save = 'a' }, { tick = 30, load = 'a' }"), end_of(""));
}
