//! Players near each other on a link: blocking, soft pushes, rewinds and defence.

use sinew::prelude::*;
use sinew::scenario::{Outcome, RunOptions, Scenario};

use crate::{holds_on, pack_with};

const BAD: &str = "rtt=150,jitter=20,loss=5";

fn pack(base: &str, definitions: &str) -> Pack {
    pack_with(base, definitions, &Extensions::default())
        .unwrap_or_else(|problems| panic!("{problems}"))
}

fn run(pack: &Pack, scenario: &str) -> Outcome {
    let scenario = Scenario::from_toml("test.toml", &format!("version = 1\n{scenario}"), pack);
    scenario.unwrap_or_else(|problems| panic!("{problems}")).run(&RunOptions::default())
}

/// Requires that a scenario on the bad link holds, with no correction.
fn is_never_corrected(pack: &Pack, scenario: &str) {
    let outcome =
        run(pack, &format!("net = '{BAD}'\nmax_corrections = 0\nlevel = 'Open'\n{scenario}"));
    assert!(outcome.is_ok() && outcome.passed > 0, "{scenario}\n{outcome}");
}

/// The arena's fighters on open ground, with a platform that has this route.
fn open_ground(route: &str) -> Pack {
    pack("arena", &format!(
        "levels.Open.boxes = [{{ at = [0, -0.5, 0], size = [400, 1, 400] }}]
        props.Ferry = {{ level = 'Open', boxes = [{{ at = [0, 0.5, 50], size = [30, 0.3, 30] }}], route = {route} }}"
    ))
}

/// Script lines in which a player runs forward and back by turns, for 6 s from `start`.
fn to_and_fro(player: u32, start: u32) -> String {
    let lines = ["W", "S"].iter().cycle().take(6).zip(0..).map(|(key, turn)| {
        let tick = start + 60 * turn;
        format!("{{ tick = {tick}, player = {player}, press = '{key}' }}, {{ tick = {}, player = {player}, release = '{key}' }},", tick + 59)
    });
    lines.collect()
}

#[test]
fn players_who_do_not_touch_on_a_platform_are_never_corrected() {
    for to in ["[6, 0, 0]", "[0, 0, -6]", "[0, 4, 0]", "[-4, 2, 4]"] {
        let pack = open_ground(&format!(
            "{{ stops = [{{ time = 0.5 }}, {{ to = {to}, time = 2 }}, {{ time = 2 }}] }}"
        ));
        for script in [String::new(), to_and_fro(2, 40)] {
            is_never_corrected(
                &pack,
                &format!(
                    "script = [{script}]
                expect = [{{ at = 420, pawn = 'a', movement = 'walking' }}]
                pawns.a = {{ type = 'Fighter', player = 1, at = [-0.5, 0.66, 50] }}
                pawns.b = {{ type = 'Fighter', player = 2, at = [0.5, 0.66, 50] }}"
                ),
            );
        }
    }
}

#[test]
fn one_who_follows_another_is_never_corrected() {
    let pack = open_ground("{ stops = [{ time = 1 }] }");
    for (gap, start) in [(1.5, 1), (1.5, 90), (3.0, 90)] {
        is_never_corrected(&pack, &format!(
            "script = [{{ tick = {start}, player = 1, press = 'W' }}, {{ tick = {start}, player = 2, press = 'W' }}]
            expect = [{{ at = 400, pawn = 'a', position = {{ z = [-45, -25] }} }}]
            pawns.a = {{ type = 'Fighter', player = 1 }}
            pawns.b = {{ type = 'Fighter', player = 2, at = [0, 0, -{gap}] }}"
        ));
    }
}

