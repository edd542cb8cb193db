use sinew_ability::{CellSwap, Refusal};
use sinew_core::{Key, Time};

use crate::rig::{HERO, Rig};

#[test]
fn of_two_abilities_on_one_tick_only_one_can_pay() {
    let mut rig = Rig::able(
        &["P", "Q"],
        "abilities = { P = { input = 'Input', cost.X = 20 }, Q = { input = 'Input', cost.X = 20 } }",
    );

    assert_eq!(rig.set(HERO, "X", 30.0).activate("P"), Ok(()));
    assert_eq!(
        (rig.activate("Q"), rig.value("X")),
        (Err(Refusal::Cost { attribute: rig.id("X"), needs: 20.0, has: 10.0 }), 10.0)
    );

    let input = rig.tag("Input");
    rig.set(HERO, "X", 30.0).act(|hero| hero.press(input, &[], true));
    assert_eq!(
        (rig.value("X"), rig.count("refused (ability: Q, reason: cost")),
        (10.0, 2),
        "nor on one press"
    );
}

#[test]
fn a_commit_that_cannot_pay_starts_no_cooldown() {
    let mut rig = Rig::able(
        &["P"],
        "abilities.P = { cost.X = 20, cooldown = 5, steps = [{ wait = 1 }, 'commit'] }",
    );

    rig.activate("P").unwrap();
    rig.set(HERO, "X", 5.0).wait(1.0);
    assert_eq!(
        (
            rig.count("ended (ability: P, reason: failed, step: commit, cause: refused)"),
            rig.hero().cooldown(rig.id("P")),
            rig.value("X")
        ),
        (1, None, 5.0)
    );
}

#[test]
fn three_charges_come_back_one_at_a_time() {
    let mut rig = Rig::able(
        &["P", "Q"],
        "abilities = { P.cooldown = { time = 2, charges = 3, tags = ['A'] }, Q.cooldown = { time = 1, tags = ['A'] } }",
    );

    let waiting = Err(Refusal::OnCooldown { left: Time::from_millis(2000) });
    assert_eq!(
        ["P", "P", "P", "P", "Q"].map(|ability| rig.activate(ability)),
        [Ok(()), Ok(()), Ok(()), waiting, waiting]
    );

    let spent = [1.9, 0.1, 2.0, 2.0].map(|seconds| {
        (
            rig.wait(seconds).has("A"),
            rig.hero().cooldown(rig.id("P")).map_or(0, |cooldown| cooldown.spent),
        )
    });

    assert_eq!(spent, [(true, 3), (false, 2), (false, 1), (false, 0)]);
}

#[test]
fn tags_require_block_and_cancel() {
    let mut rig = Rig::able(
        &["Aim", "Run", "Roll"],
        "[abilities]
        Aim = { requires = 'A', blocked_by = ['B'], owns = ['C'], blocks = ['Kind.Fire'], tags = ['Kind.Frost'], steps = [{ wait = 9 }] }
        Run.tags = ['Kind.Fire']
        Roll.cancels = ['Kind']",
    );

    assert_eq!(rig.activate("Aim"), Err(Refusal::MissingTag(Some(rig.tag("A")))));
    assert_eq!(
        rig.loose("A", true).loose("B", true).activate("Aim"),
        Err(Refusal::BlockedByTag(rig.tag("B")))
    );

    assert_eq!(
        (rig.loose("B", false).activate("Aim"), rig.activate("Aim"), rig.has("C")),
        (Ok(()), Err(Refusal::AlreadyActive), true)
    );

    assert_eq!(rig.activate("Run"), Err(Refusal::BlockedByAbility(rig.id("Aim"))));
    assert_eq!((rig.activate("Roll"), rig.has("C"), rig.activate("Run")), (Ok(()), false, Ok(())));
}

#[test]
fn one_of_a_group_runs_at_a_time() {
    let mut rig = Rig::able(
        &["Weak", "Strong"],
        "[abilities]\nWeak = { group = 'A', replaceable = true, steps = [{ wait = 9 }] }\nStrong = { group = 'A', steps = [{ wait = 9 }] }",
    );

    assert_eq!(
        ["Weak", "Strong", "Weak"].map(|ability| rig.activate(ability)),
        [Ok(()), Ok(()), Err(Refusal::BlockedByAbility(rig.id("Strong")))]
    );
    assert_eq!(rig.running(), ["Strong"]);
}

