//! Reaction time, leading and holding fire.

use super::holds;

#[test]
fn a_bot_waits_for_its_reaction_time() {
    holds(
        "attack = 'Fire', error = 0, reaction = 1",
        "",
        "
        pawns.bot.type = 'Bot'
        pawns.foe = { type = 'Soldier', team = 1, at = [6, 0, -6] }
        expect = [
            { always = true, until = 57, aim = { yaw = 0 } },
            { never = true, until = 58, event = 'fired' },
            { by = 70, pawn = 'foe', event = 'hit' },
        ]",
    );
}

#[test]
fn a_bot_leads_a_runner_and_allows_for_the_fall() {
    // An arrow takes over half a second, in which the runner goes 3 m and the arrow falls more than a metre.
    for (lead, when) in [(true, "by = 150"), (false, "never = true")] {
        let archer = format!(
            "pawns.Archer = {{ family = 'Soldier', weapons = ['Bow'], brain = {{ attack = 'Fire', error = 0, reaction = 0.6, lead = {lead} }} }}"
        );
        holds("", &archer, &format!("
            ticks = 150
            pawns.runner = {{ type = 'Soldier', player = 1, team = 1, at = [-7, 0, -11], yaw = -90 }}
            pawns.archer.type = 'Archer'
            script = [{{ tick = 1, press = 'W' }}]
            expect = [{{ by = 100, pawn = 'archer', event = 'fired' }}, {{ {when}, event = 'hit' }}]"));
    }
}

#[test]
fn a_bot_holds_fire_until_its_friend_is_out_of_the_way() {
    let scenario = |expectations: &str| {
        format!(
            "
        pawns.bot.type = 'Bot'
        pawns.friend = {{ type = 'Soldier', at = [0, 0, -4] }}
        pawns.foe = {{ type = 'Soldier', team = 1, at = [0, 0, -9] }}
        script = [{{ tick = 60, teleport = {{ pawn = 'friend', to = [2, 0, -4] }} }}]
        expect = [{expectations}]"
        )
    };

    holds(
        "attack = 'Fire', error = 0",
        "",
        &scenario(
            "{ never = true, until = 59, event = 'fired' }, { by = 80, pawn = 'foe', event = 'hit' }",
        ),
    );
    holds(
        "attack = 'Fire', error = 0, hold_fire = false",
        "",
        &scenario("{ by = 59, event = 'fired' }"),
    );
}

#[test]
fn a_friend_behind_the_bot_or_its_enemy_is_not_in_the_way() {
    holds(
        "attack = 'Fire', error = 0",
        "",
        "
        pawns.bot.type = 'Bot'
        pawns.behind = { type = 'Soldier', at = [0, 0, 1] }
        pawns.beyond = { type = 'Soldier', at = [0, 0, -11] }
        pawns.foe = { type = 'Soldier', team = 1, at = [0, 0, -9] }
        expect = [{ by = 40, pawn = 'foe', event = 'hit' }]",
    );
}
