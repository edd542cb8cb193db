//! Sight, hearing and suspicion. The bot stands at the origin and faces −Z.

use super::holds;

/// Requires a bot to report an event of a `hero` at a distance in front of it, or never to.
fn perceives(
    brain: &str,
    definitions: &str,
    distance: f32,
    script: &str,
    event: &str,
    expected: bool,
) {
    let level = if definitions.is_empty() { "" } else { "level = 'Yard'" };
    let when = if expected { "by = 60" } else { "never = true" };

    holds(
        brain,
        definitions,
        &format!(
            "
        {level}
        ticks = 60
        pawns.hero = {{ type = 'Soldier', player = 1, team = 1, at = [0, 0, {}] }}
        pawns.bot = {{ type = 'Bot', tick = 5 }}
        script = [{script}]
        expect = [{{ {when}, pawn = 'bot', event = '{event}' }}]",
            -distance
        ),
    );
}

#[test]
fn the_dark_and_a_crouch_each_shorten_sight() {
    let brain = "sight = 20, lit = 'Lit', dark_sight = 0.5, crouching_sight = 0.6";
    let lamp = "levels.Yard = { boxes = [FLOOR], volumes = [{ at = [0, 1, -12], size = [4, 2, 4], tag = 'Lit' }] }";
    let crouch = "{ tick = 1, press = 'C' }";

    for (definitions, script, range) in [("", "", 10.0), ("", crouch, 6.0), (lamp, crouch, 12.0)] {
        perceives(brain, definitions, range - 0.5, script, "noticed", true);
        perceives(brain, definitions, range + 0.5, script, "noticed", false);
    }
    perceives(brain, lamp, 13.5, "", "noticed", true);
}

#[test]
fn steps_carry_8_m_at_a_walk_and_2_m_at_half_that_speed() {
    let brain = "sight = 0, hearing = 30";
    let walk = "{ tick = 1, press = 'W' }";
    let creep = "{ tick = 1, press = 'W' }, { tick = 1, press = 'C' }";

    perceives(brain, "", 3.0, walk, "suspected", true);
    perceives(brain, "", 8.0, walk, "suspected", false);
    perceives(brain, "", 3.0, creep, "suspected", false);
    perceives(brain, "", 3.0, "", "suspected", false);
    perceives("sight = 0", "", 3.0, walk, "suspected", false);
}

#[test]
fn a_shot_carries_its_range_and_half_as_far_through_a_wall() {
    let brain = "sight = 0, hearing = 30";
    let wall = "levels.Yard.boxes = [FLOOR, { at = [0, 2, -3], size = [20, 4, 0.4] }]";
    let fire = "{ tick = 25, tap = 'MouseLeft' }";

    perceives(brain, "", 19.0, fire, "suspected", true);
    perceives(brain, "", 21.0, fire, "suspected", false);
    perceives(brain, wall, 9.0, fire, "suspected", true);
    perceives(brain, wall, 11.0, fire, "suspected", false);
    perceives("sight = 0, hearing = 15", "", 19.0, fire, "suspected", false);
}

#[test]
fn the_noise_step_draws_enemies_to_its_place_and_not_allies() {
    holds(
        "sight = 0, hearing = 30",
        "",
        "
        pawns.hero = { type = 'Soldier', player = 1, team = 1, at = [20, 0, 0] }
        pawns.foe = { type = 'Bot', at = [0, 0, -7] }
        pawns.friend = { type = 'Bot', at = [2, 0, -9], team = 1 }
        script = [{ tick = 5, tap = 'E' }]
        expect = [
            { at = 5, event = { kind = 'noise', range = 6 } },
            { by = 22, pawn = 'foe', event = { kind = 'suspected', at = [0, 0, -12] } },
            { never = true, pawn = 'friend', event = 'suspected' },
        ]",
    );
}

#[test]
fn suspicion_rises_faster_close_by_and_fades_in_the_time_of_memory() {
    // A look is 16 ticks. At 19 of 20 m each adds 0.098, so 11 are needed, and at 2 m each adds 0.249, so 5 are.
    for (distance, looks) in [(19, 11), (2, 5)] {
        let sure = (looks - 1) * 16;
        // From 1, twelve looks take 3.2 s, which is the first to pass 3 s.
        holds(
            "notice = 3, memory = 3",
            "",
            &format!(
                "
            pawns.bot.type = 'Bot'
            pawns.spy = {{ type = 'Soldier', team = 1, at = [0, 0, -{distance}] }}
            script = [{{ tick = 200, teleport = {{ pawn = 'spy', to = [0, 0, -99] }} }}]
            expect = [
                {{ at = 0, event = 'suspected' }},
                {{ at = {sure}, event = 'noticed' }},
                {{ at = {}, event = 'gave_up' }},
            ]",
                192 + 12 * 16
            ),
        );
    }
}
