//! A projectile does not depend on its shooter.

use crate::holds_on_outpost;

/// A rocket does 20 damage, times the shooter's `Power`.
const DEFINITIONS: &str = "
    attributes = { Power = 1, Haste = 1 }
    attribute_sets.Boosts = ['Power', 'Haste']
    effects.Double = { duration = 0.25, modifiers = [{ attribute = 'Power', multiply = 2 }] }
    effects.Freeze = { duration = 5, modifiers = [{ attribute = 'Haste', override = 0 }] }
    combat = { damage = 'Wound', amount = 'Data.Amount', power = 'Power' }

    [pawns.Shooter]
    attribute_sets = ['Vitals', 'Boosts']
    ability_sets = ['Fighter']
    contexts = ['IMC_Fighter']
    input_configs = ['Fighter']
    time_scale = 'Haste'
    respawn = 0.1";

/// Fires a rocket on tick 10 at a foe 30 m off, which it reaches a second later, and requires this damage.
fn lands(line: &str, damage: u32) {
    holds_on_outpost(
        DEFINITIONS,
        &format!(
            "pawns.hero = {{ type = 'Shooter', player = 1, team = 1 }}
            pawns.foe = {{ type = 'Drone', team = 2, at = [0, 0, -30] }}
            script = [{{ tick = 10, tap = 'G' }}, {line}]
            expect = [
                {{ at = 66, pawn = 'foe', attribute = {{ name = 'Health', is = 100 }} }},
                {{ by = 72, pawn = 'foe', event = {{ kind = 'hit', source = 'hero', damage = {damage}, count = 1 }} }},
            ]"
        ),
    );
}

#[test]
fn it_outlives_a_respawn_a_despawn_and_a_stop_of_its_shooters_time() {
    lands("{ tick = 12, set_attribute = { pawn = 'hero', attribute = 'Health', value = 0 } }", 20);
    lands("{ tick = 11, despawn = { pawn = 'hero' } }", 20);
    lands("{ tick = 12, apply_effect = { pawn = 'hero', effect = 'Freeze' } }", 20);
}

#[test]
fn it_keeps_the_power_that_it_was_fired_with() {
    lands("{ tick = 5, apply_effect = { pawn = 'hero', effect = 'Double' } }", 40);
    lands("{ tick = 60, apply_effect = { pawn = 'hero', effect = 'Double' } }", 20);
}
