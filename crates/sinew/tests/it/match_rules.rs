//! Match rules, places and routines, beyond what the scenarios of skirmish show.

use sinew::net::{Client, Network, Server, ServerOptions};
use sinew::prelude::*;
use sinew::scenario::{RunOptions, Scenario};

use crate::command::{sinew, sinew_json};
use crate::{holds_on, pack_folder, pack_with};

fn skirmish(definitions: &str) -> Pack {
    pack_with("skirmish", definitions, &Extensions::default())
        .unwrap_or_else(|problems| panic!("{problems}"))
}

const HERO: &str = "pawns.hero = { type = 'Medic', player = 1, team = 1 }\n";

/// Runs steps on the medic's Secondary, which is pressed on tick 5.
fn steps_give(steps: &str, rest: &str, expect: &str) {
    let pack = skirmish(&format!(
        "cells.Story = {{}}\nabilities.Beam = {{ input = 'Input.Secondary', steps = [{steps}] }}"
    ));
    holds_on(
        &pack,
        &format!(
            "{HERO}{rest}\nscript = [{{ tick = 5, tap = 'MouseRight' }}]\nexpect = [{expect}]"
        ),
    );
}

#[test]
fn a_formula_reads_a_target_a_team_the_match_and_a_flag() {
    steps_give(
        "{ set_flag = { cell = 'Story', flag = 'Place.Home', value = '3 + 4' } }, { change = { attribute = 'Score', set = 2, to = 'team' } },
        { wait = 0.1 }, { find = { sphere = 'MaxHealth / 20' } },
        { change = { attribute = 'Kills', set = 'target.Health + match.TimeLimit + team.Score + flag(Story, Place.Home) + distance(target) * sees(target)' } }",
        "pawns.other = { type = 'Warden', team = 2, at = [3, 0, -4] }",
        "{ at = 20, attribute = { name = 'Kills', is = 714 } }",
    );
}

#[test]
fn loops_over_targets_can_wait_and_nest_and_give_the_targets_back() {
    steps_give(
        "{ find = { all = true } },
        { for_each = [{ wait = 0.1 }, { find = { all = true } }, { for_each = [{ change = { attribute = 'Health', add = -10, to = 'targets' } }] }] },
        { change = { attribute = 'Kills', set = 'targets' } }",
        "pawns.a = { type = 'Dummy', at = [3, 0, 0] }\npawns.b = { type = 'Dummy', at = [6, 0, 0] }\npawns.c = { type = 'Dummy', at = [9, 0, 0] }",
        "{ at = 12, pawn = 'c', attribute = { name = 'Health', is = 190 } },
        { at = 30, pawn = 'c', attribute = { name = 'Health', is = 170 } },
        { at = 30, attribute = { name = 'Kills', is = 3 } }",
    );
}

#[test]
fn a_number_that_a_step_cannot_use_fails_the_step() {
    for step in [
        "dash = { distance = '1 / Kills', time = 1 }",
        "find = { ray = '0 - Health' }",
        "spawn_object = { type = 'Mine', ahead = 'Health * 9' }",
    ] {
        steps_give(
            &format!("{{ {step} }}"),
            "",
            "{ at = 5, event = { kind = 'ended', cause = 'out-of-range' } }",
        );
    }
}

#[test]
fn a_dash_keeps_the_numbers_that_it_began_with() {
    steps_give(
        "{ parallel = [{ dash = { distance = 'Health / 50', time = 'Health / 400' } }, [{ wait = '6 frames' }, { change = { attribute = 'Health', set = 1 } }]] }",
        "",
        "{ at = 19, position = { z = -2 } }, { at = 60, position = { z = -4 } }",
    );
}

#[test]
fn a_team_remembers_two_things_of_one_tick_and_its_members_can_go_there() {
    steps_give(
        "{ remember = { name = 'Place.Home', place = { point = [4, 0, 0] }, on = 'team' } }, { remember = { name = 'Place.Carrier', place = 'self', on = 'team' } },
        { wait = 0.1 }, { teleport = { to = { memory = { name = 'Place.Home', of = 'team' } } } }",
        "net = 'rtt=150,jitter=20,loss=5'\nmax_corrections = 0",
        "{ at = 6, holder = 'Blue', memory = { name = 'Place.Carrier', is = 'hero' } }, { at = 20, position = { x = 4 } }",
    );
}

#[test]
fn a_teleport_into_a_wall_ends_beside_it() {
    steps_give(
        "{ teleport = { to = { point = [7, 0, 10.3] } } }",
        "level = 'Foundry'",
        "{ at = 5, position = { x = [6.5, 7.5], y = 0, z = [10.8, 11.2] } }",
    );
}