#[test]
fn leaning_on_an_idle_player_moves_and_corrects_neither() {
    is_never_corrected(&open_ground("{ stops = [{ time = 1 }] }"),
        "script = [{ tick = 30, player = 1, press = 'W' }]
        expect = [{ at = 300, pawn = 'b', position = { z = -3 } }, { at = 300, pawn = 'a', position = { z = [-2.4, -2.2] } }]
        pawns.a = { type = 'Fighter', player = 1 }
        pawns.b = { type = 'Fighter', player = 2, at = [0, 0, -3] }",
    );
}

#[test]
fn a_soft_push_parts_two_pawns_at_its_speed_and_stops_at_a_wall() {
    let pack = pack("arena",
        "pawns.Soft = { family = 'Fighter', movement = { radius = 0.4, soft_push = 1.2 } }
        levels.Open.boxes = [{ at = [0, -0.5, 0], size = [40, 1, 40] }, { at = [11, 1, 0], size = [1, 2, 4] }]",
    );

    // Each goes 2 cm a tick, until they are two radii apart.
    holds_on(
        &pack,
        "level = 'Open'
        pawns.a = { type = 'Soft', at = [-0.1, 0, 0] }
        pawns.b = { type = 'Soft', at = [0.1, 0, 0] }
        pawns.c = { type = 'Soft', at = [9.9, 0, 0] }
        pawns.d = { type = 'Soft', at = [10.09, 0, 0] }
        expect = [
            { at = 5, pawn = 'b', position = { x = [0.19, 0.23] } },
            { at = 60, pawn = 'a', position = { x = [-0.41, -0.39] } },
            { at = 60, pawn = 'b', position = { x = [0.39, 0.41] } },
            { at = 90, pawn = 'c', position = { x = [9.28, 9.32] } },
            { at = 90, pawn = 'd', position = { x = [10.08, 10.1] } },
        ]",
    );
}

/// How many blows the first player parries, and how many they take, in 12 s, pressing so many ticks after they see each swing.
fn parries(pack: &Pack, link: &str, foe: &str, after: u32) -> [usize; 2] {
    let outcome = run(
        pack,
        &format!(
            "{link}\nlevel = 'Crypt'\nticks = 720
        answers = [{{ sees = 'swung', pawn = 'foe', press = 'MouseRight', after = {after} }}]
        pawns.hero = {{ type = 'Delver', player = 1, team = 1 }}
        {foe}"
        ),
    );

    ["hit_denied", "hit"].map(|kind| outcome.log.iter().filter(|entry| entry.kind == kind).count())
}

#[test]
fn a_parry_by_eye_works_against_a_bot_as_often_on_a_link_as_off_one() {
    let pack = pack(
        "delve",
        "abilities.Parry = { input = 'Input.Parry', steps = [{ window = { tags = ['State.Parrying'], time = 0.2 } }] }",
    );
    let husk = "pawns.foe = { type = 'Husk', team = 2, at = [0, 0, -1.3], yaw = 180 }";

    // The blow comes 30 ticks after the swing, and the window is 12.
    for (after, works) in [(21, true), (24, true), (27, true), (36, false)] {
        for link in ["", &format!("net = '{BAD}'")] {
            let [parried, taken] = parries(&pack, link, husk, after);
            assert!(parried + taken >= 5, "after {after}, {link}");
            assert_eq!(if works { taken } else { parried }, 0, "after {after}, {link}");
        }
    }
}

#[test]
fn between_players_a_pack_chooses_whom_to_favor() {
    let duel =
        "pawns.foe = { type = 'Duellist', player = 2, team = 2, at = [0, 0, -1.3], yaw = 180 }
        script = [{ tick = 100, player = 2, tap = 'MouseLeft' }]";

    for (favor, parried) in [("attacker", 0), ("defender", 1)] {
        let pack = pack(
            "delve",
            &format!(
                "combat.favor = '{favor}'
            pawns.Duellist = {{ family = 'Husk', contexts = ['Delver'] }}"
            ),
        );
        assert_eq!(parries(&pack, &format!("net = '{BAD}'"), duel, 22)[0], parried, "{favor}");
    }
}
