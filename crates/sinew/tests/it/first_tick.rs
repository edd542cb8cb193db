//! Steps on a holder's first tick, and what a step says when it cannot work.

use crate::holds_on_outpost;

/// Gives a pawn, an object and the match one ability that starts at once with these steps.
fn starting_with(steps: &str) -> String {
    format!(
        "abilities.First = {{ activation = 'spawn', steps = [{steps}] }}
        ability_sets.First = ['First']
        pawns.Starter = {{ ability_sets = ['First'], weapons = ['Rifle'] }}
        objects.Starter.ability_sets = ['First']"
    )
}

const FOE: &str = "pawns.foe = { type = 'Drone', team = 2, at = [-4, 0, 0] }";

#[test]
fn a_pawn_finds_faces_pushes_and_strikes_one_that_is_listed_after_it() {
    let steps = "{ find = { sphere = 9 } }, { face = {} }, { push = { up = 5 } },
        { strike = { weapon = 'TurretGun', at_targets = true } }";
    holds_on_outpost(
        &starting_with(steps),
        &format!(
            "pawns.first = {{ type = 'Starter', team = 1 }}\n{FOE}
            expect = [
                {{ at = 0, aim = {{ yaw = 90 }} }},
                {{ at = 1, pawn = 'foe', velocity = {{ y = [4, 5] }} }},
                {{ by = 1, pawn = 'foe', event = {{ kind = 'hit', source = 'first', count = 1 }} }},
            ]"
        ),
    );
}

#[test]
fn a_late_pawn_an_object_and_the_match_spawn_on_their_first_ticks() {
    let steps = "{ spawn_object = { type = 'Beacon', at = { point = [9, 1, 9] } } }";
    holds_on_outpost(
        &format!("{}\nmatch.ability_sets = ['First']", starting_with(steps)),
        &format!(
            "{FOE}
            pawns.late = {{ type = 'Starter', tick = 5 }}
            objects.later = {{ type = 'Starter', tick = 8 }}
            expect = [
                {{ at = 0, objects = {{ type = 'Beacon', count = 1 }} }},
                {{ at = 5, objects = {{ type = 'Beacon', count = 2 }} }},
                {{ at = 8, objects = {{ type = 'Beacon', count = 3 }} }},
            ]"
        ),
    );
}

#[test]
fn a_step_that_fails_names_itself_and_the_cause() {
    for (holder, written, step, cause) in [
        ("pawn", "{ face = {} }", "face", "no-target"),
        ("pawn", "{ detach = {} }", "detach", "not-an-object"),
        ("pawn", "{ reload = {} }", "reload", "nothing-to-load"),
        ("pawn", "{ switch = { tag = 'Object.Beacon', range = 3 } }", "switch", "nothing-in-range"),
        ("object", "{ dash = { distance = 1, time = 1 } }", "dash", "not-a-pawn"),
        ("object", "{ attach = 'instigator' }", "attach", "no-target"),
        ("match", "{ find = { sphere = 3 } }", "find", "no-place"),
        ("match", "{ spawn = { type = 'Drone' } }", "spawn", "no-place"),
    ] {
        holds_on_outpost(
            &format!("{}\nmatch.ability_sets = ['First']", starting_with(written)),
            &format!(
                "pawns.pawn.type = 'Starter'
                objects.object.type = 'Starter'
                expect = [{{ at = 0, holder = '{holder}', event = {{ kind = 'ended', step = '{step}', cause = '{cause}' }} }}]"
            ),
        );
    }
}