#[test]
fn a_respawn_keeps_what_its_type_lists() {
    let pack = skirmish(
        "pawns.Keeper = { family = 'Warden', keeps = { attributes = ['Health'], effects = 'State.Stunned', cooldowns = true, weapons = true } }",
    );
    holds_on(
        &pack,
        "pawns.hero = { type = 'Keeper', player = 1, team = 1 }
        script = [
            { tick = 30, tap = 'MouseLeft' }, { tick = 30, tap = 'MouseRight' },
            { tick = 40, set_attribute = { pawn = 'hero', attribute = 'Health', value = 321 } },
            { tick = 40, apply_effect = { pawn = 'hero', effect = 'Stun' } },
            { tick = 70, respawn = { pawn = 'hero' } }, { tick = 140, tap = 'MouseRight' },
        ]
        expect = [
            { at = 71, attribute = { name = 'Health', is = 321 } }, { at = 71, ammo = { loaded = 5 } },
            { at = 128, tags = 'State.Stunned' }, { at = 131, tags = { none = ['State.Stunned'] } },
            { at = 140, event = { kind = 'refused', reason = 'on-cooldown' } },
        ]",
    );
}

#[test]
fn a_fall_is_the_kill_of_the_last_enemy_who_did_damage_lately() {
    for (fall, killer) in [(100, 1), (700, 0)] {
        let script = format!(
            "pawns.victim = {{ type = 'Dummy', team = 2, at = [0, 0, -5] }}
            script = [{{ tick = 30, tap = 'MouseLeft' }}, {{ tick = {fall}, set_attribute = {{ pawn = 'victim', attribute = 'Health', value = 0 }} }}]
            expect = [{{ at = {fall}, attribute = {{ name = 'Kills', is = {killer} }} }}, {{ at = {fall}, pawn = 'victim', event = 'killed' }}]"
        );
        holds_on(&skirmish(""), &format!("{HERO}{script}"));
    }
}

#[test]
fn the_match_can_ask_for_the_killer_the_weapon_and_the_assists() {
    let pack = skirmish(
        "abilities.Balance = { activation = { event = 'Event.Died' }, steps = [
            { target = 'killer' }, { change = { attribute = 'Ultimate', set = '50 * killed_with(Sidearm)', to = 'targets' } },
            { target_assists = {} }, { change = { attribute = 'Health', set = 7, to = 'targets' } },
        ] }",
    );
    let script = "pawns.helper = { type = 'Dummy', team = 1, at = [5, 0, 0] }\npawns.victim = { type = 'Dummy', team = 2, at = [0, 0, -5] }
        script = [{ tick = 9, apply_effect = { pawn = 'victim', effect = 'Wound', source = 'helper', set = { 'Data.Amount' = 190 } } }, { tick = 30, tap = 'MouseLeft' }]
        expect = [{ at = 30, attribute = { name = 'Ultimate', is = 50 } }, { at = 30, pawn = 'helper', attribute = { name = 'Health', is = 7 } }]";
    holds_on(&pack, &format!("{HERO}{script}"));
}

#[test]
fn a_new_match_has_the_same_players_and_nothing_else() {
    let script = "level = 'Deathmatch'\npawns.extra = { type = 'Dummy', at = [5, 0, 0] }
        script = [
            { tick = 9, set_attribute = { pawn = 'hero', attribute = 'Kills', value = 4 } },
            { tick = 10, end_match = { winner = 'hero' } }, { tick = 20, restart_match = { level = 'Flags' } },
        ]
        expect = [
            { at = 19, result = { winner = 'player 1' } }, { at = 20, result = 'undecided' }, { at = 20, pawns = { count = 1 } },
            { at = 20, attribute = { name = 'Kills', is = 0 } }, { at = 20, position = { x = -1.5, z = 25 } },
            { at = 20, holder = 'player 1', event = 'player_joined' }, { at = 20, holder = 'match', running = 'RunFlags' },
            { at = 20, objects = { type = 'Flag', count = 2 } },
        ]";
    holds_on(&skirmish(""), &format!("{HERO}{script}"));
}

#[test]
fn loading_a_slot_that_is_empty_fails_the_scenario() {
    let text = format!("version = 1\n{HERO}script = [{{ tick = 3, load = 'nowhere' }}]");
    let outcome =
        Scenario::from_toml("test.toml", &text, &skirmish("")).unwrap().run(&RunOptions::default());
    assert!(
        !outcome.is_ok() && outcome.to_string().contains("nothing has been saved in `nowhere`"),
        "{outcome}"
    );
}