#[test]
fn both_cell_gates_say_wrong_cell() {
    let mut rig = Rig::able(
        &["Own", "Free"],
        "cells = { One.tag = 'A', Two.tag = 'B' }\nabilities = { Own.cell = 'One', Free = {} }",
    );

    let a = rig.tag("A");
    let b = rig.tag("B");
    let one = rig.id("One");
    let two = rig.id("Two");
    let own = rig.id("Own");
    let free = rig.id("Free");
    let sets = [rig.id("All")];

    for (cell, ability, source, passes) in [
        (one, own, &[][..], true),
        (one, own, &[b, a], true),
        (one, own, &[b], false),
        (two, own, &[a], false),
        (two, free, &[a], true),
    ] {
        let result = rig.act(|hero| {
            hero.mount(CellSwap {
                cell: Some(cell),
                attributes: [&[], &[]],
                abilities: [&sets, &[]],
            });
            hero.activate(ability, source)
        });

        assert_eq!(
            result.err(),
            (!passes).then_some(Refusal::WrongCell { needs: one, mounted: Some(cell) })
        );
    }
}

#[test]
fn grants_have_levels_and_go_by_handle_or_with_their_effect() {
    let mut rig = Rig::x(
        "abilities.P.cost.X = '10 * level'\nability_sets.Extra = [{ ability = 'P', level = 2 }]\neffects.Gift = { duration = 1, grants_abilities = ['P'] }",
    );
    let ability = rig.id("P");
    let set = rig.id("Extra");
    let low = Key::named("low");
    let high = Key::named("high");

    assert_eq!(rig.activate("P"), Err(Refusal::NotGranted));
    rig.act(|hero| (hero.grant_set(set, low), hero.grant(ability, 5.0, high)));
    assert_eq!((rig.activate("P"), rig.value("X")), (Ok(()), 50.0));
    assert_eq!(
        (rig.act(|hero| hero.revoke(high)), rig.activate("P"), rig.value("X")),
        (true, Ok(()), 30.0)
    );

    rig.act(|hero| hero.revoke(low));
    assert_eq!(
        (rig.apply(&["Gift"]).activate("P"), rig.wait(1.0).activate("P")),
        (Ok(()), Err(Refusal::NotGranted))
    );
}

#[test]
fn abilities_start_on_spawn_by_event_and_by_tag() {
    let mut rig = Rig::able(
        &["Passive", "React", "Rage"],
        "[abilities]\nPassive = { activation = 'spawn', steps = [{ wait = 'forever' }] }\nReact = { activation = { event = 'Kind' }, cost.X = 'event' }\nRage = { activation = { tag = 'Kind' }, cost.X = 1 }",
    );

    assert_eq!(rig.running(), ["Passive"]);
    assert_eq!(rig.send("Kind.Fire", 20.0).send("Hit", 5.0).value("X"), 80.0);
    assert_eq!(rig.loose("Kind.Fire", true).loose("Kind.Frost", true).value("X"), 79.0);
}

#[test]
fn a_held_ability_keeps_a_rate_that_does_not_divide_the_tick() {
    let mut rig = Rig::able(
        &["P"],
        "abilities.P = { input = 'Input', activation = 'held', cooldown = 0.07 }",
    );

    let input = rig.tag("Input");
    rig.act(|hero| (hero.hold(input, true), hero.press(input, &[], true)));

    // At 0, 0.07, … 7 s.
    assert_eq!(rig.wait(7.0).count("activated"), 101);
    rig.act(|hero| hero.hold(input, false));
    assert_eq!(rig.wait(1.0).count("activated"), 101);
}

#[test]
fn a_held_ability_with_no_cooldown_fires_once_a_tick() {
    let mut rig = Rig::able(&["P"], "abilities.P = { input = 'Input', activation = 'held' }");
    let input = rig.tag("Input");
    rig.act(|hero| hero.hold(input, true));
    assert_eq!(rig.wait(1.0).count("activated"), 60);
}