#[test]
fn routines_and_formulas_that_could_not_work_are_refused() {
    let doubling: String = (0..7)
        .map(|level| {
            format!(
                "routines.R{level}.steps = [{}]\n",
                format!("{{ call = 'R{}' }},", level + 1).repeat(40)
            )
        })
        .collect();

    for (definitions, expected) in [
        ("abilities.X.steps = [{ call = 'Pik' }]", "did you mean `Pick`?"),
        ("abilities.X.steps = [{ call = 'Pick' }]", "needs the argument `hero`"),
        (
            "abilities.X.steps = [{ call = { routine = 'Pick', with = { hero = 'Medic', herro = 1 } } }]",
            "no argument `herro`",
        ),
        (
            "abilities.X.steps = [{ call = { routine = 'Pick', with = { hero = 'Medik' } } }]",
            "did you mean `Medic`?",
        ),
        (
            "routines.R.steps = [{ wait = '$time' }]\nabilities.X.steps = [{ call = 'R' }]",
            "no argument `time`",
        ),
        (
            "routines.R.steps = [{ call = 'R' }, { call = 'R' }]\nabilities.X.steps = [{ call = 'R' }]",
            "in a circle",
        ),
        (
            &format!(
                "{doubling}routines.R7.steps = ['commit']\nabilities.X.steps = [{{ call = 'R0' }}]"
            ),
            "more than 4 MB",
        ),
        ("abilities.X.cost = { Ultimate = 'match.Clock' }", "reads only its own holder"),
        (
            "effects.X.modifiers = [{ attribute = 'Health', add = 'team.Score' }]",
            "reads only its source and its target",
        ),
        ("abilities.X.steps = [{ need = 'distance(nowhere) < 3' }]", "`nowhere` is no place"),
        ("abilities.X.steps = [{ find = { sphere = 3, among = 'teams' } }]", "have no place"),
    ] {
        let problems =
            pack_with("skirmish", definitions, &Extensions::default()).err().unwrap().to_string();
        assert!(problems.contains(expected), "{definitions}: {problems}");
    }
}

#[test]
fn each_client_hears_of_a_kill_and_of_the_result() {
    let content = skirmish("").content;
    let world = World::new(&content, content.names().find("Foundry"), 0);
    let server = Server::new(content.clone(), ServerOptions::of(&content));
    let mut network = Network::new(
        server,
        Simulation::new(content.clone(), world),
        "rtt=150,jitter=20,loss=5".parse().unwrap(),
        0,
    );
    for _ in 0..2 {
        network.join(Client::new(content.clone(), ControllerId(1)));
    }

    for tick in 0..300 {
        if tick == 200 {
            let attribute = content.names().find("Health").unwrap();
            network.simulation.host(HostCommand::SetAttribute {
                pawn: PawnId(0),
                attribute,
                value: 0.0,
            });
            network.simulation.host(HostCommand::EndMatch { winner: None });
        }
        network.tick(|_, _| Command::default());
    }

    for peer in &network.peers {
        let count = |is_wanted: fn(&WorldEvent) -> bool| {
            peer.events
                .iter()
                .filter(
                    |(_, event)| matches!(&event.kind, EventKind::World(what) if is_wanted(what)),
                )
                .count()
        };
        assert_eq!(count(|event| matches!(event, WorldEvent::Killed { .. })), 1);
        assert_eq!(count(|event| matches!(event, WorldEvent::MatchEnded { .. })), 1);
        assert!(peer.simulation.world().result().is_some());
    }
}

#[test]
fn a_server_prints_each_result_starts_the_next_match_and_stops_after_the_last() {
    let folder = tempfile::tempdir().unwrap();
    let pack = format!(
        "pack = {{ version = 1, extends = [{:?}] }}
        match = {{ attribute_sets = ['Match'], ability_sets = ['Match'], score = 'Score', intermission = 0.1 }}
        abilities.RunCapture = {{ activation = 'spawn', steps = [
            {{ wait = 0.1 }}, {{ find = {{ all = true, among = 'teams', of_team = 2 }} }}, {{ change = {{ attribute = 'Score', add = 3, to = 'targets' }} }},
            {{ save = 'Place.Home' }}, {{ wait = 0.1 }}, {{ end_match = 'highest_score' }},
        ] }}",
        pack_folder("skirmish")
    );
    std::fs::write(folder.path().join("pack.toml"), pack).unwrap();

    let (status, text, _) = sinew(
        folder.path(),
        &["serve", ".", "--listen", "0", "--matches", "2", "--saves", "saves"],
    );
    assert_eq!(status, 0);
    assert!(
        text.starts_with("Match 1 ended on tick 12: Red won (Blue 0, Red 3).\nMatch 2 ended"),
        "{text}"
    );
    assert_eq!(text.matches("Red won (Blue 0, Red 3)").count(), 2, "{text}");

    let (_, result) = sinew_json(
        folder.path(),
        &["serve", ".", "--listen", "0", "--matches", "1", "--resume", "saves/place.home.json"],
    );
    assert_eq!(result["matches"][0]["winner"], "Red");
    assert!(result["matches"][0]["tick"].as_u64() > Some(24), "{result}");
}

#[test]
fn each_template_makes_a_pack_that_checks_with_no_warning() {
    for template in ["skirmish", "delve"] {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(sinew(folder.path(), &["new", "mine", "--template", template]).0, 0);

        let (status, text, problems) = sinew(folder.path(), &["check", "mine"]);
        assert!(
            status == 0 && problems.is_empty() && text.starts_with("mine:"),
            "{text}{problems}"
        );
    }
}
